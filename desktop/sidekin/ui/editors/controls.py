"""The controls of the forms. Each shows any text at all, and speaks only when a person uses it."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from PySide6.QtCore import QRectF, Qt, Signal, SignalInstance
from PySide6.QtGui import QColor, QFontDatabase, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QColorDialog, QLineEdit, QWidget

from sidekin.ui.editors.highlighting import Highlighter
from sidekin.ui.editors.lossless import LosslessEdit
from sidekin.ui.forms import Dropdown
from sidekin.ui.theme import colours
from sidekin.ui.widgets import Button, present, row

_MOST_LINES_SHOWN = 60
_COMMON_FONTS = ("Arial", "Calibri", "Georgia", "Times New Roman", "Verdana", "Courier New")


class Control(Protocol):
    @property
    def edited(self) -> SignalInstance: ...

    def show_text(self, text: str) -> None: ...


class Line(QLineEdit):
    edited = Signal(str)

    def __init__(self, hint: str = "") -> None:
        super().__init__(placeholderText=hint, maxLength=2**30)
        self.textEdited.connect(self.edited)

    def show_text(self, text: str) -> None:
        if text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def set_hint(self, text: str) -> None:
        self.setPlaceholderText(text)


class Pick(Dropdown):
    """Offers values, under their titles if they have any. Anything else can be typed."""

    edited = Signal(str)

    def __init__(self, offered: Iterable[str] | Mapping[str, str] = ()) -> None:
        super().__init__(editable=True)
        self.setMinimumContentsLength(3)
        line = self.lineEdit()
        assert line
        self._line, self._reported = line, ""
        self._titles: dict[str, str] = {}
        self.offer(offered)
        line.setMaxLength(2**30)
        line.textEdited.connect(self._report)
        self.textActivated.connect(self._report)

    def offer(self, offered: Iterable[str] | Mapping[str, str]) -> None:
        self._titles = dict(offered) if isinstance(offered, Mapping) else {v: v for v in offered}
        shown = self.currentText()
        self.clear()
        self.addItems([*self._titles.values()])
        self._put(shown)

    def show_text(self, text: str) -> None:
        self._reported = self._titles.get(text, text)
        if self._reported != self.currentText():
            self._put(self._reported)

    def _put(self, title: str) -> None:
        self.setCurrentIndex(self.findText(title))
        self.setEditText(title)
        self._line.setCursorPosition(0)

    def _report(self, title: str) -> None:
        # Qt also "activates" an item that differs only in case, when the focus leaves.
        if title.casefold() != self._reported.casefold() or self._line.isModified():
            self._reported = title
            self.edited.emit(next((v for v, t in self._titles.items() if t == title), title))


def font_names(*first: str) -> list[str]:
    """Those that most readers have, and then those of this computer."""
    here = (name for name in QFontDatabase.families() if not QFontDatabase.isPrivateFamily(name))
    return [*dict.fromkeys([*first, *_COMMON_FONTS, *(name.split(" [")[0] for name in here)])]


class Swatch(Button):
    """A patch of colour, which opens the picker."""

    picked = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__(f"Pick {name}", self._ask, "icon")
        self.setFixedSize(34, 34)
        self.colour = ""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours().border_strong))
            painter.setBrush(QColor(self.colour or "transparent"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(2.5, 2.5, -2.5, -2.5), 6, 6)

    def _ask(self) -> None:
        dialog = QColorDialog(QColor(self.colour or "white"), self)
        dialog.setWindowTitle(self.accessibleName())
        dialog.colorSelected.connect(self._chosen)
        present(dialog)

    def _chosen(self, colour: QColor) -> None:
        if colour != QColor(self.colour):
            self.picked.emit(colour.name().upper())


class ColourPick(QWidget):
    edited = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._swatch, self.line = Swatch(name), Line()
        self.setLayout(row(self._swatch, self.line, spacing=4))
        self.line.edited.connect(self.edited)
        self._swatch.picked.connect(self.show_text)
        self._swatch.picked.connect(self.edited)

    def setAccessibleName(self, name: str) -> None:
        self.line.setAccessibleName(name)

    def show_text(self, text: str) -> None:
        self.line.show_text(text)

    def show_colour(self, colour: str) -> None:
        """The one in force, which is not the one written if that is wrong or missing."""
        self._swatch.colour = colour
        self._swatch.update()

    def set_hint(self, text: str) -> None:
        self.line.set_hint(text)


class Prose(LosslessEdit):
    """Grows with its text."""

    def __init__(self, hint: str = "", fewest_lines: int = 3) -> None:
        super().__init__()
        self._fewest_lines = fewest_lines
        self.setPlaceholderText(hint)
        Highlighter(self)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.verticalScrollBar().rangeChanged.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        layout, block, height = self.document().documentLayout(), self.document().begin(), 0.0
        step = self.fontMetrics().lineSpacing()
        while block.isValid() and height <= _MOST_LINES_SHOWN * step:
            height += layout.blockBoundingRect(block).height()
            block = block.next()
        is_whole = height <= _MOST_LINES_SHOWN * step
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOff if is_whole else policy.ScrollBarAlwaysOn
        )
        self.setFixedHeight(
            round(min(max(height, self._fewest_lines * step), _MOST_LINES_SHOWN * step)) + 16
        )

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.verticalScrollBar().isVisible():
            super().wheelEvent(event)
        else:
            event.ignore()
