"""`sidekin events`, and adding a calendar."""

import argparse
import json
import sys
from datetime import date

from sidekin.assistant import Assistant
from sidekin.cli.terminal import Commands, printable, read_secret
from sidekin.connectors.calendars.calendars import NOT_CONNECTED
from sidekin.connectors.calendars.event import CalendarEvent, FoundEvents
from sidekin.connectors.calendars.free_time import USUAL_HOURS, Wanted, free_in_words, free_on
from sidekin.connectors.calendars.presets import new_account
from sidekin.core.errors import SidekinError
from sidekin.schedule.stretches import bounds, days_meant

_IN_JSON = ("id", "calendar", "title", "start", "end", "all_day", "location", "is_busy")


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("events", help="your calendars' events, without a model")
    actions = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    days = argparse.ArgumentParser(add_help=False)
    days.add_argument("day", nargs="*", metavar="DAY", help="such as Friday or next week (today)")
    days.add_argument("--days", type=int, default=1, metavar="N", help="how many, from that day")
    days.add_argument("--json", action="store_true", help="print JSON")

    actions.add_parser("list", parents=[days], help="show the events").set_defaults(run=_list)
    command = actions.add_parser("free", parents=[days], help="show the gaps between them")
    command.set_defaults(run=_free)
    command.add_argument("--minutes", type=int, default=30, metavar="N", help="at least N (30)")
    for name, hour in zip(("from", "to"), USUAL_HOURS, strict=True):
        command.add_argument(
            f"--{name}", dest=f"{name}_hour", type=int, default=hour, metavar="H", help=f"({hour})"
        )


def add_account_command(kinds: Commands) -> None:
    command = kinds.add_parser(
        "calendar",
        help="a CalDAV account, or a subscription",
        description="A subscription's address is a secret, so it is asked for, or piped in. "
        "So is the password, after it.",
    )
    command.set_defaults(run=_add)
    command.add_argument("name", metavar="NAME", help="what to call it")
    command.add_argument(
        "--caldav", default="", metavar="SERVER", help="its address, or iCloud or Fastmail"
    )
    command.add_argument("--user", default="", metavar="NAME", help="the user name")
    command.add_argument("--add-to", default="", metavar="CALENDAR", help="where new events go")


async def _add(assistant: Assistant, arguments: argparse.Namespace) -> int:
    if arguments.caldav and not arguments.user:
        raise SidekinError("Give the user name with --user.")
    account, secret = new_account(
        arguments.name,
        "caldav" if arguments.caldav else "ics",
        arguments.caldav or read_secret("Address"),
        arguments.user,
        read_secret("Password") if arguments.user else "",
    )
    account = account.model_copy(update={"add_to": arguments.add_to.strip()})
    calendars = assistant.calendars
    found = await calendars.test(account, secret)
    await calendars.save(account, secret, account.name * bool(calendars.find(account.name)))
    print(printable(f"Added {account.name}. {found}"))
    return 0


async def _list(assistant: Assistant, arguments: argparse.Namespace) -> int:
    _, found = await _look(assistant, arguments)
    if arguments.json:
        rows = [{name: getattr(each, name) for name in _IN_JSON} for each in found.events]
        print(json.dumps(rows, default=lambda at: at.isoformat()))
    elif found.events or not found.problems:
        print(printable("\n".join(map(CalendarEvent.in_words, found.events))) or "No events.")
    return _status(found)


async def _free(assistant: Assistant, arguments: argparse.Namespace) -> int:
    wanted = Wanted(arguments.minutes, arguments.from_hour, arguments.to_hour).check()
    (days, found), now = await _look(assistant, arguments), assistant.now()
    if arguments.json:
        gaps = [gap for day in days for gap in free_on(day, found.events, wanted, now)]
        print(json.dumps([{"start": g.start.isoformat(), "end": g.end.isoformat()} for g in gaps]))
    else:
        print(printable(free_in_words(days, FoundEvents(found.events), wanted, now)))
    return _status(found)


async def _look(
    assistant: Assistant, arguments: argparse.Namespace
) -> tuple[list[date], FoundEvents]:
    if not assistant.calendars.in_use():
        raise SidekinError(NOT_CONNECTED)
    now = assistant.now()
    days = days_meant(" ".join(arguments.day), arguments.days, now.date())
    return days, await assistant.calendars.events(*bounds(days[0], days[-1], now.tzinfo))


def _status(found: FoundEvents) -> int:
    for problem in found.problems:
        print(printable(f"sidekin: {problem}"), file=sys.stderr)
    return int(bool(found.problems))
