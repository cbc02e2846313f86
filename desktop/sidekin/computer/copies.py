"""All that a copy takes along, judged item by item, since a copy can be read where it lands."""

from dataclasses import dataclass, field
from pathlib import Path

from sidekin.computer.failures import plainly
from sidekin.computer.reach import Reach
from sidekin.computer.states import LARGEST_KEPT, kind_of
from sidekin.computer.zones import Zone, Zones
from sidekin.core.errors import SidekinError
from sidekin.core.wording import size_in_words

MOST_COPIED = 5000
MOST_BYTES_COPIED = LARGEST_KEPT
_ORDINARY = (Zone.WORKSPACE, Zone.APPS, Zone.OUTSIDE)
_WRITABLE = (Zone.WORKSPACE, Zone.OUTSIDE, Zone.SENSITIVE)


@dataclass
class Copies:
    pairs: list[tuple[Path, Path]] = field(default_factory=list)
    """A folder comes before what is in it."""
    size: int = 0
    left_out: int = 0


def plan_copies(reach: Reach, tops: list[tuple[Path, Path]]) -> Copies:
    """A guarded item that was named is refused. One that lies inside a folder is left out."""
    zones, copies, named = Zones(reach.paths), Copies(), set(tops)
    waiting = tops[::-1]
    while waiting:
        source, target = pair = waiting.pop()
        if not _stays_guarded(zones.of(source), zones.of(target)):
            if pair in named:
                raise SidekinError(
                    f"{reach.shown(source)} is hidden or private, and its copy would not be, so "
                    "nothing was copied."
                )
            copies.left_out += 1
            continue
        with plainly(f"{reach.shown(source)} cannot be read"):
            status = source.lstat()
            if kind_of(status) == "folder":
                waiting += [(each, target / each.name) for each in sorted(source.iterdir())[::-1]]
            else:
                copies.size += status.st_size
        copies.pairs.append(pair)
        if len(copies.pairs) > MOST_COPIED or copies.size > MOST_BYTES_COPIED:
            raise SidekinError(
                f"Up to {size_in_words(MOST_BYTES_COPIED)} in {MOST_COPIED:,} items can be copied "
                "at a time, so nothing was copied."
            )
    return copies


def _stays_guarded(start: Zone | None, end: Zone | None) -> bool:
    return end in _WRITABLE and (start in _ORDINARY or start is end is Zone.SENSITIVE)
