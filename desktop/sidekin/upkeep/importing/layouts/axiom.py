"""Axiom: its data volume, with config/, memory/, db/ and skills, or one of the first two alone."""

import json
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.home.logs import CONVERSATION_HISTORY, LogEntry
from sidekin.home.proactive.job import Timing
from sidekin.home.user import USER_FILE
from sidekin.upkeep.importing.copying import copy_folder
from sidekin.upkeep.importing.database import copy_of_database
from sidekin.upkeep.importing.files import bring_file, bring_files
from sidekin.upkeep.importing.jobs import add_job, new_job
from sidekin.upkeep.importing.layouts.common import (
    bring_loose_notes,
    bring_notes,
    bring_workspace,
    items,
    read_config,
    table,
    tell_keys,
)
from sidekin.upkeep.importing.logs import MEMORY_FILE, Entry, add_entries, users_time
from sidekin.upkeep.importing.plan import Plan
from sidekin.upkeep.importing.profile import add_to_profile
from sidekin.upkeep.importing.settings import offer_model
from sidekin.upkeep.importing.skills import bring_skills
from sidekin.upkeep.importing.source import Node

Tables = dict[str, list[dict[str, Any]]]

_TABLES = ("users", "sessions", "chat_messages", "memories", "scheduled_tasks")
_SPEAKERS = {"user": "user", "assistant": "agent"}
# They ship with Axiom, and explain tools that only it has.
_OWN_SKILLS = ("email", "image-generation", "skill-creator", "tasks-and-cronjobs", "wiki")
_SOMEONE_ELSES = "It belongs to another user. Only the first account is imported."


def read_axiom(plan: Plan, top: Node) -> None:
    config, memory = top.find("config") or top, top.find("memory") or top
    tables: Tables = {}
    if database := top.find("db/axiom.db", "db/openagent.db"):
        with plan.reading(database):
            tables = _read_tables(plan, database)
    owner = next(iter(tables.get("users", [])), {})
    _bring_profile(plan, memory.find("users"), str(owner.get("username", "admin")))
    settings = read_config(plan, config.find("settings.json"))
    # UTC is what Axiom has until someone chooses a zone.
    if (zone := settings.get("timezone")) and zone != "UTC":
        with plan.reading("The time zone"):
            add_to_profile(plan, {"timezone": str(zone)}, [])
    bring_files(plan, config)
    bring_files(plan, memory)
    bring_notes(plan, memory.find("wiki"))
    for name in ("daily", "sources"):
        bring_notes(plan, memory.find(name), name)
    if memory is not top:
        bring_loose_notes(plan, memory)
    bring_skills(plan, top.find("skills"))
    bring_skills(plan, top.find("skills_agent"), lambda name: name in _OWN_SKILLS)
    beside = top.parent.find("workspace") if top.parent and top.name == "data" else None
    bring_workspace(plan, top.find("workspace") or beside)
    copy_folder(plan, top.find("uploads"), plan.paths.workspace / "uploads")
    if others := top.find("users") if memory is not top else None:
        plan.tell("Left out", others, _SOMEONE_ELSES)

    for each in map(
        table, items(read_config(plan, config.find("providers.json")).get("providers"))
    ):
        for model in items(each.get("enabledModels")) or [each.get("defaultModel")]:
            offer_model(plan, each.get("providerType"), model, each.get("baseUrl"))
    for name in ("settings", "providers", "secrets", "telegram"):
        tell_keys(plan, config.find(f"{name}.json"))
    if database and tables:
        with plan.reading(database):
            _bring_rows(plan, database, tables, owner.get("id"))


def _bring_profile(plan: Plan, users: Node | None, username: str) -> None:
    profiles = [each for each in (users.children if users else []) if each.name.endswith(".md")]
    if users and profiles:
        chosen = users.find(f"{username}.md") or profiles[0]
        bring_file(plan, chosen, USER_FILE)
        for other in profiles:
            if other is not chosen:
                plan.tell("Left out", other, _SOMEONE_ELSES)


def _read_tables(plan: Plan, node: Node) -> Tables:
    try:
        with closing(sqlite3.connect(copy_of_database(plan, node))) as connection:
            connection.row_factory = sqlite3.Row
            connection.text_factory = lambda data: data.decode(errors="replace")
            listed = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            return {
                name: [*map(dict, connection.execute(f"SELECT * FROM {name} ORDER BY rowid"))]
                for (name,) in listed.fetchall()
                if name in _TABLES
            }
    except sqlite3.Error:
        raise SidekinError("It cannot be read. Stop Axiom, and copy its data again.") from None


def _bring_rows(plan: Plan, database: Node, tables: Tables, owner: object) -> None:
    def owned(name: str) -> list[dict[str, Any]]:
        return [row for row in tables.get(name, []) if row.get("user_id") in (None, owner)]

    def entries(rows: list[dict[str, Any]], name: str) -> list[Entry]:
        times = users_time(plan, (_moment(row.get("timestamp"), database) for row in rows))
        texts = (plan.without_keys(str(row.get("content")), database) for row in rows)
        kinds = (_SPEAKERS.get(str(row.get("role")), "fact") for row in rows)
        return [Entry.of(LogEntry(*each), name) for each in zip(times, kinds, texts, strict=True)]

    sessions = tables.get("sessions", [])
    unseen = {row.get("id") for row in sessions if row.get("type", "interactive") != "interactive"}
    said = [
        row
        for row in owned("chat_messages")
        if row.get("role") in _SPEAKERS
        and row.get("content")
        and row.get("session_id") not in unseen
    ]
    add_entries(plan, CONVERSATION_HISTORY, entries(said, CONVERSATION_HISTORY))
    add_entries(plan, MEMORY_FILE, entries(owned("memories"), MEMORY_FILE))
    if len(tables.get("users", [])) > 1:
        plan.tell("Left out", "Other accounts' chats and facts", _SOMEONE_ELSES)
    for row in owned("scheduled_tasks"):
        prompt = plan.without_keys(str(row.get("prompt") or ""), database)
        job = new_job(str(row.get("name")), prompt, Timing(cron=str(row.get("schedule"))))
        if row.get("action_type") == "injection":
            job = replace(job, action="injection")
        with suppress(ValueError, RecursionError):
            skills = items(json.loads(str(row.get("attached_skills"))))
            job = replace(job, attached_skills=tuple(map(str, skills)))
        add_job(plan, job)


def _moment(timestamp: object, database: Node) -> datetime:
    with suppress(ValueError):
        moment = datetime.fromisoformat(str(timestamp))
        if 1970 < moment.year < 9999:
            return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return database.when
