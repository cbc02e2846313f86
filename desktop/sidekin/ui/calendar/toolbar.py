"""The row above the views."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from sidekin.ui.calendar.feed import Feed, Snapshot
from sidekin.ui.calendar.spans import VIEWS
from sidekin.ui.forms import Switch
from sidekin.ui.widgets import Action, Button, ElidedLabel, row, set_kind, tooltip

_ROOM_FOR_WORDS = 720


class Toolbar(QFrame):
    def __init__(self, feed: Feed, today: Action, add: Action, toggle_panel: Action) -> None:
        super().__init__()
        self.setObjectName("header")
        self.setFixedHeight(52)
        self._titles = ["Calendar"]
        self._title = ElidedLabel(kind="title")
        self.views = Switch(VIEWS)
        self.views.show_text(feed.view)
        self._new = Button("New", add, "compact-primary")
        self._new.setAccessibleName("New reminder or job")
        self._new.show_icon("plus", "white")
        self._panel = Button("Goals, ideas and jobs", toggle_panel, "quiet", "sidebar-simple")
        paging = row(
            Button("Previous", partial(feed.page, -1), "icon", "caret-left"),
            Button("Today", today, "quiet"),
            Button("Next", partial(feed.page, 1), "icon", "caret-right"),
            spacing=0,
        )
        self.setLayout(
            row(8, self._title, paging, self.views, self._new, self._panel, margins=(8, 0))
        )
        self._panel.setToolTip(tooltip(self._panel.accessibleName()))
        self._ideas = 0
        feed.loaded.connect(self._show)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _show(self, snapshot: Snapshot) -> None:
        self._titles, self._ideas = snapshot.span.titles, len(snapshot.overview.suggestions)
        self.views.show_text(snapshot.span.view)
        self._fit()

    def _fit(self) -> None:
        is_wide = self.width() >= _ROOM_FOR_WORDS
        if self._title.property("kind") != (kind := "title" if is_wide else "heading"):
            set_kind(self._title, kind)
        self._new.setText("New" if is_wide else "")
        ideas = f"{self._ideas} suggested" if self._ideas else "Plans"
        self._panel.setText(ideas if is_wide else "")
        self._panel.show_icon("sidebar-simple", "accent_text" if self._ideas else "muted")
        for button in (self._new, self._panel):
            button.setMaximumWidth(_ROOM_FOR_WORDS if is_wide else 32)
        if layout := self.layout():
            layout.setSpacing(8 if is_wide else 2)
            layout.activate()
        measure, room = self._title.fontMetrics().horizontalAdvance, self._title.width()
        fitting = (title for title in self._titles if measure(title) < room)
        self._title.setText(next(fitting, self._titles[-1]))
