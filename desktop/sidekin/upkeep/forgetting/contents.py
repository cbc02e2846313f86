"""One file's bytes: whether they hold the phrase, and what is left of them without it."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath

from sidekin.core.errors import SidekinError
from sidekin.documents.kinds import LARGEST_UNPACKED_BYTES
from sidekin.home.disk import encode_like
from sidekin.home.logs import CONVERSATION_HISTORY, EVENTS, UNPROCESSED_EVENTS
from sidekin.home.memories import DAILY_FOLDER, MEMORY_FILE, NOTES_FOLDER
from sidekin.home.proactive.job import PROACTIVE_FILE
from sidekin.home.task_history import TASK_HISTORY
from sidekin.home.todos import TODOS_FILE
from sidekin.upkeep.forgetting import entries, plans
from sidekin.upkeep.forgetting.cuts import Cut, applied, merged
from sidekin.upkeep.forgetting.own_words import plain_name
from sidekin.upkeep.forgetting.phrase import Phrase
from sidekin.upkeep.forgetting.prose import prose_cuts

DEEPEST_ARCHIVE = 4
FEWEST_LETTERS_IN_BINARY = 6
"""Anything shorter turns up in a picture by chance."""
ZIP_SIGNATURE = b"PK\x03\x04"
DATABASE_SIGNATURE = b"SQLite format 3\0"

_NOTE_ENDINGS = (".md", ".markdown", ".txt")
_DOCUMENT_SIGNATURES = (ZIP_SIGNATURE, b"%PDF-", b"\xd0\xcf\x11\xe0")
_PDF_STRING = re.compile(rb"\([^()]{1,500}\)|>[^<>\n]{1,500}</")
_TAG = re.compile(r"<[^<>]*>")


def is_editable(name: str) -> bool:
    return name.lower().endswith(_NOTE_ENDINGS) or plain_name(name) == TODOS_FILE


def is_old_log(name: str) -> bool:
    """`name` is from agent_file_system."""
    is_archived = name.startswith("archive/EVENT-")
    return is_archived or plain_name(name) in (EVENTS, CONVERSATION_HISTORY, TASK_HISTORY)


def cuts_in(name: str, text: str, phrase: Phrase) -> list[Cut]:
    file = plain_name(name)
    if file == TASK_HISTORY:
        cuts = entries.task_cuts(text, phrase)
    elif is_old_log(name):
        cuts = entries.log_cuts(text, phrase)
    elif file == UNPROCESSED_EVENTS or name.startswith(DAILY_FOLDER):
        cuts = entries.memory_cuts(text, phrase, are_copies=True)
    elif file == MEMORY_FILE or name.startswith(f"{NOTES_FOLDER}/"):
        cuts = entries.memory_cuts(text, phrase)
    elif file == PROACTIVE_FILE:
        cuts = plans.job_cuts(text, phrase)
    elif file == TODOS_FILE:
        cuts = plans.todo_cuts(text, phrase)
    else:
        cuts = prose_cuts(text, phrase.own_spans(text))
    return merged(cuts)


def as_text(data: bytes) -> str:
    """Bytes that are not Unicode are carried along, so that one of them hides nothing."""
    encoding = json.detect_encoding(data)
    return data.decode(encoding, "surrogateescape" if "8" in encoding else "replace")


def without(data: bytes, text: str, cuts: list[Cut]) -> bytes:
    left = applied(text, cuts)
    if "8" in (encoding := json.detect_encoding(data)):
        return left.encode(encoding, "surrogateescape")
    return encode_like(left, data)


def text_with(name: str, data: bytes, phrase: Phrase, depth: int = 0) -> str | None:
    """The part that holds the phrase, in a file of any kind. Empty if that is not for showing."""
    if data.startswith(_DOCUMENT_SIGNATURES) or name.lower().endswith((".html", ".htm")):
        from sidekin.documents.reading import read_text

        with suppress(SidekinError):
            if phrase.holds(text := read_text(name, data)):
                return text
    return bytes_with(data, phrase, depth)


def bytes_with(data: bytes, phrase: Phrase, depth: int = 0) -> str | None:
    """Also where a document's reader does not look, such as in its comments and its author."""
    if data.startswith(ZIP_SIGNATURE):
        return _archive_with(data, phrase, depth)
    if data.startswith(b"%PDF-"):  # Its own keys are words too, such as /Parent.
        data = b"\n".join([b"\0" * 8, *_PDF_STRING.findall(data)])
    text = as_text(data)
    if "\0" not in text:
        return text if phrase.holds(text) else None
    if data.startswith(DATABASE_SIGNATURE) and phrase.holds(data.decode(errors="replace")):
        return ""
    if phrase.letters >= FEWEST_LETTERS_IN_BINARY:
        # With its zero bytes gone, Latin text in UTF-16 reads as ASCII, wherever it starts.
        for each in (data, data.replace(b"\0", b"")):
            if phrase.is_spelled_in(each.decode(errors="ignore")):
                return ""
    return None


@contextmanager
def opened_archive(data: bytes, depth: int, most_bytes: int) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
            if depth >= DEEPEST_ARCHIVE or size > most_bytes:
                raise SidekinError("It is too large when unpacked.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError) as error:
        raise SidekinError("It is damaged, or has a password.") from error


def _archive_with(data: bytes, phrase: Phrase, depth: int) -> str | None:
    with opened_archive(data, depth, LARGEST_UNPACKED_BYTES) as archive:
        is_document = "[Content_Types].xml" in archive.namelist()
        for member in archive.infolist():
            name, content = member.filename, archive.read(member)
            if not is_document and phrase.holds(name):
                return name
            if is_document and PurePosixPath(name).suffix in (".xml", ".rels", ""):
                is_ours = "theme" in name or "Layout" in name or "Master" in name
                content = (
                    b"" if is_ours else _TAG.sub(" ", as_text(content)).encode(errors="replace")
                )
            if (found := text_with(name, content, phrase, depth + 1)) is not None:
                return found
    return None
