"""The ways in which a length of time is written: 90 days, 1 year 2 months, 1.5 hours."""

import re
from collections import Counter
from fractions import Fraction

from sidekin.arithmetic.moments import UNITS, Span
from sidekin.arithmetic.scanner import Scanner
from sidekin.core.errors import SidekinError

_SPELLINGS = {
    "year": "years?|yrs?|y",
    "month": "months?|mos?",
    "fortnight": "fortnights?",
    "week": "weeks?|wks?|w",
    "day": "(?:calendar )?days?|nights?|d",
    "business day": "(?:business|working|work) ?days?|weekdays?",
    "hour": "hours?|hrs?|h",
    "minute": "minutes?|mins?",
    "second": "seconds?|secs?",
}
UNIT = "|".join(_SPELLINGS.values())

_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_AMOUNTS = {"a": 1, "an": 1} | {word: index for index, word in enumerate(_WORDS, start=1)}
_PART = (
    r"(?:(?P<digits>\d{1,3}(?:,\d{3}){1,3}|\d{1,12}(?:\.\d{1,6})?) ?"
    rf"|(?P<word>{'|'.join(_AMOUNTS)}) )(?P<unit>{UNIT})"
)


def unit_named(word: str) -> str:
    return next(unit for unit, spellings in _SPELLINGS.items() if re.fullmatch(spellings, word))


def read_span(scanner: Scanner) -> Span | None:
    amounts: Counter[str] = Counter()
    smaller = list(UNITS)
    while True:
        before = scanner.rest
        match = scanner.take(rf"(?:,? ?and |, )?{_PART}" if amounts else _PART)
        # Parts run from large to small, so the "and" of "between" is seldom taken for ours.
        if not match or (unit := unit_named(match["unit"])) not in smaller:
            scanner.rest = before
            return Span(**amounts) if amounts else None
        smaller = smaller[smaller.index(unit) + 1 :]
        kind, size = UNITS[unit]
        amount = size * Fraction(_AMOUNTS.get(match["word"]) or match["digits"].replace(",", ""))
        if amount.denominator != 1:
            raise SidekinError(f"Use a whole number of {unit}s, with the rest in a smaller unit.")
        amounts[kind] += int(amount)
