"""TASK_HISTORY.md: one block for each finished task."""

from collections.abc import Sequence
from datetime import datetime

from sidekin.home.notes import inert_line

TASK_HISTORY = "TASK_HISTORY.md"


def history_entry(
    *,
    name: str,
    task_id: str,
    status: str,
    created: datetime,
    ended: datetime,
    summary: str,
    instruction: str,
    skills: Sequence[str],
    action_sets: Sequence[str],
) -> str:
    """The block, after a blank line. Times keep their zone, and an empty value has no line."""
    values = {
        "Task ID": f"`{task_id}`",
        "Status": status,
        "Created": created.isoformat(timespec="seconds"),
        "Ended": ended.isoformat(timespec="seconds"),
        "Summary": summary,
        "Instruction": instruction,
        "Skills": ", ".join(skills),
        "Action Sets": ", ".join(action_sets),
    }
    lines = (f"- **{label}:** {text}\n" for label in values if (text := inert_line(values[label])))
    return f"\n### Task: {inert_line(name) or 'Untitled'}\n{''.join(lines)}"
