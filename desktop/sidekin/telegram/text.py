"""Styled text as Telegram takes it: plain, with entities, so that nothing in it is markup."""

from dataclasses import dataclass
from typing import Any

from sidekin.agent.transcript import storable

LONGEST_MESSAGE = 4096
MOST_ENTITIES = 100


@dataclass(frozen=True)
class Run:
    text: str
    styles: tuple[str, ...] = ()
    """Types of entity, such as "bold" or "pre"."""


Text = list[Run]


def styled(text: str, *styles: str) -> Text:
    return [Run(storable(text), styles)] if text else []


def joined(*parts: Text, between: str = "\n\n") -> Text:
    return [run for part in parts if part for run in (Run(between), *part)][1:]


def plain(text: Text) -> str:
    return "".join(run.text for run in text)


def units(text: str) -> int:
    """Telegram counts in UTF-16, where an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


def messages(text: Text) -> list[dict[str, Any]]:
    """The fields of as many messages as it takes."""
    whole, start, found = plain(text), 0, []
    while start < len(whole):
        end = _end_of_message(whole, start)
        if whole[start:end].strip():
            found.append({"text": whole[start:end], "entities": _entities(text, whole, start, end)})
        start = end
    return found


def _end_of_message(whole: str, start: int) -> int:
    encoded = whole[start : start + LONGEST_MESSAGE].encode("utf-16-le")
    end = start + len(encoded[: 2 * LONGEST_MESSAGE].decode("utf-16-le", errors="ignore"))
    for gap in ("\n\n", "\n", " ") if end < len(whole) else ():
        if (at := whole.rfind(gap, (start + end) // 2, end)) >= 0:
            return at + len(gap)
    return end


def _entities(text: Text, whole: str, start: int, end: int) -> list[dict[str, Any]]:
    entities: list[dict[str, Any]] = []
    position = 0
    for run in text:
        first, position = max(position, start), position + len(run.text)
        if run.styles and (within := whole[first : min(position, end)]).strip():
            place = {"offset": units(whole[start:first]), "length": units(within)}
            entities += [{"type": style, **place} for style in run.styles]
    return entities[:MOST_ENTITIES]
