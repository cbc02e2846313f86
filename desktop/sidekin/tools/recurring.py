"""Tools for the jobs in PROACTIVE.md. Only a plain recurring reminder changes without approval."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Literal

from sidekin.agent.scope import Scope
from sidekin.core.actions import Action, Effect, Kind, Result
from sidekin.core.errors import SidekinError
from sidekin.core.tools import tool
from sidekin.core.wording import one_line, sentence, shorten
from sidekin.home.proactive.job import Job, Timing
from sidekin.schedule.alerts import MARKS
from sidekin.schedule.describing import describe, in_words, when_in_words
from sidekin.schedule.moves import moved_repeat
from sidekin.schedule.permits import Permit
from sidekin.schedule.phrases import AmbiguousTime, resolve_when
from sidekin.tools.naming import named
from sidekin.tools.places import Texts
from sidekin.tools.reminders import mark, may_tell
from sidekin.tools.times import readings_of
from sidekin.tools.web import typed_addresses
from sidekin.upkeep.brief.briefs import WHAT_IT_DOES, who_reads_it
from sidekin.upkeep.jobs.permits import checked_permit
from sidekin.web.addresses import addresses_in

MOST_ONE_OFFS = 10

Tier = Literal[0, 1, 2, 3]
_TIERS = ("Runs silently", "Runs, then tells you", "Asks before each run", "Asks, with its plan")
_OF_THE_DAY = r"(?:my|a|the|morning|daily|day|weekdays?|work(?:day)?|weekend|am|at|[\d:.]+(?:am)?)"
_BRIEF_TITLE = re.compile(rf"(?:{_OF_THE_DAY}[ _-])*brief(?:ing)?(?: {_OF_THE_DAY})*", re.I)
_ON_A_CHANGE = re.compile(r"\b(?:when|whenever|if)\b[^.?!]{0,40}\bchange[sd]\b", re.I)
_NEEDS_TOOLS = re.compile(r"\b(?:search|research|web|online|files?|folders?|save)\b|~/", re.I)


@tool(
    Effect.UNDOABLE,
    (
        "Every Friday at 5pm, sum up the news",
        {"title": "News", "instruction": "Sum up the news", "when": "every Friday at 5pm"},
    ),
)
async def recurring_add(
    scope: Scope,
    title: str,
    instruction: str,
    when: str,
    watch: str = "",
    folders: Texts = [],  # noqa: B006 (None of these is ever changed.)
    hosts: Texts = [],  # noqa: B006
    tools: Texts = [],  # noqa: B006
    skills: Texts = [],  # noqa: B006
    tier: Tier = 1,
) -> Action:
    """Schedule work that you do again and again. when: the user's own words. watch: a page whose
    change starts it. folders, hosts, tools: what it may read. tier: 0 silent, 2 asks first.
    The title "Morning brief" gathers the calendar, mail, to-dos, weather and feeds by itself.
    """
    book, timing = scope.services.schedule.book, _timing(scope, when, title)
    job = Job(book.fresh_id(title), title, instruction, timing, permission_tier=tier)
    job = replace(
        job, watch=watch.strip() or _watched(scope, instruction), attached_skills=tuple(skills)
    )
    permit = checked_permit(scope.services, job, Permit(*map(tuple, (folders, hosts, tools))))
    if not permit and _is_brief(job):
        job = replace(job, action="brief")
    book.check(job)
    return _changing(scope, "Add", "Added", [job], permit, lambda: book.add(job, permit))


@tool(Effect.READS, ("Which jobs do you run?", {}))
async def recurring_list(scope: Scope) -> Result:
    """All recurring jobs and reminders, with their ids."""
    written = scope.services.schedule.book.read()
    jobs = [each for each in written.jobs if may_tell(scope, each.id)]
    lines = [
        f"{job.id}: {sentence(job.title)} {describe(job.timing)}"
        f"{'' if job.enabled else ', paused'}. Runs so far: {job.run_count}. "
        f"{shorten(job.instruction, 200)}"
        for job in jobs
    ]
    lines += [f"{each.title} cannot run: {each.problem}" for each in written.broken]
    # Asked for "my reminders", a model that saw only these would say that there are none.
    once = [each for each in scope.services.schedule.alerts.pending() if may_tell(scope, each.id)]
    once.sort(key=lambda each: each.at)
    soonest = [
        f"{shorten(each.title, 200)}: {in_words(each.at, scope.now)}"
        for each in once[:MOST_ONE_OFFS]
    ]
    lines = lines or ["Nothing recurs."] * (not once)
    lines += ["One-off reminders:", *soonest] * bool(once)
    lines += [f"And {len(once) - MOST_ONE_OFFS:,} later."] * (len(once) > MOST_ONE_OFFS)
    words = [f"{job.title}\n{job.instruction}" for job in jobs]
    words += [each.title for each in once[:MOST_ONE_OFFS]]
    return Result("\n".join(lines), scope.services.marks.sources(MARKS, "\n".join(words)))


@tool(Effect.UNDOABLE, ("Pause my news job", {"job": "news", "enabled": False}))
async def recurring_update(
    scope: Scope,
    job: str,
    title: str = "",
    instruction: str = "",
    when: str = "",
    enabled: bool | None = None,
    tier: Tier | None = None,
) -> Action:
    """Change, pause or resume a job, named by its id or title."""
    schedule, before = scope.services.schedule, _named(scope, job)
    after = replace(
        before,
        title=title or before.title,
        instruction=instruction or before.instruction,
        timing=_timing(scope, when, before.title, before.timing) if when else before.timing,
        enabled=before.enabled if enabled is None else enabled,
        permission_tier=before.permission_tier if tier is None else tier,
    )
    if after == before:
        raise SidekinError("That would change nothing.")
    schedule.book.check(after)
    permit = schedule.permits.in_force(before)  # The card shows it, and so approves it anew.

    def change() -> Job:
        return schedule.book.change(before, after, permit)

    return _changing(scope, "Change", "Changed", [before, after], permit, change)


@tool(Effect.UNDOABLE, ("Delete my news job", {"job": "news"}))
async def recurring_remove(scope: Scope, job: str) -> Action:
    """Delete a job, named by its id or title."""
    found = _named(scope, job)

    def remove() -> Job:
        scope.services.schedule.book.remove(found.id)
        return replace(found, enabled=False)

    action = _changing(scope, "Delete", "Deleted", [found], Permit(), remove)
    return replace(action, kinds=(*action.kinds, Kind.DELETING))


def _changing(
    scope: Scope, verb: str, done: str, versions: list[Job], permit: Permit, make: Callable[[], Job]
) -> Action:
    schedule, job = scope.services.schedule, versions[-1]
    is_reminder = all(each.action == "injection" and not each.watch for each in versions)
    noun = "reminder" if is_reminder else "job"

    async def perform() -> Result:
        reversal = schedule.job_as_it_is(job.id)
        mark(scope, job.title, job.instruction)
        made = make()
        if scope.is_private and len({(each.title, each.instruction) for each in versions}) > 1:
            schedule.keep_private(made.id)
        line = f"{done} the {noun} “{shorten(made.title)}”"
        line += f". {when_in_words(made.timing, scope.now)}" if made.enabled else ""
        return Result(f"{line}.", receipt=line, reversal=replace(reversal, subject=made.id))

    lines = [
        when_in_words(job.timing, scope.now) if job.enabled else "Paused",
        job.watch and f"Only when this has changed: {job.watch}",
        "" if is_reminder else _TIERS[job.permission_tier],
        *([WHAT_IT_DOES, who_reads_it(scope.services.settings.read())] * (job.action == "brief")),
        *(f"Follows the skill {name}" for name in job.attached_skills),
        *permit.lines,
        f"\n{job.instruction.strip()}",
    ]
    return Action(
        f"{verb} the {noun} “{shorten(job.title, 200)}”",
        perform,
        Effect.UNDOABLE if is_reminder else Effect.REACHES_OUTSIDE,
        "\n".join(filter(None, lines)),
        kinds=(Kind.REMINDERS,),
        lasting=True,
    )


def _is_brief(job: Job) -> bool:
    """By its title: small models never set a flag, and one would lengthen every prompt."""
    is_other_work = _NEEDS_TOOLS.search(job.instruction) or addresses_in(job.instruction)
    is_plain = not (job.watch or job.attached_skills or is_other_work)
    return is_plain and bool(_BRIEF_TITLE.fullmatch(one_line(job.title)))


def _timing(scope: Scope, when: str, title: str, before: Timing | None = None) -> Timing:
    """Waiting for the user is no part of a time, so a change of time keeps it."""

    def resolve(words: str, now: datetime) -> datetime | Timing:
        return (before and moved_repeat(words, now, before)) or _as_a_repeat(words, now)

    def read(words: str, now: datetime) -> tuple[datetime | Timing]:
        try:
            return (resolve(words, now),)
        except AmbiguousTime:
            if "morning" not in title.casefold():
                raise
            return (resolve(f"{words} in the morning", now),)

    (timing,) = readings_of(scope, when, read)
    if not isinstance(timing, Timing):
        raise SidekinError('That is one moment. Say how it recurs, as in "every Monday at 9am".')
    kept = [each for each in (before.conditions if before else ()) if each == "user_available"]
    return replace(timing, conditions=tuple(dict.fromkeys([*timing.conditions, *kept])))


def _watched(scope: Scope, instruction: str) -> str:
    """Small models leave `watch` out, and the job would then speak at every run."""
    wish = said.text[:1000] if (said := scope.request) else ""
    wanted = addresses_in(instruction)
    pages = {each for each in typed_addresses(scope) if not wanted or addresses_in(each) & wanted}
    return pages.pop() if len(pages) == 1 and _ON_A_CHANGE.search(wish) else ""


def _as_a_repeat(when: str, now: datetime) -> datetime | Timing:
    """People ask for "a weekday brief at 7:30", and so no "every" is passed on."""
    try:
        return resolve_when(when, now)
    except AmbiguousTime:
        raise
    except SidekinError:
        with suppress(SidekinError):
            return resolve_when(f"every {when}", now)
        raise


def _named(scope: Scope, name: str) -> Job:
    found = named(scope.services.schedule.book.read().jobs, name)
    if len(found) != 1:
        raise SidekinError(f"{'More than one' if found else 'No'} job fits. Use recurring_list.")
    return found[0]
