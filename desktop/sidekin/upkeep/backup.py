"""The backup that is made before a reset or an import changes anything."""

import os
import re
import sqlite3
import zipfile
from collections.abc import Mapping
from contextlib import closing
from datetime import datetime
from itertools import count
from pathlib import Path

from sidekin.core.errors import SidekinError

BACKUP_NAME = re.compile(r"(reset|import)-\d{8}-\d{6}-\d+")


def back_up(files: Mapping[str, Path], backups: Path, purpose: str, now: datetime) -> Path:
    """Zip those of the files that exist, each under its key, and return the zip."""
    names = (backups / f"{purpose}-{now:%Y%m%d-%H%M%S}-{number}.zip" for number in count(1))
    backup = next(name for name in names if not os.path.lexists(name))
    try:
        backup.touch(0o600, exist_ok=False)
        with zipfile.ZipFile(backup, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name, path in files.items():
                if path.exists():
                    archive.write(path, name)
    except OSError as error:
        backup.unlink(missing_ok=True)
        raise SidekinError(f"No backup could be made, so nothing was changed: {error}") from error
    return backup


def snapshot_database(database: Path, copy: Path) -> Path:
    """The database as it is at one moment, even while another process writes to it."""
    with closing(sqlite3.connect(database, timeout=30)) as connection:
        connection.execute("VACUUM INTO ?", (str(copy),))
    return copy
