"""Validated writes to an app's records. All that a `Writing` does is one change, undone as one."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime

from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten, size_in_words
from sidekin.living_ui.fields import Value, WrongValueError
from sidekin.living_ui.layout import MissingError
from sidekin.living_ui.spec import Collection, Spec
from sidekin.living_ui.store import LARGEST_DATA, MOST_RECORDS, Change, Edit, Record, Store, stamp

NARROWEST_GAP = 1e-6


class InvalidValuesError(SidekinError):
    def __init__(self, collection: Collection, problems: dict[str, str]) -> None:
        labels = {field.name: field.label for field in collection.fields}
        lines = (f"{labels.get(name, shorten(name))}: {text}" for name, text in problems.items())
        super().__init__(" ".join(lines))
        self.problems = problems


class CannotUndoError(SidekinError):
    """Later work stands in the way."""


class Writing:
    def __init__(self, store: Store, spec: Spec, now: datetime) -> None:
        self.store, self.spec, self.now = store, spec, now
        self._edits: dict[int, Edit] = {}
        self.change: Change | None = None
        """Set once it is committed, if anything changed."""

    def create(self, collection_name: str, values: Mapping[str, object]) -> Record:
        collection, now = self._collection(collection_name), stamp(self.now)
        initial = {field.name: field.initial(self.now) for field in collection.fields}
        checked = _filled(self._checked(collection, {**initial, **values}))
        position = self.store.next_position(collection.name)
        return self._put(Record(self.store.next_id(), collection.name, position, now, now, checked))

    def update(self, record_id: int, values: Mapping[str, object]) -> Record:
        """Only the fields that are named change, so two writers keep each other's work."""
        record = self.record(record_id)
        checked = self._checked(self._collection(record.collection), values)
        changed = {name for name, value in checked.items() if value != record.values.get(name)}
        if not changed:
            return record
        aside = {name: value for name, value in record.aside.items() if name not in changed}
        merged = _filled(record.values | checked)
        return self._put(replace(record, values=merged, aside=aside, updated=stamp(self.now)))

    def delete(self, record_ids: Iterable[int]) -> None:
        """A record that requires a deleted one goes with it. Any other reference is emptied."""
        gone = {record_id: self.record(record_id) for record_id in record_ids}
        for record in gone.values():
            self._remove(record)
        for collection in self.spec.collections if gone else ():
            for field in collection.fields:
                if field.to not in {record.collection for record in gone.values()}:
                    continue
                records = self.store.records(collection.name)
                pointing = [each.id for each in records if each.values.get(field.name) in gone]
                if field.required:
                    self.delete(pointing)
                    continue
                for record_id in pointing:
                    self.update(record_id, {field.name: None})

    def move(self, record_id: int, before_id: int | None) -> None:
        """Put a record just before another, or last."""
        record = self.record(record_id)
        if before_id is None:
            self._put(replace(record, position=self.store.next_position(record.collection)))
            return
        following = self.record(before_id)
        records = self.store.records(record.collection)
        earlier = [each.position for each in records if each.position < following.position]
        previous = max(earlier, default=following.position - 2)
        if following.position - previous < NARROWEST_GAP:
            for number, each in enumerate(records, start=1):
                self._put(replace(each, position=float(number)))
            self.move(record_id, before_id)
        elif record_id != before_id:
            self._put(replace(record, position=round((previous + following.position) / 2, 8)))

    def undo(self, change_id: int) -> None:
        """Take back just what that change did. It is refused if any of it has changed again."""
        change = self.store.change(change_id)
        if change is None or not change.edits:
            raise CannotUndoError("That change is too old to undo.")
        for before, after in change.edits:
            if before and after:
                self._revert(before, after)
            elif before and not self.store.record(before.id):
                self._put(before)
        made = [after for before, after in change.edits if after and not before]
        current = [(now, record) for record in made if (now := self.store.record(record.id))]
        if any(now.values != record.values for now, record in current):
            raise CannotUndoError("It has been edited since, so it was left as it is.")
        own = {record.id for edit in change.edits for record in edit if record}
        self.delete(record.id for record, _ in current)
        if set(self._edits) - own:
            raise CannotUndoError("Other items refer to it now, so it was left as it is.")
        self._check_restored()

    def record(self, record_id: int) -> Record:
        record = self.store.record(record_id)
        if record is None or not self.spec.collection(record.collection):
            raise MissingError("That item no longer exists.")
        return record

    def finish(self) -> list[Edit]:
        """What changed, once the app is seen to be within its limits."""
        edits = [(before, after) for before, after in self._edits.values() if before != after]
        if any(not old for old, _ in edits) and sum(self.store.counts().values()) > MOST_RECORDS:
            raise SidekinError(f"An app holds up to {MOST_RECORDS:,} items. Delete some first.")
        growth = sum(_length(after) - _length(before) for before, after in edits)
        if growth > 0:
            self.check_size()
        return edits

    def check_size(self) -> None:
        if self.store.size() > LARGEST_DATA:
            most = size_in_words(LARGEST_DATA)
            raise SidekinError(f"An app holds up to {most} of text. Delete some items first.")

    def _revert(self, before: Record, after: Record) -> None:
        now = self.store.record(before.id)
        names = {name for name in before.values | after.values if _differs(before, after, name)}
        if now is None or any(
            _differs(now, after, name) and _differs(now, before, name) for name in names
        ):
            raise CannotUndoError("It has been changed again since, so it was left as it is.")
        values = _filled(now.values | {name: before.values.get(name) for name in names})
        aside = now.aside | {name: before.aside[name] for name in names & set(before.aside)}
        position = before.position if before.position != after.position else now.position
        updated = stamp(self.now) if names else now.updated
        self._put(replace(now, values=values, aside=aside, position=position, updated=updated))

    def _check_restored(self) -> None:
        """The spec, or a record that these refer to, may have changed in the meantime."""
        for _, record in self._edits.values():
            try:
                if record:
                    self._checked(self._collection(record.collection), record.values)
            except SidekinError as error:
                raise CannotUndoError(f"It no longer fits the app. {error}") from None

    def _checked(self, collection: Collection, values: Mapping[str, object]) -> dict[str, Value]:
        checked, problems = {}, {}
        for name, given in values.items():
            try:
                checked[name] = self._value(collection, name, given)
            except WrongValueError as error:
                problems[name] = str(error)
        if problems:
            raise InvalidValuesError(collection, problems)
        return checked

    def _value(self, collection: Collection, name: str, given: object) -> Value:
        field = collection.field(name)
        if field is None:
            raise WrongValueError("There is no such field.")
        value = field.checked(given)
        if value is None and field.required and field.type != "yes_no":
            raise WrongValueError("Fill this in.")
        if field.to and isinstance(value, int):
            target = self.store.record(value)
            if target is None or target.collection != field.to:
                raise WrongValueError("That one no longer exists.")
        return value

    def _collection(self, name: str) -> Collection:
        if collection := self.spec.collection(name):
            return collection
        raise MissingError(f"{self.spec.title} has no list named {shorten(name)}.")

    def _put(self, record: Record) -> Record:
        self._edits[record.id] = (self._at_first(record.id), record)
        self.store.put(record)
        return record

    def _remove(self, record: Record) -> None:
        self._edits[record.id] = (self._at_first(record.id), None)
        self.store.remove(record.id)

    def _at_first(self, record_id: int) -> Record | None:
        edit = self._edits.get(record_id)
        return edit[0] if edit else self.store.record(record_id)


def _filled(values: dict[str, Value]) -> dict[str, Value]:
    return {name: value for name, value in values.items() if value is not None}


def _differs(one: Record, other: Record, name: str) -> bool:
    return one.values.get(name) != other.values.get(name)


def _length(record: Record | None) -> int:
    return len(str(record.values)) if record else 0
