"""An export or a backup of our own, or the folder of another home."""

from pathlib import Path

from pydantic import ValidationError

from sidekin.core.errors import SidekinError
from sidekin.skills.skill_md import SKILLS_FOLDER
from sidekin.upkeep.export import EXPORT_VERSION, MANIFEST, is_plain_content
from sidekin.upkeep.importing.copying import copy_file, copy_folder
from sidekin.upkeep.importing.database import merge_database
from sidekin.upkeep.importing.files import bring_files
from sidekin.upkeep.importing.layouts.common import bring_notes, read_config
from sidekin.upkeep.importing.plan import Plan
from sidekin.upkeep.importing.record import RECORD_FILE, ImportRecord
from sidekin.upkeep.importing.settings import let_wait, merge_own_settings
from sidekin.upkeep.importing.skills import bring_skills
from sidekin.upkeep.importing.source import Node, RefusedError


def read_own(plan: Plan, top: Node) -> None:
    _bring_settings_and_records(plan, top)
    if folder := top.find(plan.paths.agent_files.name):
        _bring_agent_files(plan, folder)
    for node in top.children:
        if not node.used and not is_plain_content(node.name):
            plan.tell("Left out", node, "It only has a meaning where it was made.")
    _copy_the_rest(plan, top, plan.paths.home)


def read_backup(plan: Plan, top: Node) -> None:
    """It has the agent's files at its top, beside the settings and the database."""
    _bring_settings_and_records(plan, top)
    _bring_agent_files(plan, top)


def _bring_settings_and_records(plan: Plan, top: Node) -> None:
    plan.is_restore = True
    paths, manifest = plan.paths, read_config(plan, top.find(MANIFEST))
    if manifest.get("version", EXPORT_VERSION) != EXPORT_VERSION:
        raise RefusedError("That is from a newer Sidekin. Please upgrade.")
    if node := top.find(paths.settings.name):
        with plan.reading(node):
            merge_own_settings(plan, node)
    if node := top.find(RECORD_FILE):
        with plan.reading(node):
            _merge_record(plan, node)
    if node := top.find(paths.database.name):
        with plan.reading(node):
            merge_database(plan, node, str(manifest.get("home") or top.path or ""))


def _bring_agent_files(plan: Plan, folder: Node) -> None:
    bring_files(plan, folder)
    bring_notes(plan, folder.find("memory"))
    bring_skills(plan, folder.find(SKILLS_FOLDER))
    _copy_the_rest(plan, folder, plan.paths.agent_files)


def _copy_the_rest(plan: Plan, folder: Node, into: Path) -> None:
    # A second spelling of a name that was dealt with would be that same file on most disks.
    dealt_with = {node.name.casefold() for node in folder.children if node.used}
    for node in folder.children:
        target = into / node.name
        if node.name.casefold() in dealt_with:
            continue
        if node.is_folder:
            copy_folder(plan, node, target)
        else:
            with plan.reading(node):
                if copy_file(plan, node, target):
                    plan.tell("Added", node.name)
    folder.used = True


def _merge_record(plan: Plan, node: Node) -> None:
    try:
        record = ImportRecord.model_validate(node.json())
    except ValidationError:
        raise SidekinError("It is damaged.") from None
    plan.remember(record.brought)
    for profile in record.waiting_models:
        let_wait(plan, profile)
