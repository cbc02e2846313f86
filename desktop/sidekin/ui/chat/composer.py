"""The composer: the text, its attachments, command suggestions, and Send or Stop."""

import asyncio
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt, Signal
from PySide6.QtGui import QImage, QTextCursor
from PySide6.QtWidgets import QFileDialog, QFrame, QListWidget, QListWidgetItem, QWidget

from sidekin.agent.attachments import MOST_ATTACHMENTS, make_attachment, read_attachment
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Attachment
from sidekin.ui.bridge import Bridge
from sidekin.ui.chat.commands import COMMANDS, suggestions
from sidekin.ui.chat.editor import Editor
from sidekin.ui.widgets import (
    STRETCH,
    Button,
    ElidedLabel,
    clear,
    column,
    frame,
    present,
    row,
    set_kind,
)

_SUGGESTIONS_SHOWN = 6


class Composer(QFrame):
    changed = Signal()
    submitted = Signal()
    stop_wanted = Signal()
    edit_last_wanted = Signal()
    enhance_wanted = Signal()
    attaching = Signal()
    failed = Signal(object)

    def __init__(self, bridge: Bridge, *beside_send: QWidget) -> None:
        super().__init__()
        self.attachments: tuple[Attachment, ...] = ()
        self.skills: dict[str, str] = {}
        self.editor = Editor()
        self._bridge = bridge
        self._running = False
        self._chips = column(spacing=4)
        self._suggestions = QListWidget()
        self._suggestions.setAccessibleName("Commands")
        self._suggestions.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._suggestions.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._send = Button("Send", self._press_send, "icon")
        self._send.setObjectName("send")
        set_kind(self._send, "primary")
        attach = Button("Attach a file", self._pick_files, "icon", "paperclip")
        self._enhance = Button("Improve my request", self.enhance_wanted.emit, "icon", "magic-wand")
        tools = row(
            attach,
            self._enhance,
            *beside_send[:1],
            STRETCH,
            *beside_send[1:],
            4,
            self._send,
            spacing=2,
        )
        text = row(self.editor, margins=(2, 0))
        self.setLayout(
            column(self._suggestions, self._chips, text, tools, spacing=2, margins=(8, 8))
        )
        self.setProperty("kind", "composer")
        self.setFocusProxy(self.editor)
        self._suggestions.itemClicked.connect(self._submit)
        self.editor.submitted.connect(self._submit)
        self.editor.textChanged.connect(self._update)
        self.editor.arrow_pressed.connect(self._arrow)
        self.editor.pasted.connect(self.attach)
        self.editor.focus_changed.connect(self._focus_changed)
        self._update()

    @property
    def text(self) -> str:
        return self.editor.toPlainText()

    def fill(self, text: str = "", attachments: tuple[Attachment, ...] = ()) -> None:
        self._set_attachments(attachments)
        self.editor.setPlainText(text)
        self.editor.moveCursor(QTextCursor.MoveOperation.End)

    def set_running(self, running: bool) -> None:
        self._running = running
        self._show_send()

    def attach(self, source: Path | QImage | str) -> None:
        self.attaching.emit()
        self._bridge.call(
            self, lambda _: asyncio.to_thread(_attachment, source), self._add, self.failed.emit
        )

    def _add(self, attachment: Attachment) -> None:
        if len(self.attachments) >= MOST_ATTACHMENTS:
            self.failed.emit(SidekinError(f"A message can have up to {MOST_ATTACHMENTS} files."))
        elif attachment not in self.attachments:
            self._set_attachments((*self.attachments, attachment))

    def _set_attachments(self, attachments: tuple[Attachment, ...]) -> None:
        self.attachments = attachments
        clear(self._chips)
        for index in range(len(attachments)):
            self._chips.addWidget(self._chip(index))
        self._update()

    def _chip(self, index: int) -> QFrame:
        name = self.attachments[index].name
        others = self.attachments[:index] + self.attachments[index + 1 :]
        remove = Button(f"Remove {name}", lambda: self._set_attachments(others), "icon", "x")
        return frame(row(10, ElidedLabel(name, "field"), remove, spacing=0), "info")

    def _pick_files(self) -> None:
        dialog = QFileDialog(self, "Attach documents or images", str(Path.home()))
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        dialog.filesSelected.connect(self._attach_files)
        present(dialog)

    def _attach_files(self, names: list[str]) -> None:
        for name in names:
            self.attach(Path(name))
        self.setFocus()

    def _update(self) -> None:
        names = suggestions(self.text, self.skills)
        self._suggestions.clear()
        for name, description in names.items():
            item = QListWidgetItem(f"/{name}  ·  {description}", self._suggestions)
            item.setData(Qt.ItemDataRole.UserRole, f"/{name}")
        if names:
            self._suggestions.setCurrentRow(0)
            rows = min(len(names), _SUGGESTIONS_SHOWN)
            self._suggestions.setFixedHeight(rows * self._suggestions.sizeHintForRow(0) + 4)
        self._suggestions.setVisible(bool(names))
        self.editor.arrows_pick = bool(names)
        self._enhance.setEnabled(bool(self.text.strip()) and not self.text.startswith("/"))
        self._show_send()
        self.changed.emit()

    def _show_send(self) -> None:
        name = "Stop" if self._running else "Send"
        self._send.setAccessibleName(name)
        self._send.setToolTip(name)
        self._send.show_icon("stop-fill" if self._running else "arrow-up-bold", "white")
        self._send.setEnabled(self._running or bool(self.text.strip() or self.attachments))

    def _arrow(self, step: int) -> None:
        if count := self._suggestions.count():
            self._suggestions.setCurrentRow((self._suggestions.currentRow() + step) % count)
        elif step < 0:
            self.edit_last_wanted.emit()

    def _submit(self) -> None:
        if item := self._suggestions.currentItem():
            command = item.data(Qt.ItemDataRole.UserRole)
            if command[1:] not in COMMANDS and command != self.text:
                self.fill(f"{command} ", self.attachments)  # A skill usually takes some words.
                return
            self.editor.setPlainText(command)
        self.submitted.emit()

    def _press_send(self) -> None:
        if self._running:
            self.stop_wanted.emit()
        else:
            self._submit()

    def _focus_changed(self, focused: bool) -> None:
        set_kind(self, "active-composer" if focused else "composer")
        if focused:
            self.changed.emit()


def _attachment(source: Path | QImage | str) -> Attachment:
    if isinstance(source, Path):
        return read_attachment(source)
    if isinstance(source, str):
        return make_attachment("Pasted text", source.encode(errors="replace"))
    buffer = QBuffer()
    source.save(buffer, "PNG")  # type: ignore[call-overload]  # The stub asks for bytes, wrongly.
    return make_attachment("Pasted image", bytes(buffer.data().data()))
