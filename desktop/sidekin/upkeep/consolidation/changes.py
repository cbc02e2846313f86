"""The typed changes that a model may propose, and reading them from its answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sidekin.core.wording import one_line
from sidekin.memory.passage import Passage
from sidekin.upkeep.consolidation.inbox import Said

ACTIONS = ("ignore", "add", "update", "supersede", "conflict", "profile")
CATEGORIES = ("fact", "preference", "person", "plan")
PROFILE_FIELDS = ("Preferred Name", "Full Name", "Email", "Location", "Job", "Language")
LONGEST_FACT = 240


@dataclass(frozen=True)
class Change:
    action: str
    said: Said
    text: str
    old: Passage | None
    category: str
    topic: str
    """The note that it goes in, or the field of USER.md."""
    inferred: bool


def schema(batch: Sequence[Said], known: Sequence[Passage]) -> dict[str, Any]:
    fields = {
        "message": {"enum": [*range(1, len(batch) + 1)]},
        "action": {"enum": [*ACTIONS]},
        "fact": {"type": "string", "maxLength": LONGEST_FACT},
        "old": {"enum": [*range(len(known) + 1)]},
        "category": {"enum": [*CATEGORIES]},
        "topic": {"type": "string", "maxLength": 40},
        "inferred": {"type": "boolean"},
    }
    item = {"type": "object", "properties": fields, "required": ["message", "action", "fact"]}
    return {"type": "array", "items": item, "maxItems": 2 * len(batch) + 2}


def read_changes(
    answer: dict[str, Any], batch: Sequence[Said], known: Sequence[Passage]
) -> list[Change] | None:
    """None unless all of it has the right shape, since half an answer would lose the rest."""
    items = answer.get("changes")
    if not isinstance(items, list):
        return None
    changes = []
    for item in items:
        if not isinstance(item, dict) or item.get("action") not in ACTIONS:
            return None
        if item["action"] == "ignore":
            continue
        said, text = _numbered(batch, item.get("message")), item.get("fact")
        if not said or not isinstance(text, str):
            return None
        category, topic = item.get("category"), item.get("topic")
        changes.append(
            Change(
                *(item["action"], said, one_line(text), _numbered(known, item.get("old"))),
                category=category if category in CATEGORIES else "fact",
                topic=one_line(topic) if isinstance(topic, str) else "",
                inferred=item.get("inferred") is True,
            )
        )
    return changes


def _numbered(items: Sequence[Any], number: object) -> Any:
    return {str(n): item for n, item in enumerate(items, 1)}.get(str(number))
