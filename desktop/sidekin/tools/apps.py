"""Tools for small apps. Their work is in `app_actions`, which is loaded on first use."""

import asyncio
from typing import TYPE_CHECKING, Literal

from sidekin.agent.scope import Scope
from sidekin.core.actions import Action, Effect
from sidekin.core.tools import Arguments, tool

if TYPE_CHECKING:
    from sidekin.tools.app_actions import AppActions

Type = Literal[
    "", "text", "long text", "number", "money", "yes/no", "date", "date and time", "choice",
    "rating", "link",
]  # fmt: skip


@tool(
    Effect.UNDOABLE,
    ("Make me an app to track my plants", {"idea": "track my plants"}),
)
async def create_app(scope: Scope, idea: str) -> Action:
    """Make a new app: a tracker, log, board or catalogue."""
    from sidekin.tools.app_making import making

    return making(scope, idea)


@tool(
    Effect.UNDOABLE,
    ("Add a fern, 30 cm", {"app": "plants", "values": {"name": "Fern", "height": 30}}),
)
async def add_record(scope: Scope, app: str, values: Arguments) -> Action:
    """Add an entry to an app."""
    return await asyncio.to_thread((await _open(scope, app)).add, values)


@tool(Effect.READS, ("What did my plants cost?", {"app": "plants", "total": "price"}))
async def query_app(
    scope: Scope,
    app: str,
    where: list[str] = [],  # noqa: B006 (It is never changed.)
    total: str = "",
    group_by: str = "",
    sort: str = "",
) -> Action:
    """List, count or sum an app's entries. where: such as "height > 20"."""
    return (await _open(scope, app)).query(where, group_by, total, sort)


@tool(
    Effect.UNDOABLE,
    ("The fern is 35 cm now", {"app": "plants", "record": "Fern", "values": {"height": 35}}),
)
async def update_record(scope: Scope, app: str, record: str, values: Arguments) -> Action:
    """Change an entry of an app."""
    return await asyncio.to_thread((await _open(scope, app)).update, record, values)


@tool(Effect.UNDOABLE, ("Take the fern out of plants", {"app": "plants", "records": ["Fern"]}))
async def delete_records(scope: Scope, app: str, records: list[str]) -> Action:
    """Delete entries of an app, by name or #id."""
    return await asyncio.to_thread((await _open(scope, app)).delete, records)


@tool(
    Effect.UNDOABLE, ("Give my plants a room", {"app": "plants", "field": "room", "type": "text"})
)
async def change_field(
    scope: Scope,
    app: str,
    field: str,
    type: Type = "",
    rename: str = "",
    choices: list[str] = [],  # noqa: B006
    remove: bool = False,
) -> Action:
    """Add a field to an app, or change, rename or remove one. The data is kept."""
    return (await _open(scope, app)).change_field(field, type, rename, choices, remove)


@tool(Effect.READS)
async def read_app(scope: Scope, app: str) -> Action:
    """An app's spec and notes, the user's rules for apps, and how to write a spec."""
    return (await _open(scope, app)).read()


@tool(Effect.UNDOABLE)
async def change_app(
    scope: Scope,
    app: str,
    spec: Arguments = {},  # noqa: B006
    remove: list[str] = [],  # noqa: B006
) -> Action:
    """Change an app's title, design, collections or views, or add a custom HTML view. Call read_app
    first. spec: only the parts that change. remove: names of views or collections.
    """
    return (await _open(scope, app)).change(spec, remove)


async def _open(scope: Scope, app: str) -> "AppActions":
    request = said.text if (said := scope.request) else ""

    def load() -> "AppActions":
        from sidekin.tools.app_actions import AppActions

        return AppActions(scope, app, request)

    return await asyncio.to_thread(load)
