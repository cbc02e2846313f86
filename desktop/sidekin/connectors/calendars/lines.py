"""An iCalendar file as text. Each event is parsed apart, so that a broken one hides no other."""

import json
import re
from collections.abc import Iterator

_FOLD = r"\r?\n[ \t]"
_EDGE = re.compile(r"^(BEGIN|END):(VEVENT|VTIMEZONE)[ \t]*$", re.MULTILINE | re.IGNORECASE)


def text_of(data: bytes, charset: str | None = None) -> str:
    data = re.sub(_FOLD.encode(), b"", data)  # Some programs fold in the middle of a letter.
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        try:
            return data.decode(charset or "utf-8", "replace")
        except LookupError:
            return data.decode(errors="replace")


def unfolded(text: str) -> str:
    """With a line feed after each property."""
    return re.sub(_FOLD, "", re.sub(r"\r+\n?", "\n", text))


def blocks(text: str, name: str) -> Iterator[str]:
    """Each VEVENT or VTIMEZONE of an unfolded text. One that never ends comes as it is."""
    begun: int | None = None
    for edge in _EDGE.finditer(text):
        if begun is not None:
            yield text[begun : edge.end() if edge[1].upper() == "END" else edge.start()]
        begun = edge.start() if (edge[1].upper(), edge[2].upper()) == ("BEGIN", name) else None
    if begun is not None:
        yield text[begun:]


def value_of(text: str, name: str) -> str:
    """That of the first such property, as it is written."""
    found = re.search(rf"^{name}(?:;[^:\n]*)?:(.*)", text, re.MULTILINE | re.IGNORECASE)
    return found[1].strip() if found else ""
