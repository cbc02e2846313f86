"""Tools that read files, attachments and folders."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from sidekin.agent.scope import Scope
from sidekin.computer import finding
from sidekin.computer.reach import Zone
from sidekin.core.actions import Action, Effect, Result, Source
from sidekin.core.errors import SidekinError
from sidekin.core.tools import tool
from sidekin.documents.excerpts import excerpt
from sidekin.documents.reading import LARGEST_BYTES, read_text
from sidekin.tools.own_files import own_name, own_sources
from sidekin.tools.places import Texts, as_meant, attached, in_home, reading

# A query is often a guess at the columns, and these show how to ask again.
ROWS_AFTER_AN_ERROR = 8


@tool(
    Effect.READS,
    ("Open the menu.pdf in my Downloads", {"path": "~/Downloads/menu.pdf"}),
    ("What does my packing list say? It's packing.md", {"path": "packing.md"}),
)
async def read_file(scope: Scope, path: str, part: int = 1, search: str = "") -> Action:
    """Read a text, PDF or Office file."""
    return await _open(
        scope,
        path,
        lambda name, data: excerpt(read_text(name, data), scope.result_size, part, search),
    )


@tool(
    Effect.READS,
    (
        "How much went on food in bank.csv?",
        {"path": "bank.csv", "where": ["Category = Food"], "total": "Amount"},
    ),
)
async def query_table(
    scope: Scope,
    path: str,
    where: Texts = [],  # noqa: B006 (It is never changed.)
    group_by: str = "",
    total: str = "",
    sort: str = "",
    sheet: str = "",
    decimal: str = "",
    date_order: str = "",
) -> Action:
    """Filter, group and sum a CSV file or spreadsheet exactly. Give only the path to see its
    columns. where: such as "Amount < 0" or "Payee contains rent". group_by: a column, or month.
    """

    def query(name: str, data: bytes) -> str:
        from sidekin.documents import tables

        ask = partial(
            tables.query_table, name, data, sheet=sheet, decimal=decimal, date_order=date_order
        )
        try:
            return ask(where=where, group_by=group_by, total=total, sort=sort)
        except SidekinError as error:
            try:
                rows = ask(limit=ROWS_AFTER_AN_ERROR)
            except SidekinError:
                raise error from None
            raise SidekinError(f"{error}\nThe table has {rows}") from None

    return await _open(scope, path, query, is_verbatim=False)


@tool(
    Effect.READS,
    ("Find my tax return in Documents", {"folder": "~/Documents", "pattern": "*tax*"}),
    ("What's in my Music folder?", {"folder": "~/Music"}),
)
def list_files(scope: Scope, folder: str = ".", pattern: str = "") -> Action:
    """List a folder, or find files by name."""
    reach = scope.services.reach
    place, wildcards = finding.split_wildcards(reach, in_home(scope, folder), follow=True)
    pattern = pattern or "/".join(wildcards)
    return reading(
        scope, place, "Read what is in", lambda: finding.list_files(reach, place, pattern)
    )


@tool(Effect.READS, ("Which of my files mention the boiler?", {"text": "boiler"}))
def search_files(scope: Scope, text: str, folder: str = ".", pattern: str = "") -> Action:
    """Find the lines that hold a text, in all of a folder's files."""
    reach = scope.services.reach
    place = reach.locate(in_home(scope, folder))
    return reading(scope, place, "Search", lambda: finding.grep(reach, place, text, pattern))


@tool(Effect.READS)
async def read_skill_file(scope: Scope, name: str, part: int = 1) -> str:
    """Read one of the files that come with this task's skill."""
    services = scope.services
    skills = services.skills.named(services.tasks.board.get(scope.run.task_id).skills)
    if not skills:
        raise SidekinError("This task's skill has been removed.")
    skill = next((each for each in skills if name in each.files()), skills[0])
    return await asyncio.to_thread(
        lambda: excerpt(read_text(name, skill.file_bytes(name)), scope.result_size, part)
    )


async def _open(
    scope: Scope, path: str, read: Callable[[str, bytes], str], *, is_verbatim: bool = True
) -> Action:
    services = scope.services
    if attachment := attached(scope, path):
        return Action(
            f"Read {attachment.name}",
            lambda: read(attachment.name, attachment.data),
            read_only=True,
            sources=(Source(attachment.name, private=True),),
        )
    place = await asyncio.to_thread(lambda: services.reach.locate(as_meant(scope, path)))

    def perform() -> Result:
        if (
            place.path.is_dir()
        ):  # Small models "read" a folder, and there is only one thing to mean.
            return Result(finding.list_files(services.reach, place), action.sources)
        try:
            text = read(PurePath(place.shown).name, services.reach.read_bytes(place, LARGEST_BYTES))
        except SidekinError as error:  # It may quote the file, or name another.
            tells_nothing = str(error).endswith(" does not exist.") and not place.path.exists()
            return Result(str(error), () if tells_nothing else sources, failed=True)
        is_ours = place.zone in (Zone.INSTRUCTIONS, Zone.RECORDS)  # They hold models' words.
        quotable = is_verbatim and not is_ours and not services.journal.touched(place.path)
        return Result(text, tuple(replace(source, quotable=quotable) for source in sources))

    action = reading(scope, place, "Read", perform)
    own = own_sources(scope, own_name(scope, place)) if place.zone is Zone.INSTRUCTIONS else None
    sources = action.sources if own is None else own
    return replace(action, sources=())
