"""Finding a table's header, below whatever title and account details come first."""

import re
from collections.abc import Sequence
from statistics import median

from sidekin.documents.cells import Row
from sidekin.documents.table_dates import is_date
from sidekin.documents.table_numbers import is_number
from sidekin.documents.text import fold

_ROWS_SEARCHED = 60
_ROWS_SAMPLED = 200


def name_key(name: str) -> str:
    """What is left of a column's name without case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", fold(name)) or name


def find_header(rows: list[Row], wanted: Sequence[str]) -> tuple[int, bool]:
    """Where the table begins, and whether that row is a header: some banks export none.

    `wanted` holds the column names that were asked for, which settle a doubt.
    """
    rows = rows[:_ROWS_SAMPLED]
    widths = [sum(map(bool, row.cells)) for row in rows]
    # A title is much narrower than the rows below it.
    wide = [
        index
        for index in range(min(len(rows), _ROWS_SEARCHED))
        if widths[index] * 2 > median(widths[index + 1 :] or [0])
    ]
    labels = [index for index in wide if _is_labels(rows[index])]
    keys = {name_key(name) for name in wanted}
    named = [index for index in labels if keys & set(map(name_key, rows[index].cells))]
    # A remark at the end is not a header, having no rows of its own.
    candidates = named or [
        index
        for index in labels
        if len(rows) == 1 or (index + 1 < len(rows) and widths[index] * 2 > max(widths))
    ]
    if candidates:
        best = candidates[0]
        for later in candidates[1:]:
            if _is_better_header(rows, widths, best, later):
                best = later
        if named or not _is_inside_table(rows, widths, best):
            return best, True
    first = next((index for index in wide if widths[index] * 2 > max(widths)), 0)
    # A budget has dates for headings, over columns of numbers.
    pairs = zip(rows[first].cells, rows[-1].cells, strict=False)
    return first, any(is_date(top) and is_number(last) and not is_date(last) for top, last in pairs)


def _is_labels(row: Row) -> bool:
    values = [cell for cell in row.cells if is_number(cell) or is_date(cell)]
    years = all(re.fullmatch(r"(19|20)\d\d", cell) for cell in values)
    return not values or (years and len(values) > 1 and len(set(values)) == len(values))


def _is_better_header(rows: list[Row], widths: list[int], earlier: int, later: int) -> bool:
    below = widths[later + 1 : later + 6]
    is_repeat = [*filter(None, rows[later].cells)] == [*filter(None, rows[earlier].cells)]
    if is_repeat or not below or widths[later] < widths[earlier]:
        return False
    if widths[later] > widths[earlier]:
        reach = max(index for index, cell in enumerate(rows[earlier].cells) if cell) + 1
        # Either a wider table begins, or this is the lower line of a header in two lines.
        return max(below) > reach or (later == earlier + 1 and not _is_labels(rows[later + 1]))
    # As wide: a block of details, set apart from a longer table of values.
    gaps = [rows[index + 1].line - rows[index].line for index in (later - 1, later)]
    set_apart = gaps[0] > gaps[1] or rows[earlier].cells[0].endswith(":")
    return set_apart and not _is_labels(rows[later + 1]) and later - earlier <= len(rows) - later


def _is_inside_table(rows: list[Row], widths: list[int], index: int) -> bool:
    """Whether dated rows of its own width run straight into it, as they never do into a header."""
    return (
        index > 0
        and widths[index - 1] >= widths[index]
        and rows[index].line == rows[index - 1].line + 1
        and is_date(rows[index - 1].cells[0])
    )
