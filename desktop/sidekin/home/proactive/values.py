"""What each key of a task may hold, as people type it."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, time
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line, shorten, visible
from sidekin.home.proactive.entries import CRON_STAR, Value, name_of
from sidekin.home.proactive.job import (
    CONDITIONS,
    FREQUENCIES,
    INTERVAL_UNITS,
    LONGEST_INTERVAL,
    OUTCOMES_KEPT,
    START_YEARS,
    Outcome,
    parse_cron,
)

DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
LONGEST_ID = 100
LONGEST_INSTRUCTION = 20_000
NO_FIRST_DATE = "Its interval has no date to count from. Add one, like starting: 2027-03-25."

_CLOCK = re.compile(
    r"(?P<hour>\d\d?)(?:[:.h](?P<minute>[0-5]\d)(?::[0-5]\d)?)? ?(?:(?P<half>[ap])\.?m\.?)?"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# Never 03/04/2027, which is one day in London and another in New York.
_DATE_FORMS = (
    r"(?P<year>\d{4}) (?P<month>\d\d?) (?P<day>\d\d?)",
    r"(?P<day>\d\d?)(?:st|nd|rd|th)? (?P<month>[a-z]{3,9}) (?P<year>\d{4})",
    r"(?P<month>[a-z]{3,9}) (?P<day>\d\d?)(?:st|nd|rd|th)? (?P<year>\d{4})",
)
_YES = ("true", "yes", "y", "on", "1")
_NO = ("false", "no", "n", "off", "0")


def read_value(key: str, value: Value, frequency: str) -> Any:
    """The value of a known key, or None if it is blank."""
    if value is None or value == "":
        return None
    try:
        if key in _BY_FREQUENCY:
            return _BY_FREQUENCY[key](value, frequency)
        return _READERS[key](value)
    except ValueError as wanted:
        shown = f", not “{visible(shorten(value, 40))}”" if isinstance(value, str) else ""
        raise SidekinError(f"Its {key} must be {wanted}{shown}.") from None


def _word(value: Value) -> str:
    """Without the curly quotes that a word processor puts in."""
    return one_line(value).strip("“”„‘’") if isinstance(value, str) else ""


def _id(value: Value) -> str:
    word = _word(value)
    if not word or len(word) > LONGEST_ID or not word.isprintable():
        raise ValueError(f"a name of up to {LONGEST_ID} characters, like morning_brief")
    return word


def _instruction(value: Value) -> str | None:
    if isinstance(value, list) and all(isinstance(step, str) for step in value):
        value = "\n".join(f"- {step}" for step in value)
    if not isinstance(value, str):
        raise ValueError("text. Start it with instruction: | and indent it on the lines below")
    if len(value) > LONGEST_INSTRUCTION:
        raise SidekinError(f"Its instruction is over {LONGEST_INSTRUCTION:,} characters long.")
    return value if value.strip() else None


def _choice(*choices: str) -> Callable[[Value], str]:
    def read(value: Value) -> str:
        if (name := name_of(_word(value))) not in choices:
            raise ValueError(_either(choices))
        return name

    return read


def _either(choices: tuple[str, ...]) -> str:
    return f"{', '.join(choices[:-1])} or {choices[-1]}"


def _number(least: int, most: int) -> Callable[[Value], int]:
    def read(value: Value) -> int:
        digits = re.fullmatch(r"(\d{1,12})(?:\.0)?", _word(value))
        if not digits or not least <= int(digits[1]) <= most:
            raise ValueError(f"a whole number from {least} to {most:,}")
        return int(digits[1])

    return read


def _switch(value: Value) -> bool:
    word = _word(value).lower()
    if word not in _YES + _NO:
        raise ValueError("true or false")
    return word in _YES


def _time(value: Value) -> time:
    word = _word(value).lower()
    match = _CLOCK.fullmatch({"noon": "12:00", "midnight": "00:00"}.get(word, word))
    if match and (match["minute"] or match["half"]):
        hour, minute = int(match["hour"]), int(match["minute"] or 0)
        if match["half"] and 1 <= hour <= 12:
            return time(hour % 12 + (12 if match["half"] == "p" else 0), minute)
        if not match["half"] and hour < 24:
            return time(hour, minute)
    raise ValueError("a time of day, like 07:30 or 6pm")


def _day(value: Value, frequency: str) -> int | None:
    word = _word(value).lower().removesuffix(".")
    if frequency == "weekly":
        for number, name in enumerate(DAY_NAMES):
            if len(word) >= 3 and f"{name}s".startswith(word):
                return number
        # Some count from Sunday and some from Monday, so a number would be a guess.
        raise ValueError("the name of one weekday (several need cron)")
    if frequency == "monthly":
        match = re.fullmatch(
            r"(\d\d?)(?:st|nd|rd|th)?", {"last": "31", "first": "1"}.get(word, word)
        )
        if not match or not 1 <= int(match[1]) <= 31:
            raise ValueError("a date from 1 to 31")
        return int(match[1])
    return None


def _every(value: Value, frequency: str) -> int:
    word, unit = _word(value).lower(), INTERVAL_UNITS.get(frequency or "daily")
    if word == "1":
        return 1
    if not unit:
        raise ValueError("left out of an hourly task (every few hours needs cron)")
    match = re.fullmatch(rf"(?:(\d{{1,3}})(?:\.0)?|(other))? ?(?:{unit}s?)?", word)
    count = 0 if not word or not match else 2 if match[2] else int(match[1] or 1)
    if not 1 <= count <= LONGEST_INTERVAL:
        raise ValueError(
            f"from 1 to {LONGEST_INTERVAL} {unit}s, since its frequency is {frequency or 'daily'}"
        )
    return count


def _starting(value: Value) -> date:
    words = re.sub(r"[\s,./-]+", " ", _word(value).lower()).strip()
    if match := next(filter(None, (re.fullmatch(form, words) for form in _DATE_FORMS)), None):
        month = match["month"]
        with suppress(ValueError):
            number = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
            if int(match["year"]) in START_YEARS:
                return date(int(match["year"]), number, int(match["day"]))
    raise ValueError("a date with its year, like 2027-03-25 or 25 March 2027")


def _cron(value: Value) -> str:
    cron = _word(value).replace(CRON_STAR, "*")
    parse_cron(cron)
    return cron


def _listed(value: Value) -> list[Value]:
    if isinstance(value, str):
        return [*value.split(",")]
    return [each for each in value if each is not None] if isinstance(value, list) else [value]


def _conditions(value: Value) -> tuple[str, ...]:
    names = []
    for each in _listed(value):
        is_typed = isinstance(each, dict) and list(each) == ["type"]
        name = name_of(_word(each["type"] if isinstance(each, dict) and is_typed else each))
        if name not in CONDITIONS:
            shown = visible(shorten(name or str(each), 40))
            raise SidekinError(f"“{shown}” is not a condition. Use {_either(CONDITIONS)}.")
        names.append(name)
    return tuple(dict.fromkeys(names))


def _skills(value: Value) -> tuple[str, ...]:
    names = tuple(_word(each) for each in _listed(value))
    if not all(names):
        raise ValueError("a list of skills' names")
    return names


def _watch(value: Value) -> str:
    if not _word(value) or " " in _word(value):
        raise ValueError("the address of one page or feed")
    return _word(value)


def _outcomes(value: Value) -> tuple[Outcome, ...]:
    if not isinstance(value, list):
        raise ValueError("a list, which may be empty: []")
    # A record of the past decides nothing, so an odd one does not stop the job.
    records = (each if isinstance(each, dict) else {"result": each} for each in value)
    return tuple(
        Outcome(
            _word(record.get("timestamp")),
            str(record.get("result") or ""),
            _word(record.get("success")).lower() not in _NO,
        )
        for record in records
    )[-OUTCOMES_KEPT:]


_READERS: dict[str, Callable[[Value], Any]] = {
    "id": _id,
    "frequency": _choice(*FREQUENCIES),
    "time": _time,
    "cron": _cron,
    "starting": _starting,
    "conditions": _conditions,
    "enabled": _switch,
    "priority": _number(1, 100),
    "permission_tier": _number(0, 3),
    "action": _choice("task", "injection", "brief"),
    "attached_skills": _skills,
    "watch": _watch,
    "if_missed": _choice("run_once", "skip"),
    "instruction": _instruction,
    "run_count": _number(0, 10**12 - 1),
    "outcome_history": _outcomes,
}
_BY_FREQUENCY: dict[str, Callable[[Value, str], int | None]] = {"day": _day, "every": _every}
KEYS = (*_READERS, *_BY_FREQUENCY)
