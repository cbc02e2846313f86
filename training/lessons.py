"""The conversations in lessons/, and the made-up homes that they take place in."""

import hashlib
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from sidekin.evaluation.cases import App, Given

FOLDER = Path(__file__).parent
Json = dict[str, Any]


class Home(BaseModel):
    user: dict[str, str]
    workspace: str
    now: datetime
    apps: dict[str, App] = {}


@dataclass
class Step:
    """One reply of the model's."""

    text: str = ""
    calls: list[Json] = field(default_factory=list)
    ends: bool = True
    fails: bool = False
    results: list[Json] = field(default_factory=list)
    """In place of the real ones, for tools that need a server."""


@dataclass
class Exchange:
    say: str
    attach: list[str]
    recalled: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)


@dataclass
class Lesson:
    key: str
    """Changes whenever the lesson does."""
    place: str
    home: str
    given: Given = field(default_factory=Given)
    exchanges: list[Exchange] = field(default_factory=list)
    chosen: str = ""
    """Of a drill, which teaches only the name of the first step, at a third of the cost."""


def _read(path: Path) -> Any:
    return yaml.load(path.read_text("utf-8"), yaml.CSafeLoader)


HOMES = {name: Home(**home) for name, home in _read(FOLDER / "homes.yaml").items()}


def lesson_files(round_number: int | str = "*") -> list[Path]:
    return sorted(FOLDER.glob(f"lessons/round-{round_number}/*.yaml"))


def load_lessons(files: list[Path]) -> list[Lesson]:
    return [
        _lesson(f"{file.name} #{number}", items)
        for file in files
        for number, items in enumerate(_spelt_out(_read(file)), start=1)
    ]


def _spelt_out(written: Any) -> list[list[Json]]:
    """A file of drills maps a home, or "any", and then a step, to messages."""
    if isinstance(written, list):
        return written
    return [
        [*[{"home": home}] * (home != "any"), {"user": text}, {"chooses": name}]
        for home, steps in written.items()
        for name, texts in steps.items()
        for text in texts
    ]


def _lesson(place: str, items: list[Json]) -> Lesson:
    key = hashlib.sha256(repr(items).encode()).hexdigest()[:16]
    lesson = Lesson(key, place, [*HOMES][int(key, 16) % len(HOMES)])
    attached: list[str] = []
    for item in items:
        steps = lesson.exchanges[-1].steps if lesson.exchanges else []
        match [*item.items()]:
            case [("home", name)] if name in HOMES:
                lesson.home = name
            case [("given", given)]:
                lesson.given = Given(**given)
            case [("attach", [*paths])]:
                attached = paths
            case [("user", str(text))]:
                lesson.exchanges.append(Exchange(text, attached))
                attached = []
            case [("recalled", [*facts])]:
                lesson.exchanges[-1].recalled = facts
            case [("reply" | "begins" as kind, str(text))]:
                steps.append(Step(text.strip(), ends=kind == "reply"))
            case [("result" | "receipt" as kind, str(text))]:
                flags = {"is_receipt": kind == "receipt", "has_failed": False}
                steps[-1].results.append({"content": text.strip()} | flags)
            case [("chooses", str(name))]:
                lesson.chosen = name
            case [("fails", True)]:
                steps[-1].fails = True
            case [("together", [*calls])]:
                steps.append(Step(calls=[_call(*each) for call in calls for each in call.items()]))
            case [(name, dict(arguments))]:
                steps.append(Step(calls=[_call(name, arguments)]))
            case _:
                raise ValueError(f"{place}: cannot read {item}")
    return lesson


def _call(name: str, arguments: Json) -> Json:
    return {"name": name, "arguments": arguments}
