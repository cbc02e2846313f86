"""What it takes to read or change a place, by its zone. Every file tool goes through this."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BeforeValidator

from sidekin.agent.scope import Scope
from sidekin.computer.reach import Place, Zone
from sidekin.core.actions import Action, Effect, Grant, Result, Source
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Attachment

MOST_FOLDERS_IN_MIND = 8
_OPEN_TO_READ = (Zone.WORKSPACE, Zone.APPS, Zone.INSTRUCTIONS)
_USUAL_FOLDERS = ("Desktop", "Documents", "Downloads", "Music", "Pictures", "Videos")
_WARNINGS = {
    Zone.SENSITIVE: "This is hidden or private, and may hold passwords or keys.",
    Zone.RECORDS: "This is a record of your other chats and tasks.",
}


def _as_list(value: Any) -> Any:
    return [value] * bool(value) if isinstance(value, str) else value


Texts = Annotated[list[str], BeforeValidator(_as_list)]
"""Models often give one text where a list is asked for."""


def in_home(scope: Scope, path: str) -> str:
    """To read "Downloads" means the user's own, unless the workspace has one."""
    first, slash, rest = path.strip().partition("/")
    is_meant = first.title() in _USUAL_FOLDERS and not scope.services.reach.typed(first).exists()
    return f"~/{first.title()}{slash}{rest}" if is_meant else path


def as_meant(scope: Scope, path: str) -> str:
    """Of something that exists. A bare name may be from a folder that was just listed."""
    reach, path = scope.services.reach, in_home(scope, path)
    if re.search(r"[\\/:*?]|^\W*$", path) or os.path.lexists(reach.typed(path)):
        return path
    read = [each.name for each in scope.situation.exposure.sources if each.private]
    found = []
    for candidate in (f"{folder}/{path.strip()}" for folder in read[-MOST_FOLDERS_IN_MIND:]):
        with suppress(SidekinError):
            found += [candidate] * os.path.lexists(reach.typed(candidate))
    return found[0] if len(found) == 1 else path


def attached(scope: Scope, path: str) -> Attachment | None:
    """An attachment of that name comes before a file, which `./` can still reach."""
    name = path.strip().removeprefix("attachments/")
    return scope.services.records.store.attachment(scope.run.chat_id, scope.run.task_id, name)


def folder_name(shown: str) -> str:
    return {".": "the workspace", "~": "your home folder"}.get(shown, shown)


def reading(scope: Scope, place: Place, verb: str, perform: Callable[[], Result | str]) -> Action:
    name = folder_name(place.shown)
    title, sources = f"{verb} {name}", (Source(name, private=True),)
    if place.zone in _OPEN_TO_READ:
        return Action(title, perform, read_only=True, sources=sources)
    grantable = scope.services.reach.grantable(place)
    # A folder too wide to grant, such as the home, is not opened up by one look at it.
    is_narrow = place.zone is Zone.OUTSIDE and (grantable or not place.path.is_dir())
    return Action(
        title,
        perform,
        Effect.REACHES_OUTSIDE,
        caution=_WARNINGS.get(place.zone, ""),
        read_only=True,
        needs=Grant("folder", str(place.path)) if is_narrow else None,
        offers=Grant("folder", str(grantable)) if grantable else None,
        sources=sources,
    )


def is_granted(scope: Scope, look: Action) -> bool:
    return bool(look.needs and any(grant.covers(look.needs) for grant in scope.situation.grants))


def changing(places: Iterable[Place]) -> Effect:
    is_ours = all(place.zone is Zone.WORKSPACE for place in places)
    return Effect.UNDOABLE if is_ours else Effect.REACHES_OUTSIDE


def discreetly(scope: Scope, places: Iterable[Place], plan: Callable[[], Action]) -> Action:
    """Why a change cannot be made tells what is in a place, so the model needs leave to hear it."""
    try:
        return plan()
    except SidekinError as error:
        failure = Result(str(error), failed=True)
        closed = (place for place in places if place.zone not in _OPEN_TO_READ)
        looks = [reading(scope, place, "Look for", lambda: failure) for place in closed]
        for look in looks:
            if not is_granted(scope, look):
                return replace(look, needs=None, offers=None)
        if looks:
            return looks[0]  # It marks the error as coming from there.
        raise
