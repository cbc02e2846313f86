"""Clotho: ~/.clotho, or its workspace/ alone."""

import json

from sidekin.core.errors import SidekinError
from sidekin.home.handoff import HANDOFF_FILE
from sidekin.home.logs import CONVERSATION_HISTORY, LogEntry
from sidekin.home.markdown import split_lines
from sidekin.home.proactive.job import Timing
from sidekin.home.soul import SOUL_FILE
from sidekin.home.user import USER_FILE
from sidekin.upkeep.importing.files import bring_file
from sidekin.upkeep.importing.jobs import add_job, new_job
from sidekin.upkeep.importing.layouts.common import (
    bring_workspace,
    items,
    read_config,
    table,
    tell_keys,
)
from sidekin.upkeep.importing.logs import Entry, add_entries, users_time
from sidekin.upkeep.importing.plan import LARGEST_LOG, Plan
from sidekin.upkeep.importing.settings import offer_model, offer_server
from sidekin.upkeep.importing.skills import bring_skills
from sidekin.upkeep.importing.source import Node

LARGEST_JOB = 200_000
_FILES = {"USER.md": USER_FILE, "PERSONALITY.md": SOUL_FILE, "AGENTS.md": HANDOFF_FILE}
_SPEAKERS = {"user": "user", "assistant": "agent"}


def read_clotho(plan: Plan, top: Node) -> None:
    workspace = None if top.find(*_FILES) else top.find("workspace")
    for theirs, ours in _FILES.items():
        bring_file(plan, (workspace or top).find(theirs), ours)
    bring_workspace(plan, workspace)
    bring_skills(plan, top.find("skills"))

    config = read_config(plan, top.find("config.json"))
    for name, server in table(table(config.get("mcp")).get("servers")).items():
        offer_server(plan, name, server)
    if config.get("permissions"):
        plan.tell("Left out", "Permissions", "Sidekin asks again before it relies on one.")
    profiles = read_config(plan, top.find("profiles.json"))
    for name, each in table(profiles.get("profiles")).items():
        profile = table(each)
        offer_model(
            plan, profile.get("provider"), profile.get("model"), profile.get("base_url"), name
        )
    for name in ("config.json", "profiles.json", "mcp", "discord"):
        tell_keys(plan, top.find(name))

    for node in _files(top.find("jobs"), ".yaml", ".yml"):
        with plan.reading(node):
            _add_job(plan, node)
    said: list[Entry] = []
    for node in sorted(_files(top.find("projects"), ".jsonl"), key=lambda each: each.modified):
        with plan.reading(node):
            said += _session(plan, node)
    with plan.reading("The chats"):
        add_entries(plan, CONVERSATION_HISTORY, said)


def _files(folder: Node | None, *endings: str) -> list[Node]:
    nodes = folder.children if folder else []
    return [node for node in nodes if node.name.lower().endswith(endings) and node.name[0] != "."]


def _add_job(plan: Plan, node: Node) -> None:
    import yaml

    try:
        job = table(yaml.load(plan.their_text(node, LARGEST_JOB), yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError):
        raise SidekinError("It is not valid YAML. Check its quotes and indentation.") from None
    name, prompt = job.get("name") or node.name.rpartition(".")[0], job.get("prompt")
    cron = table(job.get("trigger")).get("expression")
    if not (isinstance(name, str) and isinstance(prompt, str) and isinstance(cron, str)):
        raise SidekinError("It needs a prompt and a cron trigger.")
    add_job(plan, new_job(name, prompt, Timing(cron=cron)))


def _session(plan: Plan, node: Node) -> list[Entry]:
    """Turns have no time of their own, so all get that of the file."""
    (when,) = users_time(plan, [node.when])
    entries: list[Entry] = []
    seen: set[str] = set()
    replay = ""
    for number, line in enumerate(split_lines(plan.their_text(node, LARGEST_LOG)), 1):
        try:
            turn = table(json.loads(line)) if line.strip() else {}
        except (ValueError, RecursionError):
            plan.tell("Left out", f"Line {number} of {node.name}", "It is not valid JSON.")
            continue
        role = str(turn.get("role")).strip().lower()
        if turn and role not in (*_SPEAKERS, "system", "tool", "compaction"):
            plan.tell("Left out", f"Line {number} of {node.name}", "Its speaker is not known.")
        # After a compaction, Clotho writes a summary and then its latest turns a second time.
        if role == "compaction":
            replay = "ahead"
        elif replay and line.strip() in seen and role in _SPEAKERS:
            replay = "begun"
        elif (speaker := _SPEAKERS.get(role)) and (text := _words(turn)):
            replay = "" if replay == "begun" else replay
            said = LogEntry(when, speaker, text.encode(errors="replace").decode())
            entries.append(Entry.of(said, CONVERSATION_HISTORY, origin=node.name))
            seen.add(line.strip())
    return entries


def _words(turn: dict[str, object]) -> str:
    content = turn.get("content")
    parts = [content, *(table(block).get("text") for block in items(content))]
    return "\n".join(part for part in parts if isinstance(part, str)).strip()
