"""Backups: each zip is written again without the phrase, and so is a database inside it."""

import io
import json
import sqlite3
import zipfile
from contextlib import closing

from sidekin.core.errors import SidekinError
from sidekin.upkeep.forgetting import contents
from sidekin.upkeep.forgetting.database import scrub_copy
from sidekin.upkeep.forgetting.own_words import is_named, is_own_wording
from sidekin.upkeep.forgetting.phrase import Phrase
from sidekin.upkeep.forgetting.rows import words_in

LARGEST_UNPACKED = 2 * 2**30

Left = tuple[bytes | None, list[str]]
"""The bytes that are left, or None if the whole file goes, and each text that was taken out."""


def copy_without(name: str, data: bytes, phrase: Phrase, *, removes: bool, depth: int = 0) -> Left:
    """For any copy of the agent's files. Unless it `removes`, the bytes are not worked out."""
    if is_named(name, phrase):
        return None, [name]
    if name.lower().endswith(".zip"):
        return _archive_without(data, phrase, removes, depth)
    if data.startswith(contents.DATABASE_SIGNATURE):
        return _database_without(data, phrase, removes)
    if contents.is_editable(name):
        cuts = contents.cuts_in(name, text := contents.as_text(data), phrase)
        left = contents.without(data, text, cuts) if cuts and removes else data
        return left, [text[cut.start : cut.end] for cut in cuts]
    if name == "settings.json":
        return (None, [""]) if settings_hold(data, phrase) else (data, [])
    found = contents.text_with(name, data, phrase)
    return (data, []) if found is None else (None, [found])


def settings_hold(data: bytes, phrase: Phrase) -> bool:
    try:
        values = words_in(json.loads(data))
    except (ValueError, RecursionError):
        return phrase.holds(contents.as_text(data))
    return any(phrase.holds(value) and not is_own_wording(value) for value in values)


def _archive_without(data: bytes, phrase: Phrase, removes: bool, depth: int) -> Left:
    changed: dict[zipfile.ZipInfo, bytes | None] = {}
    found = []
    with contents.opened_archive(data, depth, LARGEST_UNPACKED) as archive:
        for member in archive.infolist():
            name = member.filename.removeprefix("agent_file_system/")
            left, texts = copy_without(
                name, archive.read(member), phrase, removes=removes, depth=depth + 1
            )
            found += texts
            if texts:
                changed[member] = left
        if not changed or not removes:
            return data, found
        written = io.BytesIO()
        with zipfile.ZipFile(written, "w") as new:
            for member in archive.infolist():
                left = changed[member] if member in changed else archive.read(member)
                if left is not None:
                    new.writestr(member, left)
    return written.getvalue(), found


def _database_without(data: bytes, phrase: Phrase, removes: bool) -> Left:
    """In memory, so that no further copy reaches the disk."""
    try:
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
            # These two bytes say that it has a write-ahead log, which one in memory cannot have.
            copy.deserialize(data[:18] + b"\1\1" + data[20:])
            copy.execute("PRAGMA temp_store = MEMORY")
            if not (found := scrub_copy(copy, phrase, removes=removes)) or not removes:
                return data, found
            copy.execute("VACUUM")
            return copy.serialize(), found
    except sqlite3.Error as error:
        raise SidekinError("The chats in it are damaged.") from error
