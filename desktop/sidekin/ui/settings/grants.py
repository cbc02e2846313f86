"""What the user has allowed, each with Revoke."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sidekin.agent.approvals.grants import ListedGrant
from sidekin.core.events import Event, GrantsChanged
from sidekin.ui.bridge import Bridge
from sidekin.ui.labels import Glyph, Paragraph
from sidekin.ui.widgets import Button, clear, column, frame, label, row


class GrantsSection(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._rows = column()
        self.setLayout(self._rows)
        bridge.happened.connect(self._handle)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _handle(self, event: Event) -> None:
        if isinstance(event, GrantsChanged):
            self._load()

    def _load(self) -> None:
        self._bridge.call(self, lambda assistant: assistant.grants.listed(), self._draw)

    def _revoke(self, listed: ListedGrant) -> None:
        self._bridge.call(self, lambda assistant: assistant.grants.revoke(listed.grant))

    def _draw(self, grants: list[ListedGrant]) -> None:
        clear(self._rows)
        for each in grants:
            span = "Always" if each.for_good else "In one chat, until you quit"
            text = column(Paragraph(each.text, "strong"), label(span, "small"), spacing=2)
            revoke = Button("Revoke", partial(self._revoke, each))
            revoke.setAccessibleName(f"Revoke: {each.text}")
            mark = Glyph("folder" if each.grant.kind == "folder" else "plug", "muted")
            self._rows.addWidget(
                frame(row(mark, text, revoke, spacing=12, margins=(14, 10)), "card")
            )
        if not grants:
            empty = "Nothing yet. When you choose “Always allow” on a card, it is listed here."
            self._rows.addWidget(frame(column(label(empty, "muted"), margins=(14, 12)), "info"))
