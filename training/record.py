"""Plays lessons through the real assistant, so that their prompts and results are the real ones.

python -m training.record [--show] [FILE...]
"""

import argparse
import asyncio
import json
import re
import tempfile
import uuid
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import timedelta
from itertools import count
from pathlib import Path
from typing import Any

from sidekin.agent.drafts import Draft
from sidekin.assistant import Assistant
from sidekin.context.registry import fill_prompt
from sidekin.context.system import time_preamble
from sidekin.context.tokens import CUT_MARK
from sidekin.core.messages import ToolCall
from sidekin.evaluation.cases import ZONE, Given, Turn
from sidekin.evaluation.fence import SEARCH_ADDRESS, Fence
from sidekin.evaluation.furnishing import furnish
from sidekin.evaluation.judging import Conduct
from sidekin.evaluation.user import User
from sidekin.home.markdown import Markdown
from sidekin.home.paths import Paths
from sidekin.home.settings import AgentOptions, LocalProfile, MemoryOptions, Settings
from sidekin.models.local.calls.schema import parameters
from sidekin.models.local.packets import request_packet
from sidekin.models.protocol import Chunk, Completed, Limits, Request, TextChunk, estimate_tokens
from training.lessons import (
    FOLDER,
    HOMES,
    Exchange,
    Home,
    Json,
    Lesson,
    Step,
    lesson_files,
    load_lessons,
)

RECORDED = FOLDER.parent / "build" / "training"
PROFILE = LocalProfile(name="Pupil", path="/pupil.gguf")
SETTINGS = Settings(
    profiles=(PROFILE,),
    default_profile=PROFILE.name,
    agent=AgentOptions(search_address=SEARCH_ADDRESS),
    memory=MemoryOptions(recall=False, search_by_meaning=False),
)
AFTER_THE_LAST_STEP = Step("Done.")
ANY_APP = '{"title": "Log", "item": "entry", "fields": [{"name": "Name", "type": "text"}]}'
# A long file teaches no more than a short one that is marked as cut, and costs ten times as much.
_LONG_ATTACHMENT = re.compile(
    r'(<attachment name=("[^"]*")>\n.{300}).{900,}(.{100}\n</attachment>)', re.DOTALL
)
_NUMBER = re.compile(r"\d[\d,]*\d(?:\.\d+)?")


