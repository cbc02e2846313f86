"""Qt tabs through widgets in the order in which they arrived, and a form's rows come and go."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget


def follow_the_layout(page: QWidget) -> None:
    for first, second in pairwise(_stops(page)):
        QWidget.setTabOrder(first, second)


def _stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _stops(item.widget() or item.layout())
    elif isinstance(part, QScrollArea):
        yield from _stops(part.widget())
    elif part and part.isVisible():
        if part.focusPolicy().value & Qt.FocusPolicy.TabFocus.value:
            yield part
        else:
            yield from _stops(part.layout())
