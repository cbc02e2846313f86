"""Adding MCP servers: paste a block, see what it would run, then save it."""

import re

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QFrame, QLabel, QPlainTextEdit, QSizePolicy, QWidget

from sidekin.connectors.mcp.pasted import EXAMPLE
from sidekin.connectors.mcp.status import Preview
from sidekin.core.errors import SidekinError
from sidekin.ui.banner import Banner
from sidekin.ui.bridge import Bridge, Call
from sidekin.ui.operation import Operation
from sidekin.ui.theme import fixed_font
from sidekin.ui.widgets import STRETCH, Button, clear, column, frame, label, row, scrolling

TYPING_MILLISECONDS = 250
_LONG_WORD = re.compile(r"[^\s/-]{50}")


def verbatim(text: str) -> QLabel:
    """A command or a program's output, in full. Qt wraps only between words, so long ones break."""
    made = label(_LONG_WORD.sub("\\g<0>\u200b", text))
    made.setFont(fixed_font())
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


class ServerDialog(QDialog):
    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add a server")
        self._bridge = bridge
        self._reading: Call | None = None
        self._editor = QPlainTextEdit(placeholderText=EXAMPLE, tabChangesFocus=True)
        self._editor.setAccessibleName("Server block")
        self._editor.setFont(fixed_font())
        self._editor.setFixedHeight(176)
        self._problem = Banner()
        self._previews = column()
        self._warning = label(
            "A program runs with your rights: it can read and change your files and use the "
            "internet, whatever you approve in a chat. Add it only if you trust who made it.",
            "muted",
        )
        self._operation = Operation(bridge)
        self._add = Button("Add", self._save, "primary")
        introduction = (
            "Paste the block with “mcpServers” from the server's instructions, or from another "
            "app. Fill in any key that it asks for."
        )
        content = column(
            label("Add a server", "title"),
            label(introduction, "muted"),
            *(self._editor, self._problem, self._previews, STRETCH),
            spacing=12,
            margins=(24, 24),
        )
        buttons = row(STRETCH, Button("Close", self.reject), self._add)
        footer = column(self._warning, self._operation, buttons, spacing=12, margins=(24, 12))
        self.setLayout(column(scrolling(frame(content)), frame(footer, name="footer"), spacing=0))
        self.resize(680, 660)
        self._pause = QTimer(self, singleShot=True, interval=TYPING_MILLISECONDS)
        self._pause.timeout.connect(self._read)
        self._editor.textChanged.connect(self._note_edit)
        self._operation.busy_changed.connect(self._add.setDisabled)
        self.finished.connect(self._operation.cancel)
        self._show([])
        self._editor.setFocus()

    def _note_edit(self) -> None:
        """Only text whose preview is on the screen can be added."""
        if self._reading:
            self._reading.cancel()
        self._operation.cancel()
        self._add.setEnabled(False)
        self._pause.start()

    def _read(self) -> None:
        def refuse(error: SidekinError) -> None:
            self._show([])
            self._problem.fail(error)

        if (text := self._editor.toPlainText()).strip():
            self._reading = self._bridge.call(
                self, lambda assistant: assistant.mcp.preview(text), self._show, refuse
            )
        else:
            self._show([])

    def _show(self, previews: list[Preview]) -> None:
        self._problem.hide()
        clear(self._previews)
        for preview in previews:
            self._previews.addWidget(_card(preview))
        self._warning.setVisible(any(preview.is_program for preview in previews))
        self._add.setEnabled(bool(previews))

    def _save(self) -> None:
        text = self._editor.toPlainText()
        self._operation.save_secret(
            lambda a, until_quit: a.mcp.add(text, until_quit=until_quit), self.accept
        )


def _card(preview: Preview) -> QFrame:
    does = "run this program on your computer" if preview.is_program else "connect to this address"
    notes = []
    if preview.needs_keyring:
        given = f"It is given {', '.join(preview.variables)}. " if preview.variables else ""
        notes.append(f"{given}Keys and other values are kept in your system keyring.")
    if preview.unencrypted:
        notes.append("The address is not encrypted, so others on the network could listen in.")
    if preview.replaces:
        notes.append("It replaces the server that has this name now. Its tools will ask again.")
    parts = [label(f"{preview.name} will {does}", "strong"), verbatim(preview.target)]
    return frame(
        column(*parts, *(label(note, "small") for note in notes), spacing=6, margins=(14, 12)),
        "info",
    )
