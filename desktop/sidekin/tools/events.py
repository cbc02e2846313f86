"""Tools for the user's own calendars. An error here has no source, so it quotes no event."""

from collections.abc import Sequence
from functools import partial

from sidekin.agent.scope import Scope
from sidekin.arithmetic.moments import write_day
from sidekin.connectors.calendars.calendars import NOT_CONNECTED
from sidekin.connectors.calendars.event import (
    CALENDARS,
    AlreadyThereError,
    CalendarEvent,
    NewEvent,
    Origin,
    Times,
)
from sidekin.connectors.calendars.free_time import USUAL_HOURS, Wanted, free_in_words
from sidekin.core.actions import Action, Effect, Kind, Result
from sidekin.core.errors import SidekinError
from sidekin.core.tools import tool
from sidekin.core.wording import one_line, shorten, visible
from sidekin.schedule.stretches import bounds, days_meant
from sidekin.tools.event_times import event_times
from sidekin.tools.naming import named
from sidekin.tools.times import meant, readings_of

LONGEST_TEXT = 300
DAYS_SEARCHED = 120
MOST_NAMED = 5
_A_REMINDER = "That is a reminder. Use change_reminder."


@tool(Effect.READS, ("When am I free on Friday?", {"day": "Friday"}))
async def find_free_time(
    scope: Scope,
    day: str = "",
    days: int = 1,
    minutes: int = 30,
    from_hour: int = USUAL_HOURS[0],
    to_hour: int = USUAL_HOURS[1],
) -> Result:
    """The gaps between the user's events. day: their own words."""
    calendars, wanted = scope.services.calendars, Wanted(minutes, from_hour, to_hour).check()
    if not calendars.in_use():
        raise SidekinError(NOT_CONNECTED)
    dates = days_meant(day, days, scope.now.date())
    found = await calendars.events(*bounds(dates[0], dates[-1], scope.now.tzinfo))
    return Result(free_in_words(dates, found, wanted, scope.now), found.sources)


@tool(
    Effect.REACHES_OUTSIDE,
    ("Put lunch in my calendar on Friday at 12", {"title": "Lunch", "when": "Friday at 12"}),
)
async def add_event(
    scope: Scope, title: str, when: str, length: str = "", location: str = "", calendar: str = ""
) -> Action:
    """Add an event to the user's calendar. when, length: their own words."""
    title, location = one_line(title), one_line(location)
    if not title or max(len(title), len(location)) > LONGEST_TEXT:
        raise SidekinError(f"Give a title, and a place if any, of up to {LONGEST_TEXT} characters.")
    calendars = scope.services.calendars
    readings = readings_of(scope, when, partial(event_times, length=length))
    place = await calendars.writable(calendar)

    async def perform() -> Result:
        times = await meant(scope, f"When is “{visible(title)}”?", readings, _exactly)
        try:
            reversal = await calendars.add(NewEvent(place, title, times, location))
        except AlreadyThereError:
            return Result(f"It is in the calendar already: {_exactly(times)}.", receipt="")
        done = f"Event added: {title}. {_exactly(times)}"
        return Result(f"{done}.", receipt=done, reversal=reversal)

    lines = [title, *_either(readings), *[f"At {location}"] * bool(location), _where(place)]
    return Action(
        "Add an event",
        perform,
        detail="\n".join(map(visible, lines)),
        caution=await _clashes(scope, readings, place),
        kinds=(Kind.REMINDERS,),
        lasting=True,
    )


@tool(
    Effect.REACHES_OUTSIDE,
    ("Move the dentist to Friday at 3", {"event": "dentist", "when": "Friday at 3"}),
)
async def move_event(
    scope: Scope, event: str, when: str, length: str = "", now_on: str = ""
) -> Action:
    """Move one event, named by its id or its title. when: the user's own words. now_on: its day."""
    calendars = scope.services.calendars
    held = await calendars.hold(await _event(scope, event, now_on))
    found = held.event
    if found.is_invitation:
        raise SidekinError("Someone else organises that event, so only they can move it.")
    readings = readings_of(scope, when, partial(event_times, length=length, old=found.times))
    if readings == (found.times,):
        raise SidekinError(f"It is at that time already: {_exactly(found.times)}.")

    async def perform() -> Result:
        title = shorten(found.title, 200)
        times = await meant(scope, f"When is “{visible(title)}” to be?", readings, _exactly)
        reversal = await calendars.move(held, times)
        done = f"Event moved: {title}. {_exactly(times)}"
        return Result(f"{done}.", receipt=done, reversal=None if found.guests else reversal)

    first, *others = _either(readings)
    lines = [found.title, f"From {_exactly(found.times)}", f"To {first}", *others]
    lines += ["Only this one of the series"] * bool(found.occurrence)
    lines += [_where(found.origin), *[f"This tells {', '.join(found.guests)}"] * bool(found.guests)]
    return Action(
        "Move an event, and tell its guests" if found.guests else "Move an event",
        perform,
        Effect.IRREVERSIBLE if found.guests else Effect.REACHES_OUTSIDE,
        "\n".join(map(visible, lines)),
        caution=await _clashes(scope, readings, found.origin, found.id),
        kinds=(Kind.REMINDERS,),
        sources=(CALENDARS,),
    )


async def _event(scope: Scope, words: str, day: str) -> CalendarEvent:
    calendars, wanted = scope.services.calendars, one_line(words).casefold()
    is_a_reminder = wanted and named(scope.services.schedule.alerts.pending(), wanted)
    if not calendars.in_use():
        raise SidekinError(_A_REMINDER if is_a_reminder else NOT_CONNECTED)
    if seen := await calendars.seen(wanted):
        return seen
    dates = days_meant(day, 1 if day else DAYS_SEARCHED, scope.now.date())
    found = await calendars.events(*bounds(dates[0], dates[-1], scope.now.tzinfo))
    exact = [each for each in found.events if wanted in (each.id, each.title.casefold())]
    fitting = exact or [each for each in found.events if wanted in each.title.casefold()]
    if len(fitting) == 1 and wanted:
        return fitting[0]
    if not fitting or not wanted:
        unread = " A calendar could not be read in full." * bool(found.problems)
        advice = _A_REMINDER if is_a_reminder else "Look with list_schedule."
        raise SidekinError(f"No event fits.{unread} {advice}")
    some = "; ".join(f"{each.id} ({each.times.in_words()})" for each in fitting[:MOST_NAMED])
    raise SidekinError(f"More than one event fits. Give the id of one, or now_on: {some}.")


async def _clashes(scope: Scope, readings: Sequence[Times], place: Origin, but: str = "") -> str:
    """In that account alone, so that no other server can hold up the card."""
    start, end, all_day = readings[0]
    if all_day or len(readings) > 1:
        return ""
    found = await scope.services.calendars.events(start, end, place.account)
    titles = [f"“{shorten(e.title)}”" for e in found.events if e.is_busy and e.id != but]
    return visible(f"It overlaps {', '.join(titles[:MOST_NAMED])}.") if titles else ""


def _exactly(times: Times) -> str:
    return times.in_words(write_day)


def _either(readings: Sequence[Times]) -> list[str]:
    return [f"{'or ' * bool(number)}{_exactly(each)}" for number, each in enumerate(readings)]


def _where(origin: Origin) -> str:
    return f"In {origin.calendar} ({origin.account})"
