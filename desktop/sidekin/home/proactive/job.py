"""A job that recurs, as PROACTIVE.md describes it."""

import datetime
from collections.abc import Container
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, Literal

from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten, slug

if TYPE_CHECKING:
    from cronsim import CronSim

Frequency = Literal["hourly", "daily", "weekly", "monthly"]

PROACTIVE_FILE = "PROACTIVE.md"
FREQUENCIES: tuple[Frequency, ...] = ("hourly", "daily", "weekly", "monthly")
CONDITIONS = ("weekdays_only", "market_hours_only", "user_available")
GOAL_SECTIONS = (
    "Long-Term Goals",
    "Current Focus",
    "Recent Accomplishments",
    "Upcoming Priorities",
)
OUTCOMES_KEPT = 5
LONGEST_CRON = 400
LONGEST_INTERVAL = 365
INTERVAL_UNITS = {"daily": "day", "weekly": "week", "monthly": "month"}
START_YEARS = range(2000, 2200)


@dataclass(frozen=True)
class Outcome:
    timestamp: str
    result: str
    success: bool


@dataclass(frozen=True)
class Timing:
    frequency: Frequency = "daily"
    time: datetime.time | None = None
    day: int | None = None
    """Weekly: 0 for Monday to 6. Monthly: 1 to 31."""
    cron: str = ""
    """Five fields. When given, it stands in for the three above."""
    conditions: tuple[str, ...] = ()
    every: int = 1
    """How many days, weeks or months lie between runs. `frequency` says which, even with cron."""
    starting: datetime.date | None = None
    """No run is earlier. An interval counts from the first of its days on or after this one."""


@dataclass(frozen=True)
class Job:
    id: str
    title: str
    instruction: str
    timing: Timing
    enabled: bool = True
    priority: int = 50
    permission_tier: int = 1
    action: Literal["task", "injection", "brief"] = "task"
    attached_skills: tuple[str, ...] = ()
    watch: str = ""
    if_missed: Literal["run_once", "skip"] = "run_once"
    run_count: int = 0
    outcome_history: tuple[Outcome, ...] = ()


def new_job_id(title: str, taken: Container[str]) -> str:
    name = slug(title, 40).replace("-", "_") or "job"
    names = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(each for each in names if each not in taken)


def parse_cron(cron: str) -> "CronSim":
    """For its sets of minutes, hours and days only. The rules for clock changes are ours."""
    from cronsim import CronSim, CronSimError

    reason = "it needs five fields"
    if len(cron) <= LONGEST_CRON and len(cron.split()) == 5:
        try:
            return CronSim(cron, datetime.datetime(2000, 1, 1, tzinfo=datetime.UTC))
        except CronSimError as error:
            reason = str(error).lower()
    raise SidekinError(
        f"“{shorten(cron)}” is not a cron schedule ({reason}). Give the minute, hour, day, month "
        'and weekday, like "30 7 * * 1-5".'
    )
