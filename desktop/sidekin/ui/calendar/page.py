"""The Calendar page: a view of the days, and a side panel that gives way when there is no room."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtGui import (
    QHideEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QStackedWidget, QWidget

from sidekin.schedule.entries import Entry
from sidekin.ui.calendar.commands import Commands
from sidekin.ui.calendar.feed import Feed, Snapshot
from sidekin.ui.calendar.notices import Notices
from sidekin.ui.calendar.rows import RowList
from sidekin.ui.calendar.spans import AGENDA, MONTH, VIEWS, WEEK
from sidekin.ui.calendar.toolbar import Toolbar
from sidekin.ui.calendar.view import View
from sidekin.ui.editors.tab_order import follow_the_layout
from sidekin.ui.session import Session
from sidekin.ui.widgets import Action, column, frame, row

if TYPE_CHECKING:
    from sidekin.ui.calendar.panel import SidePanel, Subject

PANEL_WIDTH = 296
# The page's widths from which the panel stands beside the view, and from which it does unasked.
_ROOM_FOR_BOTH, _ROOM_TO_SPARE = 760, 1000
_DEAF = Qt.WidgetAttribute.WA_TransparentForMouseEvents


class CalendarPage(QWidget):
    def __init__(self, session: Session, memory: QSettings) -> None:
        super().__init__()
        self._session, self._memory = session, memory
        remembered = str(memory.value("calendar/view"))
        self._feed = feed = Feed(session.bridge, remembered if remembered in VIEWS else MONTH, self)
        feed.load()  # The core works while the widgets are built.
        self._commands = commands = Commands(session, self)
        self._panel: SidePanel | None = None
        self._is_panel_asked_for = False
        self._job_wanted = ""
        self._views: dict[str, View] = {}
        self._stack = QStackedWidget()
        toolbar = Toolbar(feed, self._go_to_today, self._create, self._toggle_panel)
        toolbar.views.edited.connect(self._choose_view)
        self._notices = Notices(commands, partial(self._show_tab, "Jobs"))
        self._main = frame(column(self._notices, self._stack, spacing=0))
        self._body = row(self._main, spacing=0)
        layout = column(toolbar, self._body, commands.strip, spacing=0)
        layout.setStretchFactor(self._body, 1)
        self.setLayout(layout)
        self.view = self._view(feed.view)
        feed.loaded.connect(self._show)
        feed.failed.connect(self._notices.fail)
        feed.ticked.connect(lambda now: self.view.show_now(now))

    def open_job(self, job_id: str) -> None:
        """Once the calendar has been read again, since the job may be new."""
        self._job_wanted = job_id
        self._feed.load()

    def showEvent(self, event: QShowEvent) -> None:
        self._feed.set_seen(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._feed.set_seen(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._panel and self._feed.snapshot and self._wants_panel():
            QTimer.singleShot(0, self, self._fill_panels_place)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Its first half chose an entry, and so opened the panel under the pointer."""
        is_passed_through = self._panel and self._panel.testAttribute(_DEAF)
        if is_passed_through and (subject := self._subject()):
            self._commands.edit(subject)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        follow_the_layout(self)
        return super().focusNextPrevChild(forwards)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys that whatever has the focus did not want."""
        is_typing = isinstance(QApplication.focusWidget(), QLineEdit | QPlainTextEdit)
        is_plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if event.key() == Qt.Key.Key_Escape:
            self._escape()
        elif is_typing:
            event.ignore()
        elif event.matches(QKeySequence.StandardKey.Undo):
            self._commands.undo()
        elif is_plain and (action := self._keys().get(event.key())):
            action()
        else:
            event.ignore()

    def _keys(self) -> dict[int, Action]:
        key, commands = Qt.Key, self._commands
        keys: dict[int, Action] = {
            key.Key_PageUp: partial(self._feed.page, -1),
            key.Key_PageDown: partial(self._feed.page, 1),
            key.Key_T: self._go_to_today,
            key.Key_N: self._create,
            key.Key_P: self._toggle_panel,
        }
        keys |= {key.Key_1 + n: partial(self._choose_view, view) for n, view in enumerate(VIEWS)}
        if self.hasFocus():
            arrows = (key.Key_Left, key.Key_Right, key.Key_Up, key.Key_Down)
            keys |= dict.fromkeys(arrows, self.view.setFocus)
        if subject := self._subject():
            keys[key.Key_E] = partial(commands.edit, subject)
            keys[key.Key_Delete] = keys[key.Key_Backspace] = partial(commands.delete, subject)
        if isinstance(subject, Entry):
            keys[key.Key_M] = partial(commands.move, subject)
        return keys

    def _subject(self) -> Entry | str | None:
        """The row that has the keyboard, or else whatever the panel shows."""
        focused = QApplication.focusWidget()
        if isinstance(focused, RowList):
            value = focused.current.value if focused.current else None
            return value if isinstance(value, Entry | str) else None
        return self._panel.subject if self._panel and self._panel.isVisible() else None

    def _go_to_today(self) -> None:
        if self._feed.snapshot:
            self.view.day = self._feed.snapshot.overview.now.date()
        self._feed.show_day(None)

    def _create(self) -> None:
        self._commands.create(self.view.day)

    def _choose_view(self, name: str) -> None:
        self._memory.setValue("calendar/view", name)
        self._feed.show_view(name, self.view.day)

    def _view(self, name: str) -> View:
        if name not in self._views:
            view = self._views[name] = _make_view(name)
            view.entry_chosen.connect(self._open)
            view.entry_opened.connect(self._commands.edit)
            view.day_opened.connect(partial(self._open, focus=True))
            view.day_wanted.connect(self._feed.show_day)
            view.slot_chosen.connect(self._commands.create)
            view.dropped.connect(self._commands.move)
            self._stack.addWidget(view)
        return self._views[name]

    def _show(self, snapshot: Snapshot) -> None:
        self._notices.refresh(snapshot.overview, snapshot.problems)
        had_focus = self.view.hasFocus()
        self.view = self._view(snapshot.span.view)
        self._stack.setCurrentWidget(self.view)
        self.view.show_snapshot(snapshot)
        if had_focus:
            self.view.setFocus()
        self._mark()
        self._arrange()
        if self._panel:
            self._panel.refresh(snapshot.overview)
        wanted, self._job_wanted = self._job_wanted, ""
        if wanted and snapshot.overview.written.job(wanted):
            self._built_panel().open(wanted, focus=True)
            self._arrange()

    def _built_panel(self) -> "SidePanel":
        from sidekin.ui.calendar.panel import SidePanel

        if not self._panel:
            assert self._feed.snapshot
            panel = SidePanel(self._session.bridge, self._commands, self._feed.snapshot.overview)
            panel.closed.connect(self._toggle_panel)
            panel.emptied.connect(self._arrange)
            panel.subject_changed.connect(self._mark)
            panel.setMinimumWidth(PANEL_WIDTH)
            self._body.addWidget(panel)
            self._panel = panel
        return self._panel

    def _wants_panel(self) -> bool:
        is_pinned = self._memory.value("calendar/panel") != "closed"
        has_sheet = bool(self._panel and self._panel.has_sheet)
        return has_sheet or self._is_panel_asked_for or (is_pinned and self._has_room_to_spare())

    def _has_room_to_spare(self) -> bool:
        return self.width() >= _ROOM_TO_SPARE

    def _arrange(self) -> None:
        is_shown, has_room = self._wants_panel(), self.width() >= _ROOM_FOR_BOTH
        if not self._panel:
            # Its place is kept, and it is built once the days have been drawn.
            self._body.setContentsMargins(0, 0, PANEL_WIDTH * is_shown, 0)
            self.update()
            return
        focused = QApplication.focusWidget() or self
        loses_focus = not is_shown and self._panel.isAncestorOf(focused)
        self._body.setContentsMargins(0, 0, 0, 0)
        self._panel.setMaximumWidth(PANEL_WIDTH if has_room else _ROOM_FOR_BOTH)
        self._main.setVisible(has_room or not is_shown)
        self._panel.setVisible(is_shown)
        if loses_focus:
            self.view.setFocus()

    def _fill_panels_place(self) -> None:
        if not self._panel:
            self._built_panel().show_tab()
            self._arrange()

    def _open(self, subject: "Subject", *, focus: bool = False) -> None:
        panel = self._built_panel()
        if not panel.isVisible():  # A double click's second half must not land on its Delete.
            deafen = partial(panel.setAttribute, _DEAF)
            deafen(True)
            QTimer.singleShot(QApplication.doubleClickInterval(), panel, lambda: deafen(False))
        panel.open(subject, focus=focus or self.width() < _ROOM_FOR_BOTH)
        self._arrange()

    def _show_tab(self, name: str = "") -> None:
        self._is_panel_asked_for = True
        self._built_panel().show_tab(name)
        self._arrange()

    def _toggle_panel(self) -> None:
        if not self._feed.snapshot:
            return
        is_opening = not self._wants_panel()
        if self._has_room_to_spare():
            self._memory.setValue("calendar/panel", "open" if is_opening else "closed")
        self._is_panel_asked_for = is_opening and not self._has_room_to_spare()
        self._built_panel().show_tab()
        self._arrange()

    def _escape(self) -> None:
        if self._panel and self._panel.has_sheet:
            self._panel.go_back()
        elif self._is_panel_asked_for:
            self._toggle_panel()
        else:
            self.view.setFocus()

    def _mark(self) -> None:
        subject = self._panel.subject if self._panel else None
        self.view.mark(subject if isinstance(subject, Entry) else None)


def _make_view(name: str) -> View:
    if name == WEEK:
        from sidekin.ui.calendar.week import WeekView

        return WeekView()
    if name == AGENDA:
        from sidekin.ui.calendar.agenda import AgendaView

        return AgendaView()
    from sidekin.ui.calendar.month import MonthView

    return MonthView()
