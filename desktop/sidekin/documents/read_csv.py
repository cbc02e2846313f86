"""The rows of a text file whose cells are separated by commas, semicolons, tabs or bars."""

import csv
import io
import re
from itertools import groupby, islice

from sidekin.core.errors import SidekinError
from sidekin.documents.cells import Row
from sidekin.documents.kinds import too_large
from sidekin.documents.table_numbers import is_number

MOST_CELLS = 4_000_000
# Commas also turn up in amounts and in prose, so they lose a tie.
_SEPARATORS = "\t;|,"
_SAMPLE_LINES = 200


def read_csv(name: str, text: str) -> list[Row]:
    declared = re.match(r'"?sep=(.)"?[,;\t]*\n', text, re.IGNORECASE)
    if declared:
        text = "\n" + text[declared.end() :]
    separator = declared[1] if declared else _find_separator(text)
    if text.count(separator) + text.count("\n") > MOST_CELLS:
        raise too_large(name, f"{MOST_CELLS:,} cells")
    if '" ' in text:  # Spaces after a closing quote, which a strict reader would refuse.
        text = re.sub(f'" +(?=[{re.escape(separator)}\n])', '"', text)
    # A lenient reader lets a quote that is never closed swallow the rows below it.
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for fields in reader:
            cells = [field.strip() for field in fields]
            if any(cells):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error:
        raise SidekinError(
            f"Line {line} of {name} has a stray quotation mark, or a cell that is too long. "
            "Mend that line, or export the file again."
        ) from None
    if '="' in text:  # Exports write ="007" to stop Excel from dropping the zeros.
        for row in rows:
            row.cells[:] = [re.sub(r'^="(.*)"$', r"\1", cell) for cell in row.cells]
    return rows


def _find_separator(text: str) -> str:
    """The one that splits the longest run of lines. `csv.Sniffer` is misled by title lines."""
    lines = list(
        islice((line for line in io.StringIO(text[:100_000]) if line.strip()), _SAMPLE_LINES)
    )
    if lines and "," not in lines[0] and all(is_number(line.strip()) for line in lines[1:]):
        return ";"  # One column, whose commas belong to its numbers.

    def longest_run(separator: str) -> int:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        runs = groupby(len(row) > 1 for row in rows)
        return max((len(list(run)) for is_split, run in runs if is_split), default=0)

    return max(_SEPARATORS, key=longest_run)
