"""What the tools do to one app. A receipt is drawn from the record as it was stored."""

import asyncio
import difflib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from sidekin.agent.scope import Scope
from sidekin.context.registry import get_prompt
from sidekin.core.actions import Action, Effect, Kind, Result, Source, describe_arguments
from sidekin.core.errors import SidekinError
from sidekin.core.tools import Arguments
from sidekin.core.wording import counted, shorten
from sidekin.living_ui import editing, undoing
from sidekin.living_ui.app import State
from sidekin.living_ui.fields import WrongValueError
from sidekin.living_ui.guide import read_notes
from sidekin.living_ui.look import global_choices, rules_for_the_model
from sidekin.living_ui.naming import (
    collection_to_add_to,
    find_app,
    find_collection,
    find_field,
    read_values,
)
from sidekin.living_ui.querying import Question, answer
from sidekin.living_ui.spec import Collection, Spec
from sidekin.living_ui.spec_file import spec_text
from sidekin.living_ui.words import Words
from sidekin.living_ui.writing import Writing

MOST_DELETED = 200
_SCRIPT = "This view runs a script that the model wrote. It can read and change this app's items."


class AppActions:
    def __init__(self, scope: Scope, name: str, request: str) -> None:
        self._library, self._now, self._request = scope.services.apps, scope.now, request
        self._app, self._list = find_app(self._library, name)
        self._state = self._app.state()
        self._spec = self._state.spec
        # Records may have been pasted or imported from anywhere.
        self._sources = (Source(f"the app {self._app.name}", private=True),)

    def query(self, where: Sequence[str], group_by: str, total: str, sort: str) -> Action:
        def perform() -> str:
            with self._app.reading() as (spec, store):
                collection = find_collection(spec, self._list)
                records = store.records(collection.name)
                words = Words(spec, store, self._now, self._request)
                text = answer(collection, records, words, Question(where, total, group_by, sort))
            others = [f"{self._app.name}/{c.name}" for c in spec.collections if c != collection]
            return f"{text}\nOther lists: {', '.join(others)}." if others else text

        return self._reading(perform)

    def read(self) -> Action:
        def perform() -> str:
            rules = rules_for_the_model(global_choices(self._library.files))
            parts = {
                "Spec": spec_text(self._spec),
                "Problem": self._state.problem,
                "The user's notes": read_notes(self._app.folder),
                "The user's rules": "\n".join(f"- {rule}" for rule in rules),
                "Format": get_prompt("APP_FORMAT_PROMPT"),
            }
            return "\n\n".join(f"{title}:\n{text.strip()}" for title, text in parts.items() if text)

        return self._reading(perform)

    def add(self, given: Arguments) -> Action:
        if self._list.strip():
            collection = find_collection(self._spec, self._list)
        else:
            with self._app.reading() as (spec, store):
                collection = collection_to_add_to(spec, Words(spec, store, self._now), given)

        def write(writing: Writing, words: Words) -> str:
            values, unknown = read_values(words, collection, given)
            record = writing.create(collection.name, values)
            return f"Added to {self._place(collection)}: {words.summary(record)}{_left(unknown)}"

        title = f"Add to {self._place(collection)}"
        action = self._writing(title, describe_arguments(given), write)
        # Unless it names other records, the model is only told its own words.
        return action if any(f.to for f in collection.fields) else replace(action, sources=())

    def update(self, name: str, given: Arguments) -> Action:
        def write(writing: Writing, words: Words) -> str:
            collection = self._holder(writing, name, given)
            before = writing.record(words.record_named(collection, name))
            values, unknown = read_values(words, collection, given, before)
            record = writing.update(before.id, values)
            summary = words.summary(record, only=values)
            return f"Changed in {self._place(collection)}: {summary}{_left(unknown)}"

        title = f"Change {shorten(name)} in {self._spec.title}"
        return self._writing(title, describe_arguments(given), write)

    def delete(self, names: Sequence[str]) -> Action:
        if not 0 < len(names) <= MOST_DELETED:
            raise SidekinError(f"Name from 1 to {MOST_DELETED} records.")

        def remove(writing: Writing, words: Words) -> list[str]:
            for each in self._spec.collections:  # Their names are needed once they are gone.
                words.titles(each.name)
            ids = [words.record_named(self._holder(writing, n), n, whole=True) for n in names]
            writing.delete(ids)
            return [words.summary(old) for old, new in writing.finish() if old and not new]

        def write(writing: Writing, words: Words) -> str:
            first, *others = remove(writing, words)
            more = f", and {counted(len(others), 'more item')}" if others else ""
            return f"Deleted from {self._spec.title}: {first}{more}"

        # A rehearsal shows what would go with them. A failure is left to the real attempt, whose
        # error carries the mark of untrusted text.
        gone: list[str] = []
        with suppress(SidekinError), self._words(rehearsal=True) as (writing, words):
            gone = remove(writing, words)
        title = f"Delete {counted(len(gone or names), 'item')} from {self._spec.title}"
        action = self._writing(title, "\n".join(gone or names), write)
        return replace(action, style="list", kinds=(Kind.DELETING, Kind.FILES), removes=len(gone))

    def change_field(
        self, name: str, kind: str, rename: str, choices: Sequence[str], remove: bool
    ) -> Action:
        spec = self._spec
        collection = find_collection(spec, self._list, {name: None})
        field = find_field(collection, name)
        if field and not (remove or rename or choices) and name.lower() != field.label.lower():
            field = collection.field(name)  # "Date" is a new field beside "Date finished".
        if not remove:
            label = rename if field else rename or name
            return self._changing(editing.with_field(spec, collection, field, label, kind, choices))
        if field is None:
            raise SidekinError(f"There is no field {shorten(name)}. Look with read_app.")
        return self._changing(editing.without_field(spec, collection, field))

    def change(self, changes: Arguments, remove: Sequence[str]) -> Action:
        return self._changing(editing.merged(self._spec, changes, remove))

    def _changing(self, spec: Spec) -> Action:
        if spec == self._spec:
            raise SidekinError("The app is like that already.")

        def text(state: State) -> str:
            if state.spec != self._spec:
                raise SidekinError("The app was changed meanwhile. Read it again.")
            return spec_text(spec)

        def work() -> Result:
            before, after = self._app.change_spec(text, "agent")
            changes = ", ".join(editing.differences(before.spec, after.spec))
            done = f"Changed the app {after.spec.title}: {changes}. {after.notice}".strip()
            return Result(done, receipt=done, reversal=undoing.of_spec(self._app, before, after))

        old, new = (spec_text(each).splitlines() for each in (self._spec, spec))
        diff = "\n".join([*difflib.unified_diff(old, new, lineterm="")][2:])
        action = replace(
            self._action(f"Change the app {self._spec.title}", diff, work), style="diff"
        )
        known = {view.html for view in self._spec.custom_views}
        if any(view.html not in known for view in spec.custom_views):
            title = f"Add a custom view to {self._spec.title}"
            return replace(action, title=title, effect=Effect.REACHES_OUTSIDE, caution=_SCRIPT)
        return action

    def _writing(self, title: str, detail: str, write: Callable[[Writing, Words], str]) -> Action:
        def work() -> Result:
            with self._words() as (writing, words):
                done = write(writing, words)
            if writing.change is None:
                return Result("It was like that already.", receipt="")
            reversal = undoing.of_records(self._app, writing.change.id)
            return Result(f"{done}.", receipt=done, reversal=reversal)

        return self._action(title, detail, work)

    def _action(self, title: str, detail: str, work: Callable[[], Result]) -> Action:
        async def perform() -> Result:
            result = await asyncio.to_thread(work)
            self._library.announce()
            return result

        kinds = (Kind.FILES,)
        return Action(title, perform, Effect.UNDOABLE, detail, kinds=kinds, sources=self._sources)

    def _reading(self, perform: Callable[[], str]) -> Action:
        return Action(f"Read {self._spec.title}", perform, read_only=True, sources=self._sources)

    @contextmanager
    def _words(self, *, rehearsal: bool = False) -> Iterator[tuple[Writing, Words]]:
        try:
            with self._app.writing("agent", rehearsal=rehearsal) as writing:
                yield writing, Words(writing.spec, writing.store, self._now, self._request)
        except WrongValueError as error:
            raise SidekinError(str(error)) from None

    def _holder(self, writing: Writing, name: str, given: Arguments = {}) -> Collection:  # noqa: B006
        """An id is unique in the whole app, so it needs no list."""
        is_id = name.startswith("#") and name[1:].isdecimal() and len(name) < 14
        named = writing.record(int(name[1:])).collection if is_id else self._list
        return find_collection(writing.spec, named, given)

    def _place(self, collection: Collection) -> str:
        is_main = collection == self._spec.collections[0]
        return self._spec.title if is_main else f"{self._spec.title}, {collection.label}"


def _left(unknown: list[str]) -> str:
    return f". It has no field for {shorten(', '.join(unknown))}" if unknown else ""
