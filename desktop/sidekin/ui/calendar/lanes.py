"""Puts what overlaps in a day's column side by side."""

from PySide6.QtCore import QRect

from sidekin.ui.calendar.board import Spot
from sidekin.ui.calendar.looks import CHIP_HEIGHT

MOST_LANES = 3


def side_by_side(spots: list[Spot]) -> list[Spot]:
    """Where there are too many for that, the last lane counts the rest."""
    groups: list[list[list[Spot]]] = []
    bottom = 0
    for spot in sorted(spots, key=lambda each: (each.area.top(), -each.area.height())):
        if not groups or spot.area.top() > bottom:
            groups.append([])
            bottom = spot.area.bottom()
        lanes, bottom = groups[-1], max(bottom, spot.area.bottom())
        if free := next((lane for lane in lanes if lane[-1].area.bottom() < spot.area.top()), None):
            free.append(spot)
        else:
            lanes.append([spot])
    return [spot for lanes in groups for spot in _narrowed(lanes)]


def _narrowed(lanes: list[list[Spot]]) -> list[Spot]:
    if len(lanes) > MOST_LANES:
        rest = [spot for lane in lanes[MOST_LANES - 1 :] for spot in lane]
        area = QRect(rest[0].area)
        area.setHeight(CHIP_HEIGHT - 1)
        more = Spot(area, rest[0].day, more=sum(spot.more or 1 for spot in rest))
        lanes = [*lanes[: MOST_LANES - 1], [more]]
    narrowed = []
    for number, lane in enumerate(lanes):
        for spot in lane:
            area, width = QRect(spot.area), (spot.area.width() + 1) // len(lanes)
            area.setLeft(area.left() + number * width)
            area.setWidth(width - 1)
            narrowed.append(spot._replace(area=area))
    return narrowed
