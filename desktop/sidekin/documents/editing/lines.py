"""A document as read_file shows it, a line for each paragraph or row, and such lines as typed."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from sidekin.core.errors import SidekinError
from sidekin.documents.table_dates import is_date
from sidekin.documents.table_numbers import is_number

STALE_TOTAL = "The total does not take in the new row, so correct it too."
_BAR = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"(?=.*\|)(?=.*-{3}|\|-)[-|: ]+")


class Text(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def is_derived(self) -> bool:
        """It is worked out from elsewhere, like a formula's result or a table of contents."""

    def rewrite(self, text: str) -> None: ...


class Line(Protocol):
    @property
    def cells(self) -> Sequence[Text]:
        """Empty for a paragraph."""

    @property
    def texts(self) -> Sequence[Text]:
        """Each stretch that a passage can lie in."""

    def add_after(self, typed: str) -> "Line": ...

    def add_before(self, typed: str) -> "Line": ...

    def remove(self) -> None: ...


class Placed(NamedTuple):
    line: Line
    place: str = ""
    """Such as "Slide 2"."""
    twins: Sequence[Line] = ()
    """Copies that are read as one with it, like the same header on odd and even pages."""


class Document(Protocol):
    def lines(self) -> list[Placed]: ...

    def append(self, typed: list[str], place: str) -> None: ...

    def finish(self) -> str:
        """Brings the rest of the file in line. Returns what the user should know of that."""


def add_below(line: Line, typed: list[str]) -> None:
    for each in typed:
        line = line.add_after(each)


def typed_lines(text: str) -> list[str]:
    lines = (line.strip() for line in text.split("\n"))
    return [line for line in lines if line and not _RULE.fullmatch(line)]


def has_bars(typed: str) -> bool:
    return bool(_BAR.search(typed))


def split_cells(typed: str, width: int) -> list[str]:
    """At bars, tabs or commas. With none of them, "Water 31" is a label and its figures."""
    if has_bars(typed):
        cells = _BAR.split(re.sub(r"^\||(?<!\\)\|$", "", typed.strip()))
    elif "\t" in typed:
        cells = typed.split("\t")
    elif width < 2:
        cells = [typed]
    elif ";" in typed and typed.count(";") < width:
        cells = typed.split(";")
    elif ", " in typed and '"' not in typed:
        cells = typed.split(", ")
    elif "," in typed and len(_at_figures(typed, width)) < width:
        cells = next(csv.reader([typed], skipinitialspace=True))
    else:
        cells = _at_figures(typed, width)
    return [cell.strip().replace("\\|", "|") for cell in cells]


def _at_figures(typed: str, width: int) -> list[str]:
    label, figures = typed.split(), list[str]()
    while len(label) > 1 and len(figures) + 1 < width and not is_date(" ".join(label)):
        if not is_number(label[-1]) and not is_date(label[-1]):
            break
        figures.insert(0, label.pop())
    return [" ".join(label).removesuffix(":" if figures else ""), *figures]


def row_of(cells: list[str], width: int) -> list[str]:
    """Exactly as many cells as the table is wide."""
    if any(cells[width:]):
        raise SidekinError(
            f"That is {len(cells)} cells for a table of {width}, so put a | between its cells."
        )
    return (cells + [""] * width)[:width]


def is_total(label: str) -> bool:
    return bool(re.fullmatch(r"(?i)((grand |sub-?)?totals?|sum)( due| cost| \(.*\))?:?", label))
