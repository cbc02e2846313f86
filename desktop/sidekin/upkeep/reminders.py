"""One-off reminders and all that rings, as the window and the command line handle them."""

from dataclasses import replace
from datetime import datetime, timedelta

from sidekin.agent.services import Services
from sidekin.core.actions import Reversal
from sidekin.core.alerts import Alert
from sidekin.core.errors import SidekinError
from sidekin.schedule.alerts import SNOOZE, new_reminder


class Reminders:
    def __init__(self, services: Services) -> None:
        self._schedule = services.schedule
        self._alerts = services.schedule.alerts
        self._now = services.records.now

    async def save(self, text: str, at: datetime, reminder_id: str = "") -> Alert:
        """A new one, or new words and a new time for the one with that id."""
        reminder = new_reminder(text, at)
        before = self._alerts.get(reminder_id) if reminder_id else None
        if before and before.at.timestamp() == at.timestamp():
            reminder = replace(before, title=reminder.title)
        elif at.timestamp() <= self._now().timestamp():
            raise SidekinError("That time has passed. Choose a later one.")
        elif before:
            reminder = replace(reminder, id=before.id, job_id=before.job_id)
        self._alerts.put(reminder)
        return reminder

    async def delete(self, reminder_id: str) -> Reversal:
        """`Calendar.undo` takes it back."""
        reversal = self._schedule.reminder_as_it_is(self._alerts.get(reminder_id).id)
        self._alerts.remove(reminder_id)
        return reversal

    async def ringing(self) -> list[Alert]:
        """Oldest first, with times in the user's zone. They stay until snoozed or finished."""
        zone = self._now().tzinfo
        return [replace(each, at=each.at.astimezone(zone)) for each in self._alerts.ringing()]

    def is_private(self, alert: Alert) -> bool:
        return self._schedule.is_private(alert.job_id or alert.id)

    async def snooze(self, alert_id: str, span: timedelta = SNOOZE) -> None:
        self._alerts.snooze(alert_id, span)

    async def finish(self, alert_id: str) -> None:
        self._alerts.finish(self._alerts.get(alert_id))
