"""Documents that the model writes as Markdown, and the rules of FORMAT.md that it writes by."""

import asyncio
import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from sidekin.agent.scope import Scope
from sidekin.computer.reach import Place, Zone
from sidekin.computer.zones import status_of
from sidekin.core.actions import Action, Effect, Kind
from sidekin.core.errors import SidekinError
from sidekin.core.tools import tool
from sidekin.documents.writing import limits
from sidekin.documents.writing.rendering import type_of
from sidekin.home.formats.style import DocumentType
from sidekin.home.markdown import Markdown
from sidekin.tools.places import changing, discreetly, is_granted, reading

_WRAPPED = re.compile(r"\s*(`{3,})(?:markdown|md)\n(.*)\n\1\s*", re.DOTALL)
_CHARTS = (
    "A chart is a ```chart block: the line `bar: Title` (or line, or pie), then a table of labels "
    "and numbers."
)
_PICTURES = "A picture is ![caption](file.png)."
_PAGES = f"Begin with `# Title`, and use ## for sections. {_CHARTS} {_PICTURES}"
_CONVENTIONS = {
    DocumentType.DOCX: f"{_PAGES} The line \\pagebreak starts a page.",
    DocumentType.PDF: f"{_PAGES} The line \\pagebreak starts a page.",
    DocumentType.HTML: _PAGES,
    DocumentType.PPTX: (
        "`# Title` is the cover, and each ## starts a slide. A line that begins `Notes:` is for "
        f"the speaker. {_CHARTS} {_PICTURES}"
    ),
    DocumentType.XLSX: (
        f"Each table becomes a sheet, named by the heading above it. Formulas stay text. {_CHARTS}"
    ),
}
_ROOM_FOR_THE_RESULT = 500


@tool(Effect.READS)
def document_rules(scope: Scope, extension: str) -> str:
    """Read the user's rules for docx, pptx, xlsx, pdf, html or md. Do so before you write one."""
    kind = type_of(f"document.{extension.strip()}")
    if kind is None:
        raise SidekinError(f"There are rules for {', '.join(DocumentType)}.")
    return rules_for(scope, kind) or "There are none."


def rules_for(scope: Scope, kind: DocumentType) -> str:
    """The prose of `## global` and of this type's section, and how to write what Markdown lacks."""
    from sidekin.home.formats.format_file import resolve_style

    rules = resolve_style(Markdown(_format_file(scope)), kind).rules
    lines = [f"The user's rules for .{kind} files:", *(f"- {rule}" for rule in rules)] * bool(rules)
    if kind in _CONVENTIONS:
        lines.insert(0, f"Write Markdown. Fonts and colours are set for you. {_CONVENTIONS[kind]}")
    text, room = "\n".join(lines), scope.result_size - _ROOM_FOR_THE_RESULT
    if len(text) > room:
        whole_lines = text[: max(room, 0)].rpartition("\n")[0]
        return f"{whole_lines}\n[The rest is in ../FORMAT.md.]"
    return text


async def unseen_rules(scope: Scope, kind: DocumentType) -> str:
    """What to add to the result of a write, unless the model already has these very rules.

    The file is saved first, because a small model that is told to try again often does not.
    """
    with suppress(SidekinError):  # The file is saved, so that must be the result.
        rules = await asyncio.to_thread(rules_for, scope, kind)
        messages = scope.run.transcript.history().messages
        if rules and not any(each.role == "tool" and rules in each.text for each in messages):
            return f"\n\n{rules}\n\nOnly if your text breaks a rule, correct it and save it again."
    return ""


async def plan_document(scope: Scope, place: Place, kind: DocumentType, content: str) -> Action:
    markdown = wrapped[2] if (wrapped := _WRAPPED.fullmatch(content)) else content
    names = await asyncio.to_thread(_picture_names, markdown)
    store, run = scope.services.records.store, scope.run
    attached = {
        name: attachment.data
        for name in names
        if (attachment := store.attachment(run.chat_id, run.task_id, name))
    }
    files = [name for name in names if name not in attached]
    plan = partial(_plan, scope, place, kind, markdown, attached, files)
    return await asyncio.to_thread(discreetly, scope, [place], plan)


def _plan(
    scope: Scope,
    place: Place,
    kind: DocumentType,
    markdown: str,
    attached: dict[str, bytes],
    names: list[str],
) -> Action:
    reach = scope.services.reach
    reach.may_write(place)
    if place.path.is_dir():
        raise SidekinError(f"{place.shown} is a folder. Name a file in it.")
    files = {name: _find_picture(scope, place, name) for name in names}
    before = _stamp(place)

    def read_pictures() -> dict[str, bytes]:
        pictures = dict(attached)
        for name, file in files.items():
            pictures[name] = reach.read_bytes(file, limits.LARGEST_PICTURE_BYTES)
            if sum(map(len, pictures.values())) > limits.LARGEST_PICTURES_BYTES:
                raise limits.too_many_pictures()
        return pictures

    def save(data: bytes) -> None:
        if _stamp(place) != before:
            raise SidekinError(f"{place.shown} was changed elsewhere, so nothing was saved.")
        scope.changes.write(place.path, data)

    async def perform() -> str:
        from sidekin.documents.writing.worker import render_apart

        pictures = await asyncio.to_thread(read_pictures)
        format_file = await asyncio.to_thread(_format_file, scope)
        data, remarks = await render_apart(markdown, kind, format_file, pictures)
        await finish(partial(save, data))
        return " ".join([f"Saved {place.shown}.", *remarks])

    closed = [file.shown for file in files.values() if not _may_read(scope, file)]
    return Action(
        f"{'Replace' if before else 'Create'} {place.shown}",
        perform,
        Effect.REACHES_OUTSIDE if closed else changing([place]),
        markdown,
        caution=f"It would read and include {', '.join(closed)}." if closed else "",
        kinds=(Kind.FILES,),
    )


def _picture_names(markdown: str) -> list[str]:
    from sidekin.documents.writing.parsing import picture_names

    return picture_names(markdown)


def _find_picture(scope: Scope, document: Place, name: str) -> Place:
    """Beside a document in the workspace if it is there, and otherwise as for any other path."""
    reach = scope.services.reach
    place = reach.locate(name)
    if document.zone is Zone.WORKSPACE and place.zone is Zone.WORKSPACE:
        beside = reach.place(document.path.parent / name)
        if beside.zone is Zone.WORKSPACE and beside.path.is_file():
            return beside
    return place


def _may_read(scope: Scope, place: Place) -> bool:
    look = reading(scope, place, "Read", str)
    return look.effect is Effect.READS or bool(is_granted(scope, look))


def _stamp(place: Place) -> tuple[int, int, int] | None:
    status = status_of(place.path)
    return (status.st_ino, status.st_size, status.st_mtime_ns) if status else None


def _format_file(scope: Scope) -> str:
    from sidekin.home.formats.format_file import FORMAT_FILE

    return scope.services.records.files.read(FORMAT_FILE).text


async def finish(work: Callable[[], object]) -> object:
    """Stop cannot end a thread, so it waits for one: no file is changed without its receipt."""
    if inspect.iscoroutinefunction(work):
        return await work()
    thread = asyncio.ensure_future(asyncio.to_thread(work))
    try:
        return await asyncio.shield(thread)
    finally:
        await asyncio.wait([thread])
