"""Writes one key of a task's YAML, and leaves the rest of it as it was typed."""

import re
from collections.abc import Sequence

from sidekin.core.wording import visible
from sidekin.home.proactive.entries import Node, read_entries

_PLAIN = re.compile(r"[^\W\d](?:[\w .,;!?'’()/@%&=+-]|:(?=\S))*(?<! )")
_NOT_TEXT = ("true", "false", "yes", "no", "y", "n", "on", "off", "null")
# Any program that reads Markdown would take these for the end of the task or of a comment.
_MARKUP = re.compile(r"```|~~~|<!--|-->")
_LINE_END = re.compile(r"\r\n|\r|\n")
_COMMENT = re.compile(r"[ \t]+#.*")


def written(text: str) -> str:
    """On one line, in quotes and with escapes unless it is harmless without them."""
    if _PLAIN.fullmatch(text) and text.lower() not in _NOT_TEXT:
        return text
    escaped = visible(text.replace("\\", "\\\\").replace('"', '\\"'))
    safe = _MARKUP.sub(lambda mark: "".join(f"\\x{ord(each):02x}" for each in mark[0]), escaped)
    return f'"{safe}"'


def newline_of(text: str) -> str:
    first = _LINE_END.search(text)
    return first[0] if first else "\n"


def with_newlines(text: str, newline: str) -> str:
    return _LINE_END.sub(newline, text)


def with_key(body: str, key: str, value: str, below: Sequence[str] = ()) -> str:
    """`value` follows the colon, and `below` are indented under it. The key's comment stays."""
    entries, newline = read_entries(body), newline_of(body)
    first = next(iter(entries.values())).key.start
    indent = body[_line_start(body, first) : first]
    rest = "".join(f"{newline}{indent}  {line}" if line else newline for line in below)
    value = f" {value}" if value else ""
    if key not in entries:
        return f"{body}{indent}{key}:{value}{rest}{newline}"
    name, node = entries[key].key, entries[key].node
    colon, end = body.index(":", name.end) + 1, _line_end(body, node.end)
    key_line_end = _line_end(body, colon)
    if node.is_block or node.start > key_line_end:
        found = _COMMENT.search(body, colon, key_line_end)
        comment = found[0] if found else ""
    else:
        comment = body[node.end : end]
    return f"{body[:colon]}{value}{comment}{rest}{body[end:]}"


def with_text(body: str, key: str, text: str) -> str:
    """Several lines are written as they are, under a |, whenever that keeps every character."""
    lines = text.removesuffix("\n").split("\n")
    if len(lines) > 1 and not _MARKUP.search(text) and all(line == visible(line) for line in lines):
        changed = with_key(body, key, "|" if text.endswith("\n") else "|-", lines)
        if lines[0][:1].strip() and read_entries(changed)[key].node.value == text:
            return changed
    return with_key(body, key, written(text))


def without_key(body: str, key: str) -> str:
    """A key with a comment beside it is emptied instead, so that the comment stays."""
    body = with_key(body, key, "")
    start = read_entries(body)[key].key.start
    return (
        body if "#" in body[start : _line_end(body, start)] else _without_lines(body, start, start)
    )


def with_items(body: str, key: str, kept: Sequence[int], added: Sequence[list[str]]) -> str:
    """Of a list, keep the items at these places as they are typed, and add more, each as lines."""
    entry = read_entries(body).get(key)
    items = entry.node.children if entry and isinstance(entry.node.value, list) else ()
    lines = [f"{'  ' if n else '- '}{line}" for item in added for n, line in enumerate(item)]
    if entry is None or not entry.node.is_block or not items or not (kept or added):
        lines[:0] = [f"- {body[items[place].start : items[place].end]}" for place in kept]
        return with_key(body, key, "" if lines else "[]", lines)
    first_line = body[_line_start(body, entry.node.start) :]
    lead = newline_of(body) + first_line[: len(first_line) - len(first_line.lstrip())]
    end = _line_end(body, entry.node.end)
    body = body[:end] + "".join(lead + line for line in lines) + body[end:]
    for place in reversed(range(len(items))):
        if place not in kept:
            body = _without_item(body, items[place])
    return body


def _without_item(body: str, item: Node) -> str:
    return _without_lines(body, body.rindex("-", 0, item.start), item.end)


def _without_lines(body: str, start: int, end: int) -> str:
    line_end = _LINE_END.search(body, end)
    return body[: _line_start(body, start)] + (body[line_end.end() :] if line_end else "")


def _line_start(body: str, position: int) -> int:
    return max(body.rfind("\n", 0, position), body.rfind("\r", 0, position)) + 1


def _line_end(body: str, position: int) -> int:
    found = _LINE_END.search(body, position)
    return found.start() if found else len(body)
