"""What the layouts share."""

from typing import Any

from sidekin.upkeep.importing.copying import copy_folder
from sidekin.upkeep.importing.plan import Plan
from sidekin.upkeep.importing.source import Node
from sidekin.upkeep.importing.texts import bring_note


def read_config(plan: Plan, node: Node | None) -> dict[str, Any]:
    """Empty if it is missing, or is reported as unreadable."""
    if node:
        with plan.reading(node):
            return node.json()
    return {}


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def tell_keys(plan: Plan, node: Node | None) -> None:
    if node:
        name = f"Any keys in {node.name_within(plan.top)}"
        plan.tell("Left out", name, "Keys are never copied. Enter those that you need again.")
        node.used = True


def bring_notes(plan: Plan, folder: Node | None, within: str = "") -> None:
    copy_folder(plan, folder, plan.files.path(f"memory/{within}"), bring_note)


def bring_loose_notes(plan: Plan, folder: Node) -> None:
    """Markdown files beside the known ones are things that the agent was told or wrote down."""
    for node in folder.children:
        if not node.used and node.name.lower().endswith(".md") and node.name[0] != ".":
            with plan.reading(node):
                if bring_note(plan, node, plan.files.path(f"memory/{node.name}")):
                    plan.tell("Added", f"memory/{node.name}")


def bring_workspace(plan: Plan, folder: Node | None) -> None:
    reasons = {
        "tmp": "It only holds scratch files.",
        "living_ui": "These apps were built for the other assistant, and cannot run here.",
    }
    for name, reason in reasons.items():
        if folder and (inner := folder.find(name)):
            inner.used = True
            if inner.children:
                plan.tell("Left out", inner, reason)
    copy_folder(plan, folder, plan.paths.workspace)
