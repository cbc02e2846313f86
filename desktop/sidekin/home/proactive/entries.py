"""The keys of one task's YAML, each with its value as text and its place in the block.

No value is given a type here, so `18:00` stays a time of day and `no` stays a word.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten

LARGEST_TASK = 200_000
DEEPEST = 10
MOST_VALUES = 5000

# YAML takes a leading * for an alias, so in a cron schedule another character stands in for it.
CRON_STAR = "\u2217"
_UNQUOTED_CRON = re.compile(r"^( *cron *: +)\*", re.MULTILINE | re.IGNORECASE)
_ODD_SPACES = re.compile(r"^[\t\xa0][\t\xa0 ]*|(?<=\w:)\xa0", re.MULTILINE)

Value = str | list["Value"] | dict[str, "Value"] | None


class TaskError(SidekinError):
    """What is wrong with a task. `position` is in its YAML, or None for the task as a whole."""

    def __init__(self, message: str, position: int | None = None) -> None:
        super().__init__(message)
        self.position = position


@dataclass(frozen=True)
class Node:
    value: Value
    start: int
    end: int
    """Just after its last character that is not white space."""
    is_block: bool = False
    """Written on the lines below its key."""
    is_plain: bool = False
    children: tuple["Node", ...] = ()


@dataclass(frozen=True)
class Entry:
    key: Node
    node: Node


def name_of(word: str) -> str:
    """Keys and choices match whatever their case, and with spaces or hyphens for underscores."""
    return re.sub(r"[\s-]+", "_", word.strip().lower())


def read_entries(body: str) -> dict[str, Entry]:
    import yaml

    if len(body) > LARGEST_TASK:
        raise TaskError(f"It is over {LARGEST_TASK:,} characters long. Shorten it.")
    # Character for character, so that positions hold for the text as it was typed.
    body = _ODD_SPACES.sub(lambda spaces: " " * len(spaces[0]), body)
    body = _UNQUOTED_CRON.sub(rf"\1{CRON_STAR}", body)
    try:
        roots = _Tree(body, yaml.parse(body, yaml.CBaseLoader)).roots()
    except yaml.MarkedYAMLError as error:
        # A quote or a bracket that is left open is noticed far below where it is.
        is_left_open = re.search("quoted|flow|simple key", error.context or "")
        mark = error.context_mark if is_left_open else error.problem_mark
        raise TaskError(
            f"Its YAML cannot be read ({error.problem}). Check the indentation, and put text "
            "that has a colon or a quote in double quotes.",
            mark.index if mark else None,
        ) from None
    except (yaml.YAMLError, UnicodeError):
        raise TaskError("It holds an invisible control character. Remove that.") from None
    if len(roots) != 1 or not isinstance(roots[0].value, dict) or not roots[0].is_block:
        raise TaskError("Write one key and its value on each line, like id: morning_brief.")
    entries: dict[str, Entry] = {}
    for key, node in zip(roots[0].children[::2], roots[0].children[1::2], strict=True):
        name = name_of(str(key.value))
        if name in entries:
            raise TaskError(f"It has {shorten(name)} twice. Keep one.", key.start)
        entries[name] = Entry(key, node)
    return entries


class _Tree:
    """Built from the parser's events, so that a limit stops the work as soon as it is passed."""

    def __init__(self, body: str, events: Iterator[Any]) -> None:
        self._body = body
        self._events = enumerate(events)

    def roots(self) -> list[Node]:
        return self._nodes(0)[0]

    def _nodes(self, depth: int) -> tuple[list[Node], int]:
        """Up to the end of the list or mapping that has just begun, and where that end is."""
        import yaml

        nodes: list[Node] = []
        for number, event in self._events:
            start = event.start_mark.index
            if depth > DEEPEST or number > MOST_VALUES:
                raise TaskError("It has too many values, or lists too deep. Simplify it.", start)
            if isinstance(event, yaml.ScalarEvent):
                nodes.append(self._scalar(event))
            elif isinstance(event, yaml.CollectionStartEvent):
                nodes.append(
                    self._collection(event, isinstance(event, yaml.MappingStartEvent), depth)
                )
            elif isinstance(event, yaml.AliasEvent):
                raise TaskError("A value starts with *. Write it out, in quotes.", start)
            elif isinstance(event, yaml.CollectionEndEvent):
                return nodes, event.end_mark.index if event.end_mark else start
        return nodes, len(self._body)

    def _scalar(self, event: Any) -> Node:
        start = event.start_mark.index
        end = start + len(self._body[start : event.end_mark.index].rstrip(" \t\r\n"))
        is_empty = not event.style and event.value in ("", "~", "null", "Null", "NULL")
        value = None if is_empty else event.value
        return Node(value, start, end, event.style in ("|", ">"), not event.style)

    def _collection(self, event: Any, is_mapping: bool, depth: int) -> Node:
        children, end = self._nodes(depth + 1)
        values = [child.value for child in children]
        value: Value = values
        if is_mapping:
            value = dict(zip(map(str, values[::2]), values[1::2], strict=True))
        if not event.flow_style:
            end = children[-1].end
        start = event.start_mark.index
        return Node(value, start, end, not event.flow_style, children=tuple(children))
