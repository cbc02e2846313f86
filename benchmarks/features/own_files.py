"""Sidekin's own files: editing them, skills, and the home as a zip."""

from pathlib import Path

from benchmarks.features import inputs
from benchmarks.features.app import App
from benchmarks.features.feature import Feature
from benchmarks.features.home import Home, scratch_home
from benchmarks.memory_scale import Prose, write_home
from sidekin.assistant import Assistant
from sidekin.home.user import USER_FILE
from tests.support.skill_files import skill_text, write_tree


class Editor(Feature):
    name, act, usual = "editors", "Edit a profile of {} more lines", 50

    def fill(self) -> None:
        for _ in range(self.size // 10):
            lines = "".join(f"- {self.prose.sentence(4, 14)}\n" for _ in range(10))
            inputs.append(self.home, USER_FILE, f"\n## {self.prose.sentence(2, 4)}\n{lines}")

    def in_window(self, app: App) -> None:
        name = self.prose.sentence(2, 2)
        with self.timed():
            app.go_to(f"file:{USER_FILE}")
            app.find("Your name").selectAll()
            app.qtbot.keyClicks(app.find("Your name"), name)
            app.press("Save")
        self._check(name)

    def on_command_line(self) -> None:
        name = self.prose.sentence(2, 2)
        self.time_command("files", "set", USER_FILE, "Full Name", name)
        self._check(name)

    def _check(self, name: str) -> None:
        assert name in (self.home.paths.agent_files / USER_FILE).read_text("utf-8")


class Skills(Feature):
    name, act, usual = "skills", "List {} skills", 20

    def fill(self) -> None:
        names = (f"skill-{number}" for number in range(self.size))
        texts = {f"{n}/SKILL.md": skill_text(n, inputs.paragraph(self.prose, 30)) for n in names}
        write_tree(self.home.paths.agent_files / "skills", texts)

    def in_window(self, app: App) -> None:
        app.go_to("settings")
        with self.timed():
            app.go_to("settings:Skills")
        app.find("Use skill-0")

    def on_command_line(self) -> None:
        self.time_command("skills", "list", expect=f"skill-{self.size - 1}")


def _fill_with_chats(home: Home, prose: Prose, chats: int) -> None:
    async def log(assistant: Assistant) -> None:
        write_home(assistant, prose, 10 * chats)

    inputs.add_chats(home, prose, chats, 4)
    home.arrange(log)


class Export(Feature):
    name, act, usual = "transfer", "Export a home of {} chats", 100

    def fill(self) -> None:
        _fill_with_chats(self.home, self.prose, self.size)

    def in_window(self, app: App) -> None:
        app.go_to("settings:Your data")
        answer = app.choose_file("Export…", target := self._target())
        with self.timed():
            answer()
        assert target.exists()

    def on_command_line(self) -> None:
        self.time_command("export", target := self._target())
        assert target.exists()

    def _target(self) -> Path:
        return self.home.folder / f"{inputs.identifier(self.prose)}.zip"


class Import(Feature):
    name, act, usual = "transfer", "Import a home of {} chats", 100
    is_repeatable = False

    def fill(self) -> None:
        self.source = self.home.folder / "export.zip"
        with scratch_home() as other:
            other.set_up()
            _fill_with_chats(other, self.prose, self.size)
            other.arrange(lambda assistant: assistant.transfer.export(self.source))

    def in_window(self, app: App) -> None:
        app.go_to("settings:Your data")
        answer = app.choose_file("Choose a zip…", self.source)
        with self.timed():
            answer()
            app.press("Import")
        assert len(app.core(lambda assistant: assistant.conversations.search())) == self.size

    def on_command_line(self) -> None:
        self.time_command("import", self.source)
        assert len(self.home.arrange(lambda a: a.conversations.search())) == self.size
