"""As much of a text as a model has room for: all of it, one part, or what a search finds."""

from sidekin.core.errors import SidekinError
from sidekin.documents.parts import Places, pieces
from sidekin.documents.passages import find_passages
from sidekin.documents.text import PLACE_MARK

_ROOM_FOR_LABELS = 130
_SMALLEST_PART = 70


def excerpt(text: str, size: int, part: int = 1, search: str = "") -> str:
    """At most `size` characters, for any size from 200 up."""
    if not text or text.isspace():
        return "[There is no text in it.]"
    if len(text) <= size:
        return text
    room = max(size - _ROOM_FOR_LABELS, _SMALLEST_PART)
    parts = list(pieces(text, 0, len(text), room))
    if search.strip():
        return find_passages(text, search, parts, room)
    if not 1 <= part <= len(parts):
        raise SidekinError(f"There is no part {part}. Ask for a part from 1 to {len(parts)}.")
    start, end = parts[part - 1]
    place = "" if PLACE_MARK.match(text, start) else Places(text).at(start)
    opening = f"[{place}, continued]\n" if place else ""
    advice = f"Ask for part {part + 1}, or search." if part < len(parts) else "This is the end."
    return f"{opening}{text[start:end]}\n[Part {part} of {len(parts)}. {advice}]"
