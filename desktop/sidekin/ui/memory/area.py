"""A scrolling middle that stays in line with what is fixed above and below it."""

from PySide6.QtWidgets import QScrollArea, QWidget

from sidekin.ui.tabs import PAGE_WIDTH
from sidekin.ui.widgets import STRETCH, Part, centred, column, frame, scrolling

_MARGIN, _SCROLL_BAR = 32, 10


def in_line(content: QWidget, above_and_below: int = 0) -> QWidget:
    return centred(content, PAGE_WIDTH, margins=(_MARGIN, above_and_below))


def scrolling_in_line(*parts: Part) -> QScrollArea:
    """Room is kept for the scroll bar, whether or not it is there."""

    def keep_room(_: int, highest: int) -> None:
        area.setViewportMargins(_SCROLL_BAR, 0, 0 if highest else _SCROLL_BAR, 0)

    content = frame(column(*parts, 16, STRETCH, spacing=0))
    area = scrolling(centred(content, PAGE_WIDTH, margins=(_MARGIN - _SCROLL_BAR, 0)))
    area.verticalScrollBar().rangeChanged.connect(keep_room)
    keep_room(0, 0)
    return area
