"""Tools for reminders. The model passes the user's words on, and code works out the time."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import date, datetime
from functools import partial
from operator import itemgetter

from sidekin.agent.scope import Scope
from sidekin.core.actions import Action, Effect, Kind, Result, Reversal
from sidekin.core.alerts import Alert
from sidekin.core.errors import SidekinError
from sidekin.core.tools import one_of, tool
from sidekin.core.wording import one_line, sentence, shorten
from sidekin.home.proactive.job import Job, Timing
from sidekin.schedule.alerts import MARKS, new_reminder
from sidekin.schedule.describing import in_words, when_in_words
from sidekin.schedule.entries import Entries, Entry
from sidekin.schedule.moves import moved_readings
from sidekin.schedule.permits import Permit
from sidekin.schedule.phrases import all_readings
from sidekin.schedule.stretches import bounds, days_meant
from sidekin.tools.naming import named
from sidekin.tools.times import When, meant, readings_of

MOST_LISTED = 60


@tool(
    Effect.UNDOABLE,
    ("Remind me tomorrow at noon to call Mum", {"text": "Call Mum", "when": "tomorrow at noon"}),
)
async def remind(scope: Scope, text: str, when: str) -> Action:
    """Set a reminder. when: the user's own words."""
    schedule, reminder = scope.services.schedule, new_reminder(text, scope.now)
    readings = readings_of(scope, when, all_readings)

    async def perform() -> Result:
        at = await _meant(scope, reminder.title, readings)
        mark(scope, reminder.title)
        if isinstance(at, Timing):
            job = Job("", shorten(reminder.title), reminder.title, at, action="injection")
            reversal = Reversal("job", schedule.book.add(job, Permit()).id, "")
        else:
            reversal = schedule.reminder_as_it_is(reminder.id)
            schedule.alerts.put(replace(reminder, at=at))
        done = f"Reminder set: {sentence(one_line(reminder.title))} {when_in_words(at, scope.now)}"
        return Result(f"{done}.", receipt=done, reversal=reversal)

    times = " or\n".join(when_in_words(each, scope.now) for each in readings)
    return _change("Set a reminder", perform, f"{reminder.title}\n{times}")


@one_of("when", "cancel")
@tool(Effect.UNDOABLE, ("Cancel the dentist reminder", {"reminder": "dentist", "cancel": True}))
async def change_reminder(
    scope: Scope, reminder: str, when: str = "", cancel: bool = False
) -> Action:
    """Move or cancel a one-off reminder, named by its id or its words."""
    if cancel and when.strip():
        raise SidekinError("Nothing was changed. Give when to move it, or else cancel, not both.")
    schedule, found = scope.services.schedule, _pending(scope, reminder)
    readings = () if cancel else readings_of(scope, when, partial(moved_readings, old=found.at))
    if any(isinstance(each, Timing) for each in readings):
        raise SidekinError("To make it recur, cancel it and set a new one.")

    async def perform() -> Result:
        reversal, done = schedule.reminder_as_it_is(found.id), "Reminder cancelled"
        if cancel:
            schedule.alerts.remove(found.id)
        elif isinstance(at := await _meant(scope, found.title, readings), datetime):
            schedule.alerts.move(found.id, at)
            done = f"Reminder moved to {in_words(at, scope.now)}"
        sources = scope.services.marks.sources(MARKS, found.title)
        done = f"{done}: {shorten(found.title, 200)}"
        return Result(sentence(done), sources, receipt=done, reversal=reversal)

    times = [when_in_words(each, scope.now) for each in readings]
    title = f"{'Cancel' if cancel else 'Move'} a reminder"
    action = _change(title, perform, "\n".join([found.title, *times]))
    return replace(action, kinds=(*action.kinds, *[Kind.DELETING] * cancel))


@tool(Effect.READS, ("What's on tomorrow?", {"day": "tomorrow"}))
async def list_schedule(scope: Scope, day: str = "", days: int = 1) -> Result:
    """The events, reminders and jobs of a day. day: the user's own words."""
    dates = _days_asked_about(scope, day, days)
    entries = Entries(scope.services.schedule, scope.now)
    listed = entries.days(dates[0], dates[-1], most=MOST_LISTED)
    found = [entry for each in listed for entry in each.entries if entry.kind != "routine"]
    found = [each for each in found if may_tell(scope, each.id)]
    theirs = await scope.services.calendars.events(*bounds(dates[0], dates[-1], scope.now.tzinfo))
    timed = [(each.start.timestamp(), each.in_words()) for each in theirs.events[:MOST_LISTED]]
    timed += [(each.at.timestamp(), _line(each)) for each in found[:MOST_LISTED]]
    lines = [*theirs.problems, *(line for _, line in sorted(timed, key=itemgetter(0)))]
    more = sum(each.total - len(each.entries) for each in listed)
    more += len(found) + len(theirs.events) - len(timed)
    lines += [f"And {more:,} more."] if more else []
    sources = scope.services.marks.sources(MARKS, "\n".join(each.title for each in found))
    return Result("\n".join(lines) or "Nothing is scheduled.", (*sources, *theirs.sources))


def may_tell(scope: Scope, id: str) -> bool:
    """What a job reads may go to the phone, and nothing of a private chat does."""
    return not (scope.run.unattended and scope.services.schedule.is_private(id))


def mark(scope: Scope, *texts: str) -> None:
    """Words that untrusted text had a hand in carry its mark to whoever lists them."""
    written = "\n".join([*texts, *map(shorten, texts)])
    scope.services.marks.add(MARKS, "", written, scope.situation.exposure.sources)


def _days_asked_about(scope: Scope, day: str, days: int) -> list[date]:
    """Asked when a reminder is, a model has only its name to give."""
    try:
        return days_meant(day, days, scope.now.date())
    except SidekinError:
        if not day.strip() or not (found := named(scope.services.schedule.alerts.pending(), day)):
            raise
        return [min(each.at for each in found).astimezone(scope.now.tzinfo).date()]


def _line(entry: Entry) -> str:
    status = f"{entry.status}, {entry.count} times" if entry.count > 1 else entry.status
    return f"{entry.at:%a %d %b %H:%M} {entry.kind} {entry.id}: {one_line(entry.title)} ({status})"


def _change(title: str, perform: Callable[[], Awaitable[Result]], detail: str) -> Action:
    return Action(title, perform, Effect.UNDOABLE, detail, kinds=(Kind.REMINDERS,), lasting=True)


async def _meant(scope: Scope, text: str, readings: tuple[When, ...]) -> When:
    question = f"When should I remind you? “{shorten(text, 200)}”"
    return await meant(scope, question, readings, lambda each: when_in_words(each, scope.now))


def _pending(scope: Scope, words: str) -> Alert:
    found = named(scope.services.schedule.alerts.pending(), words)
    if len(found) == 1:
        return found[0]
    raise SidekinError(
        f"{'More than one' if found else 'No'} one-off reminder fits. Look with list_schedule, "
        "or with recurring_list for those that recur."
    )
