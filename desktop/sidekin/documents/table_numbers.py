"""Amounts as people and banks write them: 1.234,56 €, (12.00), 12.00-, 45.10 DR."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from sidekin.documents.cells import Figure

_SPELLINGS = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # Full-width forms.
    | dict.fromkeys("−–—‐‑﹣", "-")
    | dict.fromkeys("\u00a0\u202f\u2009", " ")
    | dict.fromkeys("\u200e\u200f")
    | {"’": "'", "٫": ".", "٬": ","}
)
_GROUP_MARKS = str.maketrans("", "", ".,' ")
_PLAIN = re.compile(r"-?\d{1,30}(?:([.,])\d{1,2})?")
_PARTS = re.compile(r"(\D*?)((?:(?<![^\W\d])[.,])?\d(?:[\d.,' ]*\d)?)([eE][+-]?\d\d?)?(\D*)")
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{other}' ])\d{{3}}(\2\d{{3}})*|[1-9]\d?(,\d\d)+,\d{{3}})"
        rf"([{mark}]\d+)?"
    )
    for mark, other in (".,", ",.")
}
_SIDE = re.compile(r"(?<![a-z])(dr|cr)(?![a-z])\.?", re.IGNORECASE)
_SYMBOL = re.compile(
    r"[A-Z]{0,3}[$£¥\u20a0-\u20bf]|[%円元￥฿]|(?i:kr|zł|kč|ft|s?fr|lei|rs|rp|tl)|R"
)
_CODES = {"€": "EUR", "£": "GBP", "$": "USD", "US$": "USD", "₹": "INR", "zł": "PLN", "Kč": "CZK"}


class Amount(NamedTuple):
    value: Decimal
    unit: str = ""
    """A currency as it was written, or a per cent sign."""
    side: str = ""
    """DR or CR, where a statement marks its amounts so. It is not yet in the value's sign."""
    mark: str = ""
    """The decimal mark that this spelling proves."""


def readings(text: str) -> tuple[Amount, ...]:
    """None for what is not a number, and two for 1.234: with a decimal point, then a comma."""
    if not text:
        return ()
    if isinstance(text, Figure):
        return (Amount(text.value, text.unit),)
    if plain := _PLAIN.fullmatch(text):
        return (Amount(Decimal(text.replace(",", ".")), mark=plain[1] or ""),)
    parts = _PARTS.fullmatch(text.translate(_SPELLINGS).lstrip("'")) if len(text) < 60 else None
    if not parts:
        return ()
    before, digits, exponent, after = parts.groups("")
    dress = _read_dress(before, after)
    if dress is None:
        return ()
    sign, unit, side = dress
    values = {}
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(digits):
            whole, _, fraction = digits.partition(mark)
            whole = whole.translate(_GROUP_MARKS)
            values[mark] = Decimal(f"{sign}{whole}.{fraction}{exponent}")
    if len(values) == 2 and values["."] == values[","]:
        return (Amount(values["."], unit, side),)
    if len(values) == 2 and "," in digits and unit in ("£", "$", "¥", "₹") and unit in before:
        del values[","]  # Nobody writes £1,200 for one pound twenty.
    return tuple(Amount(value, unit, side, mark) for mark, value in values.items())


def is_number(text: str) -> bool:
    return bool(readings(text))


def decimal_mark(all_readings: Iterable[tuple[Amount, ...]]) -> str:
    """The mark that a column's values agree on, if there is one."""
    marks = {options[0].mark for options in all_readings if len(options) == 1} - {""}
    return marks.pop() if len(marks) == 1 else ""


def currency_code(unit: str) -> str:
    """The same for € and EUR, so that they do not count as two currencies."""
    return _CODES.get(unit, unit.upper())


@lru_cache(maxsize=256)
def _read_dress(before: str, after: str) -> tuple[str, str, str] | None:
    """The sign, unit and side around the digits, or nothing if other words are there."""
    dress = f"{before} {re.sub('^[.,]-+', '', after)}"  # 12,- is a round sum, not a negative one.
    sides = _SIDE.findall(dress)
    bracketed = "(" in before and ")" in after
    if bracketed:
        dress = dress.replace("(", " ", 1).replace(")", " ", 1)
    minuses = dress.count("-") + bracketed
    units = [word.rstrip(".") for word in re.findall(r"[^\s+-]+", _SIDE.sub(" ", dress))]
    if minuses > 1 or len(sides) > 1 or len(units) > 2 or not all(map(is_unit, units)):
        return None
    return "-" * minuses, max(units, key=len, default=""), "".join(sides).upper()


def is_unit(word: str) -> bool:
    return bool(_SYMBOL.fullmatch(word)) or (len(word) == 3 and word in _currencies())


@cache
def _currencies() -> set[str]:
    from babel.numbers import list_currencies

    return list_currencies()
