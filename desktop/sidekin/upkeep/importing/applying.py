"""Carries out a plan after a backup: all of it or, if anything fails, none of it."""

import json
import os
import shutil
import sqlite3
import stat
from contextlib import ExitStack, nullcontext
from datetime import datetime
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.home.disk import write_atomically
from sidekin.home.files import ConflictError, templates
from sidekin.home.settings import Settings, SettingsFile
from sidekin.upkeep.backup import back_up, snapshot_database
from sidekin.upkeep.importing.database import adding_rows
from sidekin.upkeep.importing.plan import OutdatedError, Plan, Write
from sidekin.upkeep.importing.record import RECORD_FILE
from sidekin.upkeep.importing.source import Node


def apply_plan(plan: Plan, settings: SettingsFile, now: datetime) -> Path:
    """Returns the backup. Only the last, short part holds the files' lock.

    The order also makes a kill safe: the heartbeat is off before its tasks arrive, and the record
    is written last, so importing again finishes the work.
    """
    paths = plan.paths
    plan.check_still_fits()
    try:
        backup = _back_up(plan, now)
        plan.finish_record().save(plan.scratch)
        with ExitStack() as undo:
            if plan.settings != plan.settings_before:
                _save_settings(plan, settings, undo)
            for target, node in plan.copies.items():
                plan.checkpoint()
                _copy(node, target, undo)
            with plan.files.lock:
                _merge(plan)
            undo.pop_all()
    except OutdatedError:
        backup.unlink()
        raise
    except (OSError, sqlite3.Error, SidekinError) as error:
        reason = f"{error.strerror}." if isinstance(error, OSError) and error.strerror else error
        raise SidekinError(f"Nothing was imported. {reason}") from error
    shutil.move(plan.scratch / RECORD_FILE, paths.home / RECORD_FILE)
    return backup


def _merge(plan: Plan) -> None:
    plan.check_still_fits()
    with ExitStack() as undo:
        for name, write in plan.writes.items():
            _write(plan, name, write, undo)
        with adding_rows(plan.database, plan.paths.database) if plan.database else nullcontext():
            plan.checkpoint()
        undo.pop_all()


def _back_up(plan: Plan, now: datetime) -> Path:
    paths = plan.paths
    names = [*(template.name for template in templates()), *plan.writes]
    saved = {name: plan.files.path(name) for name in names} | {paths.settings.name: paths.settings}
    if plan.database:
        saved[paths.database.name] = snapshot_database(paths.database, plan.scratch / "before.db")
    backup = back_up(saved, paths.backups, "import", now)
    # An export that was made within the second may bring a backup of the very same name.
    if namesake := plan.copies.pop(backup, None):
        plan.copies[backup.with_stem(f"{backup.stem} (imported)")] = namesake
    return backup


def _save_settings(plan: Plan, settings: SettingsFile, undo: ExitStack) -> None:
    def change(current: Settings) -> Settings:
        if current != plan.settings_before:
            raise ConflictError("The settings were changed meanwhile. Please try again.")
        _restore_on_failure(plan.paths.settings, undo)
        return plan.settings

    settings.update(change)


def _write(plan: Plan, name: str, write: Write, undo: ExitStack) -> None:
    path = plan.files.path(name)
    _make_folder(path.parent, undo)
    _restore_on_failure(path, undo)
    if write.keeps_history:
        earlier = plan.files.history(name)
        text = write.data.decode(json.detect_encoding(write.data))
        plan.files.write(name, text, plan.files.read(name).revision)
        for version in plan.files.history(name):
            if version not in earlier:
                undo.callback(version.path.unlink)
    # That kept our encoding, where a file that is taken whole keeps its own.
    if not path.exists() or path.read_bytes() != write.data:
        write_atomically(path, write.data)


def _restore_on_failure(path: Path, undo: ExitStack) -> None:
    if not path.exists():
        undo.callback(path.unlink, missing_ok=True)
        return
    before = path.read_bytes()

    def restore() -> None:
        if path.read_bytes() != before:
            write_atomically(path, before)

    undo.callback(restore)


def _copy(node: Node, target: Path, undo: ExitStack) -> None:
    _make_folder(target if node.is_folder else target.parent, undo)
    if node.is_folder:
        return
    draft = target.with_name(f".import-{os.getpid()}.tmp")
    try:
        node.copy_to(draft)
        draft.chmod(0o700 if node.mode & stat.S_IXUSR else 0o600)
        os.utime(draft, (node.modified, node.modified))
        if os.path.lexists(target):  # Such as two names that only differ in their case.
            raise SidekinError(f"{target.name} is in it twice, or has just appeared here.")
        draft.rename(target)
    finally:
        draft.unlink(missing_ok=True)
    undo.callback(target.unlink)


def _make_folder(folder: Path, undo: ExitStack) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent, undo)
        folder.mkdir()
        undo.callback(folder.rmdir)
