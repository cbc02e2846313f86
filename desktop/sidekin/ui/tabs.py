"""A page with a title and a few tabs, each built when it is first chosen."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from sidekin.ui.widgets import STRETCH, Button, Part, centred, column, frame, label, scrolling

PAGE_WIDTH = 760
_TAB_GAP = 2
_MOST_PADDING = 10


def section(title: str, description: str, *parts: Part) -> QWidget:
    heading = column(label(title, "heading"), label(description, "muted"), spacing=2)
    return frame(column(heading, *parts, spacing=12))


def page_body(*parts: Part) -> QWidget:
    content = frame(column(*parts, STRETCH, spacing=28))
    return scrolling(centred(content, PAGE_WIDTH, margins=(32, 16)))


class _Tabs(QWidget):
    """They move closer to stay on one line. If that is not enough, some go on another."""

    def __init__(self, names: Iterable[str], choose: Callable[[str], object]) -> None:
        super().__init__()
        self.buttons = {name: Button(name, partial(choose, name), "tab") for name in names}
        for button in self.buttons.values():
            button.setParent(self)
            button.setCheckable(True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        needed = sum(button.sizeHint().width() + _TAB_GAP for button in self.buttons.values())
        spare = (self.width() + _TAB_GAP - needed) // len(self.buttons)
        padding = QSize(spare if 0 <= spare < _MOST_PADDING else _MOST_PADDING, 0)
        left = top = 0
        for button in self.buttons.values():
            size = button.sizeHint() + padding
            if left and left + size.width() > self.width():
                left, top = 0, top + size.height() + _TAB_GAP
            button.setGeometry(QRect(QPoint(left, top), size))
            left += size.width() + _TAB_GAP
        self.setFixedHeight(self.childrenRect().height())


class TabbedPage(QWidget):
    def __init__(self, title: str, tabs: Mapping[str, Callable[[], QWidget]]) -> None:
        super().__init__()
        self._makers = tabs
        self._built: dict[str, int] = {}
        self._stack = QStackedWidget()
        self._tabs = _Tabs(tabs, self.show_tab)
        top = frame(column(label(title, "title"), self._tabs, spacing=16))
        self.setLayout(
            column(28, centred(top, PAGE_WIDTH, margins=(32, 0)), 8, self._stack, spacing=0)
        )
        self.show_tab(next(iter(tabs)))

    def show_tab(self, name: str) -> None:
        if name not in self._built:
            self._built[name] = self._stack.addWidget(page_body(self._makers[name]()))
        for other, button in self._tabs.buttons.items():
            button.setChecked(other == name)
        self._stack.setCurrentIndex(self._built[name])
