"""Files of entries: a memory goes whole, and in a log a mark takes the place of the words."""

import re
from collections.abc import Callable, Container, Iterator
from weakref import WeakKeyDictionary

from sidekin.home.logs import LogEntry, locate_entries
from sidekin.home.markdown import name_key, split_lines
from sidekin.home.memories import locate_memories
from sidekin.upkeep.forgetting.cuts import Cut, shifted
from sidekin.upkeep.forgetting.own_words import is_own_wording
from sidekin.upkeep.forgetting.phrase import MARK, Phrase
from sidekin.upkeep.forgetting.prose import prose_cuts

_ENTRY_START = r"(?:[-*] )?\[\d{4}[/-][^\]\n]{3,40}\]\s*\["
_REPLACES = re.compile(r"(?<=[\r\n])[ \t]+Replaces: [^\r\n]*(?:\r\n?|\n)?")
_ORIGIN = re.compile(r"[\r\n][ \t]+Source: ([^\r\n]*) \(")
_TASK = re.compile(r"(?<![^\r\n])#{2,4} *task *: *", re.IGNORECASE)
_TASK_VALUE = re.compile(r"\W*([\w ]{1,20}):\W?\W? ")
_SAID_IN_A_TASK = ("instruction", "summary")
_STAMPS_OF_A_TASK = ("status", "created", "ended", "actionsets")
_STRETCH = 2**15
_APP_LOG_STAMP = re.compile(r"[\d :,-]{23} [A-Z]+ [\w.]+: |")

_looked_at = WeakKeyDictionary[Phrase, dict[str, dict[str, tuple[Cut, ...]]]]()


def memory_cuts(text: str, phrase: Phrase, *, are_copies: bool = False) -> list[Cut]:
    """`are_copies` is for entries that only retell what was said elsewhere."""
    is_about_it = phrase.holds if are_copies else phrase.owns

    def cuts(piece: str) -> tuple[list[Cut], int]:
        for memory, located in locate_memories(piece):
            end = located.end
            if is_about_it(memory.text) or _is_chosen(memory.category, phrase):
                return [Cut(0, end)], end
            found = []
            if is_about_it(memory.replaces) and (line := _REPLACES.search(piece, 0, end)):
                found.append(Cut(*line.span()))
            if _is_chosen(memory.origin, phrase) and (origin := _ORIGIN.search(piece, 0, end)):
                found.append(Cut(*origin.span(1), MARK))
            return found, end
        return [], 0

    return _around_entries(text, phrase, cuts, "copies" if are_copies else "memories")


def title_cuts(text: str, titles: Container[str]) -> list[Cut]:
    """A daily note's entry on a chat opens with its title, which may stop short of the phrase."""
    return [
        Cut(located.start, located.end)
        for memory, located in locate_memories(text)
        if memory.text.partition("…”")[0].removeprefix("“") + "…" in titles
    ]


def log_cuts(text: str, phrase: Phrase) -> list[Cut]:
    def cuts(piece: str) -> tuple[list[Cut], int]:
        for located in locate_entries(piece):
            entry, end = located.entry, located.end
            kind = MARK.strip("[]") if _is_chosen(entry.kind, phrase) else entry.kind
            left = LogEntry(entry.when, kind, MARK if phrase.holds(entry.text) else entry.text)
            newline = piece[len(piece[:end].rstrip("\r\n")) : end] or "\n"
            return [Cut(0, end, str(left).replace("\n", newline))] * (left != entry), end
        return [], 0

    return _around_entries(text, phrase, cuts, "log")


def task_cuts(text: str, phrase: Phrase) -> list[Cut]:
    """Its name, instruction and summary go together, since each retells the others."""
    if not phrase.may_be_in(text):
        return []
    headings = list(_TASK.finditer(text))
    starts = [*(each.start() for each in headings), len(text)]
    cuts = _loose(text[: starts[0]], phrase)
    for heading, end in zip(headings, starts[1:], strict=True):
        block = text[heading.end() : end]
        if phrase.may_be_in(block) and (left := _task_without(block, phrase)) != block:
            cuts.append(Cut(heading.start(), end, heading[0] + left))
    return cuts


def app_log_cuts(text: str, phrase: Phrase) -> list[Cut]:
    cuts = []
    for line in re.finditer(r"[^\r\n]+", text) if phrase.may_be_in(text) else ():
        stamp = _APP_LOG_STAMP.match(text, *line.span())
        if stamp and phrase.holds(text[stamp.end() : line.end()]):
            cuts.append(Cut(stamp.end(), line.end(), MARK))
    return cuts


def _task_without(block: str, phrase: Phrase) -> str:
    name, *lines = split_lines(block)
    said = {"name": name.strip(), "instruction": "", "summary": "", "other": ""}
    left, is_found = [MARK + name[len(name.rstrip("\r\n")) :]], False
    for line in lines:
        label = _TASK_VALUE.match(line)
        key, value = (name_key(label[1]), line[label.end() :].strip()) if label else ("", line)
        if key in _STAMPS_OF_A_TASK or not line.strip():
            left.append(line)
        elif key in _SAID_IN_A_TASK:
            said[key] = value
            left.append(line.replace(value, MARK) if value else line)
        elif key in ("taskid", "skills"):
            is_found |= (holds := phrase.holds(value))
            left.append(line.replace(value, MARK) if holds else line)
        else:
            said["other"] += line
    is_found |= phrase.holds("\n".join(dict.fromkeys(filter(None, said.values()))))
    return "".join(left) if is_found else block


def _is_chosen(label: str, phrase: Phrase) -> bool:
    return phrase.owns(label) and not is_own_wording(label)


def _loose(text: str, phrase: Phrase) -> list[Cut]:
    return prose_cuts(text, phrase.own_spans(text)) if phrase.may_be_in(text) else []


def _around_entries(
    text: str, phrase: Phrase, entry_cuts: Callable[[str], tuple[list[Cut], int]], way: str
) -> list[Cut]:
    """`entry_cuts` also says where its entry ends. What follows that was written by hand."""
    # A hundred versions of a file have nearly the same entries, so each is looked at once.
    known = _looked_at.setdefault(phrase, {}).setdefault(way, {})
    cuts = []
    for start, piece in _pieces(text, phrase):
        if piece not in known:
            found, end = entry_cuts(piece) if phrase.may_be_in(piece) else ([], len(piece))
            known[piece] = (*found, *shifted(_loose(piece[end:], phrase), end))
        if known[piece]:
            cuts += shifted(known[piece], start)
    return cuts


def _pieces(text: str, phrase: Phrase) -> Iterator[tuple[int, str]]:
    """From one entry to the next, in those stretches of the text that may hold the phrase."""
    newline = "\n" if "\n" in text else "\r"
    boundary, start = re.compile(f"{newline}(?={_ENTRY_START})"), 0
    while start < len(text):
        found = boundary.search(text, start + _STRETCH)
        end = found.end() if found else len(text)
        if phrase.may_be_in(stretch := text[start:end]):
            *pieces, last = boundary.split(stretch)
            for piece in pieces:
                yield start, piece + newline
                start += len(piece) + 1
            yield start, last
        start = end
