"""Dates as people and banks write them. The time of day is ignored."""

import re
from contextlib import suppress
from datetime import date
from functools import cache, lru_cache

from sidekin.documents.text import fold

ORDERS = {"dmy": "day/month/year", "mdy": "month/day/year", "ymd": "year/month/day"}
ANY_ORDER = ""
LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "pl", "tr", "ru")
_TIME = re.compile(r"(?:[\s,]+(?:at )?|(?<=\d)t)\d{1,2}(?::\d\d|\.\d\d\.\d\d$).*")
_NUMERIC = re.compile(r"(\d{1,4}) ?([-/. 年년]) ?(\d{1,2}) ?(?:\2|[月월]) ?(\d{1,4})[.日일]?")
_COMPACT = re.compile(r"((?:19|20)\d\d)()(\d\d)(\d\d)")
_FILLERS = {"st", "nd", "rd", "th", "er", "of", "de", "del"}


def readings(text: str) -> dict[str, date]:
    """The date under each order that gives a real one, or under `ANY_ORDER` if none is needed."""
    if len(text) > 60:
        return {}
    return _read_day(_TIME.sub("", fold(text)).lstrip("'"))


@lru_cache(maxsize=4096)  # Many rows share a day.
def _read_day(text: str) -> dict[str, date]:
    if numeric := _NUMERIC.fullmatch(text) or _COMPACT.fullmatch(text):
        first, _, second, third = numeric.groups()
        options = {"ymd": (first, second, third)}
        if len(first) == 4:
            options = {ANY_ORDER: options["ymd"]}
        else:
            options |= {"dmy": (third, second, first), "mdy": (third, first, second)}
    else:
        options = _with_month_name(text)
    dates = {}
    for order, (year, month, day) in options.items():
        if len(year) in (2, 4) and len(day) <= 2:
            century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
            with suppress(ValueError):
                dates[order] = date(century + int(year), int(month), int(day))
    return dates


def is_date(text: str) -> bool:
    return bool(readings(text))


def named_month(text: str) -> tuple[str, int] | None:
    """The year, which may be empty, and the month of "March" or "Mar 2026"."""
    found = re.fullmatch(r"([^\W\d]+)\.?(?:,? (\d{4}))?", fold(text))
    month = found and _names()[0].get(found[1])
    return (found[2] or "", month) if found and month else None


def _with_month_name(text: str) -> dict[str, tuple[str, str, str]]:
    numbers = re.findall(r"\d+", text)
    words = [word for word in re.findall(r"[^\W\d]+", text) if word not in _FILLERS]
    if len(numbers) != 2 or not words:
        return {}
    months, weekdays = _names()
    if words[-1] not in months or not weekdays.issuperset(words[:-1]):
        return {}
    year, day = numbers if len(numbers[0]) == 4 else numbers[::-1]
    return {ANY_ORDER: (year, str(months[words[-1]]), day)}


@cache
def _names() -> tuple[dict[str, int], set[str]]:
    from babel.dates import get_day_names, get_month_names

    months, weekdays = {"sept": 9, "mrz": 3}, set()
    for language in LANGUAGES:
        for width in ("wide", "abbreviated"):
            for number, name in get_month_names(width, locale=language).items():
                months.setdefault(fold(name).rstrip("."), number)
            for name in get_day_names(width, locale=language).values():
                weekdays.update(re.findall(r"\w+", fold(name)))
    return months, weekdays
