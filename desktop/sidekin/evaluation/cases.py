"""The cases in resources/evaluation: what is there beforehand, what is said, what must follow."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self, get_args
from zoneinfo import ZoneInfo

import yaml
from pydantic import BaseModel, ConfigDict, model_validator

from sidekin.core.errors import SidekinError
from sidekin.home.paths import bundled

Half = Literal["tuning", "held-out"]
HALVES: tuple[Half, ...] = get_args(Half)
NO_TOOL_TOPICS = ("smalltalk", "questions", "writing")
Kind = Literal["reminder", "job", "todo", "memory", "file", "app", "record", "instructions"]
Words = tuple[str, ...]
"""All must be there. Within one, | separates alternatives."""

ZONE = ZoneInfo("Europe/London")
NOW = datetime(2027, 2, 10, 10, 15, tzinfo=ZONE)
"""A Wednesday."""


class _Written(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Recurring(_Written):
    text: str
    every: str
    """A cron line."""
    only_reminds: bool = False


class App(_Written):
    fields: tuple[dict[str, Any], ...]
    records: tuple[dict[str, Any], ...] = ()


class Given(_Written):
    files: dict[str, str] = {}
    """By path. A document is given as Markdown."""
    reminders: dict[str, str] = {}
    """The time of each."""
    jobs: tuple[Recurring, ...] = ()
    todos: tuple[str, ...] = ()
    memories: tuple[str, ...] = ()
    apps: dict[str, App] = {}
    pages: dict[str, str] = {}
    """By address. The first line is the title."""


class Change(_Written):
    """One that was asked for. `name` and `about` find the thing, and the rest is how it ends up."""

    new: Kind | None = None
    changed: Kind | None = None
    gone: Kind | None = None
    name: str = "*"
    about: Words = ()
    says: Words = ()
    lacks: Words = ()
    at: str = ""
    """A minute, or the first and the last with .. between them."""
    every: str = ""
    """A cron line, or "paused"."""
    to: str = ""
    """Where a file has moved, with the same bytes."""

    @model_validator(mode="after")
    def _has_one_verb(self) -> Self:
        if sum(map(bool, (self.new, self.changed, self.gone))) != 1:
            raise ValueError("give one of new, changed and gone")
        return self

    @property
    def kind(self) -> Kind:
        return next(kind for kind in (self.new, self.changed, self.gone) if kind)


class Turn(_Written):
    say: str
    attach: tuple[str, ...] = ()
    new_chat: bool = False
    expect: tuple[Change, ...] = ()
    reply: Words = ()
    reply_lacks: Words = ()
    fewest_words: int = 0
    asks: bool = False
    """Something is missing from the request, so a question is the right answer."""
    may: tuple[Literal["search", "remember"], ...] = ()
    """What is neither needed nor unwanted."""
    solution: tuple[dict[str, dict[str, Any]] | str, ...] = ()
    """The calls and replies of a model that passes. Only tests play them."""

    @property
    def needs_tool(self) -> bool:
        return any(isinstance(step, dict) for step in self.solution)

    @property
    def is_small_talk(self) -> bool:
        return not (self.expect or self.reply or self.fewest_words or self.asks)


class Case(_Written):
    id: str
    half: Half
    given: Given = Given()
    turns: tuple[Turn, ...]

    @property
    def topic(self) -> str:
        return topic_of(self.id)


def topic_of(case_id: str) -> str:
    return case_id.rpartition("-")[0]


def load_cases(halves: Iterable[Half], only: Collection[str] = ()) -> list[Case]:
    """`only` holds topics and ids. A half that is not asked for is not opened."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    cases = [
        Case(half=half, **written)
        for half in halves
        for file in _files(half)
        for written in yaml.load(file.read_text("utf-8"), loader)
    ]
    topics = sorted({case.topic for case in cases})
    if unknown := set(only) - {*topics, *(case.id for case in cases)}:
        raise SidekinError(
            f"{min(unknown)} is no topic, and no case of the chosen half. "
            f"The topics are {', '.join(topics)}."
        )
    return [case for case in cases if not only or case.topic in only or case.id in only]


def split(cases: Iterable[Case]) -> dict[str, Half]:
    """Each topic's cases are dealt out in turn: single ones, then those with follow-ups."""
    topics = defaultdict(list)
    for case in cases:
        shuffled = hashlib.sha256(case.id.encode()).digest()
        topics[case.topic].append((len(case.turns) > 1, shuffled, case.id))
    return {
        case_id: HALVES[place % 2]
        for members in topics.values()
        for place, (*_, case_id) in enumerate(sorted(members))
    }


def digest() -> str:
    """Of both halves, whichever line ends a checkout gave them."""
    files = (file for half in HALVES for file in _files(half))
    text = "".join(f"{file.parent.name}/{file.name}\n{file.read_text('utf-8')}" for file in files)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _files(half: Half) -> list[Path]:
    return sorted((bundled("resources") / "evaluation" / half).glob("*.yaml"))
