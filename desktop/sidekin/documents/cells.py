"""The rows of a sheet or CSV file. Every cell is text, and stored numbers keep their value."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

UNSAVED_FORMULA = "(formula with no saved value)"
EXACT = Context(prec=700, rounding=ROUND_HALF_UP)
"""Wide enough that adding any two numbers a workbook can hold rounds nothing."""


class Row(NamedTuple):
    line: int
    """As an editor or a spreadsheet numbers it."""
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    name: str
    """Empty for a file that is not a workbook."""
    rows: list[Row]
    """Blank rows are left out, and show as a gap in the line numbers."""
    hidden: bool = False


class Figure(str):
    """A cell stored as a number, so that there is no doubt about what 1.234 means."""

    __slots__ = ("unit", "value")
    value: Decimal
    unit: str


def show_cell(value: object, number_format: str) -> str:
    """As the spreadsheet shows it, but with ISO dates and no thousands separators."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _figure(value, number_format)
        case datetime():
            return f"{value.date()} {show_cell(value.time(), '')}".removesuffix(" 00:00")
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case date():
            return value.isoformat()
        case timedelta():
            minutes, seconds = divmod(abs(round(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value).strip()


def _figure(stored: float, number_format: str) -> Figure:
    # Spreadsheets keep 15 digits. What follows them is binary noise, as in 0.1 + 0.2.
    value = Decimal(stored if isinstance(stored, int) else f"{stored:.15g}")
    unit, digits, places = _read_format(number_format)
    if unit == "%":
        value = value.scaleb(2)
    shown = value if places is None else value.quantize(Decimal(10) ** -places, context=EXACT)
    text = f"{shown:f}".zfill(digits)
    figure = Figure(f"{text}%" if unit == "%" else f"{text} {unit}".strip())
    figure.value, figure.unit = value, unit
    return figure


@lru_cache(maxsize=256)
def _read_format(number_format: str) -> tuple[str, int, int | None]:
    """The unit, the width to which zeros pad it, and the decimal places if they are fixed."""
    positive = re.sub(r"[_*].", "", number_format.split(";")[0])
    pattern = re.sub(r'"[^"]*"|\[[^\]]*\]|\\.', "", positive)
    unit = re.search(
        r'\[\$([^\]-]+)|" ?([A-Z]{3}|[A-Z]{0,2}\$) ?"|((?<!\[)[$£¥\u20a0-\u20bf])', positive
    )
    fixed = re.search(r"0\.(0{1,30})(?![0#?E])", pattern)
    return (
        "%" if "%" in pattern else "".join(unit.groups("")) if unit else "",
        len(pattern) if re.fullmatch("0{2,30}", pattern) else 0,
        len(fixed[1]) if fixed else None,
    )
