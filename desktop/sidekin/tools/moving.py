"""Tools that move and copy files."""

import re
from itertools import chain
from pathlib import Path

from sidekin.agent.scope import Scope
from sidekin.computer.copies import plan_copies
from sidekin.computer.finding import expand
from sidekin.computer.moves import outermost, plan_moves
from sidekin.computer.reach import Place, Zone
from sidekin.core.actions import Action, Effect, Kind
from sidekin.core.tools import tool
from sidekin.core.wording import counted, size_in_words, visible
from sidekin.tools.places import Texts, as_meant, changing, discreetly, folder_name, in_home
from sidekin.tools.relocating import (
    check_zone,
    destination_at,
    list_moves,
    moving,
    placed,
    relocatable,
    starts_of,
)


@tool(
    Effect.UNDOABLE,
    ("Move scan.pdf into ~/Tax", {"paths": ["scan.pdf"], "destination": "~/Tax"}),
)
def move_files(scope: Scope, paths: Texts, destination: str) -> Action:
    """Move files into a folder, or rename one."""
    paths = [as_meant(scope, path) for path in paths]
    target = destination_at(scope, _where_to(scope, paths, destination))

    def plan() -> Action:
        sources = relocatable(scope, paths)
        into = _means_folder(paths, destination, sources[0], target)
        return moving(
            scope, plan_moves(sources, target, into=into), f"to {folder_name(target.shown)}"
        )

    return discreetly(scope, [*starts_of(scope, paths), target], plan)


@tool(
    Effect.UNDOABLE,
    ("Copy scan.pdf to ~/Backup", {"paths": ["scan.pdf"], "destination": "~/Backup"}),
)
def copy_files(scope: Scope, paths: Texts, destination: str) -> Action:
    """Copy files into a folder, or one under a new name."""
    reach = scope.services.reach
    paths = [as_meant(scope, path) for path in paths]
    starts = starts_of(scope, paths, copying=True)
    if len(paths) == 1 and destination.strip() in ("", Path(paths[0].strip()).name):
        destination = str(reach.typed(paths[0]).parent)  # "Make a copy of it" names no place.
    target = destination_at(scope, _where_to(scope, paths, destination))

    def plan() -> Action:
        sources = outermost([each for path in paths for each in expand(reach, path, follow=True)])
        for source in sources:
            check_zone(source)
        into = _means_folder(paths, destination, sources[0], target)
        return _copying(scope, plan_moves(sources, target, into=into, copying=True))

    return discreetly(scope, [*starts, target], plan)


def _where_to(scope: Scope, paths: list[str], destination: str) -> str:
    """A new folder with a bare name goes beside the files. Nobody would look in the workspace."""
    typed, name = scope.services.reach.typed, in_home(scope, destination)
    if renamed := _renamed(paths, destination):
        return renamed
    folders = {Path(path.strip()).parent for path in paths}
    is_bare = re.fullmatch(r"\w[\w -]*", name) and name.lower() != "workspace"
    if is_bare and len(folders) == 1 and not typed(name).exists():
        (folder,) = folders
        is_elsewhere = folder.is_absolute() or folder.parts[:1] == ("~",)
        return str(folder / name) if is_elsewhere and "*" not in str(folder) else name
    return name


def _renamed(paths: list[str], name: str) -> str | None:
    """A bare name with the file's own ending renames it where it lies."""
    if len(paths) != 1 or re.search(r"[\\/:]", name) or re.search(r"[*?]", paths[0]):
        return None
    old, new = Path(paths[0].strip()), Path(name.strip())
    is_new_name = new.suffix and new.suffix.lower() == old.suffix.lower() and new.name != old.name
    return str(old.parent / new) if is_new_name else None


def _means_folder(paths: list[str], destination: str, first: Place, target: Place) -> bool:
    """To send "report.pdf to Archive" means a folder, though there is none of that name yet."""
    loses_ending = bool(first.path.suffix) and not target.path.suffix and first.path.is_file()
    return loses_ending or destination.endswith(("/", "\\")) or "*" in "".join(paths)


def _copying(scope: Scope, tops: list[tuple[Path, Path]]) -> Action:
    reach, journal = scope.services.reach, scope.services.journal
    pairs, copies = placed(scope, tops), plan_copies(reach, tops)
    start, end = pairs[0]
    what = counted(len(pairs), "item")
    what += f" to {folder_name(reach.shown(end.path.parent))}"
    if len(pairs) == 1 and start.path.name != end.path.name:
        what += f" as {visible(end.path.name)}"
    left_out = f" Left out: {counted(copies.left_out, 'hidden or private item')}."
    left_out *= bool(copies.left_out)
    opens_up = end.zone is Zone.WORKSPACE and any(s.zone is Zone.OUTSIDE for s, _ in pairs)

    def perform() -> str:
        for source, to in copies.pairs:
            scope.changes.copy(source, to, as_written=journal.touched(source))
        return f"Copied {what}.{left_out}"

    return Action(
        f"Copy {what}",
        perform,
        changing(chain(*pairs)),
        f"{list_moves(reach, pairs)}\n{size_in_words(copies.size)} in all.{left_out}",
        "list",
        "It can read what is copied into the workspace without asking again." * opens_up,
        kinds=(Kind.FILES,),
    )
