"""Tools that write and edit files."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from sidekin.agent.scope import Scope
from sidekin.computer.editing import diff, replace_once
from sidekin.computer.reach import Place, Zone
from sidekin.core.actions import Action, Effect, Kind
from sidekin.core.errors import SidekinError
from sidekin.core.tools import tool
from sidekin.core.wording import size_in_words
from sidekin.documents.kinds import LARGEST_BYTES
from sidekin.documents.writing.rendering import type_of
from sidekin.home.disk import decode, encode_like
from sidekin.home.formats.style import DocumentType
from sidekin.tools.documents import finish, plan_document, unseen_rules
from sidekin.tools.overwriting import guarded
from sidekin.tools.own_files import change_own_file, own_name
from sidekin.tools.places import as_meant, changing, discreetly, in_home

LARGEST_TEXT = 10 * 2**20
_OFFICE = {".docx", ".xlsx", ".pptx", ".docm", ".xlsm", ".pptm"}
_DOCUMENTS = {*_OFFICE, ".pdf"}
_NOT_TEXT = {".doc", ".xls", ".ppt", ".odt", ".ods", ".zip", ".png", ".jpg", ".jpeg", ".gif"}
_MARKUP = re.compile(r"\s*<([!?]|[a-z][a-z0-9]*[\s/>])", re.IGNORECASE)
_WEB_PAGE = re.compile(r"\s*<(!doctype html|html)", re.IGNORECASE)


@tool(
    Effect.UNDOABLE,
    ('Save "back soon" as sign.txt', {"path": "sign.txt", "content": "back soon"}),
    (
        "Make pets.xlsx, Rex is 4 and Tom is 2",
        {"path": "pets.xlsx", "content": "|Pet|Age|\n|-|-|\n|Rex|4|\n|Tom|2|"},
    ),
)
async def write_file(scope: Scope, path: str, content: str) -> Action:
    """Write a file. For docx, pptx, xlsx or pdf, give Markdown."""
    place = await asyncio.to_thread(lambda: scope.services.reach.locate(in_home(scope, path)))
    kind = None if place.zone is Zone.INSTRUCTIONS else type_of(place.shown)
    if kind and _is_rendered(kind, content):
        action = await plan_document(scope, place, kind, content)
    else:
        action = await asyncio.to_thread(rewrite, scope, place, lambda _: content)
    action = await guarded(scope, place, content, action)
    # A note with no heading is not a document, and needs no rules.
    is_note = kind is DocumentType.MD and not re.search("^#+ ", content, re.MULTILINE)
    if kind and not is_note and not action.read_only:
        action = replace(action, perform=partial(_with_rules, scope, kind, action))
    return replace(action, may_rerun=True)


def _is_rendered(kind: DocumentType, content: str) -> bool:
    if kind is DocumentType.HTML:
        return bool(content.strip()) and not _MARKUP.match(content)
    if kind is not DocumentType.MD and _WEB_PAGE.match(content):
        raise SidekinError(f"Give the content of a .{kind} file as Markdown, not as HTML.")
    return kind is not DocumentType.MD


async def _with_rules(scope: Scope, kind: DocumentType, action: Action) -> str:
    return f"{await finish(action.perform)}{await unseen_rules(scope, kind)}"


@tool(
    Effect.UNDOABLE,
    ("Add eggs to shopping.md", {"path": "shopping.md", "new": "eggs"}),
    ("In cv.md, change Hull to York", {"path": "cv.md", "new": "York", "old": "Hull"}),
)
def edit_file(scope: Scope, path: str, new: str, old: str = "") -> Action:
    """Replace old with new in a file, or append new."""
    place = scope.services.reach.locate(as_meant(scope, path))
    if place.path.suffix.lower() in _OFFICE and place.zone is not Zone.INSTRUCTIONS:
        return _edit_document(scope, place, old, new)

    def change(text: str) -> str:
        scope.services.reach.status(place)
        if old:
            return replace_once(text, _passage(text, old, new), new, place.shown)
        line_end = "\r\n" if "\r\n" in text else "\n"
        gap = line_end if text and not text.endswith("\n") and not new.startswith("\n") else ""
        return text + gap + new.replace("\r\n", "\n").replace("\n", line_end)

    return rewrite(scope, place, change)


def _edit_document(scope: Scope, place: Place, old: str, new: str) -> Action:
    from sidekin.documents.editing.edits import edit_document

    scope.services.reach.may_write(place)
    current = partial(scope.services.reach.read_bytes, place, LARGEST_BYTES)

    def plan() -> Action:
        original = current()
        edit = edit_document(PurePath(place.shown).name, original, old, new)
        changes = diff(f"{edit.before}\n", f"{edit.after}\n")
        return _saving(scope, place, current, original, edit.data, changes, edit.remark)

    return discreetly(scope, [place], plan)


def _passage(text: str, old: str, new: str) -> str:
    """People quote a file in any case, and a line that they remove should leave no gap."""
    text, old = text.replace("\r\n", "\n"), old.replace("\r\n", "\n")
    if old not in text and len(alike := re.findall(re.escape(old), text, re.IGNORECASE)) == 1:
        old = alike[0]
    if new or "\n" in old or text.count(old) != 1:
        return old
    line = re.search(rf"^[ \t]*([-*+] (\[[ xX]\] )?)?{re.escape(old)}$\n?", text, re.MULTILINE)
    return line[0] if line else old


def rewrite(scope: Scope, place: Place, change: Callable[[str], str]) -> Action:
    """The file keeps the encoding that it has."""
    reach = scope.services.reach
    reach.may_write(place)
    suffix = PurePath(place.shown).suffix.lower()
    if suffix in _DOCUMENTS and place.zone is not Zone.INSTRUCTIONS:
        raise SidekinError(
            f"A {suffix} file cannot be edited in place. Read it, then give write_file the whole "
            "new text as Markdown. Use a new name if the user made the file, to keep its layout."
        )
    if suffix in _DOCUMENTS:
        raise SidekinError("Only text can be kept among the instructions. Use the workspace.")
    if suffix in _NOT_TEXT:
        raise SidekinError(f"{suffix} cannot be written. Use text, .docx, .pptx, .xlsx or .pdf.")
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
        return _saving(scope, place, current, original, data, diff(before, after))

    return discreetly(scope, [place], plan)


def _saving(
    scope: Scope,
    place: Place,
    current: Callable[[], bytes | None],
    original: bytes | None,
    data: bytes,
    changes: str,
    remark: str = "",
) -> Action:
    def perform() -> str:
        if current() != original:
            raise SidekinError(f"{place.shown} was changed elsewhere, so nothing was saved.")
        scope.changes.write(place.path, data)
        return f"Saved {place.shown}. {remark}".strip()

    title = f"{'Create' if original is None else 'Change'} {place.shown}"
    return Action(title, perform, changing([place]), changes, "diff", kinds=(Kind.FILES,))
