"""The quiet line that says which memories a reply was given."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from sidekin.core.messages import Recalled
from sidekin.core.wording import shorten, visible
from sidekin.ui.chat.rows import Fold
from sidekin.ui.labels import Paragraph
from sidekin.ui.session import Session
from sidekin.ui.widgets import Button, column, frame, row


class RecalledRow(Fold):
    def __init__(self, session: Session, recalled: Sequence[Recalled]) -> None:
        super().__init__(f"Used {len(recalled)} {'memory' if len(recalled) == 1 else 'memories'}")
        self._session, self._recalled = session, recalled

    def _make_body(self) -> QWidget:
        return frame(column(*map(self._line, self._recalled), margins=(12, 8)), "info")

    def _line(self, memory: Recalled) -> QWidget:
        show = Button("Show", partial(self._session.wanted.emit, f"memory:{memory.id}"), "link")
        show.setAccessibleName(f"Show in Memory: {shorten(memory.text)}")
        return frame(row(Paragraph(visible(memory.text), "finding"), show))
