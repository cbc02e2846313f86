"""When background work pauses by itself: at the daily cap, and after failures. It says so once."""

from collections.abc import Iterable
from datetime import date, datetime

from sidekin.core.alerts import Alert
from sidekin.core.clock import Clock
from sidekin.home.proactive.job import Job
from sidekin.home.settings import SettingsFile
from sidekin.schedule.alerts import Alerts
from sidekin.schedule.ledger import Ledger
from sidekin.schedule.permits import digest
from sidekin.schedule.routines import daily_cap, profile_for

MOST_FAILURES = 3
PAUSE_NOTICE = "sidekin:paused"
CAP_NOTICE = "sidekin:capped"
_ALL = ""


class Holds:
    def __init__(
        self, ledger: Ledger, alerts: Alerts, settings: SettingsFile, clock: Clock
    ) -> None:
        self._settings = settings
        self._ledger = ledger
        self._alerts = alerts
        self._clock = clock

    def cap_reached(self, job_id: str, now: datetime) -> int:
        """The cap of the job's model, if it is used up. A new day lifts it, as does a new cap."""
        if not (reached := self._ledger.note(_ALL, "capped")):
            return 0
        settings = self._settings.read()
        profile = profile_for(settings, job_id)
        cap = daily_cap(settings.schedule, profile) if profile else 0
        return cap if reached == f"{now.date()} {cap}" else 0

    def reach_cap(self, today: date, cap: int) -> str:
        """Returns the cause, in words."""
        text = cap_in_words(cap)
        if self._ledger.note(_ALL, "capped") != f"{today} {cap}":
            self._ledger.set_note(_ALL, "capped", f"{today} {cap}")
            self._notify(CAP_NOTICE, "Background work is paused for today", text)
        return text

    def model_failed(self, cause: str) -> bool:
        """True if that was one too many."""
        if not self._count(_ALL, "failures"):
            return False
        text = f"The model failed {MOST_FAILURES} times in a row. {cause}"
        self._ledger.set_note(_ALL, "held", text)
        self._notify(PAUSE_NOTICE, "Background work is paused", text)
        return True

    def model_works(self) -> None:
        self._ledger.set_note(_ALL, "failures", "")
        self._ledger.set_note(_ALL, "held", "")
        self._alerts.remove(PAUSE_NOTICE)

    @property
    def has_model_failed(self) -> bool:
        return bool(self.pause or self._ledger.note(_ALL, "failures"))

    @property
    def pause(self) -> str:
        """Why all work with the model is paused. Empty if it is not."""
        return self._ledger.note(_ALL, "held")

    def job_failed(self, job: Job) -> bool:
        """True if that was one too many."""
        if is_held := self._count(job.id, "failures"):
            self._ledger.set_note(job.id, "held", digest(job))
        return is_held

    def release(self, job_id: str) -> None:
        self._ledger.set_note(job_id, "failures", "")
        self._ledger.set_note(job_id, "held", "")

    def is_held(self, job: Job) -> bool:
        """Changing its instruction gives it another go."""
        return self._ledger.note(job.id, "held") == digest(job)

    def held_among(self, jobs: Iterable[Job]) -> set[str]:
        noted = self._ledger.jobs_with_note("held")
        return {job.id for job in jobs if job.id in noted and self.is_held(job)}

    def _count(self, job_id: str, name: str) -> bool:
        count = int(self._ledger.note(job_id, name) or 0) + 1
        self._ledger.set_note(job_id, name, "" if count >= MOST_FAILURES else str(count))
        return count >= MOST_FAILURES

    def _notify(self, alert_id: str, title: str, text: str) -> None:
        self._alerts.put(Alert(alert_id, "notice", title, self._clock(), text))


def cap_in_words(cap: int) -> str:
    return (
        f"Today’s cap of {cap:,} background tokens is used up. Work goes on tomorrow, "
        "or when you raise the cap in Settings."
    )
