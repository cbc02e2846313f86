"""The card that says what was done, with Undo."""

from functools import partial

from PySide6.QtWidgets import QWidget

from sidekin.core.cards import FILES_IN_HEADLINES, Receipt
from sidekin.ui.apps.opening import open_app
from sidekin.ui.cards.base import CardView
from sidekin.ui.cards.file import file_summary, is_document
from sidekin.ui.chat.rows import Fold
from sidekin.ui.labels import Glyph, Paragraph
from sidekin.ui.opening import open_button
from sidekin.ui.widgets import Button, Part, column, frame, label, row

MOST_HEADLINES = 6


class ReceiptCard(CardView[Receipt]):
    def _draw(self) -> QWidget:
        receipt = self.card
        shown = "\n".join(receipt.headlines[:MOST_HEADLINES])
        is_all_documents = not receipt.lines and all(map(is_document, receipt.files))
        if is_all_documents and 0 < len(receipt.files) <= MOST_HEADLINES and not receipt.undone:
            card = self._documents()
        else:
            card = self._changes(shown)
        card.setAccessibleName(f"Receipt: {shown}")
        return card

    def _documents(self) -> QWidget:
        *others, last = self.card.files
        words = "Undo all" if others else "Undo"
        undo = [Button(words, self._undo, "link")] if self.card.can_undo else []
        files = (*map(file_summary, others), file_summary(last, *undo))
        return frame(column(*files, spacing=14, margins=(12, 10)), "card")

    def _changes(self, shown: str) -> QWidget:
        receipt, headlines = self.card, self.card.headlines
        mark = (
            Glyph("arrow-counter-clockwise", "muted") if receipt.undone else Glyph("check-circle")
        )
        parts: list[Part] = [mark, Paragraph(shown, "muted" if receipt.undone else "")]
        if receipt.undone:
            parts.append(label("Undone", "small", wrap=False))
        else:
            if len(receipt.files) == 1 and receipt.files[0].is_new_work:
                parts.append(open_button(receipt.files[0].path))
            if receipt.reversal and receipt.reversal.kind == "app":
                parts.append(Button("Open app", self._open_app, "link"))
            if receipt.reversal and receipt.reversal.kind == "job" and not receipt.reversal.before:
                show = partial(self._session.wanted.emit, f"job:{receipt.reversal.subject}")
                parts.append(Button("Show on the calendar", show, "icon", "calendar-dots"))
            if receipt.can_undo:
                parts.append(Button("Undo", self._undo, "link"))
        content = column(row(*parts), spacing=4, margins=(12, 8))
        if len(receipt.files) > FILES_IN_HEADLINES or len(headlines) > MOST_HEADLINES:
            everything = [*receipt.lines, *(file.text for file in receipt.files)]
            if unlisted := sum(receipt.counts.values()) - len(receipt.files):
                everything.append(f"and {unlisted:,} more")
            content.addWidget(Fold("Show all", "\n".join(everything)))
        return frame(content, "info")

    def _open_app(self) -> None:
        assert self.card.reversal
        open_app(self._session.bridge, self, self.card.reversal.subject, self._show_error)

    def _undo(self) -> None:
        receipt_id = self.card.id
        self._command(lambda assistant: assistant.receipts.undo(receipt_id))
