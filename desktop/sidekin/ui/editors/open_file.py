"""One file while it is being edited: what is on disk, what has been typed, and where they clash."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from sidekin.assistant import Assistant
from sidekin.core.errors import SidekinError
from sidekin.home.files import ConflictError
from sidekin.home.formats.reconcile import Keep, Origin, Part, merged
from sidekin.ui.bridge import Bridge, Call
from sidekin.ui.editors.form import Refused
from sidekin.upkeep.unsaved import Unsaved


class OpenFile(QObject):
    changed = Signal()
    saved = Signal()
    blended = Signal()
    """An outside edit touched other lines than the unsaved ones, and the text now has both."""
    save_clashed = Signal()
    failed = Signal(object)

    def __init__(self, bridge: Bridge, name: str, parent: QObject) -> None:
        super().__init__(parent)
        self._bridge, self._name = bridge, name
        self.base = self.text = self.on_disk = ""
        self.refused: Refused = {}
        self.is_loaded = False
        self.trouble: SidekinError | None = None
        """Why the file cannot be read just now."""
        self.parts: list[Part] = []
        """Of the text and the file, while they clash."""
        self._looking: Call | None = None
        self._is_saving = self._save_again = False

    @property
    def unsaved(self) -> Unsaved | None:
        if self.text == self.base and not self.refused:
            return None
        return Unsaved(base=self.base, text=self.text, refused=self.refused)

    def load(self) -> None:
        def resume(found: dict[str, Unsaved]) -> None:
            if unsaved := found.get(self._name):
                self.base, self.text, self.refused = unsaved.base, unsaved.text, unsaved.refused
            self.look()

        self._bridge.call(self, lambda a: a.editing.unsaved([self._name]), resume, self.failed.emit)

    def edit(self, text: str, refused: Refused) -> None:
        self.text, self.refused = text, dict(refused)
        name, unsaved = self._name, self.unsaved
        self._bridge.call(self, lambda assistant: assistant.editing.keep_unsaved(name, unsaved))
        self.changed.emit()

    def take(self, unsaved: Unsaved) -> None:
        """Go back to edits that were discarded, however the file has changed since."""
        self.base = unsaved.base
        self.edit(unsaved.text, unsaved.refused)
        self.look()

    def discard(self) -> None:
        self._rebase(self.on_disk, {})

    def settle(self, choices: list[Keep]) -> None:
        self._rebase(merged(self.parts, choices), self.refused)

    def look(self, then: Callable[[], object] = tuple) -> None:
        """Catch up with the file. While saving there is no need, as a look follows."""
        name, unsaved = self._name, Unsaved(base=self.base, text=self.text)

        async def read(assistant: Assistant) -> tuple[str, list[Part]]:
            theirs = await assistant.editing.read(name)
            if unsaved.base in (unsaved.text, theirs):  # At most one side has changed.
                return theirs, []
            return theirs, await assistant.editing.reconcile(unsaved, theirs)

        def adopt(found: tuple[str, list[Part]]) -> None:
            if found[0] != self.base and (unsaved.base, unsaved.text) != (self.base, self.text):
                self.look(then)  # More was typed meanwhile.
            else:
                self._adopt(*found)
                then()

        if not self._is_saving:
            self._stop_looking()
            self._looking = self._bridge.call(self, read, adopt, self._unreadable)

    def save(self) -> None:
        if self._is_saving:
            self._save_again = True
            return
        self._stop_looking()
        self._is_saving, self._save_again = True, False
        name, base, text = self._name, self.base, self.text
        self._bridge.call(
            self,
            lambda a: a.editing.save(name, base, text),
            partial(self._wrote, text),
            self._not_saved,
        )

    def _wrote(self, text: str, _: None) -> None:
        self._is_saving, self.trouble = False, None
        self.on_disk = text
        self._rebase(self.text, self.refused)
        if self._save_again:
            self.save()
        else:
            self.saved.emit()
            self.look()

    def _not_saved(self, error: SidekinError) -> None:
        self._is_saving = False
        if isinstance(error, ConflictError):
            self.look(lambda: self.save_clashed.emit() if self.parts else None)
        else:
            self.failed.emit(error)
            self.look()

    def _adopt(self, theirs: str, parts: list[Part]) -> None:
        self.on_disk, self.trouble, self.is_loaded = theirs, None, True
        if any(part.origin is Origin.CLASH for part in parts):
            self.parts = parts
            self.changed.emit()
        elif parts:
            self._rebase(merged(parts), self.refused)
            if self.text != self.base:
                self.blended.emit()
        else:
            self._rebase(theirs if self.text == self.base else self.text, self.refused)

    def _rebase(self, text: str, refused: Refused) -> None:
        self.base, self.parts = self.on_disk, []
        self.edit(text, refused)

    def _unreadable(self, error: SidekinError) -> None:
        if not self.is_loaded:
            self.on_disk = self.base
        self.trouble, self.is_loaded, self.parts = error, True, []
        self.changed.emit()

    def _stop_looking(self) -> None:
        if self._looking:
            self._looking.cancel()
