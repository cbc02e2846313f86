"""One everyday act, done in the window and on the command line."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from benchmarks.features.app import App
from benchmarks.features.home import LAST_WORD, Home
from benchmarks.memory_scale import Prose

Timed = Callable[[], AbstractContextManager[None]]


class Feature:
    """Each way of doing it times its own part, and checks that the work was done."""

    name: str
    """What selects it on the benchmark's command line."""
    act: str
    """With {} for the size."""
    usual: int
    is_repeatable = True

    def __init__(self, home: Home, prose: Prose, size: int, timed: Timed) -> None:
        self.home, self.prose, self.size, self.timed = home, prose, size, timed

    def fill(self) -> None:
        raise NotImplementedError

    def in_window(self, app: App) -> None:
        raise NotImplementedError

    def on_command_line(self) -> None:
        raise NotImplementedError

    def time_command(self, *words: object, expect: str = "") -> None:
        with self.timed():
            self.home.command(*words, expect=expect)


class ToolFeature(Feature):
    """A turn in which the model calls one tool."""

    expected: str
    """In the tool's result."""

    def call(self) -> tuple[str, dict[str, object]]:
        raise NotImplementedError

    def in_window(self, app: App) -> None:
        self.home.server.reply(calls=[self.call()])
        app.write(self.prose.sentence(5, 12))
        with self.timed():
            app.send()
        self._check()

    def on_command_line(self) -> None:
        self.home.server.reply(calls=[self.call()])
        self.time_command("ask", self.prose.sentence(5, 12), expect=LAST_WORD)
        self._check()

    def _check(self) -> None:
        result = self.home.server.requests[-1].body["messages"][-1]
        assert result["role"] == "tool", result
        assert self.expected in result["content"], result
