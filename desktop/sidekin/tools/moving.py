"""Tools that move and copy files, and put them in the trash."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, tzinfo
from itertools import chain, islice
from pathlib import Path

from sidekin.agent.scope import Scope
from sidekin.computer.copies import plan_copies
from sidekin.computer.finding import MOST_EXPANDED, NoMatchError, expand, split_wildcards
from sidekin.computer.moves import outermost, plan_moves
from sidekin.computer.reach import Place, Reach, Zone
from sidekin.computer.sensitive import is_sensitive
from sidekin.computer.zones import SCRATCH_FOLDER, is_within
from sidekin.core.actions import Action, Effect, Kind, Result
from sidekin.core.errors import SidekinError
from sidekin.core.tools import tool
from sidekin.core.wording import counted, shorten, size_in_words, visible
from sidekin.tools.places import Texts, as_meant, changing, discreetly, folder_name, in_home

_MOST_COUNTED = 10_000
_UNFINISHED = (".part", ".partial", ".crdownload", ".download")
# The whole of a folder's name. Models write it with any brackets, or with none.
_PERIOD = re.compile(r"(?<![^/])[{<\[]?(?:by )?(?:(year|yyyy)|month)[}>\]]?(?![^/])", re.IGNORECASE)


@tool(
    Effect.UNDOABLE,
    ("Move scan.pdf into ~/Tax", {"paths": ["scan.pdf"], "destination": "~/Tax"}),
)
def move_files(scope: Scope, paths: Texts, destination: str) -> Action:
    """Move files into a folder, or rename one."""
    paths = [as_meant(scope, path) for path in paths]
    target = _destination(scope, _where_to(scope, paths, destination))

    def plan() -> Action:
        sources = _relocatable(scope, paths)
        into = _means_folder(paths, destination, sources[0], target)
        return _moving(
            scope, plan_moves(sources, target, into=into), f"to {folder_name(target.shown)}"
        )

    return discreetly(scope, [*_starts(scope, paths), target], plan)


@tool(
    Effect.UNDOABLE,
    ("Copy scan.pdf to ~/Backup", {"paths": ["scan.pdf"], "destination": "~/Backup"}),
)
def copy_files(scope: Scope, paths: Texts, destination: str) -> Action:
    """Copy files into a folder, or one under a new name."""
    reach = scope.services.reach
    paths = [as_meant(scope, path) for path in paths]
    starts = _starts(scope, paths, copying=True)
    if len(paths) == 1 and destination.strip() in ("", Path(paths[0].strip()).name):
        destination = str(reach.typed(paths[0]).parent)  # "Make a copy of it" names no place.
    target = _destination(scope, _where_to(scope, paths, destination))

    def plan() -> Action:
        sources = outermost([each for path in paths for each in expand(reach, path, follow=True)])
        for source in sources:
            _check_zone(source)
        into = _means_folder(paths, destination, sources[0], target)
        return _copying(scope, plan_moves(sources, target, into=into, copying=True))

    return discreetly(scope, [*starts, target], plan)


@tool(
    Effect.UNDOABLE,
    (
        "Tidy my Desktop",
        {"folder": "~/Desktop", "rules": ["*.pdf -> Documents", "*.jpg -> Pictures"]},
    ),
)
def sort_files(scope: Scope, folder: str, rules: Texts) -> Action:
    """Sort a folder's files into subfolders in one go. Each rule is "name or pattern -> subfolder",
    and the first that fits a file wins.
    """
    reach = scope.services.reach
    place = reach.locate(in_home(scope, folder))
    split = [[side.strip() for side in rule.rpartition("->")[::2]] for rule in rules]
    if len(split) == 1 and _PERIOD.fullmatch(split[0][0]):  # Small models turn this rule round.
        split = [["*", split[0][0]]]
    if not split or not all(map(all, split)) or any("*" in name for _, name in split):
        raise SidekinError('Give rules such as "*.pdf -> Documents" or "* -> {year}".')
    patterns = [str(place.path / pattern) for pattern, _ in split]
    targets = [_destination(scope, str(place.path / name)) for _, name in split]

    def plan() -> Action:
        groups: dict[str, list[Place]] = {}
        taken: set[Place] = set()
        for pattern, (_, name) in zip(patterns, split, strict=True):
            with suppress(NoMatchError):
                for file in expand(reach, pattern):
                    if file not in taken and _is_sortable(file.path, pattern):
                        subfolder = _dated(name, file.path, scope.now.tzinfo)
                        groups.setdefault(subfolder, []).append(_writable(scope, file))
                        taken.add(file)
        if not taken:
            raise SidekinError(f"No file in {place.shown} fits any of the rules.")
        planned = (
            plan_moves(files, _destination(scope, str(place.path / subfolder)), into=True)
            for subfolder, files in sorted(groups.items())
        )
        return _moving(scope, [*chain(*planned)], f"into folders in {folder_name(place.shown)}")

    return discreetly(scope, [*_starts(scope, patterns), *targets], plan)


@tool(Effect.UNDOABLE, ("Delete draft.txt", {"paths": ["draft.txt"]}))
def trash_files(scope: Scope, paths: Texts) -> Action:
    """Delete files or folders."""
    paths = [as_meant(scope, path) for path in paths]

    def plan() -> Action:
        places = _relocatable(scope, paths)
        inside = [len(_inside(place)) for place in places]

        def perform() -> Result:
            for place in places:
                scope.changes.trash(place.path)
            return Result(f"Put {counted(len(places), 'item')} in the trash.")

        return Action(
            f"Put {counted(len(places), 'item')} in the trash",
            perform,
            changing(places),
            "\n".join(map(_describe, places, inside)),
            "list",
            kinds=(Kind.DELETING, Kind.FILES),
            removes=len(places) + sum(inside),
        )

    return discreetly(scope, _starts(scope, paths), plan)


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


def _is_sortable(path: Path, pattern: str) -> bool:
    """Moving a download that is still arriving would break it, so a rule has to name its kind."""
    suffix = path.suffix.lower()
    return not path.is_dir() and (suffix not in _UNFINISHED or pattern.lower().endswith(suffix))


def _dated(subfolder: str, file: Path, zone: tzinfo | None) -> str:
    """With the year or month of the file's last change, so that no model has to read a listing."""
    if not _PERIOD.search(subfolder):
        return subfolder
    try:
        changed = datetime.fromtimestamp(file.lstat().st_mtime, zone)
    except (ValueError, OverflowError, OSError):  # Archives and cameras set wild dates.
        return _PERIOD.sub("Undated", subfolder)
    return _PERIOD.sub(lambda found: f"{changed:%Y}" if found[1] else f"{changed:%Y-%m}", subfolder)


