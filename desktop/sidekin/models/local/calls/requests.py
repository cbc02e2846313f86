"""What the user asked for, and what has been done about it, as read from a prompt's turns."""

import re
from itertools import takewhile

from sidekin.core.wording import shorten
from sidekin.models.local.calls.schema import Json
from sidekin.models.local.template import Turns, to_json

LONGEST_RESTATED = 200
CHAT_TOOL = "task_start"
READING_TOOL = "read_file"
"""The note on a long attachment names it."""
_ARTICLE = re.compile(r"\b(?:an?|the|my) ")


def is_chat(tools: list[Json]) -> bool:
    """Only a chat can start a task."""
    return any(tool["name"] == CHAT_TOOL for tool in tools)


def time_of(turn: Json) -> str:
    """It is the first line of a user's turn."""
    first, _, rest = turn["content"].strip().partition("\n")
    return str(first) if rest else ""


def own_words(turn: Json) -> str:
    return str(turn["content"].strip().removeprefix(time_of(turn)))


def last_request(turns: Turns) -> str:
    """An attachment's words must not pass for the user's."""
    said = next((own_words(turn) for turn in reversed(turns) if turn["role"] == "user"), "")
    before, _, rest = said.partition("<attachment name=")
    lines = rest.rpartition("</attachment>")[2].splitlines()
    after = "\n".join(line for line in lines if READING_TOOL not in line)
    return shorten(before + after, LONGEST_RESTATED)


def this_turn(turns: Turns) -> list[tuple[Json, Json]]:
    """Each call since the user last spoke, with its result."""
    latest = [*takewhile(lambda turn: turn["role"] != "user", reversed(turns))][::-1]
    calls = (call for turn in latest for call in turn.get("calls", ()))
    return [*zip(calls, (turn for turn in latest if turn["role"] == "tool"), strict=False)]


def was_done(name: str, arguments: Json, turns: Turns) -> bool:
    """Whether this turn has a receipt for that call, give or take an article."""
    made = (call for call, result in this_turn(turns) if result.get("is_receipt"))
    return _gist(name, arguments) in (_gist(call["name"], call["arguments"]) for call in made)


def _gist(name: str, arguments: Json) -> str:
    return name + _ARTICLE.sub("", to_json(arguments).lower())
