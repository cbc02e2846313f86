"""A column of rows whose layout costs about the same however many there are."""

from PySide6.QtCore import QCoreApplication, QEvent, QTimer
from PySide6.QtWidgets import QWidget

from sidekin.ui.widgets import column, discard

SPACING = 12
# By then Qt has laid out what was added, shown or resized.
LAYOUT_MILLISECONDS = 40
# Qt goes over every row of a layout when one of them changes, so they are kept in groups.
GROUP_ROWS = 30
_DELETED_AT_ONCE = 4
_OUT_OF_SIGHT = -1_000_000


def park(widget: QWidget, parent: QWidget, width: int) -> None:
    """Out of sight, but styled and wrapped as it will be, so that placing it is only a move."""
    widget.setParent(parent)
    widget.setGeometry(0, _OUT_OF_SIGHT, width, 1000)
    widget.show()


class _Group(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.rows = column(spacing=SPACING)
        self.setLayout(self.rows)


class RowColumn(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._groups: list[_Group] = []
        self._layout = column(spacing=SPACING)
        self.setLayout(self._layout)

    def append(self, row: QWidget) -> None:
        if not self._groups or self._groups[-1].rows.count() >= GROUP_ROWS:
            self._groups.append(_Group())
            self._layout.addWidget(self._groups[-1])
            self._groups[-1].show()
        self._groups[-1].rows.addWidget(row)
        row.show()

    def prepare(self, row: QWidget) -> None:
        """For `prepend`. Until then it takes up no room."""
        if not self._groups or self._groups[0].rows.count() >= GROUP_ROWS:
            self._groups.insert(0, _Group())
            park(self._groups[0], self, self.width())
        park(row, self._groups[0], self.width())

    def prepend(self, rows: list[QWidget]) -> None:
        for row in reversed(rows):
            group = row.parentWidget()
            assert isinstance(group, _Group)
            group.rows.insertWidget(0, row)
        for place, group in enumerate(self._groups):
            if self._layout.indexOf(group) < 0:
                self._layout.insertWidget(place, group)

    def has_placed(self, row: QWidget) -> bool:
        group = row.parentWidget()
        return isinstance(group, _Group) and group in self._groups and group.rows.indexOf(row) >= 0

    def replace(self, row: QWidget, other: QWidget) -> None:
        group = row.parentWidget()
        assert isinstance(group, _Group)
        group.rows.insertWidget(group.rows.indexOf(row), other)
        other.show()
        discard(row)
        # Now, or all that a slice has replaced would be deleted in one go.
        QCoreApplication.sendPostedEvents(row, QEvent.Type.DeferredDelete)

    def remove(self, row: QWidget) -> None:
        group = row.parentWidget()
        discard(row)
        if isinstance(group, _Group) and all(each.isHidden() for each in _rows_of(group)):
            self._groups.remove(group)
            discard(group)

    def retire(self) -> None:
        """It goes at once, and is deleted by degrees."""

        def delete_some() -> None:
            for row in doomed[-_DELETED_AT_ONCE:] or [self]:
                row.deleteLater()
            del doomed[-_DELETED_AT_ONCE:]

        self.hide()
        doomed = [row for group in self._groups for row in _rows_of(group) if not row.isHidden()]
        timer = QTimer(self)
        timer.timeout.connect(delete_some)
        timer.start(0)


def _rows_of(group: _Group) -> list[QWidget]:
    return [each for each in group.children() if isinstance(each, QWidget)]
