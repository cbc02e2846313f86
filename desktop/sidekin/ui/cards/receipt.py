"""The card that says what was done, with Undo."""

from PySide6.QtWidgets import QWidget

from sidekin.core.cards import FILES_IN_HEADLINES, Receipt
from sidekin.ui.cards.base import CardView
from sidekin.ui.chat.rows import Fold
from sidekin.ui.labels import Glyph, Paragraph
from sidekin.ui.opening import open_button
from sidekin.ui.widgets import Button, Part, column, frame, label, row

MOST_HEADLINES = 6


class ReceiptCard(CardView[Receipt]):
    def _draw(self) -> QWidget:
        receipt = self.card
        headlines = receipt.headlines
        shown = "\n".join(headlines[:MOST_HEADLINES])
        mark = (
            Glyph("arrow-counter-clockwise", "muted") if receipt.undone else Glyph("check-circle")
        )
        parts: list[Part] = [mark, Paragraph(shown, "muted" if receipt.undone else "")]
        if receipt.undone:
            parts.append(label("Undone", "small", wrap=False))
        else:
            if len(receipt.files) == 1 and receipt.files[0].is_new_work:
                parts.append(open_button(receipt.files[0].path))
            if receipt.can_undo:
                parts.append(Button("Undo", self._undo, "link"))
        content = column(row(*parts), spacing=4, margins=(12, 8))
        if len(receipt.files) > FILES_IN_HEADLINES or len(headlines) > MOST_HEADLINES:
            everything = [*receipt.lines, *(file.text for file in receipt.files)]
            if unlisted := sum(receipt.counts.values()) - len(receipt.files):
                everything.append(f"and {unlisted:,} more")
            content.addWidget(Fold("Show all", "\n".join(everything)))
        card = frame(content, "info")
        card.setAccessibleName(f"Receipt: {shown}")
        return card

    def _undo(self) -> None:
        receipt_id = self.card.id
        self._command(lambda assistant: assistant.receipts.undo(receipt_id))
