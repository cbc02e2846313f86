"""How an entry looks and is spoken of. Each status has a shape and words, besides its colour."""

from datetime import date, datetime
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPixmap

from sidekin.arithmetic.moments import MONTHS, WEEKDAYS
from sidekin.connectors.calendars.event import Times
from sidekin.core.wording import shorten, visible
from sidekin.schedule.entries import Entry, Status, by_time
from sidekin.ui.theme import Colours, colours, icon

CHIP_HEIGHT, TALL_CHIP = 20, 36
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
_ROOM_FOR_A_TIME, _ROOM_FOR_A_WORD = 150, 44
_LONGEST_TITLE = 120
_LINE = 15


class Look(NamedTuple):
    words: str
    icon: str
    colour: str
    """This and the next two are names of design tokens."""
    text: str = "muted"
    fill: str = ""


_LOOKS: dict[Status, Look] = {
    "upcoming": Look("Upcoming", "circle", "accent_text", "text"),
    "running": Look("Running", "play-circle", "accent_text", "accent_text", "accent_soft"),
    "waiting": Look("Waiting for you", "hourglass-medium", "alert", "alert", "alert_soft"),
    "done": Look("Done", "check", "accent_text"),
    "failed": Look("Failed", "warning-circle", "danger", "danger", "danger_soft"),
    "missed": Look("Missed", "minus-circle", "alert"),
    "skipped": Look("Skipped", "skip-forward", "faint", "faint"),
}


def look_of(entry: Entry) -> Look:
    look = _LOOKS[entry.status]
    match entry:
        case Entry(kind="event", status="skipped"):
            look = look._replace(words="Declined", icon="calendar-dots")
        case Entry(kind="event"):
            look = Look("Event", "calendar-dots", "accent_text", "text", "selected")
        case Entry(kind="reminder", status="waiting"):
            look = look._replace(icon="bell-ringing")
        case Entry(status="upcoming", count=count) if count > 1:
            look = look._replace(icon="repeat", colour="faint", text="muted")
        case Entry(kind="reminder", status="upcoming"):
            look = look._replace(icon="bell", text="accent_text", fill="accent_soft")
        case Entry(kind="routine", status="upcoming"):
            look = look._replace(colour="faint", text="muted")
        case Entry(status="done", late=True, count=1):
            look = look._replace(icon="clock-countdown")
    is_late = entry.late and entry.count == 1 and entry.status != "missed"
    return look._replace(words=f"{look.words}, late") if is_late else look


def brief(title: str) -> str:
    """A title is anybody's text."""
    return visible(shorten(title, _LONGEST_TITLE))


def when(entry: Entry) -> str:
    if entry.all_day:
        return "All day"
    return f"{entry.count:,} runs" if entry.count > 1 else f"{entry.at:%H:%M}"


def until(entry: Entry) -> str:
    """When an event ends, with the day if that is another."""
    if not entry.end or entry.end == entry.at or entry.all_day:
        return ""
    goes_on = Times(entry.at, entry.end).last_day > entry.at.date()
    return f"{WEEKDAYS[entry.end.weekday()][:3]} " * goes_on + f"{entry.end:%H:%M}"


def from_to(entry: Entry) -> str:
    return "–".join(filter(None, (when(entry), until(entry))))


def spoken(entry: Entry) -> str:
    return f"{brief(entry.title)}, {from_to(entry)}, {look_of(entry).words}"


def day_name(day: date, today: date, *, short: bool = False) -> str:
    weekday, month = WEEKDAYS[day.weekday()], MONTHS[day.month - 1]
    name = f"{weekday[:3]} {day.day} {month[:3]}" if short else f"{weekday} {day.day} {month}"
    return name if day.year == today.year else f"{name} {day.year}"


def moment_name(at: datetime, now: datetime) -> str:
    at = at.astimezone(now.tzinfo)
    nearby = {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}.get((at.date() - now.date()).days)
    return f"{nearby or day_name(at.date(), now.date(), short=True)} at {at:%H:%M}"


def identity(entry: Entry) -> tuple[str, object]:
    """What stays the same of an entry while its status changes."""
    return entry.id, entry.at.date() if entry.count > 1 else entry.slot


def in_order(entries: list[Entry]) -> list[Entry]:
    """What lasts all day, the rest by time, and then the frequent jobs, which have no one time."""
    return sorted(by_time(entries), key=lambda entry: (entry.count > 1) - entry.all_day)


def can_move(entry: Entry) -> bool:
    is_ours = entry.kind != "event"
    return is_ours and entry.count == 1 and (not entry.slot or entry.status == "upcoming")


def is_event(subject: object) -> bool:
    return isinstance(subject, Entry) and subject.kind == "event"


