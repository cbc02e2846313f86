"""Sidekin's own recurring work, in the shape of jobs, so that one scheduler runs it all."""

import re
from contextlib import suppress

from sidekin.core.errors import SidekinError
from sidekin.home.files import AgentFiles
from sidekin.home.proactive.job import Job, Timing
from sidekin.home.settings import Profile, ScheduleOptions, Settings
from sidekin.home.user import USER_FILE, user_in

HEARTBEAT_FILE = "HEARTBEAT.md"
HEARTBEAT = "sidekin:heartbeat"
DAY_PLANNER = "sidekin:day_planner"
WEEK_PLANNER = "sidekin:week_planner"
MONTH_PLANNER = "sidekin:month_planner"
PLANNERS = (DAY_PLANNER, WEEK_PLANNER, MONTH_PLANNER)
CONSOLIDATION = "sidekin:consolidation"
LAST_IN_LINE = 101

_WANTS_HELP = re.compile(r"\W*(medium|high|yes|true|on|always|often|sometimes)\b", re.IGNORECASE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_NO_TASK = re.compile(
    r"^ {0,3}#.*|^.+\n {0,3}(?:=+|-{3,})[ \t]*$|^[\W\d_]*$|^\W*\[[ xX]\]\W*$", re.MULTILINE
)


def is_routine(job_id: str) -> bool:
    return job_id.startswith("sidekin:")


def routines(options: ScheduleOptions, files: AgentFiles) -> list[Job]:
    """Those that are switched on, and consolidation, which can be run by hand even if not."""
    jobs = []
    with suppress(SidekinError):  # `doctor` reports a file that cannot be read.
        if options.heartbeat.enabled and (tasks := heartbeat_tasks(files)):
            hours, minutes = divmod(options.heartbeat.every_minutes, 60)
            cron = f"0 */{hours} * * *" if hours else f"*/{minutes} * * * *"
            jobs.append(
                Job(HEARTBEAT, "Heartbeat", tasks, Timing(cron=cron), priority=LAST_IN_LINE)
            )
    with suppress(SidekinError):
        if wants_help(files):
            jobs += _planners(options)
    title, timing = "Memory consolidation", Timing("daily", options.consolidation.at)
    is_on = options.consolidation.enabled
    jobs.append(Job(CONSOLIDATION, title, title, timing, is_on, LAST_IN_LINE, permission_tier=0))
    return jobs


def heartbeat_tasks(files: AgentFiles) -> str:
    """Empty if the file holds only comments, headings and empty bullets."""
    text = _COMMENT.sub("", "\n".join(files.read(HEARTBEAT_FILE).text.splitlines())).strip()
    return text if _NO_TASK.sub("", text).strip() else ""


def wants_help(files: AgentFiles) -> bool:
    return bool(_WANTS_HELP.match(user_in(files.read(USER_FILE).text).proactivity))


def profile_for(settings: Settings, job_id: str = "") -> Profile | None:
    """Unless one is named, a model on this computer: nobody is there to agree to more."""
    options = settings.schedule
    own = getattr(options, job_id.removeprefix("sidekin:")).profile if is_routine(job_id) else ""
    default = settings.profile(settings.default_profile)
    local = (each for each in (default, *settings.profiles) if each and each.on_this_machine)
    return settings.profile(own) or settings.profile(options.profile) or next(local, default)


def daily_cap(options: ScheduleOptions, profile: Profile) -> int:
    return options.local_tokens_a_day if profile.on_this_machine else options.remote_tokens_a_day


def _planners(options: ScheduleOptions) -> list[Job]:
    day, week, month = options.day_planner, options.week_planner, options.month_planner
    planners = [
        (day, DAY_PLANNER, "Day planner", Timing("daily", day.at)),
        (week, WEEK_PLANNER, "Week planner", Timing("weekly", week.at, week.day % 7)),
        (month, MONTH_PLANNER, "Month planner", Timing("monthly", month.at, month.day or 1)),
    ]
    return [
        Job(job_id, title, title, timing, priority=LAST_IN_LINE, permission_tier=0)
        for planner, job_id, title, timing in planners
        if planner.enabled
    ]
