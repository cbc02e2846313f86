"""What the form starts from, and its words for the kinds and the tiers."""

from dataclasses import dataclass, field
from datetime import datetime

from sidekin.home.proactive.job import Job, Timing
from sidekin.schedule.entries import Entry
from sidekin.schedule.permits import Permit
from sidekin.upkeep.calendar import JobDetails

REMINDER, JOB, WATCH = KINDS = ("Reminder", "Job", "Watch")
TIERS = (
    "Run without telling me",
    "Run, then tell me",
    "Ask me before each run",
    "Ask me first, with the whole plan",
)
_BLANK = Job("", "", "", Timing())


@dataclass(frozen=True)
class Start:
    kind: str
    job: Job = _BLANK
    """It has an id if it is saved already."""
    at: datetime | None = None
    """For a reminder that comes once."""
    reminder_id: str = ""
    permit: Permit = field(default_factory=Permit)
    is_permit_void: bool = False
    note: str = ""
    suggestion_id: str = ""

    @classmethod
    def of_job(cls, details: JobDetails) -> "Start":
        job, is_void = details.job, details.is_permit_void
        return cls(kind_of(job), job, permit=details.permit, is_permit_void=is_void)

    @classmethod
    def of_reminder(cls, entry: Entry) -> "Start":
        return cls(REMINDER, Job("", "", entry.title, Timing()), entry.at, entry.id)


def kind_of(job: Job) -> str:
    return WATCH if job.watch else REMINDER if job.action == "injection" else JOB
