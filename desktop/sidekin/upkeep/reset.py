"""Reset: the templates back in place and the memory notes gone, after a backup."""

from datetime import datetime
from pathlib import Path

from sidekin.home.disk import write_atomically
from sidekin.home.files import AgentFiles, templates
from sidekin.home.memories import NOTES_FOLDER
from sidekin.home.paths import Paths


def reset_files(files: AgentFiles, paths: Paths, now: datetime) -> Path:
    """Returns the backup."""
    from sidekin.upkeep.backup import back_up
    from sidekin.upkeep.importing.record import ImportRecord, record_lock

    with record_lock(paths), files.lock:
        notes = _notes(files)
        names = [*(template.name for template in templates()), *notes]
        backup = back_up({name: files.path(name) for name in names}, paths.backups, "reset", now)
        for template in templates():
            write_atomically(files.path(template.name), template.read_bytes())
        for name in notes:
            files.path(name).unlink()
        # What was imported into these files is gone, so it may be imported again.
        record = ImportRecord.read(paths.home)
        if record.forget(names):
            record.save(paths.home)
    files.seed()
    return backup


def _notes(files: AgentFiles) -> list[str]:
    """Nothing behind a link, which may lead to a folder of the user's own."""
    folder = files.path(NOTES_FOLDER)
    found = () if folder.is_symlink() else folder.rglob("*")
    plain = (path for path in found if path.is_file() and not path.is_symlink())
    return [path.relative_to(files.path("")).as_posix() for path in plain]
