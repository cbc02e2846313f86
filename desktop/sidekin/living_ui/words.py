"""Values in words: shown as people read them, and read as people and models write them."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime, time, timedelta
from decimal import Decimal
from difflib import get_close_matches
from typing import TypeVar

from sidekin.arithmetic.clocks import read_time
from sidekin.arithmetic.days import read_day
from sidekin.arithmetic.scanner import Scanner
from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten, slug
from sidekin.documents.table_numbers import currency_code, readings
from sidekin.living_ui.fields import DATED, NUMERIC, STARS, Field, Value, WrongValueError
from sidekin.living_ui.spec import Collection, Spec
from sidekin.living_ui.store import Record, Store

T = TypeVar("T")
_YES = {"yes", "y", "true", "1", "done", "x", "on", "✓"}
_NO = {"no", "n", "false", "0", "not done", "not yet", "off"}
_SMALL_NUMBERS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905


def meant(words: str, options: Iterable[tuple[str, T]]) -> list[T]:
    """Those that are named so, or else have all of its words, or else are spelled nearly so."""
    keyed = [(slug(name, 500) or name, option) for name, option in options]
    wanted = slug(words, 500) or words
    if exact := [option for key, option in keyed if key == wanted]:
        return exact
    parts = set(wanted.split("-"))
    if holding := [option for key, option in keyed if parts <= set(key.split("-"))]:
        return holding
    # Flat 12 is no slip for Flat 13.
    alike = {key for key, _ in keyed if re.findall(r"\d+", key) == re.findall(r"\d+", wanted)}
    close = get_close_matches(wanted, alike, cutoff=0.85)
    return [option for key, option in keyed if key in close]


def plain(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{Decimal(repr(value)):f}"
    return "" if value is None else str(value)


class Words:
    """A reference is shown, and can be given, by the name of its record."""

    def __init__(self, spec: Spec, store: Store, now: datetime) -> None:
        self._spec, self._store, self._now = spec, store, now
        self._titles: dict[str, dict[int, str]] = {}

    def titles(self, collection: str) -> Mapping[int, str]:
        if collection not in self._titles:
            self._titles[collection] = {}  # Records may be named after each other.
            found = {record.id: self.title(record) for record in self._store.records(collection)}
            self._titles[collection] = found
        return self._titles[collection]

    def title(self, record: Record) -> str:
        collection = self._spec.collection(record.collection)
        first = collection.fields[0] if collection else None
        return (first and self.shown(first, record.values.get(first.name))) or f"#{record.id}"

    def shown(self, field: Field, value: Value) -> str:
        if field.type == "yes_no":
            return plain(bool(value))
        if field.to and isinstance(value, int):
            return self.titles(field.to).get(value, f"#{value}")
        if field.type == "money" and isinstance(value, int | float) and round(value, 2) == value:
            return f"{value:.2f}"
        return plain(value).replace("T", " ") if field.type == "date_time" else plain(value)

    def summary(self, record: Record, longest: int = 60, only: Iterable[str] | None = None) -> str:
        """Such as "Dune (Rating: 5, Read: yes)". With `only`, those fields even if empty."""
        collection = self._spec.collection(record.collection)
        assert collection
        first, *others = collection.fields
        names = set(record.values if only is None else only)
        details = ", ".join(
            f"{field.label}: {shorten(self._with_unit(field, record), longest) or 'empty'}"
            for field in others
            if field.name in names
        )
        title = shorten(self._with_unit(first, record) or f"#{record.id}", longest)
        return f"{title} ({details})" if details else title

    def record_named(self, collection: Collection, words: str) -> int:
        """By the words of its first field, or by its id."""
        titles, words = self.titles(collection.name), words.strip()
        exact = [number for number, title in titles.items() if title == words]
        numbered = re.fullmatch(r"(#?)(\d{1,12})", words)
        if numbered and int(numbered[2]) in titles and (numbered[1] or not exact):
            return int(numbered[2])
        found = exact or meant(words, ((title, number) for number, title in titles.items()))
        if len(found) == 1:
            return found[0]
        listed = ", ".join(f"#{n} {shorten(titles[n], 40)}" for n in (found or [*titles])[-8:])
        problem = f"{'More than one' if found else 'No'} {collection.item} is named"
        raise WrongValueError(f"{problem} “{shorten(words)}”.{listed and f' There are: {listed}.'}")

    def read(self, field: Field, given: object) -> Value:
        """The value to store. What could mean two things is refused."""
        if isinstance(given, list) and not any(isinstance(each, list | dict) for each in given):
            given = ", ".join(map(plain, given))
        if isinstance(given, dict | list):
            raise WrongValueError("Give a plain value.")
        text = plain(given).strip()
        if not text:
            return None
        if field.type in NUMERIC:
            number = _number(field, text) if isinstance(given, str) else given
            return None if field.type == "rating" and number == 0 else field.checked(number)
        if field.type == "yes_no":
            answer = text.lower().rstrip(".")
            return field.checked(answer in _YES if answer in _YES | _NO else text)
        if field.type in DATED:
            return field.checked(self._moment(text, has_time=field.type == "date_time"))
        if field.type == "choice":
            found = meant(text, ((choice, choice) for choice in field.choices))
            is_clear = len(found) == 1 and text not in field.choices
            return field.checked(found[0] if is_clear else text)
        if target := self._spec.collection(field.to):
            return self.record_named(target, f"#{text}" if type(given) is int else text)
        if field.type == "link" and re.fullmatch(r"[\w-]+(\.[\w-]+)+([/?#]\S*)?", text):
            return field.checked(f"https://{text}")
        return field.checked(plain(given))

    def _with_unit(self, field: Field, record: Record) -> str:
        text = self.shown(field, record.values.get(field.name))
        unit = f"of {field.max or STARS}" if field.type == "rating" else field.currency
        return text and f"{text} {unit or field.unit}".strip()

    def _moment(self, text: str, *, has_time: bool) -> str:
        now, scanner = self._now.replace(tzinfo=None), Scanner(text.lower().removeprefix("on "))
        try:
            if scanner.take("now"):
                day, clock = now.date(), now.time()
            elif span := scanner.take(r"(in )?(\d{1,3}) (day|week)s?(?(1)| ago)"):
                days = int(span[2]) * (7 if span[3] == "week" else 1) * (1 if span[1] else -1)
                day, clock = now.date() + timedelta(days=days), read_time(scanner) or time()
            else:
                early = read_time(scanner)
                found = read_day(scanner, now.date(), now.date(), 0)
                scanner.take(",")
                day, clock = found or now.date(), early or read_time(scanner) or time()
                if not found and not (early and has_time):
                    return text
        except (SidekinError, ValueError) as error:
            raise WrongValueError(str(error)) from None
        moment = datetime.combine(day, clock)
        if re.fullmatch(r"z|[+-][01]\d:[0-5]\d", scanner.rest) and has_time:
            stamped = datetime.fromisoformat(f"{moment.isoformat()}{scanner.rest.upper()}")
            moment = stamped.astimezone(self._now.tzinfo)
        elif scanner.rest not in ("", "z"):
            raise WrongValueError("Write the date as in 2027-03-25.")
        return moment.isoformat()[: 16 if has_time else 10]


def _number(field: Field, text: str) -> object:
    """What is no number comes back as text, for the field to refuse."""
    if field.type == "rating" and re.fullmatch("[★⭐*]+☆*", text := text.replace("\ufe0f", "")):
        return len(text.rstrip("☆"))
    scale = re.fullmatch(r"(.+?) ?(?:/|out of) ?(\d+)(?: stars)?", text)
    if scale and field.type == "rating" and scale[2] == str(field.max or STARS):
        text = scale[1]
    word = re.fullmatch(r"(.+?)(?: |(?<=\d))([^\W\d]+)", text) if not readings(text) else None
    # A word after the number counts something, unless it multiplies it.
    if word and not re.fullmatch(r"(?i)k|m|bn|hundred|thousand|\w+llion|dozen|cents?|p", word[2]):
        text = word[1] if word[1].lower() in _SMALL_NUMBERS or readings(word[1]) else text
    if text.lower() in _SMALL_NUMBERS:
        return _SMALL_NUMBERS.index(text.lower())
    amounts = readings(text)
    if not amounts:
        return text
    if len(amounts) > 1 and "," in text:
        raise WrongValueError(f"{text} could be two numbers. Write it as in 1234.5.")
    unit = amounts[0].unit
    if field.currency and unit not in ("", "$") and currency_code(unit) != field.currency:
        raise WrongValueError(f"Give the amount in {field.currency}.")
    return float(amounts[0].value)
