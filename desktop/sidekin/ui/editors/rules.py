"""A list of rules, each a line of the file. The last row is blank, and typing in it adds one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QWidget

from sidekin.core.errors import SidekinError
from sidekin.home.markdown import Item, Markdown
from sidekin.ui.editors.controls import Prose
from sidekin.ui.editors.form import Form, Write
from sidekin.ui.labels import Glyph
from sidekin.ui.widgets import STRETCH, Button, column, discard, label, row

MOST_SHOWN = 60


class Rules(QFrame):
    def __init__(
        self,
        form: Form,
        name: str,
        items: Callable[[Markdown], list[Item]],
        add: Write,
        *,
        ticked: bool = False,
    ) -> None:
        """`name` is what one rule is called."""
        super().__init__()
        self.setProperty("kind", "card")
        self._form, self._name, self._items, self._add = form, name, items, add
        self._has_ticks = ticked
        self._shown: list[Item] = []
        self._rows: list[_Row] = []
        self._list = column(spacing=0)
        self._more = label("There are more. The Source tab has them all.", "small")
        self.setLayout(column(self._list, self._more, spacing=4, margins=(8, 4)))
        form.follow(self, self._show)

    def _show(self, document: Markdown) -> None:
        items = self._items(document)
        self._shown = items[:MOST_SHOWN]
        self._more.setVisible(len(items) >= MOST_SHOWN)
        wanted = min(len(items) + 1, MOST_SHOWN)
        while len(self._rows) > wanted:
            self._form.drop(self._rows[-1])
            discard(self._rows.pop())
        while len(self._rows) < wanted:
            self._rows.append(self._row(len(self._rows)))
            self._list.addWidget(self._rows[-1])
        for index, each in enumerate(self._rows):
            each.show_item(items[index] if index < len(items) else None)

    def _row(self, index: int) -> "_Row":
        name = f"{self._name} {index + 1}"
        made = _Row(name, self._has_ticks)

        def read(_: Markdown) -> str:
            return self._shown[index].text if index < len(self._shown) else ""

        made.add_below(self._form.bind(name, made.text, read, partial(self._write, index)))
        made.tick.clicked.connect(lambda checked: self._tick(index, checked))
        made.remove.clicked.connect(lambda: self._remove(index))
        made.text.entered.connect(
            lambda: self._rows[min(index + 1, len(self._rows) - 1)].text.setFocus()
        )
        return made

    def _write(self, index: int, document: Markdown, text: str) -> Markdown:
        items = self._items(document)
        if index >= len(items):
            return self._add(document, text) if text.strip() else document
        if not text.strip():
            raise SidekinError("Write something here, or remove the line.")
        return document.with_item(items[index], text)

    def _tick(self, index: int, checked: bool) -> None:
        self._form.change(lambda each: each.with_checked(self._items(each)[index], checked))

    def _remove(self, index: int) -> None:
        if self._rows[index].remove.hasFocus():
            self._rows[index].text.setFocus()
        self._form.change(lambda each: each.without_item(self._items(each)[index]), self._name)


class _Sentence(Prose):
    entered = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()
        else:
            super().keyPressEvent(event)


class _Row(QWidget):
    def __init__(self, name: str, has_tick: bool) -> None:
        super().__init__()
        self._has_tick = has_tick
        self.text = _Sentence("Add a line", fewest_lines=1)
        self.text.setObjectName("rule")
        self.tick, self._bullet, self._plus = (
            QCheckBox(),
            label("•", "muted"),
            Glyph("plus", "faint"),
        )
        self._bullet.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.tick.setAccessibleName(f"{name} applies")
        self.remove = Button(f"Remove {name}", kind="icon")
        self.remove.show_icon("x", "faint")
        self.remove.setIconSize(QSize(14, 14))
        for mark in (self.tick, self._bullet, self._plus):
            mark.setFixedSize(18, 18)
        marks = column(8, self.tick, self._bullet, self._plus, STRETCH, spacing=0)
        self._column = column(
            row(4, marks, self.text, column(2, self.remove, STRETCH, spacing=0), spacing=4),
            spacing=0,
        )
        self.setLayout(self._column)

    def add_below(self, error: QWidget) -> None:
        self._column.addLayout(row(36, error, spacing=0))

    def show_item(self, item: Item | None) -> None:
        has_tick = bool(item and (self._has_tick or item.checked is not None))
        self.tick.setVisible(has_tick)
        self.tick.setChecked(bool(item and item.checked is not False))
        self.tick.setAccessibleDescription(item.text if item else "")
        self._bullet.setVisible(bool(item) and not has_tick)
        self._plus.setVisible(not item)
        self.remove.setVisible(bool(item))
