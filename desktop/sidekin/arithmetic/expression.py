"""One entry for sums, units and dates, which tells them apart."""

import re
from datetime import datetime

from sidekin.arithmetic.dates import calculate_date
from sidekin.arithmetic.days import MONTH, WEEKDAY
from sidekin.arithmetic.spans import UNIT
from sidekin.arithmetic.sums import calculate
from sidekin.arithmetic.units import convert
from sidekin.arithmetic.wording import tidy

_YEAR = r"(?:19|20|21)\d\d"
# Whatever looks like a date goes to the calendar even if it is not one, and is refused there:
# 2027-02-30 must not come out as 1995.
_DATE_SHAPES = (
    r"\d{4}-(?:0\d|1[0-2])-[0-3]\d",
    rf"{_YEAR}(?P<after_year>[-/.])\d\d?(?P=after_year)\d\d?",
    rf"[0-3]?\d(?P<before_year>[-/.])[0-3]?\d(?P=before_year){_YEAR}",
    # Nobody writes a leading zero in a sum.
    r"0\d[-/]\d\d?(?:[-/]\d+)?|\d\d?[-/]0\d(?:[-/]\d+)?|\d{4}[-/]0\d",
    r"\d\d?:\d\d",
)
_DATE_WORDS = f"now|today|tomorrow|yesterday|noon|midday|midnight|time|[ap]\\.?m|{MONTH}|{WEEKDAY}"
_ABOUT_DATES = (
    rf"(?<![\d.,])(?:{'|'.join(_DATE_SHAPES)})(?!\d|[.,]\d)"
    rf"|(?<![a-z])(?:{_DATE_WORDS}|{UNIT})(?![a-z]| ?[(\[])"
)


def evaluate(expression: str, now: datetime) -> str:
    """`now` is aware, and in the user's zone."""
    question = tidy(expression)
    if converted := convert(question):
        return converted
    if re.search(_ABOUT_DATES, question):
        return calculate_date(expression, now)
    return calculate(expression)
