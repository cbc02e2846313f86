"""Asking every connected source at once. One that fails or is slow holds back no other."""

import asyncio
import logging
from collections.abc import Awaitable
from datetime import datetime, timedelta

from sidekin.agent.services import Services
from sidekin.core.errors import SidekinError, unexpected
from sidekin.home.accounts.brief import BriefOptions
from sidekin.upkeep.brief import sections
from sidekin.upkeep.brief.facts import Facts, Section
from sidekin.upkeep.brief.feeds import with_whole_feeds
from sidekin.web.addresses import parse_address

# Longer than a mailbox's own, so that a slow one does not take the others with it.
DEADLINE_SECONDS = 60.0
SHORTEST_LOOK_BACK = timedelta(days=1)
LONGEST_LOOK_BACK = timedelta(days=7)

_log = logging.getLogger(__name__)


async def gather(services: Services, last_brief: datetime | None = None) -> Facts:
    """Mail and headlines reach back to the last brief, so Monday's covers the weekend."""
    now = services.records.now()
    since = max(min(last_brief or now, now - SHORTEST_LOOK_BACK), now - LONGEST_LOOK_BACK)
    since = since.astimezone(now.tzinfo)
    options = await with_whole_feeds(services.settings.read().brief, services.secrets)
    asked: list[tuple[str, Awaitable[Section]]] = []
    if services.calendars.in_use():
        asked.append(("Your calendar", sections.events(services, now)))
    asked.append(("Your reminders", sections.reminders(services, now)))
    asked.append(("Your to-do list", sections.todos(services)))
    if services.mail.in_use():
        asked.append((sections.MAIL, sections.mail(services, since)))
    asked += _from_the_web(options, now, since)
    return await _all_at_once(now, asked)


async def gather_from_the_web(options: BriefOptions, now: datetime) -> Facts:
    return await _all_at_once(now, _from_the_web(options, now, now - SHORTEST_LOOK_BACK))


def _from_the_web(
    options: BriefOptions, now: datetime, since: datetime
) -> list[tuple[str, Awaitable[Section]]]:
    asked: list[tuple[str, Awaitable[Section]]] = []
    if options.place:
        asked.append(("The weather", sections.weather(options, options.place, now)))
    for number, feed in enumerate(options.feeds, start=1):
        asked.append((_feed_name(feed, number), sections.headlines(feed, since)))
    return asked


def _feed_name(feed: str, number: int) -> str:
    """Not the whole address, since that of a paid feed holds its key."""
    try:
        return f"The feed from {parse_address(feed).site}"
    except SidekinError:
        return f"Feed {number}"


async def _all_at_once(now: datetime, asked: list[tuple[str, Awaitable[Section]]]) -> Facts:
    return Facts(now, tuple(await asyncio.gather(*(_or_problem(*each) for each in asked))))


async def _or_problem(name: str, section: Awaitable[Section]) -> Section:
    try:
        async with asyncio.timeout(DEADLINE_SECONDS):
            return await section
    except TimeoutError:
        cause = "It did not answer in time."
    except SidekinError as error:
        cause = str(error)
    except Exception as error:
        _log.exception("A source of the brief failed")
        cause = str(unexpected(error))
    return Section(name, problems=(f"{name} could not be read. {cause}",))
