"""What moving, copying, sorting and trashing share: which places may change, and the card."""

import os
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path

from sidekin.agent.scope import Scope
from sidekin.computer.finding import MOST_EXPANDED, expand, split_wildcards
from sidekin.computer.moves import outermost
from sidekin.computer.reach import Place, Reach, Zone
from sidekin.computer.sensitive import is_sensitive
from sidekin.computer.zones import SCRATCH_FOLDER, is_within
from sidekin.core.actions import Action, Kind
from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted, shorten, visible
from sidekin.tools.places import changing, folder_name

MOST_COUNTED = 10_000


def starts_of(scope: Scope, paths: list[str], *, copying: bool = False) -> list[Place]:
    """Where each path leads, found without looking at what is there."""
    if not 0 < len(paths) <= MOST_EXPANDED:
        raise SidekinError(f"Name from 1 to {MOST_EXPANDED:,} paths.")
    found = [split_wildcards(scope.services.reach, path, follow=copying) for path in paths]
    for place, wildcards in found:
        check_zone(place)
        if not wildcards and not copying:
            scope.services.reach.may_relocate(place)
    return [place for place, _ in found]


def relocatable(scope: Scope, paths: list[str]) -> list[Place]:
    reach = scope.services.reach
    places = outermost([place for path in paths for place in expand(reach, path)])
    for place in places:
        check_zone(place)
        reach.may_relocate(place)
    return places


def destination_at(scope: Scope, text: str) -> Place:
    return writable(scope, scope.services.reach.locate(text))


def writable(scope: Scope, place: Place) -> Place:
    check_zone(place)
    scope.services.reach.may_write(place)
    return place


def check_zone(place: Place) -> None:
    """A card for a move shows no content, so instructions may not arrive or leave that way."""
    if place.zone is Zone.INSTRUCTIONS:
        raise SidekinError(
            "The assistant's own files can be edited, but not moved, copied or trashed."
        )


def placed(scope: Scope, moves: list[tuple[Path, Path]]) -> list[tuple[Place, Place]]:
    reach = scope.services.reach
    starts = reach.places((source for source, _ in moves), follow=False)
    # A target can be in a stricter zone than its folder, by taking a guarded name.
    ends = [writable(scope, end) for end in reach.places((to for _, to in moves), follow=False)]
    return [*zip(starts, ends, strict=True)]


def moving(scope: Scope, moves: list[tuple[Path, Path]], where: str) -> Action:
    reach = scope.services.reach
    pairs = placed(scope, moves)
    scratch = reach.locate(SCRATCH_FOLDER).path
    if any(is_within(end.path, scratch) > is_within(start.path, scratch) for start, end in pairs):
        raise SidekinError(f"Nothing can be moved into {SCRATCH_FOLDER}, because that is emptied.")
    items = counted(len(moves), "item")

    def perform() -> str:
        for source, to in moves:
            scope.changes.move(source, to, as_written=is_within(source, scratch))
        return f"Moved {items} {where}."

    return Action(
        f"Move {items} {where}",
        perform,
        changing(chain(*pairs)),
        list_moves(reach, pairs),
        "list",
        _exposed(pairs),
        kinds=(Kind.FILES,),
    )


def list_moves(reach: Reach, moves: Iterable[tuple[Place, Place]]) -> str:
    """Each pair of folders once, with the names below it."""
    groups: dict[tuple[Path, Path], list[str]] = {}
    for start, end in moves:
        names = dict.fromkeys(visible(place.path.name) for place in (start, end))
        groups.setdefault((start.path.parent, end.path.parent), []).append(" → ".join(names))
    lines = []
    for folders, listed in groups.items():
        source, target = (folder_name(reach.shown(folder)) for folder in folders)
        lines.append(f"In {source}:" if source == target else f"From {source} to {target}:")
        lines += [f"• {name}" for name in listed]
    return "\n".join(lines)


def _exposed(moves: list[tuple[Place, Place]]) -> str:
    """Hidden files and keys are guarded by where they lie and what they are called."""
    home = Path.home().resolve()
    names = [
        visible(path.name)
        for start, end in moves
        if start.zone is not Zone.WORKSPACE and end.zone is not Zone.SENSITIVE
        for path in (start.path, *(inside_of(start) if end.zone is Zone.WORKSPACE else ()))
        if is_sensitive(path, home)
    ]
    listed = shorten(", ".join(names), 200)
    return (
        listed
        and f"It would no longer have to ask before reading hidden or private files: {listed}"
    )


def inside_of(place: Place) -> list[Path]:
    walk = () if place.path.is_symlink() else os.walk(place.path)
    paths = (Path(top, name) for top, folders, files in walk for name in (*folders, *files))
    return [*islice(paths, MOST_COUNTED)]
