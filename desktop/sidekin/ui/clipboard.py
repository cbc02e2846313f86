"""Lends the core the clipboard, which only Qt's thread may touch."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from PySide6.QtGui import QGuiApplication

from sidekin.ui.bridge import Bridge

T = TypeVar("T")


class WindowClipboard:
    def __init__(self, bridge: Bridge) -> None:
        self._bridge = bridge

    async def read(self) -> str:
        return await self._on_qt(lambda: QGuiApplication.clipboard().text())

    async def write(self, text: str) -> None:
        await self._on_qt(lambda: QGuiApplication.clipboard().setText(text))

    async def _on_qt(self, work: Callable[[], T]) -> T:
        result: Future[T] = Future()
        result.set_running_or_notify_cancel()
        self._bridge.post(lambda: result.set_result(work()))
        return await asyncio.wrap_future(result)
