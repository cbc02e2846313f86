"""A banner that runs one command at a time: it shows the wait, offers Cancel, reports a failure."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Signal

from sidekin.assistant import Assistant
from sidekin.core.errors import SidekinError
from sidekin.home.secrets import KeyringUnavailableError
from sidekin.models.protocol import Waiting
from sidekin.ui.banner import Banner
from sidekin.ui.bridge import Bridge, Call, Failed
from sidekin.upkeep.profiles import ModelChoice

T = TypeVar("T")
Choice = TypeVar("Choice", ModelChoice, ModelChoice | None)


class Operation(Banner):
    busy_changed = Signal(bool)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._call: Call | None = None

    def run(
        self,
        waiting: str,
        work: Callable[[Assistant], Awaitable[T]],
        done: Callable[[T], object],
        failed: Failed | None = None,
    ) -> None:
        def succeed(result: T) -> None:
            self.cancel()
            done(result)

        def fail(error: SidekinError) -> None:
            self.cancel()
            (failed or self.fail)(error)

        self.cancel()
        self.wait(waiting, self.cancel)
        self._call = self._bridge.call(self, work, succeed, fail)
        self.busy_changed.emit(True)

    def save_model(
        self,
        choice: Choice,
        save: Callable[[Assistant, Choice], Awaitable[None]],
        done: Callable[[], object],
    ) -> None:
        """Saving may need the keyring. Without one, the key can be kept until quit."""

        def failed(error: SidekinError) -> None:
            actions = {"Retry": lambda: self.save_model(choice, save, done)}
            text = str(error)
            if choice and isinstance(error, KeyringUnavailableError):
                in_memory = replace(choice, key_until_quit=True)
                actions["Keep the key until I quit"] = lambda: self.save_model(
                    in_memory, save, done
                )
                text += " Sidekin never writes a key to a file."
            self.tell(text, "failure", actions)

        self.run("Saving…", lambda assistant: save(assistant, choice), lambda _: done(), failed)

    def save_secret(
        self,
        save: Callable[[Assistant, bool], Awaitable[object]],
        done: Callable[[], object],
        until_quit: bool = False,
    ) -> None:
        """Likewise. `save` is told whether to keep the secret only until quit."""

        def failed(error: SidekinError) -> None:
            if isinstance(error, KeyringUnavailableError):
                again = partial(self.save_secret, save, done)
                actions = {"Retry": again, "Keep the key until I quit": partial(again, True)}
                self.tell(f"{error} Sidekin never writes a key to a file.", "failure", actions)
            else:
                self.fail(error)

        self.run("Saving…", lambda a: save(a, until_quit), lambda _: done(), failed)

    def report(self, waiting: Waiting) -> None:
        """For the work to call, from the core's thread."""
        call = self._call

        def show() -> None:
            if call and not call.cancelled:
                self.progress(waiting.text, waiting.fraction)

        self._bridge.post(show)

    def cancel(self) -> None:
        if self._call:
            self._call.cancel()
            self._call = None
            self.busy_changed.emit(False)
        self.hide()
