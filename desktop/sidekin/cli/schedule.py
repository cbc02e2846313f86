"""`sidekin schedule` and `sidekin usage`."""

import argparse
import asyncio
import json
import sys
from collections.abc import Awaitable
from dataclasses import asdict
from datetime import UTC, datetime, timedelta

from sidekin.assistant import Assistant
from sidekin.cli.cards import answer_card
from sidekin.cli.terminal import Commands, printable
from sidekin.core import events
from sidekin.core.cards import Approval
from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted, one_line, shorten
from sidekin.home.paths import typed_path
from sidekin.home.proactive.job import PROACTIVE_FILE, Job, Timing
from sidekin.schedule.describing import describe, when_in_words
from sidekin.schedule.permits import Permit

DAYS_LISTED = 7
_ON_A_JOB = {
    "run": "run a job now",
    "pause": "stop a job from running",
    "resume": "let a job run again, or with no ID all background work",
    "delete": "delete a job or a reminder",
    "done": "mark a reminder as done",
    "snooze": "have a reminder ring again in ten minutes",
}


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("schedule", help="jobs and reminders")
    actions = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    output = argparse.ArgumentParser(add_help=False)
    output.add_argument("--json", action="store_true", help="print JSON")

    command = actions.add_parser("list", parents=[output], help="occurrences, in order")
    command.set_defaults(run=_list)
    command.add_argument("--from", dest="start", metavar="T", help="ISO 8601 (default: now)")
    command.add_argument("--to", dest="end", metavar="T", help="not included (default: a week on)")
    actions.add_parser("jobs", help="all that recurs, with ids").set_defaults(run=_jobs)
    actions.add_parser("run-due", help="run what is due now").set_defaults(run=_run_due)

    command = actions.add_parser("remind", help="set a reminder")
    command.set_defaults(run=_remind)
    command.add_argument("when", metavar="WHEN", help='such as "Thursday at 9"')
    command.add_argument("text", nargs="+", metavar="TEXT")
    for verb, description in _ON_A_JOB.items():
        command = actions.add_parser(verb, help=description)
        command.set_defaults(run=_steer, verb=verb)
        command.add_argument("id", metavar="ID", nargs="?" if verb == "resume" else None)
    command = actions.add_parser("export", help="write an ICS file")
    command.set_defaults(run=_export)
    command.add_argument("file", type=typed_path, metavar="FILE.ics")

    command = commands.add_parser("usage", parents=[output], help="tokens by day, model and job")
    command.set_defaults(run=_usage)
    command.add_argument("--days", type=int, choices=range(1, 367), default=30, metavar="N")


async def _list(assistant: Assistant, arguments: argparse.Namespace) -> int:
    now = await _warn_of_problems(assistant)
    start = _moment(arguments.start, now) if arguments.start else now
    end = _moment(arguments.end, now) if arguments.end else start + timedelta(days=DAYS_LISTED)
    if end < start:
        raise SidekinError("--to comes before --from.")
    found = await assistant.calendar.occurrences(start, end)
    if arguments.json:
        rows = [{"id": i, "title": t, "at": at.isoformat("T", "seconds")} for i, t, at in found]
        print(json.dumps(rows))
    for job_id, title, at in () if arguments.json else found:
        print(printable(f"{at:%a %Y-%m-%d %H:%M}  {one_line(title)}  ({job_id})"))
    return 0


async def _jobs(assistant: Assistant, arguments: argparse.Namespace) -> int:
    await _warn_of_problems(assistant)
    overview = await assistant.calendar.overview()
    for job in (*overview.written.jobs, *overview.routines):
        state = ", paused" if not job.enabled or job.id in overview.held else ""
        print(printable(f"{job.id}  {job.title}: {describe(job.timing)}{state}"))
    return 0


async def _run_due(assistant: Assistant, arguments: argparse.Namespace) -> int:
    return await follow_runs(assistant, _warn_of_problems(assistant))


