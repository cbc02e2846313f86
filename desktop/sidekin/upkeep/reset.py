"""Reset: the templates back in place, after a backup. The workspace and secrets are left alone."""

from datetime import datetime
from pathlib import Path

from sidekin.home.disk import write_atomically
from sidekin.home.files import AgentFiles, templates


def reset_files(files: AgentFiles, backups: Path, now: datetime) -> Path:
    """Returns the backup."""
    from sidekin.upkeep.backup import back_up
    from sidekin.upkeep.importing.record import ImportRecord

    names = [template.name for template in templates()]
    with files.lock:
        backup = back_up({name: files.path(name) for name in names}, backups, "reset", now)
        for template in templates():
            write_atomically(files.path(template.name), template.read_bytes())
        # What was imported into these files is gone, so it may be imported again.
        record = ImportRecord.read(backups.parent)
        if record.forget(names):
            record.save(backups.parent)
    files.seed()
    return backup
