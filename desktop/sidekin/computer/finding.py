"""Listing folders, and finding files by name, by content or by wildcard."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from fnmatch import fnmatchcase
from itertools import chain, islice
from pathlib import Path

from sidekin.computer.reach import Place, Reach
from sidekin.computer.sensitive import folded
from sidekin.computer.walking import Entry, Walk
from sidekin.computer.zones import status_of
from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted, size_in_words, visible
from sidekin.documents import reading

MOST_LISTED = 1000
MOST_MATCHING_LINES = 100
MOST_EXPANDED = 5000
_EXCERPT = 160
_WILDCARD = re.compile(r"[*?]|\[.+\]")


class NoMatchError(SidekinError):
    """A pattern fits nothing."""


def list_files(reach: Reach, place: Place, pattern: str = "") -> str:
    """One level, or with a pattern such as `*.pdf` or a word, all that matches at any depth."""
    walk, pattern = Walk(reach, place), pattern.strip()
    if pattern or not walk.itself.is_folder:
        found = (entry for entry in walk.everything() if _matches(entry.path, pattern))
        first = [*islice(found, 2)]
        if len(first) == 1 and first[0].is_folder and first[0].path == first[0].target:
            # Whoever finds one folder wants what is in it. `walk` has counted what is left out.
            first += Walk(reach, place).children(first[0].path)
        lines = (_describe(reach.shown(entry.path), entry) for entry in chain(first, found))
        nothing = f"Nothing matches {visible(pattern[:80])}."
    else:
        entries = sorted(walk.children(place.path), key=lambda entry: not entry.is_folder)
        lines = (_describe(visible(entry.path.name), entry) for entry in entries)
        nothing = "Nothing to list." if walk.notes() else "The folder is empty."
    return "\n".join([*(_first(lines, MOST_LISTED) or [nothing]), *walk.notes()])


def grep(reach: Reach, place: Place, text: str, pattern: str = "") -> str:
    """The lines and names that hold `text`, in any case, of the files that match `pattern`."""
    if not text.strip() or "\n" in text.strip():
        raise SidekinError("Give one line of text to search for.")
    walk, wanted = Walk(reach, place), folded(text.strip("\r\n"))
    unreadable = 0

    def search() -> Iterator[str]:
        nonlocal unreadable
        for entry in walk.everything():
            if entry.is_folder or not _matches(entry.path, pattern.strip()):
                continue
            file = Place(entry.target, entry.zone, reach.shown(entry.path))
            if walk.itself.is_folder and wanted in folded(entry.path.name):
                yield f"{file.shown}: in its name"
            try:
                data = reach.read_bytes(file, reading.LARGEST_BYTES)
                content = reading.read_text(entry.path.name, data) if data else ""
            except SidekinError:
                if not walk.itself.is_folder:
                    raise
                unreadable += 1
                continue
            for number, line in enumerate(content.split("\n"), 1):
                if wanted in folded(line):
                    yield f"{file.shown}:{number}: {_excerpt(line.strip(), text)}"

    lines = _first(search(), MOST_MATCHING_LINES) or ["No matches."]
    if unreadable:
        lines.append(f"Skipped {counted(unreadable, 'unreadable file')}.")
    return "\n".join([*lines, *walk.notes()])


def expand(reach: Reach, text: str, *, follow: bool = False) -> list[Place]:
    """All that a path with wildcards matches, never just some. A plain path is only located.

    Unless `follow`, a link is the thing itself, as moving and trashing need.
    """
    start, patterns = split_wildcards(reach, text, follow=follow)
    if not patterns:
        return [start]
    walk = Walk(reach, start)
    entries = [walk.itself]
    for pattern in [*patterns, "*"] if patterns[-1] == "**" else patterns:
        folders = [entry for entry in entries if entry.is_folder and entry.path == entry.target]
        if pattern == "**":
            below = (entry for folder in folders for entry in walk.everything(folder.path))
            entries = [*folders, *(entry for entry in below if not _is_hidden(entry, start))]
        else:
            below = (entry for folder in folders for entry in walk.children(folder.path))
            entries = [entry for entry in below if _fits(entry.path.name, pattern)]
    found = {entry.path: entry for entry in entries}
    if walk.stopped_early or len(found) > MOST_EXPANDED:
        raise SidekinError(
            f"That pattern covers too much (the limit is {MOST_EXPANDED:,} items). Narrow it."
        )
    if not found:
        raise NoMatchError(f"Nothing matches {reach.shown(start.path.joinpath(*patterns))}.")
    return [
        Place(path, entry.zone, reach.shown(path))
        if entry.target == path
        else reach.place(path, follow=follow)
        for path, entry in sorted(found.items())
    ]


def split_wildcards(reach: Reach, text: str, *, follow: bool = False) -> tuple[Place, list[str]]:
    """The folder that `expand` would look through, and the patterns below it, if there are any."""
    path = reach.typed(text)
    for index, name in enumerate(path.parts):
        if _WILDCARD.search(name) and not status_of(Path(*path.parts[: index + 1])):
            return reach.place(Path(*path.parts[:index])), list(path.parts[index:])
    return reach.place(path, follow=follow), []


def _fits(name: str, pattern: str) -> bool:
    """As in a shell, a wildcard does not stand for a leading dot."""
    if name.startswith(".") and not pattern.startswith("."):
        return False
    return name == pattern or fnmatchcase(folded(name), folded(pattern))


def _is_hidden(entry: Entry, start: Place) -> bool:
    return any(name.startswith(".") for name in entry.path.relative_to(start.path).parts)


def _matches(path: Path, pattern: str) -> bool:
    pattern = folded(pattern).removeprefix("**/").replace("/**/", "/*")
    if "/" in pattern:
        return fnmatchcase(folded(path.as_posix()), f"*/{pattern}")
    return pattern in folded(path.name) or fnmatchcase(folded(path.name), pattern)


def _first(lines: Iterable[str], most: int) -> list[str]:
    taken = list(islice(lines, most + 1))
    if len(taken) > most:
        taken[-1] = f"Stopped early: only the first {most:,} are shown. Use a narrower pattern."
    return taken


def _describe(name: str, entry: Entry) -> str:
    if entry.is_folder:
        return f"{name}/"
    facts = size_in_words(entry.status.st_size)
    with suppress(ValueError, OverflowError, OSError):  # Archives and cameras set wild dates.
        facts += f", {datetime.fromtimestamp(entry.status.st_mtime).astimezone():%Y-%m-%d}"
    return f"{name} ({facts})"


def _excerpt(line: str, text: str) -> str:
    if len(line) > _EXCERPT:
        found = re.search(re.escape(text.strip()), line, re.IGNORECASE)
        start = max(0, (found.start() if found else 0) - _EXCERPT // 3)
        end = start + _EXCERPT
        line = ("…" if start else "") + line[start:end] + ("…" if end < len(line) else "")
    return visible(line)
