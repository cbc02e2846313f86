"""A banner that takes one line of a page whose every line is needed."""

from PySide6.QtWidgets import QBoxLayout

from sidekin.ui.banner import Banner
from sidekin.ui.widgets import Button


class Strip(Banner):
    def __init__(self, *, closable: bool = False) -> None:
        super().__init__()
        layout = self.layout()
        assert isinstance(layout, QBoxLayout)
        layout.setDirection(QBoxLayout.Direction.LeftToRight)
        layout.setContentsMargins(14, 6, 8, 6)
        layout.setStretchFactor(self.message, 1)
        if closable:
            layout.addWidget(Button("Dismiss the message", self.hide, "icon", "x"))
