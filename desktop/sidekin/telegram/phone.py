"""Keeps the bot running as the settings say. Until there is one, nothing else here is imported."""

import asyncio
import importlib
import logging
from contextlib import suppress

from sidekin.assistant import Assistant
from sidekin.core.errors import SidekinError, unexpected
from sidekin.core.events import Emit, Event, ScheduleChanged, SettingsChanged
from sidekin.home.accounts.telegram import TelegramBot

RESTART_SECONDS = 600.0
"""Long, because each try may make a locked keyring ask for its password."""

_log = logging.getLogger(__name__)


class Phone:
    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant
        self._serving: object = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._listeners: list[Emit] = []
        self._is_stopped = False

    def start(self) -> None:
        """Only the copy that is in charge does. It stops when the assistant closes."""
        self._assistant.listen(self._handle)
        self._assistant.on_close.append(self.stop)
        self._follow_settings()

    async def stop(self) -> None:
        self._is_stopped = True
        if ending := self._cancel():
            await asyncio.wait(ending)

    def _handle(self, event: Event) -> None:
        try:
            # A change that the command line made to the settings is announced as the second.
            if isinstance(event, SettingsChanged | ScheduleChanged):
                self._follow_settings()
            for listener in self._listeners:
                listener(event)
        except Exception:  # Whatever announced it must go on.
            _log.exception("An event did not reach the phone")

    def _follow_settings(self) -> None:
        with suppress(SidekinError):  # The file may be in the middle of an edit.
            bot = next(iter(self._assistant.bots.all()), None)
            wanted = bot and (bot.enabled, bot.secret_id, bot.api_address, bot.owner)
            if wanted == self._serving or self._is_stopped:
                return
            self._serving, ending = wanted, self._cancel()
            if not bot or not bot.owner:
                self._assistant.phone.adopt("")
            if bot and bot.enabled:
                self._tasks.add(task := asyncio.create_task(self._serve(bot, ending)))
                task.add_done_callback(self._tasks.discard)

    def _cancel(self) -> set[asyncio.Task[None]]:
        self._listeners = []
        for task in self._tasks:
            if not task.cancelling():
                task.cancel()
        return set(self._tasks)

    async def _serve(self, bot: TelegramBot, ending: set[asyncio.Task[None]]) -> None:
        if ending:
            await asyncio.wait(ending)
        await asyncio.to_thread(importlib.import_module, "sidekin.telegram.line")
        from sidekin.telegram.line import Line

        while True:
            self._assistant.bots.report("receiving", "")
            self._assistant.bots.report("sending", "")
            try:
                await Line(self._assistant, bot).run(self._listeners.append)
            except SidekinError as error:
                self._assistant.bots.report("receiving", str(error))
            except Exception as error:
                _log.exception("The Telegram bot failed")
                self._assistant.bots.report("receiving", str(unexpected(error)))
            self._listeners = []
            await asyncio.sleep(RESTART_SECONDS)
