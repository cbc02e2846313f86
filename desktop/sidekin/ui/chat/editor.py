"""The box that a message is typed in."""

from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QFocusEvent, QImage, QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit

MOST_LINES = 8
# A longer paste becomes an attachment. In the box it would make every key slow.
LONGEST_PASTE = 8000


class Editor(QPlainTextEdit):
    submitted = Signal()
    focus_changed = Signal(bool)
    arrow_pressed = Signal(int)
    page_turned = Signal(int)
    pasted = Signal(object)
    """A path, an image, or text too long for the box."""

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setObjectName("message")
        self.setAccessibleName("Message")
        self.arrows_pick = False
        self._composing = False
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)
        self._fit_height()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._composing = bool(event.preeditString())
        super().inputMethodEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self._composing:
                return  # This Enter confirms Japanese or Chinese input.
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self.insertPlainText("\n")
            else:
                self.submitted.emit()
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down) and (self.arrows_pick or self.is_empty):
            self.arrow_pressed.emit(-1 if key == Qt.Key.Key_Up else 1)
        elif key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.page_turned.emit(-1 if key == Qt.Key.Key_PageUp else 1)
        else:
            super().keyPressEvent(event)

    @property
    def is_empty(self) -> bool:
        return self.document().isEmpty()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focus_changed.emit(True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.focus_changed.emit(False)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasImage() or source.hasUrls() or source.hasText()

    def insertFromMimeData(self, source: QMimeData) -> None:
        if files := [url.toLocalFile() for url in source.urls() if url.isLocalFile()]:
            for file in files:
                self.pasted.emit(Path(file))
        elif len(source.text()) > LONGEST_PASTE:
            self.pasted.emit(source.text())
        elif source.hasImage() and not source.text():
            self.pasted.emit(QImage(source.imageData()))
        else:
            self.insertPlainText(source.text())
            self.ensureCursorVisible()

    def _fit_height(self) -> None:
        lines = min(max(round(self.document().size().height()), 1), MOST_LINES)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 14)
