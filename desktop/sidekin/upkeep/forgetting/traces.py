"""Where something occurs in the home, in words for the user."""

from dataclasses import dataclass

from sidekin.core.wording import counted, visible

MOST_DOCUMENTS_NAMED = 20


@dataclass(frozen=True)
class Place:
    name: str
    count: int
    excerpts: tuple[str, ...] = ()
    """A few. There are none once it is forgotten."""


@dataclass(frozen=True)
class Traces:
    places: tuple[Place, ...] = ()
    """What forgetting removes, or has removed."""
    old: tuple[Place, ...] = ()
    """Old chats and logs, which keep it for the user's eyes unless it is forgotten everywhere."""
    documents: tuple[str, ...] = ()
    """The user's own files that hold it, from the home. They are left alone."""
    unreachable: tuple[str, ...] = ()
    """Copies outside the home."""
    missed: tuple[str, ...] = ()
    """Files in the home that could not be searched or changed, each with the reason."""
    is_forgotten: bool = False

    @property
    def is_found(self) -> bool:
        return bool(self.places or self.old or self.documents)

    @property
    def summary(self) -> str:
        """With no excerpt and no file's name, so that it can be stored."""
        lines = [f"{title} {_listed(places)}." for title, places in self._groups() if places]
        if self.documents:
            lines.append(f"Left alone: {counted(len(self.documents), 'file')} of your own.")
        if self.missed:
            lines.append(f"{counted(len(self.missed), 'file')} could not be searched or changed.")
        return "\n".join([*self._opening(), *lines, *self.unreachable])

    def __str__(self) -> str:
        lines = self._opening()
        for title, places in self._groups():
            lines += [title] * bool(places)
            for place in places:
                lines.append(f"  {place.name}: {place.count:,}")
                lines += [f"    {visible(excerpt)}" for excerpt in place.excerpts]
        for title, names in (
            ("Your own files, which are left alone:", self.documents),
            ("Not searched or not changed:", self.missed),
        ):
            lines += [title] * bool(names)
            lines += [f"  {visible(name)}" for name in names[:MOST_DOCUMENTS_NAMED]]
            if (more := len(names) - MOST_DOCUMENTS_NAMED) > 0:
                lines.append(f"  and {more:,} more")
        return "\n".join([*lines, *self.unreachable])

    def _opening(self) -> list[str]:
        return [] if self.is_found else ["It was not found anywhere."]

    def _groups(self) -> list[tuple[str, tuple[Place, ...]]]:
        if self.is_forgotten:
            return [("Removed from:", self.places), ("Kept for your eyes only in:", self.old)]
        stays = "Stays for your eyes only, unless you forget it everywhere:"
        return [("Will be removed from:", self.places), (stays, self.old)]


def _listed(places: tuple[Place, ...]) -> str:
    return "; ".join(f"{place.name} ({place.count:,})" for place in places)
