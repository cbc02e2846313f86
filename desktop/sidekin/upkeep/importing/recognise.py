"""Which program a folder belongs to, also when the user chose the one above it or one inside."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.core.wording import visible
from sidekin.upkeep.backup import BACKUP_NAME
from sidekin.upkeep.export import MANIFEST
from sidekin.upkeep.importing.layouts.axiom import read_axiom
from sidekin.upkeep.importing.layouts.clotho import read_clotho
from sidekin.upkeep.importing.layouts.craftbot import read_craftbot
from sidekin.upkeep.importing.layouts.own import read_backup, read_own
from sidekin.upkeep.importing.layouts.starter import read_starter
from sidekin.upkeep.importing.plan import Plan
from sidekin.upkeep.importing.skills import bring_skills, skill_folders
from sidekin.upkeep.importing.source import CLUTTER, Node

DEEPEST_SEARCH = 2
MOST_SEARCHED = 2000


@dataclass(frozen=True)
class Layout:
    name: str
    read: Callable[[Plan, Node], None]
    inner_folders: tuple[str, ...] = ()
    """Choosing one of these means the folder around it."""


OWN = Layout("a Sidekin export", read_own, ("agent_file_system",))
BACKUP = Layout("a Sidekin backup", read_backup)
CRAFTBOT = Layout("CraftBot", read_craftbot, ("agent_file_system",))
AXIOM = Layout("Axiom", read_axiom, ("config", "memory"))
CLOTHO = Layout("Clotho", read_clotho, ("workspace",))
STARTER = Layout("a file memory starter", read_starter, ("memory",))
SKILLS = Layout("a folder of skills", bring_skills)

# The first that fits wins. Each group needs one of its paths to exist.
_SIGNS: tuple[tuple[Layout, *tuple[tuple[str, ...], ...]], ...] = (
    (OWN, (MANIFEST,)),
    (OWN, ("sidekin.db",), ("agent_file_system",)),
    (BACKUP, ("sidekin.db",)),
    (CRAFTBOT, ("agent_file_system",)),
    (CLOTHO, ("PERSONALITY.md", "workspace/PERSONALITY.md")),
    (CRAFTBOT, ("CONVERSATION_HISTORY.md", "EVENT_UNPROCESSED.md", "TASK_HISTORY.md")),
    (CRAFTBOT, ("PROACTIVE.md", "GLOBAL_LIVING_UI.md", "MISSION_INDEX_TEMPLATE.md", "EVENT.md")),
    (AXIOM, ("memory/SOUL.md", "memory/users", "memory/wiki", "db/axiom.db")),
    (AXIOM, ("config/AGENTS.md", "config/HEARTBEAT.md", "config/CONSOLIDATION.md")),
    (STARTER, ("profile.md",)),
    (AXIOM, ("SOUL.md", "MEMORY.md"), ("users", "wiki", "daily")),
    (AXIOM, ("memory/MEMORY.md",)),
    (AXIOM, ("HEARTBEAT.md", "CONSOLIDATION.md"), ("CONSOLIDATION.md", "TASKS.md")),
    (CRAFTBOT, ("SOUL.md", "MEMORY.md")),
    (CLOTHO, ("USER.md", "workspace/USER.md"), ("AGENTS.md", "workspace/AGENTS.md")),
    (CLOTHO, ("profiles.json",), ("config.json",)),
)
# Too common to go looking for, but enough in the very folder that was chosen.
_HINTS = {"USER.md": CRAFTBOT, "FORMAT.md": CRAFTBOT, "tasks.json": STARTER}


def recognise(chosen: Node, home: Path) -> tuple[Layout, Node]:
    """The layout, and the folder that is its top."""
    if chosen.path and chosen.path.is_relative_to(home.resolve()):
        inside = chosen.path.relative_to(home.resolve()).parts
        if inside[:1] != ("backups",):
            raise SidekinError("That is Sidekin's own folder, so it has all of this already.")
    if BACKUP_NAME.match(chosen.name):  # By its files alone, it would be taken for CraftBot's.
        return BACKUP, chosen
    outer = chosen.parent and _layout_of(chosen.parent)
    if outer and chosen.parent and chosen.name.casefold() in outer.inner_folders:
        return outer, chosen.parent
    level = [chosen]
    for _ in range(DEEPEST_SEARCH + 1):
        found = [(layout, node) for node in level if (layout := _layout_of(node))]
        if len(found) == 1:
            return found[0]
        if found:
            names = ", ".join(visible(node.name_within(chosen)) for _, node in found[:8])
            raise SidekinError(f"There is more than one assistant in it. Choose one of: {names}.")
        level = [each for node in level for each in _folders(node) if each.path != home.resolve()]
        del level[MOST_SEARCHED:]
    with suppress(SidekinError):
        hint = next((layout for name, layout in _HINTS.items() if chosen.find(name)), None)
        if hint and not chosen.find("SKILL.md"):
            return hint, chosen
    if any(skill_folders(chosen)):
        return SKILLS, chosen
    raise SidekinError(
        f"There is nothing to import in {visible(chosen.name)}. Choose the folder of CraftBot, "
        "Axiom, Clotho or a file memory starter, a folder of skills, or a Sidekin export."
    )


def _layout_of(folder: Node) -> Layout | None:
    with suppress(SidekinError):  # It cannot be read.
        if not folder.find("SKILL.md"):
            return next((kind for kind, *needs in _SIGNS if _has(folder, needs)), None)
    return None


def _has(folder: Node, groups: list[tuple[str, ...]]) -> bool:
    return all(folder.find(*paths) for paths in groups)


def _folders(parent: Node) -> list[Node]:
    """Hidden folders belong to other programs, and what is in a skill belongs to the skill."""
    with suppress(SidekinError):
        if not parent.find("SKILL.md"):
            return [
                node
                for node in parent.children
                if node.is_folder
                and node.name.casefold() not in CLUTTER
                and (node.name[0] != "." or node.name == ".clotho")
            ]
    return []
