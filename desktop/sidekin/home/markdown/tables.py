"""Tables, with or without their outer pipes."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

from sidekin.core.wording import one_line
from sidekin.home.markdown.outline import HIDDEN, Outline, Passage, Step

_PIPE = re.compile(r"(?<!\\)\|")
_NOT_A_ROW = re.compile(r"\s*(?:[-*+]|#+)\s")


@dataclass(frozen=True)
class Row:
    lines: range
    passage: Passage
    cells: tuple[Passage, ...]

    def text(self, column: int) -> str:
        """A cell that a short row lacks is empty."""
        return self.cells[column].text.replace("\\|", "|") if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    lines: range
    header: Row
    rows: tuple[Row, ...]


def _escaped(text: str) -> str:
    return one_line(text).replace("|", "\\|")


class Tables(Outline):
    def tables(self, *within: Step) -> list[Table]:
        inside = self._range(within)
        return [table for table in self._tables if table.lines.start in inside]

    def with_cell(self, row: Row, column: int, text: str) -> Self:
        if row.text(column) == one_line(text):
            return self
        piped = row.passage.raw.startswith("|")
        if column >= len(row.cells):
            gaps = " |" * (column - len(row.cells))
            if row.passage.raw.endswith("|"):
                added = f"{gaps} {_escaped(text)} |"
            else:
                added = f"{gaps} | {_escaped(text)}"
            changed = self.with_passage(row.passage.part(len(row.passage.raw)), added)
        elif not (column or piped or one_line(text)):  # Or the next cell would become the first.
            changed = self.with_passage(row.cells[0], "|")
        else:
            cell = row.cells[column]
            space = " " if not cell.raw and self.text[cell.start - 1] == " " else ""
            if self.text[cell.start : cell.start + 1] != "|":
                space = ""
            changed = self.with_passage(cell, _escaped(text) + space)
        if changed._row(row.lines.start).text(column) != one_line(text):
            raise self._refusal("A cell")
        return changed

    def with_row(self, table: Table, cells: list[str]) -> Self:
        """At the end of the table."""
        self._check_is_ours(table.header.passage)
        line = " | ".join(map(_escaped, cells))
        if table.header.passage.raw.startswith("|") or not one_line(cells[0]):
            line = f"| {line} |"
        end = table.lines.stop
        changed = self._replace_lines(end, end, line.rstrip() + self._newline)
        if [changed._row(end).text(n) for n in range(len(cells))] != list(map(one_line, cells)):
            raise self._refusal("A cell")
        return changed

    def without_row(self, row: Row) -> Self:
        self._check_is_ours(row.passage)
        return self._without_lines(row.lines)

    @cached_property
    def _tables(self) -> list[Table]:
        # Blank lines and comments between the rows do not end a table.
        filled = [n for n, line in enumerate(self._content) if line.replace(HIDDEN, "").strip()]
        divider_of = {above: n for above, n in pairwise(filled) if self._is_divider(n)}
        found: list[list[int]] = []
        in_table = False
        for number in filled:
            line = self._content[number]
            if "|" not in line or _NOT_A_ROW.match(line):
                in_table = in_table and number == divider_of[found[-1][0]]
            elif number in divider_of and not self._is_divider(number):
                found.append([])
                in_table = True
            if in_table:
                found[-1].append(number)
        return [
            Table(
                range(lines[0], lines[-1] + 1),
                self._row(lines[0]),
                tuple(map(self._row, lines[2:])),
            )
            for lines in found
        ]

    def _is_divider(self, number: int) -> bool:
        line = self._content[number]
        return "|" in line and "-" in line and not line.strip(f"|-: \t\xa0{HIDDEN}")

    def _row(self, number: int) -> Row:
        lines = range(number, number + 1)
        whole = self._passage(lines).stripped()
        edges = [-1, *(pipe.start() for pipe in _PIPE.finditer(whole.raw)), len(whole.raw)]
        cells = [whole.part(start + 1, end) for start, end in pairwise(edges)]
        cells = cells[0 if cells[0].raw else 1 : None if cells[-1].raw else -1]
        # The text of an empty cell would go after its first space.
        trimmed = (c.stripped() if c.raw.strip() else c.part(min(1, len(c.raw)), 0) for c in cells)
        return Row(lines, whole, tuple(trimmed))
