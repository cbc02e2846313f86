"""A sheet made into a table: named columns of entries, without what surrounds them."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from statistics import mode

from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line, shorten
from sidekin.documents.cells import Row, Sheet
from sidekin.documents.table_columns import Column, Conventions
from sidekin.documents.table_header import find_header, name_key
from sidekin.documents.table_summaries import split_summaries
from sidekin.documents.text import fold, table_row

MOST_COLUMNS = 500
_LARGEST_GRID = 8_000_000
_MOST_LISTED = 40
_SPLIT_NUMBER = re.compile(r"^\W{0,2}[\d.]+\n\d{2,3}(\.\d+)?$", re.MULTILINE)


class UnknownColumnError(SidekinError):
    pass


class Table:
    def __init__(self, sheet: Sheet, wanted: Sequence[str], conventions: Conventions) -> None:
        self.conventions = conventions
        start, has_header = find_header(sheet.rows, wanted)
        header = sheet.rows[start].cells if has_header else []
        rows = sheet.rows[start + has_header :]
        if header and not sheet.name:
            _refuse_spilled_rows(header, rows)
        width = max(len(row.cells) for row in sheet.rows[start:])
        if width > MOST_COLUMNS or width * len(rows) > _LARGEST_GRID:
            raise SidekinError(
                f"The table is too wide, at {width:,} columns. Copy the ones needed to a new file."
            )
        header = _padded(header, width)
        rows = [
            row if len(row.cells) == width else Row(row.line, _padded(row.cells, width))
            for row in rows
        ]
        self.rows, left_out, doubtful = split_summaries(header, rows)
        lines = [row.line for row in self.rows]
        self.columns: list[Column] = []
        for at, name in enumerate(_names(header)):
            cells = [row.cells[at] for row in self.rows]
            if header[at] or any(cells):
                self.columns.append(Column(name, cells, lines, conventions))
        if not has_header:
            conventions.notes.append("No header was found.")
        if start:
            conventions.notes.append(f"Lines above line {sheet.rows[start].line} are left out.")
        if left_out:
            conventions.notes.append(f"Left out as totals, balances or remarks: {_cite(left_out)}.")
        if doubtful:
            conventions.notes.append(f"Kept, though named like a total: {_cite(doubtful)}.")

    def named_exactly(self, name: str) -> Column | None:
        for simplify in (str, name_key):
            for column in self.columns:
                if simplify(column.name) == simplify(name):
                    return column
        return None

    def column(self, name: str) -> Column:
        """By its name, by words in its name, or despite a slip of the keyboard."""
        if found := self.named_exactly(name):
            return found
        words = set(re.findall(r"\w+", fold(name)))
        near = [
            column
            for column in self.columns
            if words and words <= set(re.findall(r"[^\W_]+", fold(column.name)))
        ]
        if not near:
            keys = [name_key(column.name) for column in self.columns]
            close = get_close_matches(name_key(name), keys, cutoff=0.8)
            digits = re.findall(r"\d+", name)  # Sales 2025 is no slip for Sales 2026.
            near = [
                self.columns[keys.index(key)] for key in close if re.findall(r"\d+", key) == digits
            ]
        if len(near) == 1:
            self.conventions.notes.append(f'"{shorten(name)}" was taken to mean {near[0].name}.')
            return near[0]
        problem = "Several columns match" if near else "There is no column"
        names = listed([column.name for column in near or self.columns])
        raise UnknownColumnError(f'{problem} "{shorten(name)}". Use one of: {names}.')


def listed(names: Sequence[str], most: int = _MOST_LISTED) -> str:
    more = f", and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(shorten, names[:most])) + more


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))


def _names(header: list[str]) -> list[str]:
    names, seen = [], Counter[str]()
    for number, cell in enumerate(header, 1):
        name = one_line(cell) or f"Column {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} {seen[name]}")
    return names


def _refuse_spilled_rows(header: list[str], rows: list[Row]) -> None:
    """An unquoted separator moves every later cell of its row into the wrong column."""
    usual = max(len(header), mode([len(row.cells) for row in rows] or [0]))
    for row in rows:
        # The spill can end in an empty last column, and then only the halves of 1,234 show it.
        is_split = len(row.cells) > usual and _SPLIT_NUMBER.search("\n".join(row.cells))
        if is_split or any(row.cells[len(header) :]):
            raise SidekinError(
                f"Line {row.line} has {len(row.cells)} cells but the header has {len(header)}: "
                f'"{shorten(table_row(row.cells))}". Put quotes around the cell that holds a '
                "separator, or name the extra column."
            )


def _cite(rows: list[Row]) -> str:
    examples = [f'line {row.line} "{shorten(" ".join(row.cells), 45)}"' for row in rows]
    return listed(examples, 4)
