"""`sidekin brief`: today's facts without a model, and the place and feeds that go into them."""

import argparse
from dataclasses import replace
from typing import get_args

from sidekin.assistant import Assistant
from sidekin.cli.terminal import Commands, printable
from sidekin.core.errors import SidekinError
from sidekin.home.accounts.brief import BriefOptions, Units
from sidekin.home.proactive.job import Timing
from sidekin.schedule.describing import when_in_words
from sidekin.schedule.permits import Permit
from sidekin.schedule.phrases import resolve_when
from sidekin.schedule.starters import MORNING_BRIEF
from sidekin.upkeep.brief.advice import notes_for
from sidekin.upkeep.brief.briefs import who_reads_it
from sidekin.upkeep.brief.feeds import clean_feeds
from sidekin.upkeep.brief.layout import as_plain, lay_out


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("brief", help="the morning brief's facts, without a model")
    parser.set_defaults(run=_show)
    parser.add_argument("--notes", action="store_true", help="what the model would be given")
    actions = parser.add_subparsers(title="commands", metavar="COMMAND")

    command = actions.add_parser("place", help="show or set the place for the weather")
    command.set_defaults(run=_place)
    command.add_argument("name", nargs="*", metavar="NAME", help="it is looked up at Open-Meteo")
    command.add_argument("--pick", type=int, default=1, metavar="N", help="the Nth match")
    command.add_argument("--units", choices=get_args(Units))
    command.add_argument("--off", action="store_true", help="leave the weather out")

    command = actions.add_parser("feeds", help="list, add or remove feeds")
    command.set_defaults(run=_feeds)
    for verb in ("add", "remove"):
        command.add_argument(f"--{verb}", action="append", default=[], metavar="ADDRESS")

    command = actions.add_parser("schedule", help="add a job that gives the brief")
    command.set_defaults(run=_schedule)
    command.add_argument("when", nargs="*", metavar="WHEN", help="if not weekdays at 07:30")


async def _show(assistant: Assistant, arguments: argparse.Namespace) -> int:
    facts = await assistant.brief.facts()
    print(printable(notes_for(facts) if arguments.notes else as_plain(lay_out(facts))))
    return int(bool(facts.problems))


async def _place(assistant: Assistant, arguments: argparse.Namespace) -> int:
    before, others = (await assistant.settings()).brief, []
    place, units = None if arguments.off else before.place, arguments.units or before.units
    if arguments.name:
        if arguments.off:
            raise SidekinError("Give a place or --off, not both.")
        found = await assistant.brief.find_places(" ".join(arguments.name))
        if not 1 <= arguments.pick <= len(found):
            raise SidekinError(f"Pick from 1 to {len(found)}.")
        place = found[arguments.pick - 1]
        others = [f"--pick {n}: {each.name}" for n, each in enumerate(found, 1) if each != place]
    await _save(assistant, before, place=place, units=units)
    told = f"Weather for {place.name}, in {units} units." if place else "No place is set."
    print(printable("\n".join([told, *others])))
    return 0


async def _feeds(assistant: Assistant, arguments: argparse.Namespace) -> int:
    before = (await assistant.settings()).brief
    added, removed = clean_feeds(arguments.add), clean_feeds(arguments.remove)
    known = clean_feeds([*await assistant.brief.feeds()])
    if not {*removed} <= {*known}:
        raise SidekinError("That is not one of the feeds.")
    feeds = clean_feeds([each for each in (*known, *added) if each not in removed])
    if problems := (await assistant.brief.test(BriefOptions(feeds=added))).problems:
        raise SidekinError(printable(" ".join(problems)))
    if feeds != known:
        await _save(assistant, before, feeds=feeds)
    print(printable("\n".join(feeds)) or "There are no feeds.")
    return 0


async def _schedule(assistant: Assistant, arguments: argparse.Namespace) -> int:
    now, words = assistant.now(), " ".join(arguments.when)
    timing = resolve_when(words, now) if words else MORNING_BRIEF.timing
    if not isinstance(timing, Timing):
        raise SidekinError('That is one moment. Say how it recurs, as in "every day at 7am".')
    job = await assistant.calendar.save(None, replace(MORNING_BRIEF, timing=timing), Permit())
    print(f"Added {job.id}. {when_in_words(timing, now)}.")
    print(printable(who_reads_it(await assistant.settings())))
    return 0


async def _save(assistant: Assistant, before: BriefOptions, **changes: object) -> None:
    if (after := before.model_copy(update=changes)) != before:
        await assistant.brief.save(after)
