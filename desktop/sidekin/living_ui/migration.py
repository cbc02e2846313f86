"""Carrying records over to a changed spec.

No value is dropped. One that has no place any more is set aside in its record, and returns when a
later spec has room for it. That is also all that Undo needs.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from sidekin.core.wording import counted
from sidekin.living_ui.fields import Field, Value, WrongValueError
from sidekin.living_ui.matching import is_same_name
from sidekin.living_ui.spec import Collection, Spec
from sidekin.living_ui.store import Record, Store
from sidekin.living_ui.words import Words, plain


def migrate(store: Store, old: Spec, new: Spec, now: datetime) -> list[str]:
    """Returns a sentence for each thing that the user should know."""
    if old.collections == new.collections:
        return []
    counts, notes = store.counts(), []
    before, after = ({each.name: each for each in spec.collections} for spec in (old, new))
    renamed = _renames([*before], [*after], lambda _, name: name not in counts)
    old_words = Words(old, store, now)
    for name in before:  # While the records still have their old names.
        old_words.titles(name)
    for name, earlier in renamed.items():
        store.rename_collection(earlier, name)
    # References come last, because they are matched by the names of the records that they mean.
    for collection in sorted(new.collections, key=lambda each: any(f.to for f in each.fields)):
        source = before.get(renamed.get(collection.name, collection.name))
        carrier = _Carrier(source, collection, renamed, old_words, Words(new, store, now))
        for record in store.records(collection.name):
            if (carried := carrier.carry(record)) != record:
                store.put(carried)
        notes += carrier.notes()
    for name, gone in before.items():
        if name not in after and name not in renamed.values() and counts.get(name):
            items = counted(counts[name], "item")
            notes.append(f"{gone.label} is hidden, with {items} kept for when it is added again.")
    return notes


def _renames(
    old: Sequence[str], new: Sequence[str], may_be: Callable[[str, str], bool]
) -> dict[str, str]:
    """The old name for each new one that has taken its place in the list."""
    gone, come = [each for each in old if each not in new], [e for e in new if e not in old]

    def place(names: Sequence[str], name: str, others: Sequence[str]) -> int:
        return sum(each not in others for each in names[: names.index(name)])

    found: dict[str, str] = {}
    for name in come:
        here = (each for each in gone if place(old, each, gone) == place(new, name, come))
        free = [each for each in here if each not in found.values() and may_be(each, name)]
        if free:
            found[name] = free[0]
    return found


class _Carrier:
    def __init__(
        self,
        old: Collection | None,
        new: Collection,
        renamed_collections: dict[str, str],
        old_words: Words,
        new_words: Words,
    ) -> None:
        self._old = {field.name: field for field in old.fields} if old else {}
        self._new = {field.name: field for field in new.fields}
        self._renamed = _renames(
            [*self._old], [*self._new], lambda a, b: self._old[a].type == self._new[b].type
        )
        self._renamed_collections = renamed_collections
        self._old_words, self._new_words = old_words, new_words
        self._renamed_choices: dict[str, str] = {}
        self._set_aside: Counter[str] = Counter()
        self._converted: Counter[str] = Counter()

    def carry(self, record: Record) -> Record:
        left, aside = dict(record.values), dict(record.aside)
        values: dict[str, Value] = {}
        for field in self._new.values():
            name = self._renamed.get(field.name, field.name)
            current, kept = left.pop(name, None), aside.pop(name, None)
            value, kept = self._carried(self._old.get(name), field, current, kept)
            if value is not None:
                values[field.name] = value
            if kept is not None:
                aside[field.name] = kept
        for name, value in left.items():
            aside.setdefault(name, value)
            self._set_aside[self._old[name].label if name in self._old else name] += 1
        return replace(record, values=values, aside=aside)

    def notes(self) -> list[str]:
        moved = (
            f"{self._old[old].label} is now {self._new[new].label}, with the same values."
            for new, old in self._renamed.items()
        )
        aside = (
            f"{label}: {counted(count, 'value')} set aside, to return if the change is undone."
            for label, count in self._set_aside.items()
        )
        converted = (
            f"{label}: {counted(count, 'value')} converted, with the original kept."
            for label, count in self._converted.items()
        )
        choices = (f"What was {old} is now {new}." for old, new in self._renamed_choices.items())
        return [*moved, *choices, *aside, *converted]

    def _carried(
        self, old: Field | None, new: Field, current: Value, kept: Value
    ) -> tuple[Value, Value]:
        """The value, and what is to be kept aside."""
        target = self._renamed_collections.get(new.to or "", new.to)
        if old and (*_limits(old), old.to) == (*_limits(new), target):
            return current, kept
        if kept is not None:
            with suppress(WrongValueError):
                value, is_whole = self._read(new, kept, plain(kept))
                if is_whole or current is None:
                    return value, None if is_whole else kept
        if current is None:
            return None, kept
        shown = self._old_words.shown(old, current) if old else plain(current)
        given: Value = shown if old and old.to else current
        if old and old.choices and new.choices:
            renames = _renames(old.choices, new.choices, lambda *_: True)
            given = next((name for name, was in renames.items() if was == current), current)
            if given != current:
                self._renamed_choices[shown] = plain(given)
            shown = plain(given)
        original = current if kept is None else kept
        try:
            value, is_whole = self._read(new, shown if new.to and old else given, shown)
        except WrongValueError:
            self._set_aside[new.label] += 1
            return None, original
        self._converted += Counter({new.label: not is_whole})
        return value, kept if is_whole else original

    def _read(self, field: Field, given: Value, shown: str) -> tuple[Value, bool]:
        """Also whether it still says all that it said."""
        value = self._new_words.read(field, given)
        is_named = field.choices or (field.to and isinstance(given, str))
        # Nobody is there to see that Read was taken to mean Read twice.
        if is_named and not is_same_name(self._new_words.shown(field, value), shown):
            raise WrongValueError("It is only alike.")
        return value, value == given or shown in (plain(value), self._new_words.shown(field, value))


def _limits(field: Field) -> tuple[object, ...]:
    return field.type, field.min, field.max, field.choices
