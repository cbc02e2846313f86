"""Forgetting one result or a phrase: where it occurs, the choice, and then what was removed."""

from collections.abc import Awaitable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from sidekin.assistant import Assistant
from sidekin.core.errors import SidekinError
from sidekin.memory.passage import Passage
from sidekin.ui.labels import Paragraph
from sidekin.ui.memory.area import in_line, scrolling_in_line
from sidekin.ui.memory.result import excerpt
from sidekin.ui.operation import Operation
from sidekin.ui.session import Session
from sidekin.ui.widgets import STRETCH, Button, Part, clear, column, frame, label, row
from sidekin.upkeep.forgetting.traces import MOST_DOCUMENTS_NAMED, Place, Traces

MOST_PLACES = 30
EVERYWHERE = "Also from old chats and logs"
_OLD_STAYS = "Unticked, you can still read it there, but your assistant cannot."
_FOR_GOOD = "This cannot be undone. Work in progress is stopped."


class ForgetPanel(QWidget):
    forgotten = Signal()
    closed = Signal()

    def __init__(self, session: Session, subject: Passage | str) -> None:
        """The subject is one result, or a phrase that can still be changed."""
        super().__init__()
        self._bridge = session.bridge
        self._passage_id = subject.id if isinstance(subject, Passage) else ""
        self._phrase = QLineEdit(subject if isinstance(subject, str) else "")
        self._phrase.setPlaceholderText("A name, a word or a few words")
        self._phrase.setAccessibleName("Phrase to forget")
        if isinstance(subject, Passage):
            self._title = label("Forget this?", "title")
            self._subject = frame(
                column(Paragraph(excerpt(subject.text)), margins=(14, 12)), "info"
            )
        else:
            self._title = label("Forget a phrase", "title")
            self._subject = frame(row(self._phrase, Button("Find it", self._find)))
        self._operation = Operation(session.bridge)
        self._found = column(spacing=20)
        self._back = Button("Back to Memory", self.closed.emit, "icon", "caret-left")
        self._everywhere = QCheckBox(EVERYWHERE)
        self._everywhere.setAccessibleName(EVERYWHERE)
        self._choice = frame(
            column(self._everywhere, row(28, label(_OLD_STAYS, "small")), spacing=2)
        )
        self._warning = Paragraph(_FOR_GOOD, "caution")
        self._leave = Button("Keep it", self.closed.emit)
        self._forget = Button("Forget for good", self._carry_out, "danger")
        buttons = row(self._warning, STRETCH, self._leave, self._forget)
        buttons.setStretchFactor(self._warning, 100)
        decision = frame(column(self._choice, buttons, spacing=12))
        self._footer = frame(column(in_line(decision, 12)), name="footer")
        top = column(8, row(self._back, self._title), self._subject, self._operation, spacing=12)
        self.setLayout(column(scrolling_in_line(16, top, 24, self._found), self._footer, spacing=0))
        self.setFocusProxy(self._back if self._passage_id else self._phrase)
        self._phrase.returnPressed.connect(self._find)
        self._phrase.textChanged.connect(self._withdraw)
        self.closed.connect(self._operation.cancel)
        self._footer.hide()
        if self._passage_id or self._phrase.text().strip():
            self._find()

    @property
    def is_forgetting(self) -> bool:
        return not self._back.isEnabled()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._back.click()
        else:
            super().keyPressEvent(event)

    def _withdraw(self) -> None:
        """Only what has been shown can be forgotten."""
        self._operation.cancel()
        self._footer.hide()
        clear(self._found)

    def _find(self) -> None:
        passage_id, phrase = self._passage_id, self._phrase.text()

        def find(assistant: Assistant) -> Awaitable[Traces]:
            forgetting = assistant.forgetting
            return forgetting.find_passage(passage_id) if passage_id else forgetting.find(phrase)

        self._withdraw()
        self._operation.run("Looking for it everywhere…", find, self._show_found)

    def _show_found(self, traces: Traces) -> None:
        if not traces.is_found:
            self._operation.tell("It was not found anywhere.")
        self._list(traces, "Will be removed from", "In old chats and logs")
        self._choice.setVisible(bool(traces.old))
        self._footer.setVisible(bool(traces.places or traces.old))

    def _carry_out(self) -> None:
        passage_id, phrase = self._passage_id, self._phrase.text()
        everywhere = self._everywhere.isChecked()

        def forget(assistant: Assistant) -> Awaitable[Traces]:
            if passage_id:
                return assistant.forgetting.forget_passage(passage_id, everywhere=everywhere)
            return assistant.forgetting.forget(phrase, everywhere=everywhere)

        self._set_waiting(True)
        self._operation.tell("Forgetting…")  # Half of it is worse than all, so there is no Cancel.
        self._operation.progress("Forgetting…", None)
        self._bridge.call(self, forget, self._show_removed, self._fail)

    def _show_removed(self, traces: Traces) -> None:
        self._set_waiting(False)
        self._phrase.setText("")
        self._withdraw()
        self._title.setText("Partly forgotten" if traces.missed else "Forgotten")
        self._list(traces, "Removed from", "Kept for your eyes only in")
        self._leave.show_text("Done")
        for part in (self._subject, self._choice, self._warning, self._forget):
            part.hide()
        self._footer.show()
        self._leave.setFocus()
        self.forgotten.emit()

    def _fail(self, error: SidekinError) -> None:
        self._set_waiting(False)
        self._operation.fail(error)

    def _set_waiting(self, is_waiting: bool) -> None:
        for part in (self._back, self._subject, self._footer):
            part.setDisabled(is_waiting)

    def _list(self, traces: Traces, removed: str, old: str) -> None:
        groups = {
            removed: _places(traces.places),
            old: _places(traces.old),
            "Your own files, which are left alone": _names(traces.documents),
            "Could not be searched or changed": _names(traces.missed),
        }
        for title, lines in groups.items():
            if lines:
                card = frame(column(*lines, spacing=10, margins=(14, 12)), "card")
                self._found.addWidget(frame(column(label(title, "heading"), card)))
        beyond = (Paragraph(line, "small") for line in traces.unreachable)
        self._found.addWidget(frame(column(*beyond, spacing=4)))


def _places(places: Sequence[Place]) -> list[Part]:
    lines: list[Part] = []
    for place in places[:MOST_PLACES]:
        count = label(f"{place.count:,}", "small", wrap=False)
        words = (Paragraph(excerpt(each), "small") for each in place.excerpts)
        name = Paragraph(excerpt(place.name), "field")
        lines.append(column(row(name, count), *words, spacing=2))
    return lines + _rest(len(places) - MOST_PLACES)


def _names(names: Sequence[str]) -> list[Part]:
    lines: list[Part] = [Paragraph(excerpt(n), "finding") for n in names[:MOST_DOCUMENTS_NAMED]]
    return lines + _rest(len(names) - MOST_DOCUMENTS_NAMED)


def _rest(more: int) -> list[Part]:
    return [label(f"and {more:,} more", "small")] if more > 0 else []
