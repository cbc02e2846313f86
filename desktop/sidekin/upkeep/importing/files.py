"""How each of the agent's files takes in its counterpart."""

import json
from collections.abc import Callable

from sidekin.home.disk import encode_like
from sidekin.home.handoff import HANDOFF_FILE
from sidekin.home.logs import CONVERSATION_HISTORY, EVENTS, UNPROCESSED_EVENTS
from sidekin.home.manual import MANUAL_FILE
from sidekin.home.proactive.job import PROACTIVE_FILE
from sidekin.home.soul import SOUL_FILE
from sidekin.home.task_history import TASK_HISTORY
from sidekin.home.todos import TODOS_FILE
from sidekin.home.user import USER_FILE
from sidekin.upkeep.importing.blocks import LONGEST_MERGED
from sidekin.upkeep.importing.jobs import all_switched_off, merge_proactive
from sidekin.upkeep.importing.logs import MEMORY_FILE, merge_log, merge_task_history
from sidekin.upkeep.importing.plan import LARGEST_LOG, Plan, Write
from sidekin.upkeep.importing.profile import merge_profile
from sidekin.upkeep.importing.settings import switch_heartbeat_off
from sidekin.upkeep.importing.source import Node
from sidekin.upkeep.importing.texts import (
    WAS_TEMPLATE,
    has_content,
    keep_whole,
    merge_soul,
    merge_text,
)
from sidekin.upkeep.importing.todos import merge_todos

HEARTBEAT_FILE = "HEARTBEAT.md"

# The profile is first, because it gives the zone of the times that the logs are written in.
MERGERS: dict[str, Callable[[Plan, Node, str], None]] = {
    USER_FILE: merge_profile,
    SOUL_FILE: merge_soul,
    "AGENTS.md": merge_text,
    "TASKS.md": merge_text,
    HEARTBEAT_FILE: merge_text,
    "CONSOLIDATION.md": merge_text,
    HANDOFF_FILE: merge_text,
    MANUAL_FILE: merge_text,
    "FORMAT.md": keep_whole,
    "GLOBAL_LIVING_UI.md": keep_whole,
    "MISSION_INDEX_TEMPLATE.md": keep_whole,
    PROACTIVE_FILE: merge_proactive,
    TODOS_FILE: merge_todos,
    MEMORY_FILE: merge_log,
    CONVERSATION_HISTORY: merge_log,
    UNPROCESSED_EVENTS: merge_log,
    EVENTS: merge_log,
    TASK_HISTORY: merge_task_history,
}


def bring_files(plan: Plan, folder: Node) -> None:
    """All that have our names, and that were not given another meaning already."""
    for name in MERGERS:
        if (node := folder.find(name)) and not node.used:
            bring_file(plan, node, name)


def bring_file(plan: Plan, node: Node | None, name: str) -> None:
    if node is None:
        return
    with plan.reading(node):
        if name == MANUAL_FILE and not plan.is_restore:
            plan.tell("Left out", node, "It is the other assistant's manual. Sidekin has its own.")
        elif plan.is_restore and _is_blank(plan, name):
            _restore(plan, node, name)
        else:
            MERGERS[name](plan, node, name)
    if name == HEARTBEAT_FILE and name in plan.writes and _may_run(plan.writes[name].data):
        switch_heartbeat_off(plan)


def _is_blank(plan: Plan, name: str) -> bool:
    """An empty queue of events is no sign of a fresh home: they may all have been dealt with."""
    return plan.is_untouched(name) and (name != UNPROCESSED_EVENTS or plan.is_untouched(EVENTS))


def _restore(plan: Plan, node: Node, name: str) -> None:
    data = node.data(LARGEST_LOG)
    if data == plan.our_data(name):
        return
    with plan.only_recording():
        MERGERS[name](plan, node, name)
    if name == PROACTIVE_FILE:
        data = encode_like(all_switched_off(plan, node.text()), data)
    plan.writes[name] = Write(data, keeps_history=False)  # Its own history comes with it.
    plan.tell("Replaced", name, WAS_TEMPLATE)


def _may_run(heartbeat: bytes) -> bool:
    return len(heartbeat) > LONGEST_MERGED or has_content(
        heartbeat.decode(json.detect_encoding(heartbeat), errors="replace")
    )
