"""What a question asks for: its telling words, and the speaker and the dates that it names."""

import math
import re
import sqlite3
import unicodedata
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from sidekin.core.clock import Clock
from sidekin.memory.periods import Period, named_periods, relative_periods, without_dates
from sidekin.memory.words import stem, telling_words, words_of

MOST_CHARACTERS = 600
MOST_TERMS = 40

_ROLES = frozenset(["user", "human", "agent", "assistant", "system", "tool", "bot", "ai"])
_ASKS_WHEN = re.compile(r"\W*(?:when|how long|(?:in |on )?(?:what|which) (?:year|month|day|date))")


@dataclass(frozen=True)
class Query:
    text: str
    counts: dict[str, int]
    """For each term, how many passages have it. The rarest is first."""
    weights: dict[str, float]
    """For each term, how much it tells."""
    names: frozenset[str]
    """Of those who speak in the conversations."""
    periods: list[Period]
    date_terms: list[str]
    """The words in which they were named."""
    asks_when: bool
    meaning: str
    """What to embed. Empty if it is in a script that the model cannot read."""

    @cached_property
    def is_question(self) -> bool:
        """As against a word or two that are looked up."""
        return len(self.text.split()) > 3


def read_query(index: sqlite3.Connection, text: str, clock: Clock) -> Query:
    text = shortened(text)
    dateless = without_dates(text)
    # Finding the user's time zone takes milliseconds, so only a query with a date does it.
    today = clock().date() if dateless != text.lower() else date.max
    named = named_periods(text, today)
    periods = named or relative_periods(text, today)
    words = telling_words(text) or words_of(text)
    names = frozenset(word for word in words if word not in _ROLES and _speaks(index, word))
    # A turn names neither its own speaker nor its own date, so those are matched apart.
    undated = telling_words(dateless)
    rest = [word for word in undated if word not in names]
    date_terms = [stem(word) for word in words if word not in undated] if named else []
    found = {term: _count(index, term) for term in map(stem, rest or words)}
    counts = dict(sorted(found.items(), key=lambda pair: pair[1])[:MOST_TERMS])
    (total,) = index.execute("SELECT passages FROM totals").fetchone()
    weights = {term: math.log((total + 1) / (count + 0.5)) for term, count in counts.items()}
    meaning = _in_first_person(text, names) if rest else text
    asks_when = bool(_ASKS_WHEN.match(text.lower()))
    meaning = meaning if is_latin(text) else ""
    return Query(text, counts, weights, names, periods, date_terms, asks_when, meaning)


def shortened(text: str) -> str:
    """What is asked about a long paste stands at its start or its end."""
    half = MOST_CHARACTERS // 2
    text = text if len(text) <= MOST_CHARACTERS else f"{text[:half]}\n{text[-half:]}"
    return text.encode(errors="replace").decode()


def is_latin(text: str) -> bool:
    letters = [each for each in text[:MOST_CHARACTERS] if each.isalpha()]
    latin = sum(each.isascii() or "LATIN" in unicodedata.name(each, "") for each in letters)
    return latin > len(letters) / 2


def _in_first_person(text: str, names: frozenset[str]) -> str:
    """People say "my dog" of their own. With the name left in, greetings would be nearest."""

    def pronoun(found: re.Match[str]) -> str:
        is_name = not names.isdisjoint(words_of(found[1]))
        return ("my" if found[2] else "I") if is_name else found[0]

    return re.sub(r"(\w+)(['’]s\b)?", pronoun, text) if names else text


def _speaks(index: sqlite3.Connection, word: str) -> bool:
    """Whether it is a speaker's name, or the first part of one."""
    query = "SELECT 1 FROM passages WHERE speaker = ? AND speaker != ''"
    return index.execute(query, (word,)).fetchone() is not None


def _count(index: sqlite3.Connection, term: str) -> int:
    found = index.execute("SELECT doc FROM vocabulary WHERE term = ?", (term,)).fetchone()
    return int(found[0]) if found else 0
