"""What the Files page asks of the core: opening, checking and saving the agent's files."""

from asyncio import to_thread
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate
from typing import TYPE_CHECKING

from sidekin.context.system import local_time
from sidekin.core.errors import SidekinError
from sidekin.core.events import Emit, SettingsChanged
from sidekin.core.wording import size_in_words
from sidekin.home.files import AgentFiles, ConflictError, PastVersion
from sidekin.home.markdown import Markdown
from sidekin.home.paths import Paths, bundled
from sidekin.home.problems import Problem
from sidekin.models.protocol import estimate_tokens
from sidekin.upkeep.unsaved import Unsaved, UnsavedEdits

if TYPE_CHECKING:
    from sidekin.home.formats.catalogue import AgentFile
    from sidekin.home.formats.log_pages import LogPage
    from sidekin.home.formats.reconcile import DiffLine, Part

# A text box that holds more than these is slow to fill and to type in.
LARGEST_EDITED_BYTES = 2**20
LARGEST_LOG_PAGE = 2**17


class MissingFileError(SidekinError):
    pass


@dataclass(frozen=True)
class Review:
    problems: list[Problem]
    warnings: list[Problem]
    tokens: int | None
    """An estimate, so that no model is loaded for it. None if the file is never sent whole."""


@dataclass(frozen=True)
class Version:
    replaced: datetime
    """In the user's zone."""
    past: PastVersion


class Editing:
    def __init__(self, paths: Paths, files: AgentFiles, emit: Emit) -> None:
        self._files, self._emit = files, emit
        self._unsaved = UnsavedEdits(paths.home / "unsaved")

    async def read(self, name: str) -> str:
        return await to_thread(self._read, name)

    async def save(self, name: str, base: str, text: str) -> None:
        """A ConflictError unless the file still says `base`, or has been deleted."""

        def write() -> None:
            with self._files.lock:
                current = self._files.read(name)
                if current.text != base and self._files.path(name).exists():
                    raise ConflictError(f"{name} was changed elsewhere, so nothing was saved.")
                self._files.write(name, text, current.revision)

        if len(text.encode(errors="replace")) > LARGEST_EDITED_BYTES:
            raise SidekinError(_too_large("This text"))
        await to_thread(write)
        self._emit(SettingsChanged())

    async def unsaved(self, names: Iterable[str]) -> dict[str, Unsaved]:
        return {name: found for name in names if (found := self._unsaved.get(name))}

    async def keep_unsaved(self, name: str, unsaved: Unsaved | None) -> None:
        self._unsaved.keep(name, unsaved)

    async def reconcile(self, unsaved: Unsaved, theirs: str) -> "list[Part]":
        from sidekin.home.formats.reconcile import reconcile

        return await to_thread(reconcile, unsaved.base, unsaved.text, theirs)

    async def review(self, file: "AgentFile", text: str) -> Review:
        def review() -> Review:
            document = Markdown(text)
            tokens = estimate_tokens(text.strip()) if file.injected else None
            return Review(file.problems(document), file.warnings(document), tokens)

        return await to_thread(review)

    async def history(self, name: str) -> list[Version]:
        """Newest first."""

        def versions() -> list[Version]:
            history = self._files.history(name)
            return [Version(local_time(self._files, each.replaced), each) for each in history]

        return await to_thread(versions)

    async def compare(self, name: str, text: str, version: Version | None) -> "list[DiffLine]":
        """What going back to a version would do to `text`. None stands for the template."""

        def compare() -> "list[DiffLine]":
            from sidekin.home.formats.reconcile import line_diff

            template = bundled("templates") / name
            other = version.past.text() if version else template.read_text("utf-8")
            if len(other) > LARGEST_EDITED_BYTES:
                raise SidekinError("That version is too large to show. It can still be restored.")
            return line_diff(text, other)

        return await to_thread(compare)

    async def restore(self, name: str, version: Version | None) -> None:
        """None stands for the template. What is replaced joins the history."""
        if version:
            await to_thread(self._files.restore, name, version.past)
        else:
            await to_thread(self._files.reset, name)
        self._emit(SettingsChanged())

    async def log_page(self, name: str, before: int | None, containing: str) -> "LogPage":
        """It has fewer entries where they are long."""

        def read() -> "LogPage":
            from sidekin.home.formats.log_pages import read_page

            page = read_page(self._files, name, before=before, containing=containing)
            totals = accumulate(map(len, reversed(page.entries)))
            count = max(sum(total <= LARGEST_LOG_PAGE for total in totals), 1)
            if count >= len(page.entries):
                return page
            return read_page(self._files, name, before=before, count=count, containing=containing)

        return await to_thread(read)

    def close(self) -> None:
        self._unsaved.flush()

    def _read(self, name: str) -> str:
        text = self._files.read(name).text
        if not text and not self._files.path(name).exists():
            raise MissingFileError(f"{name} is missing. It may have been moved or deleted.")
        if len(text.encode(errors="replace")) > LARGEST_EDITED_BYTES:
            raise SidekinError(_too_large(name))
        return text


def _too_large(what: str) -> str:
    limit = size_in_words(LARGEST_EDITED_BYTES)
    return f"{what} is over {limit}, which is too large to edit here. Use a text editor for it."
