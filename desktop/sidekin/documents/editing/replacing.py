"""Finding the one passage that was quoted, and changing it line by line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from difflib import SequenceMatcher
from itertools import zip_longest

from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line, shorten
from sidekin.documents import table_dates
from sidekin.documents.editing.leads import BULLET, lead_of
from sidekin.documents.editing.lines import (
    Line,
    Placed,
    add_below,
    has_bars,
    split_cells,
    typed_lines,
)
from sidekin.documents.editing.links import ADDRESS
from sidekin.documents.table_numbers import readings
from sidekin.documents.text import label_key

_ALIKE = {mark: f"[{marks}]" for marks in ("'‘’", '"“”', "-‐‑–—") for mark in marks}
_NOTE_MARK = r"\[(?:footnote|endnote|comment) \d+\]"


@dataclass(frozen=True)
class _Hit:
    """Characters of one of a line's texts, or with no `text`, a stretch of its cells."""

    number: int
    text: int | None
    start: int
    end: int
    old: str
    quoted: str = ""
    """As it was given, if it was found only without what a reader adds to a paragraph."""


def replace_passage(lines: list[Placed], old: str, new: str, name: str) -> None:
    olds, news = typed_lines(old), typed_lines(new)
    if not olds:
        raise SidekinError(f"Give the words to replace in {name}.")
    old = old.strip("\n")  # Or "Cake\n" would match only where a space follows the word.
    # A passage of several lines may be one paragraph with line breaks.
    if hits := _hits(lines, old if len(olds) == 1 and not has_bars(old) else "\n".join(olds)):
        chains = [[hit] for hit in hits]
        if len(olds) > 1 or len(news) == 1:
            olds, news = [old], [new.strip("\n")] * bool(news)
    else:
        chains = _chains(lines, olds) if len(olds) > 1 else []
    if not chains:
        raise SidekinError(f"That text is not in {name}. Read the file, and copy the text exactly.")
    if len(chains) > 1:
        first, second = (_shown(lines[chain[0].number]) for chain in chains[:2])
        raise SidekinError(
            f"That text is in {name} more than once (“{first}” and “{second}”). "
            "Include more of the text around it."
        )
    _apply(lines, chains[0], olds, news)


def _shown(placed: Placed) -> str:
    return shorten(" | ".join(filter(None, (each.text for each in placed.line.texts))), 60)


def _chains(lines: list[Placed], olds: list[str]) -> list[list[_Hit]]:
    """Each way to find the quoted lines one below the other."""
    chains = [[hit] for hit in _every_hit(lines, olds[0], range(len(lines)))]
    for old in olds[1:]:
        chains = [
            [*chain, hit]
            for chain in chains
            if (number := chain[-1].number + 1) < len(lines)
            for hit in _every_hit(lines, old, range(number, number + 1))[:1]
        ]
    return chains


def _every_hit(lines: list[Placed], old: str, numbers: range) -> list[_Hit]:
    found = [*_in_texts(lines, old, numbers)]
    if not found or readings(old):  # A figure may stand elsewhere in another spelling.
        taken = {hit.number for hit in found}
        found += [hit for hit in _in_cells(lines, old, numbers) if hit.number not in taken]
    lead = lead_of(_unmarked(old, old))
    for bare in dict.fromkeys((lead.marker + lead.words, lead.words)):
        if not found and bare != old and bare.strip():
            found = [*_in_texts(lines, bare, numbers, old)]
            if bare == lead.words and lead.form not in ("", BULLET):  # "1.5 kg" is not any "kg".
                found = [hit for hit in found if hit.start == 0]
    return found


def _hits(lines: list[Placed], old: str) -> list[_Hit]:
    """Typed words come before derived ones, whole words before parts, and then the exact case."""

    def rank(hit: _Hit) -> tuple[bool, bool, bool]:
        if hit.text is None:
            return False, False, False
        text = lines[hit.number].line.texts[hit.text]
        words = text.text
        is_part = any(
            words[at - 1 : at + 1].isalnum() for at in (hit.start, hit.end % len(words)) if at
        )
        return text.is_derived, is_part, words[hit.start : hit.end] != hit.old

    ranked = [(rank(hit), hit) for hit in _every_hit(lines, old, range(len(lines)))]
    best = min((each for each, _ in ranked), default=None)
    return [hit for each, hit in ranked if each == best]


def _in_texts(lines: list[Placed], old: str, numbers: range, quoted: str = "") -> Iterator[_Hit]:
    pieces = re.findall(r"\s+|.", old)
    body = "".join(
        r"\s+" if each.isspace() else _ALIKE.get(each, re.escape(each)) for each in pieces
    )
    # 40 is no part of 140 or of 40.50.
    before, after = r"(?<!\d)(?<!\d[.,])" * old[0].isdigit(), r"(?![.,]?\d)" * old[-1].isdigit()
    pattern = re.compile(before + body + after, re.IGNORECASE)
    for number in numbers:
        for index, text in enumerate(lines[number].line.texts):
            for found in pattern.finditer(text.text):
                yield _Hit(number, index, *found.span(), old, quoted)


def _in_cells(lines: list[Placed], old: str, numbers: range) -> Iterator[_Hit]:
    quoted: dict[int, list[str]] = {}
    for number in numbers:
        cells = [cell.text for cell in lines[number].line.cells]
        if len(cells) not in quoted:
            is_value = readings(old) or table_dates.is_date(old)  # Its commas divide nothing.
            quoted[len(cells)] = _without_margin(
                split_cells(old, 1 if is_value else len(cells)), old
            )
        wanted = quoted[len(cells)]
        while wanted and not wanted[-1]:
            wanted.pop()
        for start in range(len(cells) - len(wanted) + 1 if wanted else 0):
            if all(map(_is_same, wanted, cells[start : start + len(wanted)])):
                yield _Hit(number, None, start, start + len(wanted), old)


