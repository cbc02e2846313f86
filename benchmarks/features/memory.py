"""Searching memory by keyword, and forgetting."""

from datetime import datetime

from benchmarks.features import inputs
from benchmarks.features.app import App
from benchmarks.features.feature import Feature
from benchmarks.memory_scale import write_home
from sidekin.assistant import Assistant
from sidekin.home.memories import MEMORY_FILE, Memory
from sidekin.ui.memory.result import Result


class Search(Feature):
    name, act, usual = "memory", "Search {} memories and turns", 2000

    def fill(self) -> None:
        self.fact = f"{self.prose.sentence(6, 9)} quokka"
        self.home.arrange(self._fill)

    def in_window(self, app: App) -> None:
        def is_listed() -> bool:
            rows = app.window.memory.findChildren(Result)
            return any(each.passage.text == self.fact for each in rows)

        app.go_to("memory")
        assert not is_listed()
        box = app.find("Search memory")
        with self.timed():
            box.setText(self.fact)
            app.until(is_listed)
            app.settle()

    def on_command_line(self) -> None:
        self.time_command("memory", "search", self.fact, expect=self.fact)

    async def _fill(self, assistant: Assistant) -> None:
        oldest = Memory(datetime.fromisoformat("2021-01-01"), "fact", self.fact)
        inputs.append(self.home, MEMORY_FILE, oldest.written())
        write_home(assistant, self.prose, self.size)
        await assistant.index.settle()


class Forget(Search):
    act, is_repeatable = "Forget a phrase among {}", False

    def fill(self) -> None:
        inputs.add_chats(self.home, self.prose, self.size // 10, 4)
        super().fill()

    def in_window(self, app: App) -> None:
        app.go_to("memory")
        app.press("Forget a phrase…")
        app.find("Phrase to forget").setText("quokka")
        with self.timed():
            app.press("Find it")
            app.press("Forget for good")
        self._check()

    def on_command_line(self) -> None:
        self.time_command("memory", "forget", "--yes", "quokka")
        self._check()

    def _check(self) -> None:
        assert "quokka" not in (self.home.paths.agent_files / MEMORY_FILE).read_text("utf-8")
