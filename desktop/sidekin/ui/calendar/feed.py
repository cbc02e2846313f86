"""Keeps what the page shows up to date, while anyone can see it."""

from dataclasses import dataclass, replace
from datetime import date, datetime

from PySide6.QtCore import QLocale, QObject, Qt, QTimer, Signal

from sidekin.assistant import Assistant
from sidekin.connectors.calendars.cache import FRESH
from sidekin.core.errors import SidekinError
from sidekin.core.events import Event, ScheduleChanged, SettingsChanged
from sidekin.schedule.entries import Day
from sidekin.ui.bridge import Bridge, Call
from sidekin.ui.calendar.spans import Span
from sidekin.upkeep.calendar import Overview

# A run changes the schedule several times in a moment.
SETTLING_MILLISECONDS = 120


@dataclass(frozen=True)
class Snapshot:
    span: Span
    overview: Overview
    days: list[Day]
    problems: tuple[str, ...] = ()
    """With the user's own calendars."""


class Feed(QObject):
    loaded = Signal(object)
    failed = Signal(object)
    ticked = Signal(object)
    """A new minute, in the user's zone."""

    def __init__(self, bridge: Bridge, view: str, parent: QObject) -> None:
        super().__init__(parent)
        self.view = view
        self.snapshot: Snapshot | None = None
        self._bridge = bridge
        self._day: date | None = None
        """None follows today, which only the core knows."""
        self._is_seen = False
        self._loading: Call | None = None
        self._settling = QTimer(self, singleShot=True, interval=SETTLING_MILLISECONDS)
        self._settling.timeout.connect(self.load)
        self._minute = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._minute.timeout.connect(self._ask_the_time)
        bridge.happened.connect(self._handle)

    def set_seen(self, is_seen: bool) -> None:
        was_seen, self._is_seen = self._is_seen, is_seen
        if not is_seen:
            self._settling.stop()
            self._minute.stop()
        elif not was_seen and not self._loading:
            self.load()

    def show_view(self, view: str, day: date | None) -> None:
        is_today = self.snapshot and day == self.snapshot.overview.now.date()
        self.view, self._day = view, None if is_today else day
        self.load()

    def show_day(self, day: date | None) -> None:
        self.show_view(self.view, day)

    def page(self, step: int) -> None:
        """From the day last asked for, so that quick clicks all count."""
        if self.snapshot:
            day = self._day or self.snapshot.overview.now.date()
            self.show_day(replace(self.snapshot.span, view=self.view, day=day).paged(step).day)

    def load(self) -> None:
        view, day, first_weekday = self.view, self._day, QLocale().firstDayOfWeek().value - 1

        async def fetch(assistant: Assistant) -> Snapshot:
            overview = await assistant.calendar.overview()
            span = Span(view, day or overview.now.date(), first_weekday)
            days = await assistant.calendar.days(span.first, span.last, span.most)
            if not overview.has_calendars:
                return Snapshot(span, overview, days)
            problems = await assistant.calendar.problems(span.first, span.last)
            return Snapshot(span, overview, days, problems)

        self._settling.stop()
        if self._loading:
            self._loading.cancel()
        self._loading = self._bridge.call(self, fetch, self._adopt, self._fail)

    def _adopt(self, snapshot: Snapshot) -> None:
        self.snapshot, self._loading = snapshot, None
        self.loaded.emit(snapshot)
        self._tick(snapshot.overview.now)

    def _fail(self, error: SidekinError) -> None:
        self._loading = None
        self.failed.emit(error)

    def _handle(self, event: Event) -> None:
        is_news = isinstance(event, ScheduleChanged | SettingsChanged)
        if is_news and self._is_seen and not self._settling.isActive():
            self._settling.start()

    def _ask_the_time(self) -> None:
        self._bridge.call(self, lambda assistant: assistant.calendar.now(), self._tick)

    def _tick(self, now: datetime) -> None:
        if not (self._is_seen and self.snapshot):
            return
        then = self.snapshot.overview.now
        has_aged = self.snapshot.overview.has_calendars and now - then >= FRESH
        if has_aged or (now.date(), now.utcoffset()) != (then.date(), then.utcoffset()):
            self.load()
        self.ticked.emit(now)
        self._minute.start(1000 * (60 - now.second))
