"""Values in words: shown as people read them, and read as people and models write them."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime, time, timedelta
from decimal import Decimal

from sidekin.arithmetic.clocks import read_time
from sidekin.arithmetic.scanner import Scanner
from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten
from sidekin.living_ui.direction import is_log, looks_back, record_votes
from sidekin.living_ui.fields import DATED, NUMERIC, STARS, Field, Value, WrongValueError
from sidekin.living_ui.matching import is_same_name, spelled_alike, worded
from sidekin.living_ui.periods import day_for
from sidekin.living_ui.quantities import read_number
from sidekin.living_ui.spec import Collection, Spec
from sidekin.living_ui.store import Record, Store

_YES = {"yes", "y", "true", "1", "done", "x", "on", "✓"}
_NO = {"no", "n", "false", "0", "not done", "not yet", "off"}
_WHOLE_DAYS = {
    "^last night$": "yesterday",
    "^(this (morning|afternoon|evening)|tonight)$": "today",
    " (morning|afternoon|evening|night)$": "",
}
_AROUND_A_DAY = re.compile(r"^(the )?(entry|record) (for|from|of) |(['’]s\b.*| entry| record)$")
_HALF_A_YEAR = timedelta(days=183)


def plain(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{Decimal(repr(value)):f}"
    return "" if value is None else str(value)


class Words:
    """A reference is shown, and can be given, by the name of its record."""

    def __init__(self, spec: Spec, store: Store, now: datetime, request: str = "") -> None:
        self._spec, self._store, self._now, self._request = spec, store, now, request
        self._votes: dict[Field, int] = {}
        self.today = now.date()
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

    def record_named(self, collection: Collection, words: str, *, whole: bool = False) -> int:
        """By its id or its first field, and never by a near spelling.

        If `whole`, all of that field must stand in `words` or in the user's request.
        """
        titles, words = self.titles(collection.name), words.strip()
        exact = [number for number, title in titles.items() if title == words]
        numbered = re.fullmatch(r"(#?)(\d{1,12})", words)
        if numbered and int(numbered[2]) in titles and (numbered[1] or not exact):
            return int(numbered[2])
        named = [(title, number) for number, title in titles.items()]
        found = exact or [number for title, number in named if is_same_name(title, words)]
        found = found or self._on_day(collection, words)
        partly = [] if found else worded(words, named)
        is_enough = not whole or all(self._was_clipped(words, titles[each]) for each in partly)
        if is_enough and not (numbered and numbered[1]):
            found = found or partly
        if len(found) == 1:
            return found[0]
        near = found or partly or spelled_alike(words, named) or [*titles]
        listed = ", ".join(f"#{n} {shorten(titles[n], 40)}" for n in near[-8:])
        problem = f"{'More than one' if found else 'No'} {collection.item} is named"
        raise WrongValueError(f"{problem} “{shorten(words)}”.{listed and f' There are: {listed}.'}")

    def _was_clipped(self, words: str, title: str) -> bool:
        """Whether the user wrote those words only as a part of that whole title."""
        whole = rf"(?<!\w){re.escape(title.casefold())}(?!\w)"
        rest, times = re.subn(whole, "", self._request.casefold())
        return times > 0 and words.casefold() not in rest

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
            number = read_number(field, text) if isinstance(given, str) else given
            return None if field.type == "rating" and number == 0 else field.checked(number)
        if field.type == "yes_no":
            answer = text.lower().rstrip(".")
            return field.checked(answer in _YES if answer in _YES | _NO else text)
        if field.type in DATED:
            return field.checked(self._meant_moment(field, text))
        if field.type == "choice":
            found = worded(text, ((choice, choice) for choice in field.choices))
            is_clear = len(found) == 1 and text not in field.choices
            return field.checked(found[0] if is_clear else text)
        if target := self._spec.collection(field.to):
            return self.record_named(target, f"#{text}" if type(given) is int else text)
        if field.type == "link" and re.fullmatch(r"[\w-]+(\.[\w-]+)+([/?#]\S*)?", text):
            return field.checked(f"https://{text}")
        return field.checked(plain(given))

    def looks_back(self, field: Field, day: str) -> bool:
        if field not in self._votes:
            homes = (each for each in self._spec.collections if field in each.fields)
            records = (record for each in homes for record in self._store.records(each.name))
            self._votes[field] = record_votes(field, records, self._now.tzinfo)
        day = day.lower().removeprefix("on ")
        return looks_back(field, self._votes[field], day, self._request)

    def _on_day(self, collection: Collection, words: str) -> list[int]:
        """Of the last Tuesday and the coming one, the likelier that has a record."""
        first, said = collection.fields[0], _AROUND_A_DAY.sub("", words.lower())
        if first.type not in DATED or not said:
            return []
        titles, likelier = self.titles(collection.name), self.looks_back(first, said)
        for back in (likelier, not likelier):
            with suppress(WrongValueError):
                moment = self.shown(first, first.checked(self._moment(first, said, back)))
                start = moment.removesuffix(" 00:00")
                if found := [n for n, title in titles.items() if title.startswith(start)]:
                    return found
        return []

    def _meant_moment(self, field: Field, text: str) -> str:
        # With a year there is nothing to choose, and no record need be read.
        if not re.search(r"\d{4}", text) and self.looks_back(field, text):
            earlier = self._moment(field, text, True)
            # Evidence is not enough to put a day that is close ahead into last year.
            if is_log(field) or earlier >= (self.today - _HALF_A_YEAR).isoformat():
                return earlier
        return self._moment(field, text, False)

    def _with_unit(self, field: Field, record: Record) -> str:
        text = self.shown(field, record.values.get(field.name))
        unit = f"of {field.max or STARS}" if field.type == "rating" else field.currency
        return text and f"{text} {unit or field.unit}".strip()

    def _moment(self, field: Field, text: str, back: bool) -> str:
        has_time = field.type == "date_time"
        said = text.lower().removeprefix("on ")
        for part_of_a_day, whole in () if has_time else _WHOLE_DAYS.items():
            said = re.sub(part_of_a_day, whole, said)
        now, scanner = self._now.replace(tzinfo=None), Scanner(said)
        try:
            if scanner.take("now"):
                day, clock = now.date(), now.time()
            elif span := scanner.take(r"(in )?(\d{1,3}) (day|week)s?(?(1)| ago)"):
                days = int(span[2]) * (7 if span[3] == "week" else 1) * (1 if span[1] else -1)
                day, clock = now.date() + timedelta(days=days), read_time(scanner) or time()
            else:
                early = read_time(scanner)
                found = day_for(scanner, now.date(), back=back)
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
