"""Reset: the templates back in place, after a backup. The workspace and secrets are left alone."""

import zipfile
from datetime import datetime
from itertools import count
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.home.disk import write_atomically
from sidekin.home.files import AgentFiles, templates


def reset_files(files: AgentFiles, backups: Path, now: datetime) -> Path:
    """Returns the backup."""
    with files.lock:
        names = (backups / f"reset-{now:%Y%m%d-%H%M%S}-{number}.zip" for number in count(1))
        backup = next(name for name in names if not name.exists())
        try:
            with zipfile.ZipFile(
                backup, "x", zipfile.ZIP_DEFLATED, strict_timestamps=False
            ) as archive:
                for template in templates():
                    if files.path(template.name).exists():
                        archive.write(files.path(template.name), template.name)
        except OSError as error:
            backup.unlink(missing_ok=True)
            raise SidekinError(f"No backup could be made, so nothing was reset: {error}") from error
        for template in templates():
            write_atomically(files.path(template.name), template.read_bytes())
    files.seed()
    return backup
