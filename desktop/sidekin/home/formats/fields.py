"""What a form shows, whichever file it is for."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten, visible
from sidekin.home.markdown import Heading, Item, name_key


class Control(StrEnum):
    """The kind of widget that suits a value, and what its `Field.meaning` is."""

    LINE = "line"
    """One line of text."""
    PARAGRAPHS = "paragraphs"
    """Text of any length."""
    CHOICE = "choice"
    """The meaning is one of `Field.choices`. A few also take other text, such as a paper size."""
    COLOR = "color"
    """The meaning is `#RRGGBB`. `Field.choices` has any palette names that may be used instead."""
    FONT = "font"
    """The meaning is a family's name."""
    LENGTH = "length"
    """The meaning is in points. A value is written with its unit, such as `11pt` or `25 mm`."""
    NUMBER = "number"
    MARGINS = "margins"
    """The meaning is top, right, bottom and left, in points. Write 1 to 4 lengths, as in CSS."""


@dataclass(frozen=True)
class Field:
    key: str
    """What the file's `with_value`, and `sidekin files set`, call it."""
    label: str
    group: str
    control: Control
    value: str
    """As it is written, such as `32–40pt`, here or wherever it is inherited from."""
    meaning: Any
    choices: tuple[str, ...] = ()
    line: int | None = None
    """Counted from 1. None if the value is not written here."""
    inherited_from: str = ""
    """A section of FORMAT.md, or `default`. Empty if the value is written here."""
    unreadable: str = ""
    """What is written here, if it cannot be used and another value is inherited in its place."""


@dataclass(frozen=True)
class RuleList:
    """Change it with the document's own methods.

    They are `with_item(item, text)`, `with_checked(item, checked)`, `without_item(item)` and
    `with_new_item(text, *rules.within, checked=...)`.
    """

    title: str
    within: tuple[str | Heading, ...]
    items: tuple[Item, ...]


def match_name(typed: str, names: Iterable[str], place: str) -> str:
    """The name that was meant, however it was typed, or else an error that offers the nearest."""
    known: dict[str, str] = {}
    for name in names:
        known.setdefault(name_key(name), name)
    wanted = name_key(typed[:2000])
    if wanted and wanted in known:
        return known[wanted]
    near = get_close_matches(wanted, list(known)[:2000], 4, 0.6)
    near += [key for key in known if wanted and wanted in key and key not in near]
    offered = ", ".join(visible(shorten(known[key])) for key in (near[:6] or list(known)[:20]))
    advice = f" {'Did you mean' if near else 'It has'}: {offered}{'?' if near else '.'}"
    raise SidekinError(f"{place} has no “{visible(shorten(typed))}”.{advice if known else ''}")
