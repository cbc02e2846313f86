"""The inspector: what was sent to the model, or what would be next, with tokens per section."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from sidekin.agent.drafts import Draft
from sidekin.context.inspection import Inspection
from sidekin.ui.bridge import Bridge
from sidekin.ui.chat.text import CopyButton, LongText
from sidekin.ui.forms import Segments
from sidekin.ui.operation import Operation
from sidekin.ui.theme import fixed_font
from sidekin.ui.widgets import STRETCH, column, label, row

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Inspector(QDialog):
    def __init__(self, bridge: Bridge, draft: Draft, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("What the model sees")
        self.resize(880, 660)
        self._draft = draft
        self._texts: list[str] = []
        self._operation = Operation(bridge)
        self._which = Segments(["Last sent", "Next request"])
        self._summary = label(kind="muted")
        self._sections = QTreeWidget()
        self._sections.setRootIsDecorated(False)
        self._sections.setUniformRowHeights(True)
        self._sections.setAccessibleName("Sections")
        self._sections.setHeaderLabels(["Section", "Tokens"])
        self._sections.headerItem().setTextAlignment(1, _RIGHT)
        self._sections.setFixedWidth(250)
        self._sections.header().setStretchLastSection(False)
        self._sections.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._sections.setColumnWidth(1, 80)
        self._text = LongText("Text of the section")
        self._text.setStyleSheet(f"font: 13px '{fixed_font().family()}'")
        copy = CopyButton("Copy", lambda: self._texts[self._row] if self._texts else "")
        top = row(label("What the model sees", "title", wrap=False), STRETCH, self._which, copy)
        body = row(self._sections, self._text, spacing=16)
        self.setLayout(
            column(top, self._summary, self._operation, body, spacing=12, margins=(24, 24))
        )
        self._sections.currentItemChanged.connect(self._show_section)
        self._which.chosen.connect(self._load)
        self.finished.connect(self._operation.cancel)
        self._load(0)

    @property
    def _row(self) -> int:
        return self._sections.currentIndex().row()

    def _load(self, which: int) -> None:
        draft = self._draft
        self._which.choose(which)
        self._operation.run(
            "Building the request…",
            lambda a: a.chat.preview(draft) if which else a.chat.last_sent(draft.conversation_id),
            self._show,
        )

    def _show(self, inspection: Inspection | None) -> None:
        if inspection is None:
            self._load(1)
            return
        about = "about " if inspection.estimated else ""
        self._summary.setText(
            f"{inspection.profile}: {about}{inspection.tokens:,} of "
            f"{inspection.context_tokens:,} tokens. {' '.join(inspection.notices[:3])}"
        )
        sections = [(each.name, each.tokens, each.text) for each in inspection.sections]
        everything = "\n\n".join(f"── {name} ──\n{text}" for name, _, text in sections)
        rows = [
            ("Everything", inspection.tokens, everything),
            *sections,
            ("The exact request", inspection.tokens, inspection.exact_request),
        ]
        self._sections.clear()
        self._texts = [text for _, _, text in rows]
        for name, tokens, _ in rows:
            item = QTreeWidgetItem(self._sections, [name, f"{tokens:,}"])
            item.setTextAlignment(1, _RIGHT)
        self._sections.setCurrentIndex(self._sections.model().index(0, 0))

    def _show_section(self, item: QTreeWidgetItem | None) -> None:
        self._text.show_text(self._texts[self._sections.indexOfTopLevelItem(item)] if item else "")
