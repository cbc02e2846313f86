"""One app's folder. It holds nothing open, so any thread or process may use it at any time."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC
from functools import lru_cache
from pathlib import Path

from sidekin.core.clock import Clock
from sidekin.core.errors import SidekinError
from sidekin.home.disk import decode, write_atomically
from sidekin.living_ui.guide import write_guide
from sidekin.living_ui.layout import BACKUPS, DATA_FILE, SPEC_FILE, MissingError, saving
from sidekin.living_ui.migration import migrate
from sidekin.living_ui.spec import Spec
from sidekin.living_ui.spec_file import LARGEST_SPEC, parse_spec
from sidekin.living_ui.store import Store, Writer, copy_store, create_store, open_store
from sidekin.living_ui.writing import Writing

BACKUPS_KEPT = 5

_parsed = lru_cache(maxsize=16)(parse_spec)


@dataclass(frozen=True)
class State:
    spec: Spec
    text: str
    """app.yaml, as it was when it last made sense."""
    problem: str = ""
    """Why app.yaml as it is now is not in use."""
    notice: str = ""
    """What the latest change of spec did to the data."""


class App:
    def __init__(self, folder: Path, clock: Clock) -> None:
        """The clock is in the user's time zone."""
        self.folder, self.name, self.clock = folder, folder.name, clock
        self._data = folder / DATA_FILE
        self.expected = ""
        """An identity. Once it is set, a later app of the same name counts as missing."""

    def state(self) -> State:
        """The spec in force. A hand edit is taken up here, or reported."""
        if not self.folder.is_dir():
            raise self._missing()
        try:
            text = self._spec_text()
            _parsed(text)
        except SidekinError as error:
            if not self._data.exists():
                raise
            with self._open() as store:
                return _stored(store, str(error))
        if not self._data.exists():
            with saving(self.name):
                create_store(self._data)
        with self._open() as store:
            if store.note("spec") == text:
                return _stored(store)
        with self._open(write=True) as store:
            # Read again, since whoever held the lock may have been changing it.
            return self._adopt(store, self._spec_text(), "user")

    def outline(self) -> Spec:
        """As a rule the spec in force, but found without opening the data."""
        try:
            return _parsed(self._spec_text())
        except SidekinError:
            return self.state().spec

    def identity(self) -> str:
        with self.reading() as (_, store):
            return store.note("identity")

    def latest_change(self) -> int:
        with self._open() as store:
            return store.latest_change()

    @contextmanager
    def reading(self) -> Iterator[tuple[Spec, Store]]:
        self.state()
        with self._open() as store:
            yield _stored(store).spec, store

    @contextmanager
    def writing(self, writer: Writer, *, rehearsal: bool = False) -> Iterator[Writing]:
        """All or nothing. Of a rehearsal, nothing."""
        self.state()
        with self._open(write=True) as store:
            writing = Writing(store, _stored(store).spec, self.clock())
            yield writing
            if rehearsal:
                store.roll_back()
            elif edits := writing.finish():
                writing.change = store.log(edits, writer, writing.now)

    def change_spec(self, change: Callable[[State], str], writer: Writer) -> tuple[State, State]:
        """`change` gives the new text of app.yaml. Returns the state before and after."""
        if problem := self.state().problem:
            raise SidekinError(f"Mend this first, so that your edit is not lost. {problem}")
        with self._open(write=True) as store:
            before = _stored(store)
            after = self._adopt(store, change(before), writer)
            with saving(self.name):
                write_atomically(self.folder / SPEC_FILE, after.text.encode())
        return before, after

    @contextmanager
    def _open(self, *, write: bool = False) -> Iterator[Store]:
        with open_store(self._data, write=write) as store:
            if self.expected and store.note("identity") != self.expected:
                raise self._missing()
            yield store

    def _missing(self) -> MissingError:
        return MissingError(f"The app {self.name} no longer exists.")

    def _adopt(self, store: Store, text: str, writer: Writer) -> State:
        earlier, spec = store.note("spec"), _parsed(text)
        if earlier == text:
            return _stored(store)
        if earlier:
            self._back_up(earlier)
            notes = migrate(store, _parsed(earlier), spec, self.clock())
            store.set_note("notice", " ".join(notes))
        with saving(self.name):
            write_guide(self.folder, spec)
        store.set_note("spec", text)
        store.log([], writer, self.clock())
        return _stored(store)

    def _back_up(self, spec_text: str) -> None:
        """The write lock is held and nothing is written yet, so the file is whole."""
        backups = self.folder / BACKUPS
        backup = backups / self.clock().astimezone(UTC).strftime("%Y%m%dT%H%M%S.%fZ")
        with saving(self.name):
            while backup.exists():
                backup = backup.with_name(f"{backup.name}+")
            write_atomically(backup / SPEC_FILE, spec_text.encode())
            copy_store(self._data, backup / DATA_FILE)
            for old in sorted(backups.glob("*Z*"), reverse=True)[BACKUPS_KEPT:]:
                shutil.rmtree(old)

    def _spec_text(self) -> str:
        try:
            with (self.folder / SPEC_FILE).open("rb") as file:
                data = file.read(LARGEST_SPEC + 1)
        except OSError as error:
            raise SidekinError(f"{SPEC_FILE} cannot be read: {error.strerror}.") from error
        if len(data) > LARGEST_SPEC:
            raise SidekinError(f"{SPEC_FILE} is larger than 1 MB.")
        return decode(data, SPEC_FILE)


def _stored(store: Store, problem: str = "") -> State:
    text = store.note("spec")
    if not text:
        raise SidekinError(problem)
    return State(_parsed(text), text, problem, store.note("notice"))
