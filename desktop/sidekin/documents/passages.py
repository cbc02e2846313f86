"""Finding the passages of a long text that best match some words."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sidekin.core.wording import one_line
from sidekin.documents.parts import Places, Span, cut, pieces
from sidekin.documents.text import fold

_PASSAGE_SIZE = 360
_MOST_PASSAGES = 12
_MOST_TERMS = 24
_LONGEST_TERM = 40
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words, and Korean joins
# endings to them.
_UNSPACED = re.compile(
    "([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+)"
)
_PUNCTUATION = "\"'“”‘«»()[]{}<>,.;:!?¿¡*，。、？！「」"


class _Match(NamedTuple):
    start: int
    end: int
    section: Span
    """The page that it is on, or the whole text."""
    strengths: dict[str, float]
    has_phrase: bool


def find_passages(text: str, search: str, parts: list[Span], room: int) -> str:
    """The best first, in `room` characters and a closing line."""
    places, size = Places(text), min(_PASSAGE_SIZE, room // 2)
    phrase = one_line(fold(search[:1000]))
    matches = _ranked(text, phrase, places, size)
    if not matches:  # The search is not repeated: the text must hold nothing of the model's.
        return f"[No match. Try other words, or read parts 1-{len(parts)}.]"
    shown: list[Span] = []
    blocks: list[str] = []
    seen = 0
    for match in matches:
        hit = _first_hit(text, match)
        if not any(start <= hit and match.end <= end for start, end in shown):
            place = places.at(hit)
            start, end = _surroundings(text, match, hit, size, bool(place), shown)
            place = place or "Line " + str(text.count("\n", 0, start) + 1)
            part = bisect_right(parts, hit, key=lambda span: span[0])
            block = f"[{place}, part {part}]\n{text[start:end].strip()}\n"
            room -= len(block)
            if blocks and (room < 0 or len(blocks) == _MOST_PASSAGES):
                break
            shown.append((start, end))
            blocks.append(block)
        seen += 1
    return "".join(blocks) + f"[Best {seen} of {len(matches)} matching passages.]"


def _terms(phrase: str) -> list[str]:
    terms = []
    for word in _UNSPACED.sub(r" \1 ", phrase).split():
        if _UNSPACED.match(word) and len(word) > 1:
            terms += [first + second for first, second in pairwise(word)]
        elif word := word.strip(_PUNCTUATION).removesuffix("'s")[:_LONGEST_TERM]:
            # "Invoices" should find "invoice". The other way round is found anyway.
            plural = len(word) > 4 and word.isalpha() and word.endswith("s")
            terms += [word, word[:-1]] if plural else [word]
    return list(dict.fromkeys(terms))[:_MOST_TERMS] or [phrase]


def _ranked(text: str, phrase: str, places: Places, size: int) -> list[_Match]:
    """Rare words count for more than common ones, and the exact phrase for most."""
    terms = {term: _word_pattern(term) for term in _terms(phrase)}
    matches, passages, counts = [], 0, dict.fromkeys(terms, 0)
    for start, end, section in _passages(text, places, size):
        passages += 1
        folded = fold(text[start:end]).replace("-\n", "")
        strengths = {}
        for term, pattern in terms.items():
            if term in folded and (strength := _strength(term, pattern, folded)):
                strengths[term] = strength
                counts[term] += 1
        if strengths:
            has_phrase = phrase not in terms and phrase in one_line(folded)
            matches.append(_Match(start, end, section, strengths, has_phrase))
    rarity = {term: math.log(1 + passages / count) for term, count in counts.items() if count}

    def score(match: _Match) -> float:
        words = sum(rarity[term] * strength for term, strength in match.strengths.items())
        return words * (2 if match.has_phrase else 1)

    return sorted(matches, key=score, reverse=True)


def _passages(text: str, places: Places, size: int) -> Iterator[tuple[int, int, Span]]:
    for section in pairwise([0, *places.starts, len(text)]):
        for start, end in pieces(text, *section, size):
            # Where the cut fell inside a word, the word must still be found.
            overlap = 0 if text[end - 1].isspace() else min(_LONGEST_TERM, size // 2)
            yield start, min(end + overlap, section[1]), section


def _word_pattern(term: str) -> re.Pattern[str]:
    """The term as a whole word. It comes first in the pattern, which makes the search quick."""
    literal = re.escape(term)
    if _UNSPACED.match(term):
        return re.compile(literal)
    return re.compile(f"{literal}(?<![a-z0-9]{literal})(?![a-z0-9])")


def _strength(term: str, whole_word: re.Pattern[str], folded: str) -> float:
    if whole_word.search(folded):
        return 1 + min(folded.count(term), 5) / 50
    return 0.5 if len(term) > 2 else 0


def _first_hit(text: str, match: _Match) -> int:
    """Where the first line with one of the words begins."""
    position = match.start
    for line in text[match.start : match.end].split("\n"):
        folded = fold(line)
        if any(term in folded for term in match.strengths):
            return position
        position += len(line) + 1
    return match.start


def _surroundings(
    text: str, match: _Match, hit: int, size: int, on_page: bool, shown: list[Span]
) -> Span:
    start = hit
    if on_page:  # Its lines are wrapped, so the sentence may begin on the one before.
        earliest = max(match.section[0], hit - size // 3)
        start = text.rfind("\n", earliest, max(hit - 1, 0)) + 1 or hit
    end = max(match.end, cut(text, hit, match.section[1], size))
    for other_start, other_end in shown:
        if other_start <= start < other_end < end:
            start = other_end
        elif start < other_start < end <= other_end:
            end = other_start
    return start, end
