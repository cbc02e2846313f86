"""Shows what rings above the message box, since a notification may be off, or be lost."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from sidekin.core.alerts import Alert
from sidekin.core.wording import one_line, shorten
from sidekin.ui.chat.rows import Fold
from sidekin.ui.desktop.notification import plain
from sidekin.ui.desktop.ringing import Ringing, due_in_words, until_tomorrow
from sidekin.ui.labels import Glyph, Paragraph
from sidekin.ui.widgets import STRETCH, Button, Part, caption, clear, column, frame, row

SHOWN_CHARACTERS = 150
MOST_IN_MENU = 15
_ICONS = {"reminder": "bell-ringing", "news": "list-checks", "notice": "info"}


class AlertStrip(QWidget):
    """It holds nothing until something rings."""

    def __init__(self, ringing: Ringing, open_chat: Callable[[str], None], after: QWidget) -> None:
        """`after` takes the keyboard when the strip goes."""
        super().__init__()
        self._ringing, self._open_chat, self._after = ringing, open_chat, after
        self._card: _Card | None = None
        self._layout = column()
        self.setLayout(self._layout)
        ringing.changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        if not self._ringing.alerts:
            if self._card and self._card.isAncestorOf(self.window().focusWidget() or self):
                self._after.setFocus()
            self.hide()
            return
        if not self._card:
            self._card = _Card(self._ringing, self._open_chat)
            self._layout.addWidget(self._card)
        self._card.show_first()
        if self.parentWidget():  # With none yet, it would open as a window.
            self.show()


class _Card(QFrame):
    def __init__(self, ringing: Ringing, open_chat: Callable[[str], None]) -> None:
        super().__init__()
        self.setObjectName("alert")
        self._ringing, self._open_chat = ringing, open_chat
        self._alert = ringing.alerts[0]
        self._words = column(_words(self._alert))
        self._others = Button("", kind="link")
        self._others.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(partial(self._list_others, menu))
        self._spans = Button("Snooze for longer", icon_name="caret-down")
        self._spans.setText("")
        self._spans.setObjectName("spans")
        self._spans.setMenu(self._span_menu())
        self._lesser = _OneClickButton("", self._do_lesser)
        self._likely = _OneClickButton("", self._do_likely, "primary")
        snooze = row(self._lesser, self._spans, spacing=2)
        buttons = row(20, self._others, STRETCH, snooze, self._likely)
        self.setLayout(column(self._words, buttons, spacing=6, margins=(12, 10)))

    def show_first(self) -> None:
        """The buttons stay as they are, so that the keyboard keeps its place."""
        alert, *others = self._ringing.alerts
        if alert != self._alert:
            self._alert = alert
            clear(self._words)
            self._words.addWidget(_words(alert))
        is_reminder = alert.kind == "reminder"
        self.setAccessibleName(f"{alert.kind.capitalize()}: {shorten(alert.title)}")
        self._lesser.show_text("Snooze" if is_reminder else "Dismiss")
        self._lesser.setToolTip("For 10 minutes" if is_reminder else "")
        self._likely.show_text("Done" if is_reminder else "Open")
        self._spans.setVisible(is_reminder)
        self._others.show_text(f"and {len(others):,} more")
        self._others.setVisible(bool(others))

    def _span_menu(self) -> QMenu:
        def snooze(span: timedelta | None) -> None:
            span = span or until_tomorrow(datetime.now(self._alert.at.tzinfo))
            self._ringing.snooze(self._alert, span)

        menu = QMenu(self)
        menu.addAction("For 10 minutes", self._do_lesser)
        menu.addAction("For 1 hour", partial(snooze, timedelta(hours=1)))
        menu.addAction("Until this time tomorrow", partial(snooze, None))
        return menu

    def _list_others(self, menu: QMenu) -> None:
        menu.clear()
        for alert in self._ringing.alerts[1 : MOST_IN_MENU + 1]:
            menu.addAction(
                caption(shorten(alert.title, 44)), partial(self._ringing.put_first, alert)
            )
        menu.addSeparator()
        menu.addAction("Open the calendar", partial(self._ringing.wanted.emit, "calendar"))

    def _do_lesser(self) -> None:
        is_reminder = self._alert.kind == "reminder"
        (self._ringing.snooze if is_reminder else self._ringing.finish)(self._alert)

    def _do_likely(self) -> None:
        if self._alert.kind == "reminder":
            self._ringing.finish(self._alert)
        elif self._alert.chat_id:
            self._open_chat(self._alert.chat_id)
        else:
            self._ringing.open(self._alert)


class _OneClickButton(Button):
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second half of a double click would fall on the next alert, unread."""


def _words(alert: Alert) -> QWidget:
    is_reminder, text = alert.kind == "reminder", plain(alert.text)
    whole = f"{alert.title}\n{text}".strip() if is_reminder else text
    opening = shorten(" · ".join(filter(None, text.splitlines())), SHOWN_CHARACTERS)
    details = [due_in_words(alert) if is_reminder else "", opening]
    parts: list[Part] = [Paragraph(shorten(alert.title, SHOWN_CHARACTERS), "strong")]
    parts += [Paragraph(detail, "small") for detail in details if detail]
    if len(one_line(whole)) > SHOWN_CHARACTERS and not alert.chat_id:
        parts.append(Fold("Show all", whole))
    mark = Glyph(_ICONS[alert.kind], "alert")
    layout = row(mark, column(*parts, spacing=2))
    layout.setAlignment(mark, Qt.AlignmentFlag.AlignTop)
    return frame(layout)
