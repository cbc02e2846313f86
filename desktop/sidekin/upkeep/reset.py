"""Reset: the templates back in place, after a backup. The workspace and secrets are left alone."""

from datetime import datetime
from pathlib import Path

from sidekin.home.disk import write_atomically
from sidekin.home.files import AgentFiles, templates
from sidekin.home.paths import Paths


def reset_files(files: AgentFiles, paths: Paths, now: datetime) -> Path:
    """Returns the backup."""
    from sidekin.upkeep.backup import back_up
    from sidekin.upkeep.importing.record import ImportRecord, record_lock

    names = [template.name for template in templates()]
    with record_lock(paths), files.lock:
        backup = back_up({name: files.path(name) for name in names}, paths.backups, "reset", now)
        for template in templates():
            write_atomically(files.path(template.name), template.read_bytes())
        # What was imported into these files is gone, so it may be imported again.
        record = ImportRecord.read(paths.home)
        if record.forget(names):
            record.save(paths.home)
    files.seed()
    return backup
