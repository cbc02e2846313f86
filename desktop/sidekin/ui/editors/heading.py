"""The top of a file's view: the way back, what the file is, and when the agent reads it."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from sidekin.core.wording import counted
from sidekin.home.formats.catalogue import AgentFile
from sidekin.ui.labels import badge
from sidekin.ui.opening import folder_button
from sidekin.ui.widgets import STRETCH, Action, Button, ElidedLabel, Part, column, label, row

# Wide enough for lines that someone wrapped by hand.
FILE_WIDTH = 776


class FileHeading(QWidget):
    def __init__(self, file: AgentFile, path: Path, back: Action, *actions: Part) -> None:
        super().__init__()
        self._file, self._note = file, label(kind="small")
        way_back = Button("All files", back, "quiet", "caret-left")
        title = label(file.title, "title", wrap=False)
        self._top = row(title, badge(file.name, "plain-badge"), STRETCH)
        self.setLayout(
            column(
                row(way_back, STRETCH, *actions, folder_button(str(path))),
                self._top,
                ElidedLabel(file.purpose, "muted"),
                self._note,
                spacing=4,
            )
        )
        self.show_cost(None)

    def add_link(self, link: Button) -> None:
        self._top.addWidget(link)

    def show_cost(self, tokens: int | None) -> None:
        when = self._file.when_read
        cost = "" if tokens is None else f" It costs about {counted(tokens, 'token')} each time."
        self._note.setText(f"Read by your assistant: {when[:1].lower()}{when[1:]}{cost}")
        self._note.setToolTip(
            cost and "A token is about three quarters of a word. More of them mean slower replies."
        )
