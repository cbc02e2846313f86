"""What an import would do, or did, in words."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from sidekin.core.wording import visible

Outcome = Literal["Added", "Replaced", "Merged", "Switched off", "Kept as it is here", "Left out"]
_KINDS = ("Job", "Skill", "Model", "Connected tool", "To-do", "Chat")


@dataclass(frozen=True)
class Item:
    outcome: Outcome
    name: str
    detail: str = ""


@dataclass(frozen=True)
class Line:
    names: tuple[str, ...]
    detail: str

    def listed(self, most: int) -> str:
        """Such as "Skills a, b and 3 more"."""
        names, lead = self.names, ""
        if len(names) > 1 and (kind := _kind(names[0])):
            names, lead = tuple(name.removeprefix(f"{kind} ") for name in names), f"{kind}s "
        more = f" and {len(names) - most:,} more" if len(names) > most else ""
        return lead + ", ".join(names[:most]) + more


@dataclass(frozen=True)
class Report:
    source: str
    """Such as "Clotho"."""
    place: str
    items: tuple[Item, ...]
    changes_anything: bool
    backup: Path | None = None
    """None in a preview, and when there was nothing to do."""

    @property
    def headline(self) -> str:
        if not self.changes_anything:
            return f"There is nothing new to import from {self.source}"
        return f"{'Imported' if self.backup else 'Ready to import'} from {self.source}"

    def groups(self) -> dict[Outcome, list[Line]]:
        """Items of one kind with the same outcome and reason share a line."""
        groups: dict[Outcome, list[Line]] = {}
        for outcome in get_args(Outcome):
            alike: dict[tuple[str, str], list[str]] = {}
            for item in dict.fromkeys(self.items):
                if item.outcome == outcome:
                    kind = _kind(item.name) or ("" if item.detail else item.name)
                    alike.setdefault((kind, visible(item.detail)), []).append(visible(item.name))
            if alike:
                groups[outcome] = [Line((*names,), why) for (_, why), names in alike.items()]
        return groups


def _kind(name: str) -> str:
    return next((kind for kind in _KINDS if name.startswith(f"{kind} ")), "")
