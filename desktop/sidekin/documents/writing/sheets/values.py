"""What a column's cells are. It is typed as a whole, and stays text wherever there is doubt."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time
from typing import NamedTuple

from sidekin.core.errors import SidekinError
from sidekin.documents import table_dates, table_numbers
from sidekin.documents.table_columns import Column, Conventions, is_blank
from sidekin.documents.table_numbers import Amount
from sidekin.documents.writing.sheets.number_formats import exactly, number_format
from sidekin.home.formats.style import NumberFormats

MOST_DIGITS = 15  # Excel turns any further ones into zeros.
_FIRST_DAY = date(1900, 3, 1)  # Excel has no earlier dates, or has them a day out.
_NO_VALUE = {"n/a", "na", "n.a.", "tbd", "tbc", "?", "none", "null", "unknown", "pending"}
_CODE_NAME = re.compile(
    r"\b(id|code|zip|zipcode|postcode|plz|phone|telephone|tel|fax|sku|isbn|ean|upc|iban|pin|ssn"
    r"|serial|ref|reference|version|ver|release|section|clause|barcode)\W*$"
    r"|\w\W+(number|no|nr)\W*$|\w\W*#$"
)
_TIME = re.compile(r"(\d\d?)(?::([0-5]\d)(?::([0-5]\d))?)?(?: ?([ap])\.?m\.?)?", re.IGNORECASE)
DAY_AND_TIME = re.compile(r"(.*?)(?:(?:,? +(?:at )?|(?<=\d)T)(\d\d?:.*))?")
_SCIENTIFIC = re.compile(r"-?[0-9](?:\.([0-9]{1,14}))?[eE][+-][0-9]{1,2}")
# Spellings that `table_numbers` can read, but that are more often a code or a phone number.
CODE = re.compile(
    r"""
    ^' | ^\D*(?<![.,])0[\d ]                          # '12 and 007
    | [A-Za-z]-?\d | \d[A-Za-z]                       # R12, CAD-102 and 12E3
    | ^\+[\d ]{7,}$ | ^\d{12,}$                       # +4420794600 and the number of a card
    | ^\d{3}([ .])\d{3}\1\d{3}$(?<!000)               # 612 345 678
    """,
    re.VERBOSE,
)


class Value(NamedTuple):
    stored: float | bool | date | time
    number_format: str


def typed(
    name: str, cells: Sequence[str], formats: NumberFormats, *, totals: int, is_first: bool
) -> list[Value | None]:
    """None for each cell that stays text. The last rows are `totals`, which may hold a label."""
    body = len(cells) - totals
    filled = [row for row, cell in enumerate(cells) if not _is_gap(cell)]
    for rows in dict.fromkeys([tuple(filled), tuple(row for row in filled if row < body)]):
        texts = [cells[row] for row in rows]
        if texts and (values := _values(name, texts, formats, is_first)):
            by_row = dict(zip(rows, values, strict=True))
            return [by_row.get(row) for row in range(len(cells))]
    return [None] * len(cells)


def _is_gap(cell: str) -> bool:
    return is_blank(cell) or cell.lower() in _NO_VALUE or cell.startswith("=")


def _values(name: str, texts: list[str], formats: NumberFormats, is_first: bool) -> list[Value]:
    if all(text.lower() in ("true", "false") for text in texts):
        return [Value(text.lower() == "true", "General") for text in texts]
    if max(map(len, texts)) > 60:
        return []
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).lower()
    is_code = bool(_CODE_NAME.search(words))
    return (
        _dates(texts, formats, is_named="date" in words.split())
        or ([] if is_code else _times(texts) or _numbers(texts, formats, is_first))
        # Money is never a code, even under the heading Phone.
        or (_numbers(texts, formats, is_first) if is_code and _has_units(texts) else [])
    )


def _has_units(texts: list[str]) -> bool:
    return all(any(each.unit for each in table_numbers.readings(text)) for text in texts)


def _times(texts: list[str]) -> list[Value]:
    times = []
    for text in texts:
        if (found := time_of_day(text)) is None:
            return []
        times.append(found)
    code = _time_format(texts)
    return [Value(each, code) for each in times]


def time_of_day(text: str) -> time | None:
    found = _TIME.fullmatch(text)
    if not found or not (found[2] or found[4]) or int(found[1]) > (12 if found[4] else 23):
        return None
    hour, minute, second = (int(part or 0) for part in found.groups()[:3])
    return time(hour % 12 + 12 * (found[4] in "pP") if found[4] else hour, minute, second)


def _time_format(texts: list[str]) -> str:
    hours = "hh" if any(text.startswith("0") for text in texts) else "h"
    seconds = ":ss" if any(text.count(":") == 2 for text in texts) else ""
    half = " AM/PM" if any("m" in text.lower() for text in texts) else ""
    return f"{hours}:mm{seconds}{half}"


def _dates(texts: list[str], formats: NumberFormats, *, is_named: bool) -> list[Value]:
    """Each needs a year in full, and 03/04/2026 needs another date to show which is the month."""
    days, clocks = [], []
    for text in texts:
        parts = DAY_AND_TIME.fullmatch(text)
        day, clock = parts.groups("") if parts else ("", "")
        numbers = re.findall(r"\d+", day)
        has_year = any(
            len(number) == (8 if is_named and day == number else 4) for number in numbers
        )
        if not has_year or len(numbers) > 3 or not table_dates.is_date(day):
            return []
        if clock and time_of_day(clock) is None:  # Such as one with a zone, which a cell lacks.
            return []
        days.append(day)
        clocks.append(clock)
    column = Column("", days, [0] * len(days), Conventions())
    timed = f"{formats.date} {_time_format([*filter(None, clocks)])}"
    values = []
    for row, clock in enumerate(clocks):
        try:
            found = column.day(row)
        except SidekinError:
            return []
        if found is None or found < _FIRST_DAY:
            return []
        moment = datetime.combine(found, time_of_day(clock) or time())
        values.append(Value(moment, timed if clock else formats.date))
    return values


def _numbers(texts: list[str], formats: NumberFormats, is_first: bool) -> list[Value]:
    if all(found := list(map(_SCIENTIFIC.fullmatch, texts))):
        digits = max(len(each[1] or "") for each in found if each)
        return [Value(float(text), f"{exactly(digits)}E+00") for text in texts]
    amounts = _amounts(texts)
    if not amounts or _are_versions(texts):
        return []
    places: dict[str, int] = {}
    for amount in amounts:
        written = -int(amount.value.as_tuple().exponent)
        places[amount.unit] = max(written, places.get(amount.unit, 0))
    if _are_names(texts, is_first):
        return [Value(float(amount.value), exactly(places[""])) for amount in amounts]
    return [
        Value(
            float(amount.value / (100 if amount.unit == "%" else 1)),
            number_format(formats, places[amount.unit], *_unit_around(text, amount.unit)),
        )
        for text, amount in zip(texts, amounts, strict=True)
    ]


def _amounts(texts: list[str]) -> list[Amount]:
    options = []
    for text in texts:
        found = table_numbers.readings(text)
        if not found or found[0].side or CODE.search(text):
            return []
        options.append(found)
    marks = {each[0].mark for each in options if len(each) == 1} - {""}
    amounts = []
    for text, each in zip(texts, options, strict=True):
        # With nothing to go by, 1,200 and 1.200 are read as in English. That is too bold for money.
        is_money = each[0].unit not in ("", "%", "$", "£")
        if len(each) > 1 and (len(marks) > 1 or (not marks and is_money and "." in text)):
            return []
        amount = each[-1] if marks == {","} else each[0]
        if len(amount.value.as_tuple().digits) > MOST_DIGITS:
            return []
        amounts.append(amount)
    return amounts


def _are_versions(texts: list[str]) -> bool:
    """As numbers, 3.10 would come before 3.9, and be the same as 3.1."""
    tenths = {text[:-3] for text in texts if re.fullmatch(r"\d+\.10", text)}
    return any(text[:-2] in tenths for text in texts if re.fullmatch(r"\d+\.\d", text))


def _are_names(texts: list[str], is_first: bool) -> bool:
    """Years, labels, and codes of one length are numbers, but are shown just as written."""
    if is_first and all(re.fullmatch(r"\d+(\.\d+)?", text) for text in texts):
        return True
    if not all(map(str.isdecimal, texts)) or len({len(text) for text in texts}) > 1:
        return False
    are_years = all(1500 <= int(text) <= 2200 for text in texts)
    return are_years or (len(texts[0]) > 4 and not all(text.endswith("00") for text in texts))


def _unit_around(text: str, unit: str) -> tuple[str, str]:
    """What stands before the digits and after them."""
    if not unit:
        return "", ""
    start = re.split(r"\d", text, maxsplit=1)[0]
    if start.strip("+-−( "):
        return (f"{unit} " if start[-1].isspace() else unit), ""
    return "", (f" {unit}" if re.search(r"\d\s+\D+$", text) else unit)
