"""Qt tabs through widgets in the order in which they arrived, and a form's rows come and go."""

from collections.abc import Iterator
from functools import cmp_to_key
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def follow_the_layout(page: QWidget) -> None:
    for first, second in pairwise(_stops(page)):
        QWidget.setTabOrder(first, second)


def _stops(parent: QWidget) -> Iterator[QWidget]:
    inside = (each for each in parent.children() if isinstance(each, QWidget))
    shown = (each for each in inside if each.isVisible() and not each.isWindow())
    for child in sorted(shown, key=cmp_to_key(_reading_order)):
        if child.focusPolicy().value & Qt.FocusPolicy.TabFocus.value:
            yield child
        else:
            yield from _stops(child)


def _reading_order(first: QWidget, second: QWidget) -> int:
    one, other = first.geometry(), second.geometry()
    side_by_side = one.top() <= other.bottom() and other.top() <= one.bottom()
    return one.left() - other.left() if side_by_side else one.top() - other.top()