class Ink:
    """Draws in the theme's colours, which it calls by the names of their tokens."""

    def __init__(self, painter: QPainter) -> None:
        self.painter, self._tokens = painter, colours()
        self._ratio = painter.device().devicePixelRatioF()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def colour(self, name: str) -> QColor:
        return QColor(getattr(self._tokens, name))

    def fill(self, area: QRect, colour: str) -> None:
        self.box(area, colour, radius=0)  # `fillRect` would first load every gradient's name.

    def box(self, area: QRect, fill: str = "", edge: str = "", radius: int = 5) -> None:
        self.painter.setPen(self.colour(edge) if edge else Qt.PenStyle.NoPen)
        self.painter.setBrush(self.colour(fill) if fill else Qt.BrushStyle.NoBrush)
        inset = 0.5 if edge else 0
        shape = area.toRectF().adjusted(inset, inset, -inset, -inset)
        self.painter.drawRoundedRect(shape, radius, radius)

    def width(self, text: str, size: int = 12, *, bold: bool = False) -> int:
        return _font(size, bold, False)[1].horizontalAdvance(text) + 1

    def text(
        self,
        area: QRect,
        text: str,
        colour: str = "muted",
        align: Qt.AlignmentFlag = LEFT,
        size: int = 12,
        *,
        bold: bool = False,
        struck: bool = False,
    ) -> None:
        font, metrics = _font(size, bold, struck)
        self.painter.setFont(font)
        self.painter.setPen(self.colour(colour))
        fitting = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        self.painter.drawText(area, align, fitting)

    def glyph(self, left: int, middle: int, name: str, colour: str, size: int = 13) -> None:
        picture = _picture(name, colour, size, self._ratio, self._tokens)
        self.painter.drawPixmap(left, middle - size // 2, picture)

    def chip(self, area: QRect, entry: Entry, *, chosen: bool = False, fill: str = "") -> None:
        """`fill` is for an entry whose status gives it none."""
        look = look_of(entry)
        if entry.kind == "event" and not (entry.all_day or fill):
            look = look._replace(fill="")  # In a month, only what lasts all day is a band.
        if chosen:
            look = look._replace(fill=look.fill or "selected")
        if look.fill or fill:
            self.box(area, look.fill or fill, "accent_text" if chosen else "")
        indent = 9 if entry.kind == "event" else 19
        words = QRect(area.left() + indent, area.top(), area.width() - indent - 2, CHIP_HEIGHT - 1)
        if entry.kind == "event":  # A bar shows how long it lasts, and leaves room for its title.
            bar = QRect(area.left() + 2, area.top() + 3, 3, area.height() - 6)
            self.box(bar, look.colour, radius=1)
        else:
            self.glyph(area.left() + 3, words.center().y() + 1, look.icon, look.colour)
        # A tall one has lines to spare for its title, above the line of its time.
        spare = (
            max(area.height() - TALL_CHIP, 0) // _LINE if words.width() >= _ROOM_FOR_A_WORD else 0
        )
        title = _wrapped(brief(entry.title), words.width(), 1 + spare)
        if area.height() >= TALL_CHIP and words.width() >= self.width(when(entry), 11):
            time = (
                from_to(entry) if words.width() >= self.width(from_to(entry), 11) else when(entry)
            )
            below = words.translated(0, _LINE * len(title))
            self.text(below, time, look.text if look.fill else "muted", size=11)
        elif area.width() >= _ROOM_FOR_A_TIME and not entry.all_day:
            end = f"×{entry.count}" if entry.count > 1 else when(entry)
            self.text(
                words.adjusted(0, 0, -2, 0), end, look.text if look.fill else "muted", RIGHT, 11
            )
            words.adjust(0, 0, -self.width(end, 11) - 6, 0)
        for number, line in enumerate(title):
            place = words.translated(0, _LINE * number)
            self.text(place, line, look.text, struck=entry.status == "skipped")


def _wrapped(text: str, width: int, most: int) -> list[str]:
    """The last line takes all that is left."""
    metrics, (first, *words) = _font(12, False, False)[1], text.split(" ")
    lines = [first]
    for word in words:
        if len(lines) < most and metrics.horizontalAdvance(f"{lines[-1]} {word}") > width:
            lines.append(word)
        else:
            lines[-1] += f" {word}"
    return lines


@cache
def _font(size: int, bold: bool, struck: bool) -> tuple[QFont, QFontMetrics]:
    font = QFont()
    font.setPixelSize(size)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setStrikeOut(struck)
    return font, QFontMetrics(font)


@cache
def _picture(name: str, colour: str, size: int, ratio: float, tokens: Colours) -> QPixmap:
    """Scaled once, and not for each of a month's entries."""
    return icon(name, getattr(tokens, colour)).pixmap(QRect(0, 0, size, size).size(), ratio)
