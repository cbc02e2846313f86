"""What the page can list, and fetching one page of it from the index."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from pathlib import Path, PurePosixPath
from typing import get_args

from sidekin.assistant import Assistant
from sidekin.home.memories import MEMORY_FILE
from sidekin.memory.passage import Kind, Passage

PAGE = 20


@dataclass(frozen=True)
class Shelf:
    name: str
    kinds: tuple[Kind, ...]
    source: str = ""
    """A topic has one file."""


EVERYTHING = Shelf("Everything", get_args(Kind))
MEMORIES = Shelf("All memories", ("memory", "note"))
_OTHERS = (
    Shelf("Past chats", ("said", "reply", "event")),
    Shelf("Daily notes", ("daily",)),
    Shelf("Sources", ("source",)),
    Shelf("Finished tasks", ("task",)),
    Shelf("Jobs and goals", ("job",)),
    Shelf("Your profile", ("profile",)),
)
SEARCHABLE = (EVERYTHING, MEMORIES, *_OTHERS)


@dataclass(frozen=True)
class Wanted:
    shelf: Shelf = MEMORIES
    query: str = ""
    month: date | None = None
    page: int = 0
    passage_id: str = ""
    """With this, it is the only one."""


@dataclass(frozen=True)
class Listing:
    wanted: Wanted
    passages: list[Passage]
    has_more: bool
    folder: Path
    """Where the sources are."""
    now: datetime


async def fetch_listing(assistant: Assistant, wanted: Wanted) -> Listing:
    index, shelf, skipped = assistant.index, wanted.shelf, wanted.page * PAGE
    if wanted.passage_id:
        found = [*filter(None, [await index.get(wanted.passage_id)])]
    elif wanted.query:
        found = (await index.search(wanted.query, skipped + PAGE + 1, shelf.kinds))[skipped:]
    elif wanted.month:
        found = await index.browse(shelf.kinds, shelf.source, _end(wanted.month), skipped, PAGE + 1)
        found = [each for each in found if each.when and each.when.date() >= wanted.month]
    else:
        found = await index.browse(shelf.kinds, shelf.source, None, skipped, PAGE + 1)
    now = await assistant.calendar.now()
    return Listing(wanted, found[:PAGE], len(found) > PAGE, assistant.paths.agent_files, now)


async def fetch_shelves(assistant: Assistant) -> dict[Shelf, int]:
    """Those that hold anything, with how much. The memories are always there, and come first."""
    held = await assistant.index.topics()

    def count(shelf: Shelf) -> int:
        return sum(number for _, kind, number in held if kind in shelf.kinds)

    topics = {
        Shelf(topic_name(source), (kind,), source): number
        for source, kind, number in sorted(held)
        if kind in MEMORIES.kinds
    }
    if all(topic.source == MEMORY_FILE for topic in topics):
        topics = {}
    return {MEMORIES: count(MEMORIES)} | topics | {s: count(s) for s in _OTHERS if count(s)}


def topic_name(source: str) -> str:
    name = PurePosixPath(source).stem.replace("-", " ").replace("_", " ")
    return "General" if source == MEMORY_FILE else name[:1].upper() + name[1:]


def _end(month: date) -> datetime:
    if month >= date.max.replace(day=1):
        return datetime.combine(date.max, time.max)
    return datetime.combine((month + timedelta(days=31)).replace(day=1), time())