def _destination(scope: Scope, text: str) -> Place:
    return _writable(scope, scope.services.reach.locate(text))


def _writable(scope: Scope, place: Place) -> Place:
    _check_zone(place)
    scope.services.reach.may_write(place)
    return place


def _placed(scope: Scope, moves: list[tuple[Path, Path]]) -> list[tuple[Place, Place]]:
    reach = scope.services.reach
    starts = reach.places((source for source, _ in moves), follow=False)
    # A target can be in a stricter zone than its folder, by taking a guarded name.
    ends = [_writable(scope, end) for end in reach.places((to for _, to in moves), follow=False)]
    return [*zip(starts, ends, strict=True)]


def _moving(scope: Scope, moves: list[tuple[Path, Path]], where: str) -> Action:
    reach = scope.services.reach
    pairs = _placed(scope, moves)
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
        _list_moves(reach, pairs),
        "list",
        _exposed(pairs),
        kinds=(Kind.FILES,),
    )


def _copying(scope: Scope, tops: list[tuple[Path, Path]]) -> Action:
    reach, journal = scope.services.reach, scope.services.journal
    pairs, copies = _placed(scope, tops), plan_copies(reach, tops)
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
        f"{_list_moves(reach, pairs)}\n{size_in_words(copies.size)} in all.{left_out}",
        "list",
        "It can read what is copied into the workspace without asking again." * opens_up,
        kinds=(Kind.FILES,),
    )


def _exposed(moves: list[tuple[Place, Place]]) -> str:
    """Hidden files and keys are guarded by where they lie and what they are called."""
    home = Path.home().resolve()
    names = [
        visible(path.name)
        for start, end in moves
        if start.zone is not Zone.WORKSPACE and end.zone is not Zone.SENSITIVE
        for path in (start.path, *(_inside(start) if end.zone is Zone.WORKSPACE else ()))
        if is_sensitive(path, home)
    ]
    listed = shorten(", ".join(names), 200)
    return (
        listed
        and f"It would no longer have to ask before reading hidden or private files: {listed}"
    )


def _list_moves(reach: Reach, moves: Iterable[tuple[Place, Place]]) -> str:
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


def _starts(scope: Scope, paths: list[str], *, copying: bool = False) -> list[Place]:
    """Where each path leads, found without looking at what is there."""
    if not 0 < len(paths) <= MOST_EXPANDED:
        raise SidekinError(f"Name from 1 to {MOST_EXPANDED:,} paths.")
    found = [split_wildcards(scope.services.reach, path, follow=copying) for path in paths]
    for place, wildcards in found:
        _check_zone(place)
        if not wildcards and not copying:
            scope.services.reach.may_relocate(place)
    return [place for place, _ in found]


def _relocatable(scope: Scope, paths: list[str]) -> list[Place]:
    reach = scope.services.reach
    places = outermost([place for path in paths for place in expand(reach, path)])
    for place in places:
        _check_zone(place)
        reach.may_relocate(place)
    return places


def _check_zone(place: Place) -> None:
    """A card for a move shows no content, so instructions may not arrive or leave that way."""
    if place.zone is Zone.INSTRUCTIONS:
        raise SidekinError(
            "The assistant's own files can be edited, but not moved, copied or trashed."
        )


def _inside(place: Place) -> list[Path]:
    walk = () if place.path.is_symlink() else os.walk(place.path)
    paths = (Path(top, name) for top, folders, files in walk for name in (*folders, *files))
    return [*islice(paths, _MOST_COUNTED)]


def _describe(place: Place, inside: int) -> str:
    more = " or more" if inside == _MOST_COUNTED else ""
    return f"{place.shown}/ with {counted(inside, 'item')}{more}" if inside else place.shown
