"""Form parts: a labelled field that can show its own error, and cards to choose one of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QCompleter,
    QFrame,
    QLineEdit,
    QListView,
    QRadioButton,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from sidekin.ui.widgets import STRETCH, Button, caption, column, label, reveal, row, set_kind


class Field(QWidget):
    def __init__(self, name: str, control: QWidget, *beside: QWidget) -> None:
        super().__init__()
        self._control = control
        self._error = label(kind="error")
        control.setAccessibleName(name)
        controls = row(control, *beside)
        controls.setStretchFactor(control, 1)
        self.setLayout(column(label(name, "field"), controls, self._error, STRETCH, spacing=4))
        self._error.hide()
        if isinstance(control, QLineEdit):
            control.textChanged.connect(self._error.hide)
        elif isinstance(control, QComboBox):
            control.currentTextChanged.connect(self._error.hide)

    def refuse(self, reason: str, *, focus: bool = True) -> None:
        self._error.setText(reason)
        self._error.show()
        if focus:
            self._control.setFocus()
        reveal(self)


class Dropdown(QComboBox):
    def __init__(self, items: Iterable[str] = (), *, editable: bool = False) -> None:
        super().__init__(editable=editable)
        # Otherwise Qt measures every item at once, and loads a font for each script.
        self.setView(QListView(uniformItemSizes=True))
        self.setMinimumContentsLength(8)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.addItems(list(items))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        if completer := self.completer():
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)

    def set_hint(self, text: str) -> None:
        if editor := self.lineEdit():
            editor.setPlaceholderText(text)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the page must not change a value.


class NumberBox(QSpinBox):
    def __init__(self, lowest: int, highest: int, suffix: str = "", when_lowest: str = "") -> None:
        super().__init__(minimum=lowest, maximum=highest, suffix=suffix)
        self.setGroupSeparatorShown(True)
        self.setKeyboardTracking(False)
        self.setSpecialValueText(when_lowest)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


@dataclass(frozen=True)
class Option:
    value: str
    title: str
    description: str = ""
    badge: str = ""
    note: str = ""


class _Card(QFrame):
    def __init__(self, option: Option) -> None:
        super().__init__()
        self.radio = QRadioButton(caption(option.title))
        self.radio.setAccessibleName(option.title)
        self.radio.setAccessibleDescription(f"{option.description} {option.note}")
        badge = [label(option.badge, "badge", wrap=False)] if option.badge else []
        top = row(self.radio, *badge, STRETCH, label(option.note, "small", wrap=False))
        layout = column(top, spacing=2, margins=(14, 8))
        if option.description:
            layout.addLayout(row(28, label(option.description, "muted"), spacing=0))
        self.setLayout(layout)
        self.setProperty("kind", "card")
        self.radio.toggled.connect(lambda on: set_kind(self, "chosen-card" if on else "card"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.radio.click()


class Choices(QWidget):
    chosen = Signal(str)

    def __init__(self, options: Iterable[Option]) -> None:
        super().__init__()
        self._group = QButtonGroup(self)
        self._cards: dict[str, _Card] = {}
        self._layout = column()
        self.setLayout(self._layout)
        for option in options:
            self.add(option)

    def add(self, option: Option) -> None:
        card = self._cards[option.value] = _Card(option)
        card.radio.clicked.connect(lambda: self.chosen.emit(option.value))
        self._group.addButton(card.radio)
        self._layout.addWidget(card)

    @property
    def value(self) -> str:
        return next((value for value, card in self._cards.items() if card.radio.isChecked()), "")

    def choose(self, value: str) -> None:
        """A value that someone wrote by hand becomes one more card, so that it is not lost."""
        if value not in self._cards:
            self.add(Option(value, "Keep my own wording", value))
        self._cards[value].radio.setChecked(True)


class Segments(QWidget):
    """A few buttons side by side, of which one is down."""

    chosen = Signal(int)

    def __init__(self, names: Iterable[str]) -> None:
        super().__init__()
        self._group = QButtonGroup(self)
        buttons = [Button(name, kind="segment") for name in names]
        for index, button in enumerate(buttons):
            button.setCheckable(True)
            self._group.addButton(button, index)
        self._group.idClicked.connect(self.chosen)
        self.setLayout(row(*buttons))
        self.choose(0)

    @property
    def index(self) -> int:
        return self._group.checkedId()

    def choose(self, index: int) -> None:
        self._group.button(index).setChecked(True)


class Switch(Segments):
    """A few choices, all in sight."""

    edited = Signal(str)

    def __init__(self, choices: Sequence[str]) -> None:
        super().__init__(choices)
        self.setObjectName("switch")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        if layout := self.layout():
            layout.setSpacing(0)
            layout.setContentsMargins(2, 2, 2, 2)
        self._choices, self._shown = choices, choices[0]
        self.chosen.connect(self._report)

    def show_text(self, text: str) -> None:
        """No choice is down for a text that is none of them."""
        self._shown = text
        self._group.setExclusive(False)
        for choice, button in zip(self._choices, self._group.buttons(), strict=True):
            button.setChecked(choice == text)
        self._group.setExclusive(True)

    def _report(self, index: int) -> None:
        if self._choices[index] != self._shown:
            self._shown = self._choices[index]
            self.edited.emit(self._shown)
