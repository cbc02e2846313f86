"""The tool that sorts a folder's files into subfolders, by rules."""

import re
from contextlib import suppress
from datetime import datetime, tzinfo
from itertools import chain
from pathlib import Path

from sidekin.agent.scope import Scope
from sidekin.computer.finding import NoMatchError, expand
from sidekin.computer.moves import plan_moves
from sidekin.computer.reach import Place
from sidekin.core.actions import Action, Effect
from sidekin.core.errors import SidekinError
from sidekin.core.tools import tool
from sidekin.tools.places import Texts, discreetly, folder_name, in_home
from sidekin.tools.relocating import destination_at, moving, starts_of, writable

_UNFINISHED = (".part", ".partial", ".crdownload", ".download")
# The whole of a folder's name. Models write it with any brackets, or with none.
_PERIOD = re.compile(r"(?<![^/])[{<\[]?(?:by )?(?:(year|yyyy)|month)[}>\]]?(?![^/])", re.IGNORECASE)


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
    split = [*map(_read_rule, rules)]
    if not split or not all(map(all, split)) or any("*" in name for _, name in split):
        raise SidekinError('Give rules such as "*.pdf -> Documents" or "* -> {year}".')
    patterns = [str(place.path / pattern) for pattern, _ in split]
    targets = [destination_at(scope, str(place.path / name)) for _, name in split]

    def plan() -> Action:
        groups: dict[str, list[Place]] = {}
        taken: set[Place] = set()
        for pattern, (_, name) in zip(patterns, split, strict=True):
            with suppress(NoMatchError):
                for file in expand(reach, pattern):
                    if file not in taken and _is_sortable(file.path, pattern):
                        subfolder = _dated(name, file.path, scope.now.tzinfo)
                        groups.setdefault(subfolder, []).append(writable(scope, file))
                        taken.add(file)
        if not taken:
            raise SidekinError(f"No file in {place.shown} fits any of the rules.")
        planned = (
            plan_moves(files, destination_at(scope, str(place.path / subfolder)), into=True)
            for subfolder, files in sorted(groups.items())
        )
        return moving(scope, [*chain(*planned)], f"into folders in {folder_name(place.shown)}")

    return discreetly(scope, [*starts_of(scope, patterns), *targets], plan)


def _read_rule(rule: str) -> tuple[str, str]:
    """The pattern and the subfolder. A period is the subfolder, on whichever side it stands."""
    left, right = (side.strip() for side in rule.rpartition("->")[::2])
    if _PERIOD.fullmatch(left):
        return right if "*" in right else "*", left
    return left, right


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
