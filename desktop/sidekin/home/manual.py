"""AGENT.md, the operations manual: read one topic at a time, and add what was learned."""

import re
from datetime import date
from difflib import get_close_matches

from sidekin.core.errors import SidekinError
from sidekin.home.notes import Notes, inert_line, without_comments

MANUAL_FILE = "AGENT.md"

_INDEX_LINE = re.compile(r"(.*)(?:→|->)[ `]*#*(.*)")
_FRONT_MATTER = re.compile(r"\A---[ \t]*(\r\n|\r|\n)(?=\w+:)(.*?[\r\n])---", re.DOTALL)
_VERSION = re.compile(
    r"(?<=[\r\n])version *:[ \t]*(?:[\"']?v?(?:\d+\.)*(?P<number>\d{1,9})\b)?", re.IGNORECASE
)
_FILLER = re.compile(
    r"\b(?:an?|and|are|can|do|does|for|how|i|in|is|it|my|of|on|or|the|to|what|where|why|with)\b"
)


def topics(text: str) -> list[str]:
    return [title for title in Notes(text).titles(2) if title and title.casefold() != "index"]


def read_topic(text: str, topic: str) -> str:
    """The topic under its heading. `topic` may be misspelt, or words from a line of the index."""
    notes, title = Notes(text), _title(text, topic)
    return f"## {title}\n{without_comments(notes.section(*notes.path_to(title)) or '')}"


def with_learned_fix(text: str, topic: str, fix: str, today: date) -> str:
    """A fix that is already there changes nothing."""
    if not inert_line(fix):
        raise SidekinError("The fix is empty.")
    notes, title = Notes(text), _title(text, topic)
    if any(entry.endswith(f": {inert_line(fix)}") for entry in notes.entries(title)):
        return text
    entry = f"Learned {today:%Y-%m-%d}: {inert_line(fix)}"
    return _with_next_version(notes.with_entries(title, [entry]).text)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", _FILLER.sub("", text.casefold()))


def _title(text: str, topic: str) -> str:
    titles, asked = topics(text), _words(topic[:200])
    if not titles:
        raise SidekinError(f"{MANUAL_FILE} has no topics.")
    index = [match for line in text.splitlines() if (match := _INDEX_LINE.match(line))]

    def shared(words: list[str]) -> int:
        return sum(bool(get_close_matches(word, words, 1, 0.8)) for word in asked)

    def likeness(title: str) -> tuple[bool, int, int]:
        own = _words(title)
        pointers = [word for line in index if _words(line[2]) == own for word in _words(line[1])]
        return "".join(own) == "".join(asked), shared(own + pointers), shared(own)

    best = max(titles, key=likeness)
    if not asked or not any(likeness(best)):
        raise SidekinError(f"The manual has no such topic. It has: {', '.join(titles)}.")
    return best


def _with_next_version(text: str) -> str:
    front = _FRONT_MATTER.match(text)
    if not front:
        newline = "\r\n" if "\r\n" in text else "\n"
        return newline.join(["---", "version: 1", "---", "", text])
    version = _VERSION.search(text, 0, front.end())
    if not version:
        return f"{text[: front.end(2)]}version: 1{front[1]}{text[front.end(2) :]}"
    if not version["number"]:
        line = len(text[: version.end()].splitlines())
        raise SidekinError(f"{MANUAL_FILE}, line {line}: the version must be a number.")
    return f"{text[: version.start('number')]}{int(version['number']) + 1}{text[version.end() :]}"
