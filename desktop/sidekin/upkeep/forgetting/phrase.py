"""What is to be forgotten, and where it stands in a text."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate, groupby

from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line
from sidekin.memory.words import FILLER
from sidekin.upkeep.forgetting.folding import Span, fold, has_coded_letters, readings

MARK = "[forgotten]"
LONGEST_PHRASE = 500
MOST_WORDS_COMPARED = 400
"""A longer passage is known by its opening."""
FEWEST_TELLING_WORDS = 3
"""A shorter passage, such as "Yes", is part of many that are no copy of it."""
TELLING_OPENING = 24
"""Titles and receipts cut a text short. So many of its letters, and an ellipsis, are a copy."""
EXCERPT_SIDE = 40

# Thai, Lao, Burmese, Korean once it is folded, Khmer, Japanese and Chinese.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff"
    "\U00020000-\U0003ffff]"
)
# What a space becomes in a file's name, an address, or wrapped and emphasised Markdown.
_SPACE = r"[\s_\-\u2010-\u2014+*`~>]"
_ANY_GAP = r"[\W_]"
_LINE_OPENING = re.compile(r"[\W_]*(?:\d+[.)]|\[[xX]\])?[\W_]*")
_LINE_ENDING = re.compile(r"(?:[^\w\r\n]|_)*(?:<!--|[\r\n]|\Z)")
_CLAUSE_ENDING = re.compile(r" *(?:[.…\"”(\r\n]|\\[n\"]|\Z)")


class Phrase:
    """Whole words, in any letter case and Unicode form, however they are spaced or escaped."""

    def __init__(self, text: str) -> None:
        self._words, gaps = _split(fold(text))
        self.letters = sum(map(len, self._words))
        self._check(text)
        parts = [
            re.escape(word) if not number else self._gap(gaps[number], word) + re.escape(word)
            for number, word in enumerate(self._words[:MOST_WORDS_COMPARED])
        ]
        lengths = accumulate(map(len, self._words))
        opening = 1 + sum(length < TELLING_OPENING for length in lengths)
        self._whole = re.compile("".join(parts))
        self._opening = re.compile("".join(parts[:opening]))
        self._anchor = max(self._words[:opening], key=len)

    def may_be_in(self, text: str) -> bool:
        """A quick look, which errs on the side of yes."""
        return self._anchor in fold(text) or has_coded_letters(text)

    def spans(self, text: str) -> list[Span]:
        found = (
            reading.original_span(*span)
            for reading in readings(text)
            for span in self._matches(reading.text)
        )
        return sorted(set(found))

    def holds(self, text: str) -> bool:
        return self.may_be_in(text) and bool(self.spans(text))

    def is_spelled_in(self, text: str) -> bool:
        """Even as part of a word, since a binary file runs its values together."""
        return self._whole.search(fold(text)) is not None

    def own_spans(self, text: str) -> list[Span]:
        """For the user's entries, rules and plans, which are no mere copies of something else."""
        return self.spans(text)

    def owns(self, text: str) -> bool:
        return self.may_be_in(text) and bool(self.own_spans(text))

    def excerpt(self, text: str) -> str:
        start, end = next(iter(self.spans(text)), (0, EXCERPT_SIDE))
        start, end = max(start - EXCERPT_SIDE, 0), min(end, start + 120) + EXCERPT_SIDE
        return "…" * (start > 0) + one_line(text[start:end]) + "…" * (end < len(text))

    def _check(self, text: str) -> None:
        if len(text) > LONGEST_PHRASE:
            raise SidekinError(f"Give a phrase of up to {LONGEST_PHRASE} characters to forget.")
        if len(unicodedata.normalize("NFC", "".join(self._words))) < 2:
            raise SidekinError("Say what to forget, in at least two letters or digits.")
        if all(len(word) == 1 and word.isascii() and word.isalpha() for word in self._words[1:]):
            words = set(self._words[:1])  # "It's" is no better than "it".
        else:
            words = set(self._words)
        if words <= {*FILLER, MARK.strip("[]")}:
            raise SidekinError(
                f"“{one_line(text)}” is too common to forget. Add a word that tells it apart."
            )

    def _gap(self, gap: str, word: str) -> str:
        is_inside_a_word = gap in ("", "'", "’", "-") or (word[:3].isdigit() and len(word) > 2)
        between = _ANY_GAP if gap.strip() else _SPACE
        return between + ("*" if is_inside_a_word or _UNSPACED.match(word) else "+")

    def _matches(self, folded: str) -> Iterator[Span]:
        position = 0
        while opening := self._opening.search(folded, position):
            start, position = opening.start(), opening.start() + 1
            if _is_joined(folded, start):
                continue
            if whole := self._whole.match(folded, start):
                if not _is_joined(folded, whole.end()):
                    position = whole.end()
                    yield whole.span()
            elif (end := folded.find("...", opening.end(), start + 2 * self.letters)) > 0:
                kept = "".join(_split(folded[start:end])[0])
                if "".join(self._words).startswith(kept):
                    yield start, end


class Quotation(Phrase):
    """One passage. Its copies go with it, but not an entry that says more, or something else."""

    def spans(self, text: str) -> list[Span]:
        spans = super().spans(text)
        if len(self._words) >= FEWEST_TELLING_WORDS:
            return spans
        return [
            (start, end)
            for start, end in spans
            if not _line_before(text, start).rstrip(" ")[-1:].isalnum()
            and _CLAUSE_ENDING.match(text, end)
        ]

    def own_spans(self, text: str) -> list[Span]:
        is_long = len(self._words) > MOST_WORDS_COMPARED
        return [
            (start, end)
            for start, end in super().spans(text)
            if _LINE_OPENING.fullmatch(_line_before(text, start))
            and (is_long or _LINE_ENDING.match(text, end))
        ]

    def _check(self, text: str) -> None:
        self._words = self._words or [fold(text).strip()]  # An emoji may be all that was said.

    def _gap(self, gap: str, word: str) -> str:
        return _ANY_GAP + "*"


def _split(folded: str) -> tuple[list[str], list[str]]:
    """The words, and what stands before each. With no spaces to go by, each letter is a word."""
    words: list[str] = []
    gaps, gap = [], ""
    for is_word, letters in groupby(folded, _is_letter):
        run = "".join(letters)
        if is_word:
            for word in filter(None, re.split(f"({_UNSPACED.pattern})", run)):
                words.append(word)
                gaps.append(gap)
                gap = ""
        elif words and (signs := re.match(r"\+\++|#(?!\S)", run)):  # C++ and C#.
            words[-1], gap = words[-1] + signs[0], run[signs.end() :]
        else:
            gap = run
    return words, gaps


def _is_letter(character: str) -> bool:
    return character.isalnum() or unicodedata.category(character)[0] == "M"


def _is_joined(folded: str, position: int) -> bool:
    """Whether one word runs on across this position."""
    if not 0 < position < len(folded):
        return False
    before, after = folded[position - 1], folded[position]
    if not (_is_letter(before) and _is_letter(after)):
        return False
    ends_a_syllable = "\u1160" <= after <= "\u11ff"
    if ends_a_syllable or unicodedata.category(after)[0] == "M":
        return True
    return not (_UNSPACED.match(before) or _UNSPACED.match(after))


def _line_before(text: str, position: int) -> str:
    return re.split(r"[\r\n]", text[max(position - 80, 0) : position])[-1]
