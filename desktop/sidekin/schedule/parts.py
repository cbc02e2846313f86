"""The stored parts of the schedule, which the scheduler, the tools and the calendar share."""

from datetime import datetime

from sidekin.core.actions import Reversal
from sidekin.core.alerts import Alert
from sidekin.core.clock import Clock
from sidekin.core.events import Emit
from sidekin.home.files import AgentFiles
from sidekin.home.paths import Paths
from sidekin.home.settings import SettingsFile
from sidekin.schedule.alerts import Alerts
from sidekin.schedule.bell import Bell
from sidekin.schedule.book import JobBook
from sidekin.schedule.holds import Holds
from sidekin.schedule.ledger import Ledger
from sidekin.schedule.permits import Permits
from sidekin.schedule.suggestions import Suggestions
from sidekin.store.database import Database


class Schedule:
    def __init__(
        self,
        paths: Paths,
        database: Database,
        files: AgentFiles,
        settings: SettingsFile,
        clock: Clock,
        emit: Emit,
    ) -> None:
        self.bell = bell = Bell(paths, database, emit)
        self.ledger = Ledger(database)
        self.permits = Permits(database)
        self.alerts = Alerts(database, clock, bell)
        self.holds = Holds(self.ledger, self.alerts, settings, clock)
        self.suggestions = Suggestions(database, clock, bell)
        self.book = JobBook(files, self.ledger, self.permits, self.alerts, clock, bell)
        self.restorers = {"job": self.book.restore, "reminder": self.alerts.restore}
        """By the kind of a Reversal."""

    def keep_private(self, id: str) -> None:
        """That reminder or job has words from a private chat, so it rings only on this computer."""
        self.ledger.set_note(id, "private", "yes")

    def is_private(self, id: str) -> bool:
        return bool(self.ledger.note(id, "private"))

    def reminders_to_share(self, start: datetime, end: datetime) -> list[Alert]:
        """For unattended work, whose words may go to the phone or to a model online."""
        listed = self.alerts.reminders(start, end)
        return [each for each in listed if not self.is_private(each.job_id or each.id)]

    def job_as_it_is(self, job_id: str) -> Reversal:
        return Reversal("job", job_id, self.book.saved(job_id))

    def reminder_as_it_is(self, alert_id: str) -> Reversal:
        return Reversal("reminder", alert_id, self.alerts.saved(alert_id))