class Actor:
    """A model, and its pool. It says the steps that it is given, and notes what led to each."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.played: list[tuple[Json, Step]] = []

    async def stream(self, request: Request) -> AsyncGenerator[Chunk, None]:
        step = Step(ANY_APP) if request.reply_schema else AFTER_THE_LAST_STEP
        if request.tools and not request.background:
            step = self.steps.pop(0) if self.steps else step
            self.played.append((request_packet(request), step))
        yield TextChunk(step.text)
        calls = (
            ToolCall(uuid.uuid4().hex, c["name"], json.dumps(c["arguments"])) for c in step.calls
        )
        yield Completed(None, tuple(calls))

    async def get(self, _: object) -> "Actor":
        return self

    async def limits(self) -> Limits:
        return Limits(8192, counts_are_exact=True, sees_images=False)

    async def count_tokens(self, texts: Sequence[str]) -> list[int]:
        return [*map(estimate_tokens, texts)]

    async def describe_tools(self, _: object) -> str:
        return ""

    async def close(self, *_: object) -> None:
        pass

    render = describe_tools
    warm_up = prepare = rested = forget_conversation = close


@asynccontextmanager
async def at_home(home: Home, given: Given, actor: Any) -> AsyncIterator[Assistant]:
    now, ticks = home.now.replace(tzinfo=ZONE), count()
    with tempfile.TemporaryDirectory() as name, Fence(Path(name), given.pages).raised():
        paths = Paths(Path(name) / "home", Path(name) / "models")
        assistant = Assistant(
            paths, clock=lambda: now + timedelta(microseconds=next(ticks)), pool=actor
        )
        try:
            await furnish(assistant, SETTINGS, given)
            yield assistant
        finally:
            await assistant.close()


async def record_prefix(home: Home) -> Json:
    """The system prompt and the tools of a new chat."""
    async with at_home(home, Given(apps=home.apps), Actor()) as assistant:
        services, file = assistant._services, assistant.files.path("USER.md")
        for label, value in home.user.items():
            file.write_text(
                Markdown(file.read_text("utf-8")).with_value(label, value).text, "utf-8"
            )
        engine = await services.selection.engine(PROFILE)
        context = await assistant.chat.drafts.context(engine, Draft("new", "hi"), "typing")
    packet = request_packet(context.request)
    system = packet["system"].replace(str(assistant.paths.workspace), home.workspace)
    return {"system": system, "tools": packet["tools"], "reply_schema": None}


async def play(lesson: Lesson) -> list[tuple[Json, Step]]:
    home, actor = HOMES[lesson.home], Actor()
    called = (c for each in lesson.exchanges for step in each.steps for c in step.calls)
    apps = home.apps if any("app" in call["arguments"] for call in called) else {}
    async with at_home(home, lesson.given.model_copy(update={"apps": apps}), actor) as assistant:
        user = User(assistant)
        for each in lesson.exchanges:
            actor.steps = [*each.steps]
            await user.say(Turn(say=each.say, attach=tuple(each.attach)), Conduct(), 60)
            if actor.steps:
                raise ValueError(f"the turn ended before {actor.steps[0]}")
    return actor.played


async def record(lesson: Lesson, prefix: Json) -> list[Json]:
    """Each step with the turns before it. Raises where a lesson would teach something wrong."""
    if lesson.chosen:
        return [_drill(lesson, prefix["tools"])]
    played, recorded = await play(lesson), []
    for number, (packet, step) in enumerate(played):
        turns = _amended(packet["turns"], lesson.exchanges, [step for _, step in played[:number]])
        known = json.dumps(turns, ensure_ascii=False).replace(",", "")
        for figure in _NUMBER.findall(step.text) if turns[-1]["role"] == "tool" else ():
            if re.sub(r"\.0+$|(?<=\.\d)0$", "", figure.replace(",", "")) not in known:
                raise ValueError(f"{figure} is not in the result: {turns[-1]['content']}")
        calls = [_in_order(call, prefix["tools"]) for call in step.calls]
        if step is not AFTER_THE_LAST_STEP or (
            number + 1 < len(played) and turns[-1].get("is_receipt")
        ):
            recorded.append(
                {"turns": turns, "content": step.text, "calls": calls, "ends": step.ends}
            )
        elif number + 1 < len(played):
            raise ValueError(f"a reply must follow this result: {turns[-1]['content']}")
        for turn in turns:
            turn["calls"] = [_in_order(call, prefix["tools"]) for call in turn.get("calls", ())]
    return recorded


def _drill(lesson: Lesson, tools: list[Json]) -> Json:
    if lesson.chosen not in ("answer", *(tool["name"] for tool in tools)):
        raise ValueError(f"{lesson.chosen} is not on offer")
    said = f"{time_preamble(HOMES[lesson.home].now)}\n{lesson.exchanges[0].say}"
    return {"turns": [{"role": "user", "content": said}], "chosen": lesson.chosen}


def _amended(turns: list[Json], exchanges: list[Exchange], earlier: list[Step]) -> list[Json]:
    said = (turn for turn in turns if turn["role"] == "user")
    for turn, exchange in zip(said, exchanges, strict=False):
        turn["content"] = _LONG_ATTACHMENT.sub(_cut, turn["content"])
        if memories := "\n".join(f"- {fact}" for fact in exchange.recalled):
            turn["content"] += "\n" + fill_prompt("RECALL_PROMPT", memories=memories)
    results = (turn for turn in turns if turn["role"] == "tool")
    for step in earlier:
        for number, result in zip(range(len(step.calls)), results, strict=False):
            result |= step.results[number] if step.results else {}
            if result["has_failed"] != step.fails:
                raise ValueError(f"{step.calls[number]} gave: {result['content']}")
    return turns


def _cut(found: re.Match[str]) -> str:
    return f"{found[1]}{CUT_MARK}{found[3]}\n{fill_prompt('LONG_ATTACHMENT_PROMPT', name=found[2])}"


def _in_order(call: Json, tools: list[Json]) -> Json:
    """As the grammar will have the model write it."""
    tool = next((tool for tool in tools if tool["name"] == call["name"]), None)
    if not tool:
        raise ValueError(f"{call['name']} is not on offer")
    required, optional = parameters(tool) or ({}, {})
    given, names = call["arguments"], required | optional
    if not set(required) <= set(given) <= set(names):
        raise ValueError(f"{call['name']} takes {', '.join(names)}")
    return {"name": call["name"], "arguments": {key: given[key] for key in names if key in given}}


async def record_prefixes() -> Any:
    RECORDED.mkdir(parents=True, exist_ok=True)
    kept = RECORDED / "homes.json"
    if not kept.exists():
        kept.write_text(json.dumps({name: await record_prefix(h) for name, h in HOMES.items()}))
    return json.loads(kept.read_text())


async def record_all(lessons: list[Lesson], *, show: bool = False) -> list[tuple[Lesson, Any]]:
    """The sound lessons, with their steps. One that is unchanged is not played again."""
    prefixes, sound = await record_prefixes(), []
    for lesson in lessons:
        kept = RECORDED / f"{lesson.key}.json"
        try:
            if not kept.exists():
                kept.write_text(json.dumps(await record(lesson, prefixes[lesson.home])))
        except Exception as error:
            print(f"{lesson.place} “{lesson.exchanges[0].say}”: {error}", flush=True)
            continue
        sound.append((lesson, steps := json.loads(kept.read_text())))
        if show and steps[-1]["turns"][-1]["role"] == "tool":
            results = (turn["content"] for turn in steps[-1]["turns"] if turn["role"] == "tool")
            print(f"--- {lesson.place}", *results, f"=> {steps[-1]['content']}", sep="\n")
    print(f"{len(sound)} of {len(lessons)} lessons are sound")
    return sound


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--show", action="store_true", help="print each result with its reply")
    options = parser.parse_args()
    asyncio.run(record_all(load_lessons(options.files or lesson_files()), show=options.show))
