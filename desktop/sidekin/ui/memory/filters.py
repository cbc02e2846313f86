"""The search box, and under it the kind to search, or the topic and month to browse."""

from collections.abc import Callable, Hashable, Mapping
from datetime import date

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from sidekin.arithmetic.moments import MONTHS
from sidekin.core.wording import one_line, visible
from sidekin.ui.forms import Dropdown
from sidekin.ui.memory.shelves import MEMORIES, SEARCHABLE, Shelf, Wanted
from sidekin.ui.widgets import STRETCH, Button, column, row

LONGEST_QUERY = 500
# Keys that come faster than this make one search.
_TYPING_MILLISECONDS = 80
_WIDEST_BOX = 200


class _Choice(Dropdown):
    """It keeps what is chosen while its lines change, for as long as that is among them."""

    def __init__(self, name: str, lines: Mapping[Hashable, str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setObjectName("filter")
        self.setMaximumWidth(_WIDEST_BOX)
        self.view().setMinimumWidth(240)
        self._lines: dict[Hashable, str] = {}
        self.offer(lines)

    @property
    def value(self) -> Hashable:
        return [*self._lines][self.currentIndex()]

    def offer(self, lines: Mapping[Hashable, str]) -> None:
        if [*lines.items()] != [*self._lines.items()]:
            chosen = self.value if self._lines else None
            self._lines = dict(lines)
            self.clear()
            self.addItems([*lines.values()])
            self.setCurrentIndex([*lines].index(chosen) if chosen in lines else 0)


class Filters(QWidget):
    changed = Signal()

    def __init__(self, forget: Callable[[str], object]) -> None:
        super().__init__()
        self.search = QLineEdit(clearButtonEnabled=True, maxLength=LONGEST_QUERY)
        self.search.setPlaceholderText("Search memories, notes and past chats")
        self.search.setAccessibleName("Search memory")
        self._kind = _Choice("Search in", {shelf: shelf.name for shelf in SEARCHABLE})
        self._topic = _Choice("Show", {MEMORIES: MEMORIES.name})
        self._month = _Choice("Month", {None: "Any date"})
        self._forget = Button("Forget a phrase…", lambda: forget(self.search.text()), "link")
        boxes = (self._kind, self._topic, self._month)
        choices = row(*boxes, STRETCH, self._forget, spacing=6)
        for box, share in zip(boxes, (100, 120, 80), strict=True):
            choices.setStretchFactor(box, share)
        self.setLayout(column(self.search, choices))
        self._kind.hide()
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self._typing.timeout.connect(self.changed)
        self.search.textChanged.connect(self._typed)
        self._topic.activated.connect(lambda: self._month.setCurrentIndex(0))
        for box in boxes:
            box.activated.connect(lambda: self.changed.emit())

    @property
    def wanted(self) -> Wanted:
        query, month = one_line(self.search.text()), self._month.value
        shelf = (self._kind if query else self._topic).value
        assert isinstance(shelf, Shelf)
        return Wanted(shelf, query, month if isinstance(month, date) and not query else None)

    def reset(self) -> None:
        """Without saying so. Unlike `clear`, this leaves nothing for Undo to bring back."""
        self.search.setText("")
        self._typing.stop()
        for box in (self._kind, self._topic, self._month):
            box.setCurrentIndex(0)

    def offer(self, shelves: dict[Shelf, int], months: list[date]) -> None:
        self._topic.offer(
            {
                shelf: f"{'   ' * bool(shelf.source)}{visible(shelf.name)} ({count:,})"
                for shelf, count in shelves.items()
            }
        )
        self._month.offer({None: "Any date", **{month: month_name(month) for month in months}})

    def _typed(self, text: str) -> None:
        is_search = bool(text.strip())
        self._kind.setVisible(is_search)
        self._topic.setHidden(is_search)
        self._month.setHidden(is_search)
        self._forget.show_text("Forget these words…" if is_search else "Forget a phrase…")
        self._typing.start()


def month_name(day: date) -> str:
    return f"{MONTHS[day.month - 1]} {day.year}"
