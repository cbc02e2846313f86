"""The alerts that ring, and what can be done with one, for notifications and the chat alike."""

from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from sidekin.arithmetic.moments import write_day
from sidekin.core.alerts import Alert
from sidekin.core.events import Event, ScheduleChanged
from sidekin.schedule.alerts import SNOOZE
from sidekin.ui.bridge import Bridge
from sidekin.upkeep.consolidation.run import QUESTIONS_NOTICE

if TYPE_CHECKING:
    from sidekin.assistant import Assistant


class Ringing(QObject):
    changed = Signal()
    """The core was asked afresh. The same alerts may ring as before."""
    wanted = Signal(str)
    """As `Session.wanted`."""
    failed = Signal(object)

    def __init__(self, bridge: Bridge, parent: QObject) -> None:
        super().__init__(parent)
        self.alerts: list[Alert] = []
        """The most pressing first, with times in the user's zone."""
        self._bridge = bridge
        self._chosen_id = ""
        self._is_fetching = False
        bridge.happened.connect(self._handle)

    def refresh(self) -> None:
        """Answers and events come in order, so one on its way has all that was heard so far."""
        if not self._is_fetching:
            self._is_fetching = True
            self._bridge.call(
                self, lambda a: a.reminders.ringing(), self._adopt, lambda _: self._adopt(None)
            )

    def put_first(self, alert: Alert) -> None:
        self._chosen_id = alert.id
        self.refresh()

    def open(self, alert: Alert) -> None:
        """News in a chat is finished by being seen there, and a reminder only by Done."""
        if alert.kind == "reminder":
            self.put_first(alert)
            self.wanted.emit("chat")
        elif alert.chat_id:
            self.wanted.emit(f"chat:{alert.chat_id}")
        else:
            self.finish(alert)
            self.wanted.emit("memory" if alert.id == QUESTIONS_NOTICE else "calendar")

    def snooze(self, alert: Alert, span: timedelta = SNOOZE) -> None:
        self._settle(alert, lambda assistant: assistant.reminders.snooze(alert.id, span))

    def finish(self, alert: Alert) -> None:
        self._settle(alert, lambda assistant: assistant.reminders.finish(alert.id))

    def _settle(self, alert: Alert, command: Callable[["Assistant"], Awaitable[None]]) -> None:
        async def if_it_rings(assistant: "Assistant") -> None:
            """It may have been dealt with elsewhere, or its job may have a newer one by now."""
            ringing = await assistant.reminders.ringing()
            if any(is_same(each, alert) for each in ringing):
                await command(assistant)

        self._bridge.call(self, if_it_rings, lambda _: self.refresh(), self.failed.emit)

    def _handle(self, event: Event) -> None:
        if isinstance(event, ScheduleChanged):
            self.refresh()

    def _adopt(self, alerts: list[Alert] | None) -> None:
        self._is_fetching = False
        if alerts is not None:
            alerts.sort(key=lambda alert: (alert.kind != "reminder", -alert.at.timestamp()))
            chosen = [alert for alert in alerts if alert.id == self._chosen_id]
            self.alerts = chosen + [alert for alert in alerts if alert.id != self._chosen_id]
            self._chosen_id = self._chosen_id if chosen else ""
            self.changed.emit()


def is_same(one: Alert, other: Alert) -> bool:
    """The same ring of the same alert."""
    return (one.id, one.at.timestamp()) == (other.id, other.at.timestamp())


def due_in_words(alert: Alert) -> str:
    """With no "today" in it, since it may stay in sight past midnight."""
    return f"{'Was due' if alert.late else 'Due'} {write_day(alert.at)} at {alert.at:%H:%M}"


def until_tomorrow(now: datetime) -> timedelta:
    """To the same time on the wall, which is not 24 hours on when the clocks change."""
    return timedelta(seconds=(now + timedelta(days=1)).timestamp() - now.timestamp())
