"""A page with a title and a few tabs, each built when it is first chosen."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QStackedWidget, QWidget

from sidekin.ui.forms import Segments
from sidekin.ui.widgets import STRETCH, Part, centred, column, frame, label, row, scrolling

PAGE_WIDTH = 680


def section(title: str, description: str, *parts: Part) -> QWidget:
    heading = column(label(title, "heading"), label(description, "muted"), spacing=2)
    return frame(column(heading, *parts, spacing=12))


def page_body(*parts: Part) -> QWidget:
    content = frame(column(*parts, STRETCH, spacing=28))
    return scrolling(centred(content, PAGE_WIDTH, margins=(32, 16)))


class TabbedPage(QWidget):
    def __init__(self, title: str, tabs: Mapping[str, Callable[[], QWidget]]) -> None:
        super().__init__()
        self._makers = tabs
        self._built: dict[str, int] = {}
        self._stack = QStackedWidget()
        self._choice = Segments(tabs)
        self._choice.chosen.connect(lambda index: self.show_tab([*tabs][index]))
        top = frame(column(label(title, "title"), row(self._choice, STRETCH), spacing=16))
        self.setLayout(
            column(28, centred(top, PAGE_WIDTH, margins=(32, 0)), 8, self._stack, spacing=0)
        )
        self.show_tab(next(iter(tabs)))

    def show_tab(self, name: str) -> None:
        if name not in self._built:
            self._built[name] = self._stack.addWidget(page_body(self._makers[name]()))
        self._choice.choose([*self._makers].index(name))
        self._stack.setCurrentIndex(self._built[name])
