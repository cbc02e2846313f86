"""Jobs to begin from. The user sees each in the form before it is saved."""

from datetime import time

from sidekin.home.proactive.job import Job, Timing

MORNING_BRIEF = Job(
    "",
    "Morning brief",
    "Tell me what matters most today, and what to do first.",
    Timing("daily", time(7, 30), conditions=("weekdays_only",)),
    action="brief",
)
STARTERS = {
    "morning-brief": MORNING_BRIEF,
    "weekly-review": Job(
        "",
        "Weekly review",
        "From my reminders and my to-do list, tell me what is still open, what is waiting on "
        "others, and three things to aim for next week.",
        Timing("weekly", time(16), 4),
    ),
    "watch-a-page": Job(
        "",
        "Watch a page",
        "Tell me in a sentence or two what has changed on the page.",
        Timing("hourly"),
    ),
}
WATCH_STARTER = "watch-a-page"
"""The one that needs an address."""
