"""Files of entries: a memory goes whole, and in a log a mark takes the place of the words."""

import re
from collections.abc import Callable, Iterator

from sidekin.home.logs import LogEntry, locate_entries, read_entries
from sidekin.home.markdown import name_key, split_lines
from sidekin.home.memories import locate_memories
from sidekin.upkeep.forgetting.cuts import Cut, shifted
from sidekin.upkeep.forgetting.own_words import is_own_wording
from sidekin.upkeep.forgetting.phrase import MARK, Phrase
from sidekin.upkeep.forgetting.prose import prose_cuts

_ENTRY_START = re.compile(r"(?<![^\r\n])(?:[-*] )?\[\d{4}[/-][^\r\n]{0,200}")
_REPLACES = re.compile(r"(?<=[\r\n])[ \t]+Replaces: [^\r\n]*(?:\r\n?|\n)?")
_ORIGIN = re.compile(r"[\r\n][ \t]+Source: ([^\r\n]*) \(")
_TASK = re.compile(r"(?<![^\r\n])#{2,4} *task *: *", re.IGNORECASE)
_TASK_VALUE = re.compile(r"\W*([\w ]{1,20}):\W?\W? ")
_SAID_IN_A_TASK = ("instruction", "summary")
_STAMPS_OF_A_TASK = ("status", "created", "ended", "actionsets")
_LOOKING_BACK = 256
_APP_LOG_STAMP = re.compile(r"[\d :,-]{23} [A-Z]+ [\w.]+: |")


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

    return _around_entries(text, phrase, cuts)


def log_cuts(text: str, phrase: Phrase) -> list[Cut]:
    def cuts(piece: str) -> tuple[list[Cut], int]:
        for located in locate_entries(piece):
            entry, end = located.entry, located.end
            kind = MARK.strip("[]") if _is_chosen(entry.kind, phrase) else entry.kind
            left = LogEntry(entry.when, kind, MARK if phrase.holds(entry.text) else entry.text)
            newline = piece[len(piece[:end].rstrip("\r\n")) : end] or "\n"
            return [Cut(0, end, str(left).replace("\n", newline))] * (left != entry), end
        return [], 0

    return _around_entries(text, phrase, cuts)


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
    text: str, phrase: Phrase, entry_cuts: Callable[[str], tuple[list[Cut], int]]
) -> list[Cut]:
    """`entry_cuts` also says where its entry ends. What follows that was written by hand."""
    cuts = []
    for start, end in _pieces(text, phrase):
        piece = text[start:end]
        found, entry_end = entry_cuts(piece)
        cuts += shifted([*found, *shifted(_loose(piece[entry_end:], phrase), entry_end)], start)
    return cuts


def _pieces(text: str, phrase: Phrase) -> Iterator[tuple[int, int]]:
    """From the entry before each occurrence to the next, so a large file need not be parsed."""
    end = 0
    for position, _ in phrase.spans(text):
        if position < end:
            continue
        reach, start = _LOOKING_BACK, -1
        while start < 0:
            earliest = max(position - reach, end)
            starts = _entry_starts(text, earliest, position + 1)
            start = max(starts, default=end if earliest == end else -1)
            reach *= 4
        end = next(_entry_starts(text, position + 1, len(text)), len(text))
        yield start, end


def _entry_starts(text: str, start: int, end: int) -> Iterator[int]:
    for line in _ENTRY_START.finditer(text, start, end + 220):
        if line.start() < end and read_entries(line[0]):
            yield line.start()
