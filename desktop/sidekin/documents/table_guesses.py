"""A query that was written before its table was seen, fitted to the columns that there are.

Only what can mean one thing is mended, and the answer names the columns that were used.
"""

from collections.abc import Callable
from dataclasses import replace

from sidekin.documents.table_columns import Column
from sidekin.documents.table_conditions import Condition
from sidekin.documents.table_layout import Table, UnknownColumnError
from sidekin.documents.text import fold

Find = Callable[[str], Column]

_ANY_FIGURE = ("amount", "total", "sum", "value")
_YES = ("1", "true", "yes", "y")
# Any column of answers holds these, so they do not tell which was meant.
_ANSWERS = (*_YES, "0", "false", "no", "n", "")


def column_to_sum(table: Table, name: str, find: Find, conditions: list[Condition]) -> Column:
    """It may be named by what it is spent on, which a condition then picks out."""
    vague = (*_ANY_FIGURE, *(fold(condition.value) for condition in conditions))
    try:
        return find(name)
    except UnknownColumnError:
        numeric = [column for column in table.columns if column.kind == "number"]
        if fold(name) not in vague or len(numeric) != 1:
            raise
    return numeric[0]


def fitted(table: Table, condition: Condition, find: Find) -> Condition:
    """`Category = Rent` and `Rent = true` both mean the one column that holds Rent."""
    try:
        find(condition.column)
    except UnknownColumnError:
        value = condition.column if fold(condition.value) in _YES else condition.value
        texts = (column for column in table.columns if column.kind == "text")
        holders = [column for column in texts if fold(value) in map(fold, set(column.cells))]
        if condition.comparison != "=" or fold(value) in _ANSWERS or len(holders) != 1:
            raise
        return replace(condition, column=holders[0].name, value=value)
    return condition
