"""What every form does: it shows a document in controls, and turns each keystroke into an edit."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QLayout, QWidget

from sidekin.core.errors import SidekinError
from sidekin.home.markdown import Markdown
from sidekin.ui.editors.controls import Control
from sidekin.ui.widgets import STRETCH, Part, column, frame, label, row, scrolling

Read = Callable[[Markdown], str]
Write = Callable[[Markdown, str], Markdown]
Refused = dict[str, tuple[str, str]]
"""Entries that the file cannot hold, by name: what was typed, and why not."""

# Half a colour is not yet a mistake.
_PATIENCE_MILLISECONDS = 700
_NOTHING = Markdown("")
_WIDE = 720
_LEADING_PREVIEW_HEIGHT = 192


class Form(QWidget):
    edited = Signal()
    failed = Signal(object)
    removed = Signal(str, str)
    """A part that may have held much: its name, and the text as it was before."""

    def __init__(self) -> None:
        super().__init__()
        self.document = _NOTHING
        self.refused: Refused = {}
        self.preview: QWidget | None = None
        self.typing_in = ""
        self._before_typing = self.document
        self._showers: list[tuple[QWidget, Callable[[Markdown], object]]] = []
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MILLISECONDS)
        self._patience.timeout.connect(self.refresh)

    def lay_out(
        self, *parts: Part, top: QLayout | None = None, preview: QWidget | None = None
    ) -> None:
        """The parts scroll. A preview stays beside them if there is room, and leads them if not."""
        self._scrolled = column(*parts, STRETCH, spacing=24)
        self._scrolled.setContentsMargins(0, 0, 8, 8)
        self._columns = row(
            column(*[top] if top else [], scrolling(frame(self._scrolled))), spacing=16
        )
        self._columns.setStretch(0, 5)
        self.setLayout(self._columns)
        self.preview = preview
        if preview:
            self._scrolled.insertWidget(0, preview)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if preview := self.preview:
            is_wide = self.width() >= _WIDE
            preview.setMinimumHeight(0 if is_wide else _LEADING_PREVIEW_HEIGHT)
            if is_wide and preview.parentWidget() is not self:
                self._columns.addWidget(preview, 3)
            elif not is_wide and preview.parentWidget() is self:
                self._scrolled.insertWidget(0, preview)

    def show_text(self, text: str, refused: Refused) -> None:
        if (text, refused) != (self.document.text, self.refused) or self.document is _NOTHING:
            self.document, self.refused, self.typing_in = Markdown(text), dict(refused), ""
            self.refresh()

    def follow(self, owner: QWidget, show: Callable[[Markdown], object]) -> None:
        """Call `show` after each change, until `owner` is dropped."""
        self._showers.append((owner, show))

    def drop(self, part: QWidget) -> None:
        self._showers[:] = [each for each in self._showers if not part.isAncestorOf(each[0])]

    def refresh(self) -> None:
        for _, show in self._showers:  # One that adds rows adds to this list as it goes.
            show(self.document)

    def bind(self, name: str, control: Control, read: Read, write: Write) -> QLabel:
        """Returns the label that says what is wrong with an entry. Names must differ."""
        assert isinstance(control, QWidget)
        error = label(kind="error")
        error.hide()
        control.setAccessibleName(name)
        control.edited.connect(partial(self._type, name, write))

        def show(document: Markdown) -> None:
            typed, reason = self.refused.get(name, (None, ""))
            if name != self.typing_in:
                control.show_text(read(document) if typed is None else typed)
            if not (reason and self._patience.isActive()):
                error.setText(reason)
                error.setVisible(bool(reason))

        self.follow(control, show)
        return error

    def field(
        self, name: str, control: Control, read: Read, write: Write, top: Part = None
    ) -> QWidget:
        """A control under its name, or under `top`."""
        assert isinstance(control, QWidget)
        error = self.bind(name, control, read, write)
        return frame(column(top or label(name, "field"), control, error, STRETCH, spacing=4))

    def change(self, edit: Callable[[Markdown], Markdown], dropping: str = "") -> None:
        """For a click. Refused entries whose names start with `dropping` go."""
        try:
            self.document = edit(self.document)
        except SidekinError as error:
            self.failed.emit(error)
            self.refresh()
            return
        if dropping:
            self.refused = {n: why for n, why in self.refused.items() if not n.startswith(dropping)}
        self.typing_in = ""
        self.refresh()
        self.edited.emit()

    def _type(self, name: str, write: Write, text: str) -> None:
        """Each keystroke starts from the same document, so what was half typed leaves no trace."""
        if name != self.typing_in:
            self.typing_in, self._before_typing = name, self.document
        try:
            self.document = write(self._before_typing, text)
            self.refused.pop(name, None)
        except SidekinError as error:
            self.document = self._before_typing
            self.refused[name] = (text, str(error))
            self._patience.start()
        self.refresh()
        self.edited.emit()


def grid(fields: Sequence[QWidget], columns: int = 2) -> QGridLayout:
    made = QGridLayout()
    made.setHorizontalSpacing(16)
    made.setVerticalSpacing(12)
    made.setContentsMargins(0, 0, 0, 0)
    for position, field in enumerate(fields):
        made.addWidget(field, *divmod(position, columns))
    for index in range(columns):
        made.setColumnStretch(index, 1)
    return made


def group(title: str, *parts: Part) -> QWidget:
    return frame(column(label(title, "heading"), *parts, spacing=12))
