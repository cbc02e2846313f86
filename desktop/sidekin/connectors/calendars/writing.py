"""New events, and moved ones. A move changes lines of the text, so that all others survive."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, tzinfo

from icalendar import Calendar, Component, Event, vDDDTypes
from icalendar.parser import Contentline

from sidekin.connectors.calendars.event import CalendarEvent, Times
from sidekin.connectors.calendars.lines import blocks, unfolded
from sidekin.connectors.calendars.reading import parse_event, zones_in
from sidekin.core.errors import SidekinError

_OF_A_SERIES = ("RRULE", "RDATE", "EXDATE", "EXRULE")


def new_event(uid: str, title: str, times: Times, location: str, now: datetime) -> str:
    start, end = (at.date() if times.all_day else at.astimezone(UTC) for at in times[:2])
    event = Event.new(
        uid=uid, summary=title, start=start, end=end, location=location or None, stamp=now
    )
    calendar = Calendar(VERSION="2.0", PRODID="-//Sidekin//Sidekin//EN")
    calendar.add_component(event)
    return str(calendar.to_ical().decode())


def moved(text: str, event: CalendarEvent, to: Times, now: datetime) -> str:
    """One of a series becomes an exception to it, and the series stays as it is."""
    text, own_zone = unfolded(text), to.start.tzinfo or UTC
    zones = zones_in(text)
    parsed = {block: parse_event(block, zones) for block in blocks(text, "VEVENT")}
    named = {_recurrence_id(each): block for block, each in parsed.items()}
    own = named.get(event.occurrence)
    block = own or named.get(None)
    if not block or "RANGE=THISANDFUTURE" in text.upper():
        raise SidekinError("This series is too intricate to change here. Use your calendar app.")
    like = parsed[block].get("DTSTART")
    start, end = (at.date() if to.all_day else at for at in to[:2])
    lines = {
        "DTSTART": _time_line("DTSTART", start, like, own_zone),
        "DTEND": _time_line("DTEND", end, like, own_zone) if end != start else "",
        "DURATION": "",
        **{
            name: f"{name}:{now.astimezone(UTC):%Y%m%dT%H%M%SZ}"
            for name in ("DTSTAMP", "LAST-MODIFIED")
        },
    }
    if event.guests:  # Their calendars take only a later revision.
        latest = max(int(each.get("SEQUENCE", 0)) for each in parsed.values())
        lines["SEQUENCE"] = f"SEQUENCE:{latest + 1}"
    if not own and event.occurrence:
        lines |= dict.fromkeys(_OF_A_SERIES, "")
        lines["RECURRENCE-ID"] = _time_line("RECURRENCE-ID", event.occurrence, like, own_zone)
    changed = "\n".join(_with(block, lines))
    return folded(text.replace(block, changed if own else f"{block}\n{changed}", 1))


def folded(text: str) -> str:
    lines = filter(None, unfolded(text).split("\n"))
    written = (Contentline(line).to_ical() for line in lines)  # type: ignore[no-untyped-call]
    return "".join(f"{line.decode()}\r\n" for line in written)


def _recurrence_id(event: Component) -> date | None:
    return event.get("RECURRENCE-ID").dt if "RECURRENCE-ID" in event else None


def _time_line(name: str, at: date, like: vDDDTypes, own_zone: tzinfo) -> str:
    """In the zone, or the lack of one, that the event has."""
    if not isinstance(at, datetime):
        return f"{name};VALUE=DATE:{at:%Y%m%d}"
    zone_name = like.params.get("TZID")
    if isinstance(like.dt, datetime) and (zone_name or not like.dt.tzinfo):
        local = at.astimezone(like.dt.tzinfo or own_zone) if at.tzinfo else at
        value = vDDDTypes(local.replace(tzinfo=None))
        return str(Contentline.from_parts(name, like.params, value))
    return f"{name}:{at.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def _with(block: str, lines: dict[str, str]) -> Iterable[str]:
    """With those in place of its own properties of the same names. Its alarms keep theirs."""
    first, *rest = block.split("\n")
    yield from (first, *filter(None, lines.values()))
    depth = 0
    for line in rest:
        name = line.partition(":")[0].partition(";")[0].upper()
        depth += {"BEGIN": 1, "END": -1}.get(name, 0)
        if depth or name not in lines:
            yield line
