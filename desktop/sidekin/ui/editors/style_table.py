"""The table of text styles. Each row opens to show its rarer settings."""

from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QWidget

from sidekin.home.formats.format_file import PROPERTIES, ROLES
from sidekin.ui.editors.form import grid
from sidekin.ui.editors.style_fields import StyleFields
from sidekin.ui.widgets import Button, column, frame, label, row

# Each column's heading, and its share of the width.
_COLUMNS = {
    "size": ("Size", 8),
    "weight": ("Weight", 11),
    "color": ("Colour", 13),
    "line height": ("Line", 5),
}
_ROLE_TITLES = {"Display": "Title", "H1": "Heading 1", "H2": "Heading 2", "H3": "Heading 3"}
_ROLE_TITLES["Table header"] = "Table head"
_ROLE_WIDTH = 100


class TypographyTable(QFrame):
    def __init__(self, fields: StyleFields) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        titles: list[QWidget] = [label(title, "column") for title, _ in _COLUMNS.values()]
        head = _line(QWidget(), titles)
        head.addSpacing(24)
        rows = (_Role(fields, role) for role in ROLES)
        self.setLayout(column(head, *rows, spacing=2, margins=(4, 8)))


class _Role(QWidget):
    def __init__(self, fields: StyleFields, role: str) -> None:
        super().__init__()
        self._fields, self._role = fields, role
        self._more: QWidget | None = None
        self._opener = Button(_ROLE_TITLES.get(role, role), self._toggle, "quiet", "caret-right")
        self._opener.setObjectName("role")
        self._opener.setAccessibleName(f"More for {fields.name(role)}")
        cells, errors = zip(*(fields.cell(f"{role} {name}") for name in _COLUMNS), strict=True)
        for cell in cells:
            cell.setObjectName("cell")
        line = _line(self._opener, [*cells])
        line.addWidget(fields.inherit_button(role, [f"{role} {name}" for name in PROPERTIES]))
        self._column = column(line, column(*errors, margins=(8, 0)), spacing=0)
        self.setLayout(self._column)

    def _toggle(self) -> None:
        if not self._more:
            rest = (name for name in PROPERTIES if name not in _COLUMNS)
            more = [self._fields.field(f"{self._role} {name}", name.capitalize()) for name in rest]
            self._more = frame(column(grid(more), margins=(24, 8)))
            self._column.addWidget(self._more)
            self._more.hide()
            self._fields.form.refresh()
        self._more.setHidden(not self._more.isHidden())
        self._opener.show_icon("caret-right" if self._more.isHidden() else "caret-down")


def _line(first: QWidget, cells: list[QWidget]) -> QHBoxLayout:
    first.setFixedWidth(_ROLE_WIDTH)
    line = row(first, spacing=2)
    for cell, (_, share) in zip(cells, _COLUMNS.values(), strict=True):
        cell.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        line.addWidget(cell, share)
    return line
