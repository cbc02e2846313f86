"""Tools for the clipboard."""

from sidekin.agent.scope import Scope
from sidekin.agent.services import Clipboard
from sidekin.core.actions import Action, Effect, Result, Source
from sidekin.core.errors import SidekinError
from sidekin.core.tools import tool


@tool(Effect.REACHES_OUTSIDE, ("What did I just copy?", {}))
def read_clipboard(scope: Scope) -> Action:
    """Read the text that the user copied."""
    clipboard = _clipboard(scope)

    async def perform() -> str:
        return await clipboard.read() or "The clipboard holds no text."

    sources = (Source("the clipboard", private=True),)
    return Action("Read the clipboard", perform, read_only=True, sources=sources)


@tool(Effect.REACHES_OUTSIDE)
def write_clipboard(scope: Scope, text: str) -> Action:
    """Copy a text, for the user to paste."""
    clipboard = _clipboard(scope)

    async def perform() -> Result:
        await clipboard.write(text)
        return Result("Copied.", receipt="Copied a text to the clipboard")

    return Action("Replace what is on the clipboard", perform, detail=text)


def _clipboard(scope: Scope) -> Clipboard:
    if clipboard := scope.services.clipboard:
        return clipboard
    raise SidekinError("The clipboard works in the app, and not on the command line.")
