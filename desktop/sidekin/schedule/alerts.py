"""One-off reminders, and whatever else is to ring. Each rings once, in whichever copy is first."""

import math
import uuid
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache

from pydantic import TypeAdapter

from sidekin.core.alerts import Alert
from sidekin.core.clock import Clock
from sidekin.core.errors import SidekinError
from sidekin.core.events import AlertRang
from sidekin.schedule.bell import Bell
from sidekin.store.database import Database

# Whatever comes later than this was missed, and not merely slow to start.
GRACE = timedelta(minutes=5)
SNOOZE = timedelta(minutes=10)
LONGEST_REMINDER = 2000
MARKS = "schedule"
"""Where the marks of untrusted text on reminders and jobs are kept."""


@cache
def _format() -> TypeAdapter[Alert]:
    return TypeAdapter(Alert)


def new_reminder(text: str, at: datetime) -> Alert:
    if not 0 < len(text.strip()) <= LONGEST_REMINDER:
        raise SidekinError(f"Say what to remind you of, in up to {LONGEST_REMINDER:,} characters.")
    return Alert(uuid.uuid4().hex[:8], "reminder", text.strip(), at)


def _ringing(alert: Alert, now: datetime) -> Alert:
    return replace(alert, state="ringing", late=alert.late or now - alert.at > GRACE)


class Alerts:
    def __init__(self, database: Database, clock: Clock, bell: Bell) -> None:
        self._database = database
        self._clock = clock
        self._bell = bell
        self._rung_unstored: dict[str, Alert] = {}
        """What has rung while the disk was full, and must not ring again once there is room."""

    def put(self, alert: Alert) -> None:
        self._database.run(
            "INSERT OR REPLACE INTO alerts VALUES (?, ?, ?, ?)",
            *(alert.id, alert.state, alert.at.timestamp(), self._dump(alert)),
        )
        self._bell.announce()

    def find(self, alert_id: str) -> Alert | None:
        return next(iter(self._where("id = ?", alert_id)), None)

    def get(self, alert_id: str) -> Alert:
        if alert := self.find(alert_id):
            return alert
        raise SidekinError("That reminder no longer exists.")

    def remove(self, alert_id: str) -> None:
        if self._database.run("DELETE FROM alerts WHERE id = ?", alert_id).rowcount:
            self._bell.announce()

    def remove_of_job(self, job_id: str) -> None:
        self._database.run("DELETE FROM alerts WHERE json_extract(body, '$.job_id') = ?", job_id)
        self._bell.announce()

    def move(self, alert_id: str, at: datetime) -> None:
        if at <= self._clock():
            raise SidekinError("That time has passed. Choose a later one.")
        self.put(replace(self.get(alert_id), at=at, state="set", late=False))

    def snooze(self, alert_id: str, span: timedelta = SNOOZE) -> None:
        self.move(alert_id, self._clock().astimezone(UTC) + span)

    def finish(self, alert: Alert) -> None:
        """Only a one-off reminder stays on the calendar. A job's runs are in the ledger."""
        if alert.kind == "reminder" and not alert.job_id:
            self.put(replace(alert, state="done"))
        else:
            self.remove(alert.id)

    def ring_due(self) -> None:
        now = self._clock()
        with self._database.transaction():
            due = [_ringing(alert, now) for alert in self._due(now)]
            for alert in due:
                self.put(alert)
        for alert in due:
            if not self._has_rung(alert):
                self._bell.emit(AlertRang(alert))
            self._rung_unstored.pop(alert.id, None)

    def ring_unstored(self, recurring: Iterable[Alert]) -> None:
        """For a full disk: what is due rings from memory, and so do these."""
        now = self._clock()
        for alert in {each.id: each for each in (*self._due(now), *recurring)}.values():
            if not self._has_rung(alert):
                self._rung_unstored[alert.id] = _ringing(alert, now)
                self._bell.emit(AlertRang(self._rung_unstored[alert.id]))

    def forget_unstored(self) -> None:
        """Once all that was due has been stored."""
        self._rung_unstored.clear()

    def ringing(self) -> list[Alert]:
        stored = {alert.id: alert for alert in self._where("state = 'ringing'")}
        return sorted((stored | self._rung_unstored).values(), key=lambda alert: alert.at)

    def next_moment(self, after: datetime | None = None) -> datetime | None:
        query = "SELECT min(at) FROM alerts WHERE state = 'set' AND at > ?"
        (at,) = self._database.run(query, after.timestamp() if after else -math.inf).fetchone()
        return None if at is None else datetime.fromtimestamp(at, UTC)

    def reminders(self, start: datetime, end: datetime) -> list[Alert]:
        """The one-off ones, and recurring ones that are snoozed."""
        return [
            alert
            for alert in self._where("at >= ? AND at < ?", start.timestamp(), end.timestamp())
            if alert.kind == "reminder" and (not alert.job_id or alert.state == "set")
        ]

    def pending(self) -> list[Alert]:
        """The one-off reminders that are not done."""
        undone = self._where("state != 'done'")
        return [alert for alert in undone if alert.kind == "reminder" and not alert.job_id]

    def saved(self, alert_id: str) -> str:
        """What `restore` takes to put it back as it is now, even if it does not exist."""
        alert = self.find(alert_id)
        return self._dump(alert) if alert else ""

    def restore(self, alert_id: str, saved: str) -> None:
        if saved:
            self.put(_format().validate_json(saved))
        else:
            self.remove(alert_id)

    def _due(self, now: datetime) -> list[Alert]:
        return self._where("state = 'set' AND at <= ?", now.timestamp())

    def _has_rung(self, alert: Alert) -> bool:
        rung = self._rung_unstored.get(alert.id)
        return rung is not None and rung.at.timestamp() == alert.at.timestamp()

    def _dump(self, alert: Alert) -> str:
        return _format().dump_json(replace(alert, at=alert.at.astimezone(UTC))).decode()

    def _where(self, test: str, *values: object) -> list[Alert]:
        rows = self._database.run(f"SELECT body FROM alerts WHERE {test} ORDER BY at", *values)
        return [_format().validate_json(body) for (body,) in rows.fetchall()]
