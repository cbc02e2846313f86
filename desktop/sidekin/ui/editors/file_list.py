"""The agent's files, grouped by what they are for."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from sidekin.home.formats.catalogue import CATALOGUE, AgentFile
from sidekin.ui.labels import Glyph, badge
from sidekin.ui.slices import Slices, Steps
from sidekin.ui.tabs import page_body
from sidekin.ui.widgets import Action, Button, ElidedLabel, column, frame, label, row

# Each file's icon, under its group.
_GROUPS = {
    "You and your assistant": {"USER.md": "user", "SOUL.md": "smiley", "AGENTS.md": "scroll"},
    "What it makes": {"FORMAT.md": "palette", "GLOBAL_LIVING_UI.md": "app-window"},
    "Working on its own": {
        "TASKS.md": "briefcase",
        "HEARTBEAT.md": "heartbeat",
        "PROACTIVE.md": "calendar-dots",
        "CONSOLIDATION.md": "moon-stars",
    },
    "Its notes": {
        "HANDOFF.md": "note",
        "tasks.json": "list-checks",
        "AGENT.md": "book-open",
        "MISSION_INDEX_TEMPLATE.md": "flag",
    },
    "Records": {
        "MEMORY.md": "brain",
        "CONVERSATION_HISTORY.md": "chats-circle",
        "TASK_HISTORY.md": "check-circle",
        "EVENT.md": "list-bullets",
        "EVENT_UNPROCESSED.md": "tray",
    },
}
_INTRODUCTION = "All that your assistant knows and follows is in these files, and they are yours."


class FileList(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.rows: dict[str, _Row] = {}
        self._unsaved: Collection[str] = ()
        self._groups = column(spacing=28)
        top = column(12, label("Files", "title"), label(_INTRODUCTION, "muted"), spacing=4)
        self.setLayout(column(page_body(top, self._groups)))
        Slices(self).start(self._add_groups())

    def _add_groups(self) -> Steps:
        files = {file.name: file for file in CATALOGUE}
        for title, icons in _GROUPS.items():
            yield
            for name, icon in icons.items():
                self.rows[name] = _Row(files[name], icon, partial(self.chosen.emit, name))
                self.rows[name].mark(name in self._unsaved)
            card = frame(column(*map(self.rows.get, icons), spacing=0, margins=(4, 4)), "card")
            self._groups.addLayout(column(label(title, "heading"), card))

    def mark_unsaved(self, names: Collection[str]) -> None:
        self._unsaved = names
        for name, each in self.rows.items():
            each.mark(name in names)


class _Row(Button):
    def __init__(self, file: AgentFile, icon: str, action: Action) -> None:
        super().__init__("", action, "row")
        self._purpose, self._unsaved = file.purpose, badge("Not saved", "alert-badge")
        self._file_name = label(file.name, "faint", wrap=False)
        self.setAccessibleName(file.title)
        words = column(label(file.title, "strong"), ElidedLabel(file.purpose, "small"), spacing=0)
        end = (self._file_name, self._unsaved, Glyph("caret-right", "faint"))
        self._row = row(Glyph(icon), words, *end, spacing=12, margins=(12, 8))
        self._row.setStretchFactor(words, 1)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def mark(self, is_unsaved: bool) -> None:
        self._unsaved.setVisible(is_unsaved)
        self._file_name.setVisible(not is_unsaved)
        self.setAccessibleDescription("Not saved. " * is_unsaved + self._purpose)

    def sizeHint(self) -> QSize:
        return self._row.sizeHint()
