"""Tools for reminders. The model passes the user's words on, and code works out the time."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime, timedelta

from sidekin.agent.scope import Scope
from sidekin.core.actions import Action, Effect, Kind, Result, Reversal
from sidekin.core.alerts import Alert
from sidekin.core.errors import SidekinError
from sidekin.core.tools import tool
from sidekin.core.wording import one_line, shorten
from sidekin.home.proactive.job import Job, Timing
from sidekin.schedule.alerts import MARKS, new_reminder
from sidekin.schedule.describing import in_words, when_in_words
from sidekin.schedule.entries import Entries
from sidekin.schedule.permits import Permit
from sidekin.schedule.phrases import AmbiguousTime, find_when, resolve_when

MOST_DAYS = 366
MOST_LISTED = 60

When = datetime | Timing


@tool(
    Effect.UNDOABLE,
    ("Remind me tomorrow at noon to call Mum", {"text": "Call Mum", "when": "tomorrow at noon"}),
)
async def remind(scope: Scope, text: str, when: str) -> Action:
    """Set a reminder. when: the user's own words."""
    schedule, reminder = scope.services.schedule, new_reminder(text, scope.now)
    readings = _readings(scope, when)

    async def perform() -> Result:
        meant = await _meant(scope, reminder.title, readings)
        mark(scope, reminder.title)
        if isinstance(meant, Timing):
            job = Job("", shorten(reminder.title), reminder.title, meant, action="injection")
            reversal = Reversal("job", schedule.book.add(job, Permit()).id, "")
        else:
            reversal = schedule.reminder_as_it_is(reminder.id)
            schedule.alerts.put(replace(reminder, at=meant))
        done = f"Reminder set: {one_line(reminder.title)}. {when_in_words(meant, scope.now)}"
        return Result(f"{done}.", receipt=done, reversal=reversal)

    times = " or\n".join(when_in_words(each, scope.now) for each in readings)
    return _change("Set a reminder", perform, f"{reminder.title}\n{times}")


@tool(Effect.UNDOABLE, ("Cancel the dentist reminder", {"reminder": "dentist", "cancel": True}))
async def change_reminder(
    scope: Scope, reminder: str, when: str = "", cancel: bool = False
) -> Action:
    """Move or cancel a one-off reminder, named by its id or its words."""
    schedule, found = scope.services.schedule, _pending(scope, reminder)
    readings = () if cancel else _readings(scope, when)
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
        return Result(f"{done}.", sources, receipt=done, reversal=reversal)

    times = [when_in_words(each, scope.now) for each in readings]
    title = f"{'Cancel' if cancel else 'Move'} a reminder"
    return _change(title, perform, "\n".join([found.title, *times]))


@tool(Effect.READS, ("What's on today?", {}))
async def list_schedule(scope: Scope, days: int = 1) -> Result:
    """The reminders and jobs of today and the days after."""
    if not 1 <= days <= MOST_DAYS:
        raise SidekinError(f"Give from 1 to {MOST_DAYS} days.")
    today = scope.now.date()
    entries = Entries(scope.services.schedule, scope.now)
    listed = entries.days(today, today + timedelta(days=days - 1), most=MOST_LISTED)
    found = [entry for day in listed for entry in day.entries if entry.kind != "routine"]
    lines = [
        f"{each.at:%a %d %b %H:%M} {each.kind} {each.id}: {one_line(each.title)} ({each.status}"
        + (f", {each.count} times)" if each.count > 1 else ")")
        for each in found[:MOST_LISTED]
    ]
    more = sum(day.total - len(day.entries) for day in listed) + len(found) - len(lines)
    lines += [f"And {more:,} more."] if more else []
    sources = scope.services.marks.sources(MARKS, "\n".join(each.title for each in found))
    return Result("\n".join(lines) or "Nothing is scheduled.", sources)


def mark(scope: Scope, *texts: str) -> None:
    """Words that untrusted text had a hand in carry its mark to whoever lists them."""
    written = "\n".join([*texts, *map(shorten, texts)])
    scope.services.marks.add(MARKS, "", written, scope.situation.exposure.sources)


def _change(title: str, perform: Callable[[], Awaitable[Result]], detail: str) -> Action:
    return Action(title, perform, Effect.UNDOABLE, detail, kinds=(Kind.REMINDERS,), lasting=True)


def _readings(scope: Scope, when: str) -> tuple[When, ...]:
    """Small models clip and garble a time. If the user named just one, their words mend that."""
    said = scope.run.transcript.store.messages(scope.run.chat_id, last=1, role="user")
    sentence = said[0].text[:1000] if said and not scope.run.unattended else ""
    typed = find_when(sentence) or ""
    if typed and find_when(sentence.replace(typed, " | ", 1)):
        typed = ""
    is_clipped = one_line(when).casefold() in typed.casefold()
    failure: SidekinError | None = None
    for words in filter(None, [typed if is_clipped else "", when.strip() or "?", typed]):
        try:
            return (resolve_when(words, scope.now),)
        except AmbiguousTime as ambiguous:
            return ambiguous.choices
        except SidekinError as error:
            failure = failure or error
    assert failure
    raise failure


async def _meant(scope: Scope, text: str, readings: tuple[When, ...]) -> When:
    if len(readings) == 1:
        return readings[0]
    options = [when_in_words(each, scope.now) for each in readings]
    picked = await scope.run.choose(f"When should I remind you? “{shorten(text, 200)}”", options)
    if picked is None:
        raise SidekinError(f"Nothing was set. Ask the user when: {', or '.join(options)}?")
    return readings[picked]


def _pending(scope: Scope, words: str) -> Alert:
    pending, wanted = scope.services.schedule.alerts.pending(), words.strip().casefold()
    exact = [each for each in pending if wanted in (each.id, each.title.casefold())]
    found = exact or [each for each in pending if wanted in each.title.casefold()]
    if len(found) == 1:
        return found[0]
    raise SidekinError(
        f"{'More than one' if found else 'No'} one-off reminder fits. Look with list_schedule, "
        "or with recurring_list for those that recur."
    )
