"""Checking a whole batch of moves or copies before any is made."""

import os
import re
from itertools import count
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


def plan_moves(
    sources: list[Place], destination: Place, *, into: bool, copying: bool = False
) -> list[tuple[Path, Path]]:
    """Each source and where it would go.

    One source with a destination that is not a folder is a rename, unless `into` says that the
    destination is a folder still to be made. What is already in place is left out, or with
    `copying` is given a name beside its own.
    """
    verb, done = ("copy", "copied") if copying else ("move", "moved")
    sources = outermost(sources)
    if not sources:
        raise SidekinError(f"Name at least one file to {verb}.")
    found = status_of(destination.path)
    is_folder = found is not None and kind_of(found) == "folder"
    alone = len(sources) == 1 and not into
    is_itself = copying and sources[0].path == destination.path
    is_respelt = not copying and is_respelling(sources[0].path, destination.path)
    renaming = alone and (not is_folder or is_itself or is_respelt)
    folder = destination.path.parent if renaming else destination.path
    nearest = next((path for path in (folder, *folder.parents) if status_of(path)), folder)
    if not os.path.isdir(nearest):  # noqa: PTH112 (Path.is_dir can raise.)
        raise SidekinError(f"{visible(nearest.name)} is a file, so nothing can be {done} into it.")

    moves = []
    taken: dict[str, Place] = {}
    for source in sources:
        target = destination.path if renaming else folder / source.path.name
        if copying and target == source.path:
            target = _beside(target)
        # A wildcard often matches the destination too, and what is in it already.
        if target == source.path or (source.path == folder and len(sources) > 1):
            continue
        if folder.is_relative_to(source.path):
            raise SidekinError(f"{source.shown} cannot be {done} into itself.")
        if status_of(target) and (copying or not is_respelling(source.path, target)):
            shown = destination.shown + ("" if renaming else f"/{visible(target.name)}")
            raise SidekinError(f"{shown} already exists, so nothing was {done}. Use another name.")
        if (other := taken.setdefault(folded(target.name), source)) is not source:
            raise SidekinError(
                f"{other.shown} and {source.shown} have the same name, so nothing was {done}."
            )
        moves.append((source.path, target))
    if not moves:
        raise SidekinError(f"There is nothing to {verb}: it is all there already.")
    return moves


def _beside(path: Path) -> Path:
    """The first free name of "cv (copy).docx", "cv (copy 2).docx" and so on."""
    ending = re.search(r"(?<=.)(\.tar)?\.\w+$", path.name) if path.is_file() else None
    suffix = ending[0] if ending else ""
    labels = ("copy" if number == 1 else f"copy {number}" for number in count(1))
    names = (f"{path.name.removesuffix(suffix)} ({label}){suffix}" for label in labels)
    return next(free for free in map(path.with_name, names) if not status_of(free))