def _without_margin(cells: list[str], old: str) -> list[str]:
    """Less the empty cells that the quoted row begins with."""
    margin = next((at for at, cell in enumerate(split_cells(old, 2)) if cell), 0)
    return cells if any(cells[:margin]) else cells[margin:]


def _is_same(quoted: str, shown: str) -> bool:
    """People say 40 of a cell that shows 40.00 £, and 5 May of one that shows 2026-05-05."""
    if label_key(quoted) == label_key(shown):
        return True
    if any(str(day) == shown for day in _days(quoted, shown)):
        return True
    values = {each.value for each in readings(quoted)}
    return bool(values) and any(each.value in values for each in readings(shown))


def _days(quoted: str, shown: str) -> Iterable[date]:
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", shown):
        return ()
    return (table_dates.readings(quoted) or table_dates.readings(f"{quoted} {shown[:4]}")).values()


def _unmarked(typed: str, old: str) -> str:
    """Without the marks of notes, and the addresses of the links that were quoted."""
    if ADDRESS.search(old):
        typed = ADDRESS.sub("", typed, count=len(ADDRESS.findall(old)))
    return re.sub(rf"^{_NOTE_MARK} |{_NOTE_MARK}", "", typed)


def _bare(typed: str, hit: _Hit) -> str:
    """Less what the quotation had to lose to be found."""
    typed, quoted = _unmarked(typed, hit.quoted), _unmarked(hit.quoted, hit.quoted)
    if quoted == hit.old:
        return typed
    lead = lead_of(quoted)
    return lead_of(typed).text_beside(lead.form if hit.old == lead.words else "")


def _apply(lines: list[Placed], hits: list[_Hit], olds: list[str], news: list[str]) -> None:
    """From the bottom up, so that nothing that is still to be changed has moved."""
    becomes: list[list[str]] = [[] for _ in hits]
    above: list[str] = []
    for _, start, end, first, last in SequenceMatcher(None, olds, news, False).get_opcodes():
        if end == 0 and _goes_above(lines[hits[0].number].line, hits[0], news[0]):
            above = news[:last]
            continue
        for offset, typed in enumerate(news[first:last]):
            becomes[min(start + offset, max(end - 1, 0))].append(typed)
    for hit, typed_ones in reversed([*zip(hits, becomes, strict=True)]):
        placed = lines[hit.number]
        change = _change_cells if hit.text is None else _change_text
        for line in (placed.line, *placed.twins):
            add_below(line, change(line, hit, typed_ones))
            if above and hit is hits[0]:
                add_below(line.add_before(above[0]), above[1:])


def _goes_above(line: Line, hit: _Hit, typed: str) -> bool:
    """Whether what is typed before the quoted words is a line of its own, and no part of theirs."""
    return hit.text is None or (has_bars(typed) if line.cells else hit.start == 0)


def _change_text(line: Line, hit: _Hit, news: list[str]) -> list[str]:
    """Returns the lines that are still to be added below."""
    text = line.texts[hit.text or 0]
    before, after = text.text[: hit.start], text.text[hit.end :]
    if not news and not line.cells and not (before + after).strip():
        line.remove()
        return []
    if hit.quoted and news:
        news = [_bare(news[0], hit), *news[1:]]
    stays_inside = after.strip() or (line.cells and not any(map(has_bars, news[1:])))
    inside = len(news) if stays_inside else 1
    if line.cells and news and has_bars(news[0]):
        raise SidekinError("To change several cells, give their whole row as old.")
    found = text.text[hit.start : hit.end]
    text.rewrite(before + _spaced_like(found, hit.old, "\n".join(news[:inside])) + after)
    return news[inside:]


def _spaced_like(found: str, quoted: str, new: str) -> str:
    """A tab or a line break that was quoted as a space stays, after a word that stays."""
    founds, olds, news = (re.findall(r"\S*\s+|\S+", each) for each in (found, quoted, new))
    for old_at, new_at, size in SequenceMatcher(None, olds, news, False).get_matching_blocks():
        for at, word in enumerate(founds[old_at : old_at + size], new_at):
            news[at] = news[at].rstrip() + word[len(word.rstrip()) :]
    return "".join(news)


def _change_cells(line: Line, hit: _Hit, news: list[str]) -> list[str]:
    cells = line.cells
    is_one_cell = hit.end - hit.start == 1 and not any(map(has_bars, (hit.old, *news[:1])))
    if is_one_cell:
        cells[hit.start].rewrite(news[0] if news else "")
        return news[1:]
    if not news and not any(cell.text for cell in cells[: hit.start]):
        line.remove()
        return []
    quoted = _without_margin(split_cells(hit.old, len(cells)), hit.old)
    wanted = _without_margin(split_cells(news[0], len(cells)), hit.old) if news else []
    if len(wanted) == 1 < hit.end - hit.start and not has_bars(news[0]):
        raise SidekinError("Give the whole new row, with a | between its cells.")
    if any(wanted[len(cells) - hit.start :]):
        raise SidekinError("The new row has more cells than the table has columns.")
    pairs = zip_longest(quoted, wanted, fillvalue="")
    for cell, (old, new) in zip(cells[hit.start :], pairs, strict=False):
        if new not in (old, one_line(cell.text)):
            cell.rewrite(new)
    return news[1:]
