"""The occurrences of the events in iCalendar texts. This takes time, so it belongs on a thread."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from time import monotonic
from typing import Any
from zoneinfo import ZoneInfo

import recurring_ical_events
from icalendar import Calendar, Component, Event, Timezone, vRecur
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from sidekin.connectors.calendars.event import CalendarEvent, Origin, Times
from sidekin.connectors.calendars.lines import blocks, unfolded, value_of
from sidekin.connectors.calendars.rules import is_tame
from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten

MOST_OCCURRENCES = 20_000
READING_SECONDS = 30.0
LONGEST_TITLE = 300
LONGEST_NOTES = 2000

_DAY = timedelta(days=1)
_TIMED = ("DTSTART", "DTEND", "RECURRENCE-ID", "EXDATE", "RDATE")
_RECURS = re.compile(r"^(?:RRULE|RDATE|RECURRENCE-ID)[:;]", re.MULTILINE | re.IGNORECASE)
_WRITTEN_DAY = re.compile(r"\d{8}(?:T\d{6}Z?)?")


class Reader:
    """Gathers what touches a stretch of time, in the zone of its start."""

    def __init__(self, start: datetime, end: datetime) -> None:
        self.events: list[CalendarEvent] = []
        self.left_out = 0
        """How many events are damaged, or recur too often to be followed."""
        self._start, self._end, self._zone = start, end, start.tzinfo or UTC
        self._first, self._last = (start - 2 * _DAY).date(), (end + 2 * _DAY).date()
        self._deadline = monotonic() + READING_SECONDS

    def read(self, text: str, origin: Origin) -> None:
        text, frame = "\n".join(map(str.rstrip, unfolded(text).split("\n"))), Calendar()
        if not origin.address:  # Google's feeds give the zone, and the owner, once at the top.
            if _known_zone(usual_zone := value_of(text, "X-WR-TIMEZONE")):
                frame["X-WR-TIMEZONE"] = WINDOWS_TO_OLSON.get(usual_zone, usual_zone)
            owner = value_of(text, "X-WR-CALNAME").lower()
            origin = origin._replace(own_addresses=origin.own_addresses | {owner})
        for series in self._series(text):
            self._check_limits()
            frame.subcomponents = series
            try:
                self.events += [*self._occurrences(frame, origin)]
            except Exception:  # The libraries have many ways of failing on a damaged event.
                self.left_out += 1
        self._check_limits()

    def _series(self, text: str) -> list[list[Component]]:
        """Each event with its exceptions."""
        zones, parsed = zones_in(text), []
        for block in filter(self._may_be_near, blocks(text, "VEVENT")):
            self._check_limits()
            try:
                parsed.append(self._tamed(parse_event(block, zones)))
            except Exception:
                self.left_out += 1
        excepted = {str(each.get("UID")) for each in parsed if "RECURRENCE-ID" in each}
        series: dict[object, list[Component]] = defaultdict(list)
        for each in parsed:  # Careless feeds give many events one UID, or none.
            uid, apart = str(each.get("UID")), (each.get("DTSTART").dt, str(each.get("SUMMARY")))
            series[uid if uid in excepted else (uid, *apart)].append(each)
        return [*series.values()]

    def _may_be_near(self, block: str) -> bool:
        """Most of a subscription is years old, and need not be parsed."""
        start = value_of(block, "DTSTART")
        end = value_of(block, "DTEND") or ("99991231" if value_of(block, "DURATION") else start)
        if _RECURS.search(block) or not all(map(_WRITTEN_DAY.fullmatch, (start, end))):
            return True
        start, end = sorted((start[:8], end[:8]))
        return start <= f"{self._last:%Y%m%d}" and end >= f"{self._first:%Y%m%d}"

    def _tamed(self, event: Component) -> Component:
        start = event.get("DTSTART").dt
        for rule in _all(event, "RRULE"):
            if not is_tame(rule, start, self._last):
                raise ValueError("It recurs too often, or never.")
            until = rule.get("UNTIL", [None])[0]
            if type(until) is date and isinstance(start, datetime):  # That day is meant too.
                last = datetime.combine(min(until, self._last), time(23, 59, 59), start.tzinfo)
                rule["UNTIL"] = [last.astimezone(UTC) if start.tzinfo else last]
        return event

    def _occurrences(self, frame: Calendar, origin: Origin) -> Iterator[CalendarEvent]:
        recurs = any(
            name in each
            for each in frame.subcomponents
            for name in ("RRULE", "RDATE", "RECURRENCE-ID")
        )
        for each in recurring_ical_events.of(frame).between(self._first, self._last):
            times = self._times(each["DTSTART"].dt, each["DTEND"].dt)
            if _word(each, "STATUS") != "CANCELLED" and times.overlaps(self._start, self._end):
                yield _event(each, times, each["RECURRENCE-ID"].dt if recurs else None, origin)

    def _times(self, start: date, end: date) -> Times:
        if not isinstance(start, datetime):
            return Times(self._local(start), self._local(max(end, start + _DAY)), all_day=True)
        return Times(self._local(start), self._local(end))

    def _local(self, moment: date) -> datetime:
        """A date, or a time with no zone, means the same on every clock."""
        at = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
        return at.replace(tzinfo=at.tzinfo or self._zone).astimezone(UTC).astimezone(self._zone)

    def _check_limits(self) -> None:
        if len(self.events) > MOST_OCCURRENCES or monotonic() > self._deadline:
            raise SidekinError("It has too many events in that time to be read.")


def check_whole(text: str) -> None:
    """Raises for a sign-in page, or half a file, which would pass for an empty calendar."""
    if not re.match(r"\s*BEGIN:VCALENDAR", text, re.IGNORECASE):
        raise SidekinError("That address gives something else than a calendar in the ICS format.")
    if not re.search("END:VCALENDAR", text[-2000:], re.IGNORECASE):
        raise SidekinError("Its file is cut off before the end. Try again later.")


def zones_in(text: str) -> dict[str, tzinfo]:
    """Those that the file makes up. Two files can mean different ones by the same name."""
    return dict(filter(None, map(_own_zone, blocks(text, "VTIMEZONE"))))


def parse_event(block: str, zones: dict[str, tzinfo]) -> Component:
    event = Event.from_ical(block)
    for value in (each for name in _TIMED for each in _all(event, name)):
        if zone := zones.get(value.params.get("TZID")):
            for each in getattr(value, "dts", [value]):
                if isinstance(each.dt, datetime):
                    each.dt = each.dt.replace(tzinfo=zone)
    return event


@lru_cache(maxsize=32)
def _own_zone(block: str) -> tuple[str, tzinfo] | None:
    if _known_zone(value_of(block, "TZID")):
        return None
    with suppress(Exception):
        # Parsing a zone registers it under its name for every file, and walks its rules.
        rules = map(vRecur.from_ical, re.findall(r"(?im)^RRULE[^:\n]*:(.*)", block))
        if all(
            r["FREQ"] == ["YEARLY"] and is_tame(r, date(1601, 1, 1), date(2100, 1, 1))
            for r in rules
        ):
            zone = Timezone.from_ical(block)
            assert isinstance(zone, Timezone)
            return zone.tz_name, zone.to_tz(lookup_tzid=False)
    return None


def _known_zone(name: str) -> bool:
    with suppress(KeyError, ValueError, OSError):
        return bool(name in WINDOWS_TO_OLSON or ZoneInfo(name))
    return False


def _event(
    event: Component, times: Times, occurrence: date | None, origin: Origin
) -> CalendarEvent:
    own = origin.own_addresses
    answers = {_address(each): each.params.get("PARTSTAT", "") for each in _all(event, "ATTENDEE")}
    organisers = [*map(_address, _all(event, "ORGANIZER"))]
    is_declined = any(str(answers.get(each)).upper() == "DECLINED" for each in own)
    # A birthday or a bin day says nothing of this, and takes no time.
    shown_as = _word(event, "TRANSP") or ("TRANSPARENT" if times.all_day else "OPAQUE")
    is_free = shown_as == "TRANSPARENT" or _word(event, "X-MICROSOFT-CDO-BUSYSTATUS") == "FREE"
    title = shorten(_text(event, "SUMMARY"), LONGEST_TITLE) or "(no title)"
    known_by = origin.address or (_text(event, "UID"), title, times.start.timestamp())
    written = occurrence and occurrence.isoformat()
    return CalendarEvent(
        hashlib.sha256(ascii((origin.account, known_by, written)).encode()).hexdigest()[:8],
        *(origin.calendar, title, *times),
        location=shorten(_text(event, "LOCATION"), LONGEST_TITLE),
        notes=_text(event, "DESCRIPTION").strip()[:LONGEST_NOTES],
        guests=tuple(e for e in dict.fromkeys([*organisers, *answers]) if answers and e not in own),
        is_invitation=bool(answers and organisers) and own.isdisjoint(organisers),
        is_declined=is_declined,
        is_busy=not (is_free or is_declined),
        occurrence=occurrence,
        origin=origin,
    )


def _all(event: Component, name: str) -> list[Any]:
    found = event.get(name, [])
    return found if isinstance(found, list) else [found]


def _text(event: Component, name: str) -> str:
    return str(next(iter(_all(event, name)), ""))


def _word(event: Component, name: str) -> str:
    return _text(event, name).strip().upper()


def _address(person: Any) -> str:
    """iCloud writes a path of its own, and the mail address beside it."""
    return str(person.params.get("EMAIL") or person).strip().lower().removeprefix("mailto:")