async def _remind(assistant: Assistant, arguments: argparse.Namespace) -> int:
    from sidekin.schedule.phrases import resolve_when

    now, text = (await assistant.calendar.overview()).now, " ".join(arguments.text)
    if isinstance(when := resolve_when(arguments.when, now), Timing):
        job = Job("", shorten(text), text, when, action="injection")
        made = (await assistant.calendar.save(None, job, Permit())).id
    else:
        made = (await assistant.reminders.save(text, when)).id
    print(f"{when_in_words(when, now)} ({made})")
    return 0


async def _steer(assistant: Assistant, arguments: argparse.Namespace) -> int:
    calendar, reminders, wanted = assistant.calendar, assistant.reminders, arguments.id
    match arguments.verb:
        case "run":
            return await follow_runs(assistant, calendar.run_now(wanted))
        case "resume" if not wanted:
            await calendar.resume()
        case "pause" | "resume":
            await calendar.set_enabled(wanted, arguments.verb == "resume")
        case "delete":
            is_job = (await calendar.overview()).written.job(wanted)
            await (calendar.delete if is_job else reminders.delete)(wanted)
        case "done" | "snooze":
            await (reminders.finish if arguments.verb == "done" else reminders.snooze)(wanted)
    return 0


async def _export(assistant: Assistant, arguments: argparse.Namespace) -> int:
    await _warn_of_problems(assistant)
    await assistant.calendar.export(arguments.file)
    return 0


async def _usage(assistant: Assistant, arguments: argparse.Namespace) -> int:
    spending = await assistant.spending(arguments.days)
    if arguments.json:
        print(json.dumps(asdict(spending)))
        return 0
    tables = {"Day": spending.by_day, "Model": spending.by_model, "Job": spending.by_job}
    for heading, totals in tables.items():
        print(f"{heading:<42}{'Tokens':>12}{'Background':>12}")
        for total in (each for each in totals if each.calls):
            name, calls = printable(shorten(total.name, 40)), counted(total.calls, "call")
            print(f"{name:<42}{total.tokens:>12,}{total.background_tokens:>12,}  {calls}")
        print()
    cap = f"of {spending.cap:,}" if spending.cap else "with no cap"
    print(f"Background tokens today: {spending.towards_cap:,} {cap}")
    return 0


async def follow_runs(assistant: Assistant, begin: Awaitable[object]) -> int:
    """Prints how each run ends and what rings, and puts approvals to the user."""
    statuses, answering = [0], set()

    def tell(event: events.Event) -> None:
        match event:
            case events.AlertRang(alert) if alert.kind != "news":
                late = " (late)" if alert.late else ""
                print(
                    printable(
                        f"{alert.kind.capitalize()}{late}: {alert.title} {alert.text}".strip()
                    )
                )
            case events.RunSettled(_, title, state, result):
                statuses.append(state in ("failed", "interrupted"))
                stream = sys.stderr if statuses[-1] else sys.stdout
                print(printable(f"{title} ({state}): {result}"), file=stream, flush=True)
            case events.CardChanged(Approval(state="waiting") as card):
                answering.add(asyncio.create_task(answer_card(assistant, card)))

    assistant.listen(tell)
    await begin
    await assistant.scheduler.run_due()
    while answering:
        await answering.pop()
        await assistant.scheduler.run_due()
    if queued := assistant.scheduler.queued():
        print(f"sidekin: Still waiting to run: {printable(', '.join(queued))}", file=sys.stderr)
    return int(max(statuses))


async def _warn_of_problems(assistant: Assistant) -> datetime:
    """Returns the time in the user's zone."""
    overview = await assistant.calendar.overview()
    problems = [f"{PROACTIVE_FILE}, {problem}" for problem in overview.written.problems]
    for text in filter(None, [*problems, overview.pause, overview.cap]):
        print(f"sidekin: {printable(text)}", file=sys.stderr)
    return overview.now


def _moment(text: str, now: datetime) -> datetime:
    """Without an offset it is on the user's clock."""
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        moment = None
    if not moment or not 1970 <= moment.year <= 9000:
        raise SidekinError(f"“{shorten(text)}” is not a time. Write it like 2027-03-01T09:00.")
    return moment.replace(tzinfo=moment.tzinfo or now.tzinfo).astimezone(UTC)
