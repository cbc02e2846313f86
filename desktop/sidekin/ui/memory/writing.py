"""The small form in which a memory is added or corrected."""

from collections.abc import Awaitable, Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from sidekin.assistant import Assistant
from sidekin.core.errors import SidekinError
from sidekin.ui.bridge import Bridge
from sidekin.ui.forms import Dropdown
from sidekin.ui.labels import Paragraph
from sidekin.ui.widgets import STRETCH, Button, column, row

Save = Callable[[Assistant], Awaitable[None]]


class _TextBox(QPlainTextEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()  # A memory is one line, so the form takes this for Save.
        else:
            super().keyPressEvent(event)


class _Form(QFrame):
    saved = Signal()
    closed = Signal()

    def __init__(self, bridge: Bridge, name: str, verb: str, text: str = "") -> None:
        super().__init__()
        self._bridge = bridge
        self._box = _TextBox(text, tabChangesFocus=True)
        self._box.setAccessibleName(name)
        self._box.setFixedHeight(72)
        self._box.moveCursor(QTextCursor.MoveOperation.End)
        self._error = Paragraph(kind="error")
        self._save = Button(verb, self._submit, "compact-primary")
        self._buttons = row(STRETCH, Button("Cancel", self.closed.emit, "compact"), self._save)
        self._layout = column(self._box, self._error, self._buttons)
        self.setLayout(self._layout)
        self.setFocusProxy(self._box)
        self._error.hide()
        self._box.textChanged.connect(self._error.hide)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._save.click()
        elif event.key() == Qt.Key.Key_Escape:
            self.closed.emit()
        else:
            super().keyPressEvent(event)

    def _saving(self, text: str) -> Save:
        raise NotImplementedError

    def _submit(self) -> None:
        def refused(error: SidekinError) -> None:
            self._save.setEnabled(True)
            self._error.setText(str(error))
            self._error.show()

        self._box.setFocus()
        self._save.setEnabled(False)
        save = self._saving(self._box.toPlainText())
        self._bridge.call(self, save, lambda _: self.saved.emit(), refused)


class AddForm(_Form):
    def __init__(self, bridge: Bridge, topics: list[str], topic: str) -> None:
        super().__init__(bridge, "What to remember", "Remember")
        self.setProperty("kind", "info")
        self._layout.setContentsMargins(12, 12, 12, 12)
        self._box.setPlaceholderText("One fact, such as “I take my tea black”")
        self._topic = Dropdown(topics, editable=True)
        self._topic.setAccessibleName("Topic")
        self._topic.setObjectName("filter")
        self._topic.set_hint("Topic (optional)")
        self._topic.setCurrentIndex(self._topic.findText(topic))
        self._topic.setFixedWidth(176)
        self._buttons.insertWidget(0, self._topic)
        self.setTabOrder(self._box, self._topic)

    def _saving(self, text: str) -> Save:
        topic = self._topic.currentText()

        async def add(assistant: Assistant) -> None:
            if not await assistant.memory.add(text, topic):
                raise SidekinError("That is remembered already.")

        return add


class CorrectionForm(_Form):
    def __init__(self, bridge: Bridge, passage_id: str, text: str, remark: str) -> None:
        super().__init__(bridge, "Corrected memory", "Save", text)
        self._passage_id, self._before = passage_id, text
        self._buttons.insertWidget(0, Paragraph(remark, "small"), 100)

    def _saving(self, text: str) -> Save:
        passage_id, is_changed = self._passage_id, text.split() != self._before.split()

        async def correct(assistant: Assistant) -> None:
            if is_changed:
                await assistant.memory.correct(passage_id, text)

        return correct
