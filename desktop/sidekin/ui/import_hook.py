"""Takes out the import hook that PySide6 puts in for `from __feature__ import`, which is not used.

The hook searches the source of every module imported after it, and Python keeps what it read:
13 MiB by the time that the app is idle.
"""

import builtins
import linecache

import PySide6  # noqa: F401


def remove_import_hook() -> None:
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    linecache.clearcache()
