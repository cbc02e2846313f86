"""HANDOFF.md, the agent's notes to itself."""

import re
from datetime import date

from sidekin.core.errors import SidekinError
from sidekin.home.notes import Notes, inert_line, without_bullet, without_comments

HANDOFF_FILE = "HANDOFF.md"
SECTIONS = ("Active Projects", "Decisions", "Constraints", "Unfinished Work")


def handoff_notes(text: str) -> str:
    """What there is to read: no comments, no title and no empty headings."""
    notes = Notes(without_comments(text)).without_empty_sections().text
    return without_comments(re.sub(r"(?i)\A\s*# Handoff *\n", "", notes))


def with_note(text: str, section: str, note: str, today: date) -> str:
    """`section` may be part of a heading, in any letter case, and may be one of the user's own."""
    if not without_bullet(note):
        raise SidekinError("The note is empty.")
    notes, wanted = Notes(text), " ".join(re.findall(r"[^\W_]+", section.casefold()))
    names = list(dict.fromkeys([*SECTIONS, *notes.titles(2)]))
    found = [name for name in names if wanted == name.casefold()]
    found = found or [name for name in names if wanted and wanted in name.casefold()]
    if not found:
        raise SidekinError(f"{HANDOFF_FILE} has no such section. Use one of: {', '.join(names)}.")
    return notes.with_entries(found[0], [f"{today:%Y-%m-%d}: {without_bullet(note)}"]).text


def without_notes(text: str, containing: str) -> str:
    """Every note with these words in it goes. Headings and comments stay."""
    phrase = without_bullet(containing)
    if not inert_line(phrase):
        raise SidekinError("Give some words from the note to remove.")
    changed = Notes(text).without_entries(phrase).text
    if changed == text:
        raise SidekinError(f"No note in {HANDOFF_FILE} has those words.")
    return changed
