"""Checking a whole batch of moves before any is made."""

import os
from pathlib import Path

from sidekin.computer.reach import Place
from sidekin.computer.sensitive import folded
from sidekin.computer.states import is_respelling, kind_of
from sidekin.computer.zones import status_of
from sidekin.core.errors import SidekinError
from sidekin.core.wording import visible


def outermost(places: list[Place]) -> list[Place]:
    """Each once, and none that would go along with its folder anyway. Raises if one is missing."""
    by_path = {place.path: place for place in places}
    for place in by_path.values():
        if not status_of(place.path):
            raise SidekinError(f"{place.shown} does not exist.")
    return [place for place in by_path.values() if by_path.keys().isdisjoint(place.path.parents)]


def plan_moves(sources: list[Place], destination: Place, *, into: bool) -> list[tuple[Path, Path]]:
    """Each source and where it would go.

    One source with a destination that is not a folder is a rename, unless `into` says that the
    destination is a folder still to be made. What is already in place is left out.
    """
    sources = outermost(sources)
    if not sources:
        raise SidekinError("Name at least one file to move.")
    found = status_of(destination.path)
    is_folder = found is not None and kind_of(found) == "folder"
    alone = len(sources) == 1 and not into
    renaming = alone and (not is_folder or is_respelling(sources[0].path, destination.path))
    folder = destination.path.parent if renaming else destination.path
    nearest = next((path for path in (folder, *folder.parents) if status_of(path)), folder)
    if not os.path.isdir(nearest):  # noqa: PTH112 (Path.is_dir can raise.)
        raise SidekinError(f"{visible(nearest.name)} is a file, so nothing can be moved into it.")

    moves = []
    taken: dict[str, Place] = {}
    for source in sources:
        target = destination.path if renaming else folder / source.path.name
        # A wildcard often matches the destination too, and what is in it already.
        if target == source.path or (source.path == folder and len(sources) > 1):
            continue
        if folder.is_relative_to(source.path):
            raise SidekinError(f"{source.shown} cannot be moved into itself.")
        if status_of(target) and not is_respelling(source.path, target):
            shown = destination.shown + ("" if renaming else f"/{visible(target.name)}")
            raise SidekinError(f"{shown} already exists, so nothing was moved. Use another name.")
        if (other := taken.setdefault(folded(target.name), source)) is not source:
            raise SidekinError(
                f"{other.shown} and {source.shown} have the same name, so nothing was moved."
            )
        moves.append((source.path, target))
    if not moves:
        raise SidekinError("There is nothing to move: it is all there already.")
    return moves
