"""What all cards share: they follow their stored state, and report a refused command in place."""

from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from PySide6.QtWidgets import QApplication, QFrame, QWidget

from sidekin.assistant import Assistant
from sidekin.core.cards import Approval, Receipt, Task
from sidekin.core.errors import SidekinError
from sidekin.core.events import CardChanged, Event
from sidekin.ui.session import Session
from sidekin.ui.widgets import clear, column, label

SomeCard = TypeVar("SomeCard", Approval, Receipt, Task)


class CardView(QFrame, Generic[SomeCard]):
    def __init__(self, session: Session, card: SomeCard) -> None:
        super().__init__()
        self.card: SomeCard = card
        self._session = session
        self._content = column()
        self._error = label(kind="error")
        self.setLayout(column(self._content, self._error))
        self._redraw()
        session.bridge.happened.connect(self._handle)

    def _draw(self) -> QWidget | None:
        raise NotImplementedError

    def _looks(self, card: SomeCard) -> object:
        """It is drawn again only when this changes, so that a click or typing is not lost."""
        return card

    def _command(self, work: Callable[[Assistant], Awaitable[object]]) -> None:
        self._error.hide()
        self._session.bridge.call(self, work, None, self._show_error)

    def _show_error(self, error: SidekinError) -> None:
        self._error.setText(str(error))
        self._error.show()

    def _redraw(self) -> None:
        self._drawn = self._looks(self.card)
        self._error.hide()
        if self.isAncestorOf(QApplication.focusWidget() or self.window()):
            self._give_back_focus()
        clear(self._content)
        if content := self._draw():
            self._content.addWidget(content)

    def _give_back_focus(self) -> None:
        """To the message box or the page, or Qt would hand it to the window's first button."""
        holder = self.parentWidget()
        while holder and not holder.property("takes_back_focus"):
            holder = holder.parentWidget()
        if holder:
            holder.setFocus()

    def _handle(self, event: Event) -> None:
        if isinstance(event, CardChanged):
            if isinstance(event.card, type(self.card)) and event.card.id == self.card.id:
                self.card = event.card
            if self._looks(self.card) != self._drawn:
                self._redraw()
