"""One import, from the chosen path to its report. A preview is the same without the last step."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.home.files import AgentFiles
from sidekin.home.paths import Paths
from sidekin.home.settings import SettingsFile
from sidekin.upkeep.importing.applying import apply_plan
from sidekin.upkeep.importing.plan import OutdatedError, Plan
from sidekin.upkeep.importing.recognise import recognise
from sidekin.upkeep.importing.record import ImportRecord, record_lock
from sidekin.upkeep.importing.report import Report
from sidekin.upkeep.importing.source import RefusedError, open_source

TRIES_UNLOCKED = 2


def import_from(
    source: Path,
    paths: Paths,
    files: AgentFiles,
    now: datetime,
    checkpoint: Callable[[], None],
    *,
    preview: bool,
    again: bool,
) -> Report:
    """`again` also brings what an earlier import brought and the user has removed since."""
    settings = SettingsFile(paths)

    def attempt() -> Report:
        with open_source(source) as chosen, tempfile.TemporaryDirectory(dir=paths.cache) as scratch:
            layout, top = recognise(chosen, paths.home)
            if top is chosen:
                top.parent = None  # What lies beside the chosen folder is none of our business.
            record = ImportRecord.read(paths.home)
            plan = Plan(paths, files, settings.read(), record, Path(scratch), checkpoint)
            plan.top = top
            if again:
                plan.remember(record.brought)
                record.brought = {}
            try:
                layout.read(plan, top)
            except RefusedError:
                raise
            except SidekinError as error:
                raise SidekinError(f"A folder in {top.name} is closed to you. {error}") from error
            plan.tell_unused(top, "Sidekin has no place for this, or it may hold keys.")
            if plan.has_repeats:
                detail = "It is not brought twice, even if you have changed or deleted it since."
                plan.tell("Left out", "What an earlier import brought", detail)
            changes = plan.changes_anything
            backup = apply_plan(plan, settings, now) if changes and not preview else None
        return Report(layout.name, str(top.path or source), tuple(plan.items), changes, backup)

    with record_lock(paths):
        for _ in range(TRIES_UNLOCKED):
            with suppress(OutdatedError):
                return attempt()
        with files.lock:  # Something keeps writing to the same files, so it has to wait.
            return attempt()
