"""Tools that write and edit text files."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

from sidekin.agent.scope import Scope
from sidekin.computer.editing import diff, replace_once
from sidekin.computer.reach import Place, Zone
from sidekin.core.actions import Action, Effect, Kind
from sidekin.core.errors import SidekinError
from sidekin.core.tools import tool
from sidekin.core.wording import size_in_words
from sidekin.home.disk import decode, encode_like
from sidekin.tools.own_files import change_own_file, own_name
from sidekin.tools.places import changing, discreetly

LARGEST_TEXT = 10 * 2**20
_NOT_TEXT = {
    ".docx",
    ".xlsx",
    ".pptx",
    ".pdf",
    ".doc",
    ".xls",
    ".ppt",
    ".odt",
    ".ods",
    ".zip",
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
}


@tool(
    Effect.UNDOABLE,
    ('Save "back soon" as sign.txt', {"path": "sign.txt", "content": "back soon"}),
)
def write_file(scope: Scope, path: str, content: str) -> Action:
    """Create or replace a text file."""
    return replace(
        rewrite(scope, scope.services.reach.locate(path), lambda _: content), may_rerun=True
    )


@tool(
    Effect.UNDOABLE,
    ("Add eggs to shopping.md", {"path": "shopping.md", "new": "eggs"}),
)
def edit_file(scope: Scope, path: str, new: str, old: str = "") -> Action:
    """Replace old with new in a file, or append new."""
    place = scope.services.reach.locate(path)

    def change(text: str) -> str:
        scope.services.reach.status(place)
        if old:
            return replace_once(text, old, new, place.shown)
        line_end = "\r\n" if "\r\n" in text else "\n"
        gap = line_end if text and not text.endswith("\n") and not new.startswith("\n") else ""
        return text + gap + new.replace("\r\n", "\n").replace("\n", line_end)

    return rewrite(scope, place, change)


def rewrite(scope: Scope, place: Place, change: Callable[[str], str]) -> Action:
    """The file keeps the encoding that it has."""
    reach = scope.services.reach
    reach.may_write(place)
    if (suffix := PurePath(place.shown).suffix.lower()) in _NOT_TEXT:
        raise SidekinError(f"Only text can be written, not {suffix}. Use .md, .txt, .csv or .html.")
    if place.zone is Zone.INSTRUCTIONS:
        name = own_name(scope, place)
        return change_own_file(scope, name, change, f"Change {name}", f"Changed {name}")

    def current() -> bytes | None:
        return reach.read_bytes(place, LARGEST_TEXT) if place.path.exists() else None

    def plan() -> Action:
        original = current()
        before = decode(original or b"", place.shown)
        if "\0" in before:
            raise SidekinError(f"{place.shown} is not a text file.")
        after = change(before)
        try:
            data = encode_like(after, original or b"")
        except UnicodeEncodeError:
            raise SidekinError("The text is not valid Unicode.") from None
        if len(data) > LARGEST_TEXT:
            raise SidekinError(f"A text file can have up to {size_in_words(LARGEST_TEXT)}.")

        def perform() -> str:
            if current() != original:
                raise SidekinError(f"{place.shown} was changed elsewhere, so nothing was saved.")
            scope.changes.write(place.path, data)
            return f"Saved {place.shown}."

        title = f"{'Create' if original is None else 'Change'} {place.shown}"
        return Action(
            title, perform, changing([place]), diff(before, after), "diff", kinds=(Kind.FILES,)
        )

    return discreetly(scope, [place], plan)
