"""Tools with which the agent consults its manual, and proposes changes to itself."""

from dataclasses import replace
from typing import Literal

from sidekin.agent.scope import Scope
from sidekin.computer.editing import replace_once
from sidekin.core.actions import Action, Effect, Result
from sidekin.core.tools import tool
from sidekin.core.wording import one_line
from sidekin.home.manual import MANUAL_FILE, read_topic, with_learned_fix
from sidekin.home.notes import Notes
from sidekin.skills.skill_md import skill_file, skill_name
from sidekin.tools.own_files import change_own_file


@tool(Effect.READS, ("How do approvals work in this app?", {"topic": "Approvals"}))
async def read_manual(scope: Scope, topic: str) -> Result:
    """Read one topic of your manual."""
    text = read_topic(scope.services.records.files.read(MANUAL_FILE).text, topic)
    return Result(text, scope.services.marks.sources(MANUAL_FILE, text))


@tool(Effect.UNDOABLE)
def record_fix(scope: Scope, topic: str, fix: str) -> Action:
    """Add to your manual how you solved a problem that will come up again."""
    return change_own_file(
        scope,
        MANUAL_FILE,
        lambda text: with_learned_fix(text, topic, fix, scope.now.date()),
        "Add a fix to its manual",
        f"Added to the manual: {fix}",
    )


@tool(
    Effect.REACHES_OUTSIDE,
    (
        "Keep your answers shorter from now on",
        {"file": "SOUL.md", "section": "Tone", "new": "Keep answers short"},
    ),
)
def edit_instructions(
    scope: Scope,
    file: Literal["SOUL.md", "USER.md", "FORMAT.md", "AGENTS.md"],
    new: str,
    old: str = "",
    section: str = "Notes",
) -> Action:
    """Change your character (SOUL.md), the user's profile (USER.md), document style (FORMAT.md) or
    rules (AGENTS.md), when the user asks. Replaces old, or else adds a line to a section.
    """

    def change(text: str) -> str:
        if old:
            return replace_once(text, old, new, file)
        return Notes(text).with_entries(section, [new]).text

    return change_own_file(scope, file, change, f"Change {file}", f"Changed {file}")


@tool(Effect.REACHES_OUTSIDE)
def save_skill(scope: Scope, name: str, description: str, instructions: str) -> Action:
    """Save a way of working as a skill. description: when to use it. instructions: its steps,
    with $ARGUMENTS for what varies.
    """
    file, text = skill_file(name, description, instructions)
    name = skill_name(name)
    action = change_own_file(
        scope, file, lambda _: text, f"Save the skill /{name}", f"Saved the skill /{name}"
    )
    if scope.services.records.files.path(file).exists():
        return action  # Only a diff shows what would be lost.
    return replace(
        action, detail=f"{one_line(description)}\n\n{instructions.strip()}", style="text"
    )
