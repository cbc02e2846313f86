"""The day, week and month planners. Code gathers, the model answers once, and code writes."""

import hashlib
import json
import re
from contextlib import suppress
from datetime import timedelta
from typing import Any

from sidekin.agent.asides import decide
from sidekin.agent.loop import Run
from sidekin.agent.services import Services
from sidekin.agent.transcript import storable
from sidekin.context.registry import fill_prompt
from sidekin.core.alerts import Alert
from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted, shorten
from sidekin.home.markdown import Markdown
from sidekin.home.proactive.job import GOAL_SECTIONS, Job
from sidekin.home.todos import TODOS_FILE, read_todos
from sidekin.home.user import USER_FILE, read_user
from sidekin.memory.credentials import holds_credential
from sidekin.memory.withheld import logged_id, withheld_ids
from sidekin.schedule.alerts import MARKS
from sidekin.schedule.quiet import after_quiet
from sidekin.schedule.routines import DAY_PLANNER, MONTH_PLANNER, WEEK_PLANNER, profile_for
from sidekin.schedule.suggestions import PROPOSED_FROM, RUBRIC, Suggestion

MOST_LINES = 5
MOST_SUGGESTIONS = 2
MOST_LISTED = 30
LONGEST_LINE = 200

_GOALS, _FOCUS, _ACCOMPLISHMENTS, _PRIORITIES = GOAL_SECTIONS
# Each planner's period, how many days that is, and the sections that it keeps.
_PERIODS = {
    DAY_PLANNER: ("day", 1, (_FOCUS, _PRIORITIES)),
    WEEK_PLANNER: ("week", 7, (_FOCUS, _ACCOMPLISHMENTS, _PRIORITIES)),
    MONTH_PLANNER: ("month", 31, GOAL_SECTIONS),
}
_WORDS = {"type": "string", "maxLength": LONGEST_LINE}
_LINES = {"type": "array", "items": _WORDS, "maxItems": MOST_LINES}
_IDEA = {"title": _WORDS, "instruction": _WORDS, "when": _WORDS}
_IDEA |= {row: {"enum": [1, 2, 3, 4, 5]} for row in RUBRIC}
_IDEAS = {
    "type": "array",
    "items": {"type": "object", "properties": _IDEA, "required": [*_IDEA]},
    "maxItems": MOST_SUGGESTIONS,
}


def has_news(services: Services, planner: str) -> bool:
    """Whether the user has said or done anything since this planner last ran."""
    given = _from_user(services, planner)
    return any(given.values()) and _digest(given) != services.schedule.ledger.note(planner, "saw")


async def plan(run: Run, job: Job) -> str:
    """Returns what it did, in words."""
    services, schedule = run.services, run.services.schedule
    period, _, sections = _PERIODS[job.id]
    given = _from_user(services, job.id)
    fields = {re.sub(r"\W", "_", section.lower()): section for section in sections}
    prompt = fill_prompt("PLANNER_PROMPT", period=period, lists=", ".join(fields))
    notes = _notes(services, job.id, given)
    answer = await decide(run, prompt, notes, **dict.fromkeys(fields, _LINES), suggestions=_IDEAS)
    lists = {fields[key]: answer[key] for key in fields if isinstance(answer.get(key), list)}
    if not lists:
        raise SidekinError("The model gave no plan, so the goals are as they were.")
    _write_goals(services, lists)
    schedule.ledger.set_note(job.id, "saw", _digest(given))
    ideas = answer.get("suggestions")
    offered = sum(_offer(services, idea) for idea in _first(ideas, MOST_SUGGESTIONS))
    made = f" Made {counted(offered, 'suggestion')}." if offered else ""
    return f"Went over {', '.join(lists)}.{made}"


def _from_user(services: Services, planner: str) -> dict[str, list[str]]:
    """Only the user's own words, because nobody is asked before the goals are written."""
    files, store = services.records.files, services.records.store
    profile = profile_for(services.settings.read(), planner)
    said = store.said_by_user(
        MOST_LISTED, online=None if profile and profile.on_this_machine else True
    )
    zone, withheld = services.records.now().tzinfo, withheld_ids(files.path(""))
    said = [m for m in said if logged_id(m, zone) not in withheld and not holds_credential(m.text)]
    given = {"Life goals": [], "To-dos": [], "The user said": [m.text for m in said if m.text]}
    with suppress(SidekinError):
        given["Life goals"] = read_user(
            Markdown(files.read(USER_FILE).text)
        ).life_goals.splitlines()
    with suppress(SidekinError):
        given["To-dos"] = [
            f"{todo.title} ({todo.status})"
            for todo in read_todos(files.read(TODOS_FILE).text)
            if not todo.is_private and not services.marks.sources(TODOS_FILE, todo.title)
        ][-MOST_LISTED:]
    return given


def _notes(services: Services, planner: str, given: dict[str, list[str]]) -> str:
    schedule, now = services.schedule, services.records.now()
    written = schedule.book.read()
    ahead = schedule.reminders_to_share(now, now + timedelta(days=_PERIODS[planner][1]))
    coming = [each for each in ahead if not services.marks.sources(MARKS, each.title)]
    parts = {
        **given,
        **{section: body.splitlines() for section, body in written.goals.items()},
        "Coming up": [f"{r.at.astimezone(now.tzinfo):%a %d %b}: {r.title}" for r in coming],
        "Jobs that run already": [j.title for j in written.jobs if not schedule.is_private(j.id)],
        "Suggested before": [each.title for each in schedule.suggestions.recent(MOST_LISTED)],
    }
    listed = (
        "\n".join([f"{name}:", *(shorten(line, LONGEST_LINE) for line in lines[:MOST_LISTED])])
        for name, lines in parts.items()
        if lines
    )
    return fill_prompt("CURRENT_DATETIME_PROMPT", now=f"{now:%A %d %B %Y}") + "\n\n".join(listed)


def _write_goals(services: Services, lists: dict[str, list[Any]]) -> None:
    """A planner replaces only lines that a planner wrote. The user's own stay."""
    ledger, book = services.schedule.ledger, services.schedule.book
    goals, bodies, own = book.read().goals, {}, {}
    for section, items in lists.items():
        before = ledger.note(DAY_PLANNER, section).splitlines()
        kept = [line for line in goals.get(section, "").splitlines() if line in before]
        users = [line for line in goals.get(section, "").splitlines() if line not in before]
        new = dict.fromkeys(f"- {line}" for item in items[:MOST_LINES] if (line := _line(item)))
        known = {_line(line).casefold() for line in users}
        own[section] = [line for line in new if _line(line).casefold() not in known] or kept
        bodies[section] = "\n".join([*users, *own[section]])
    book.set_goals(bodies)
    for section, lines in own.items():
        ledger.set_note(DAY_PLANNER, section, "\n".join(lines))


def _offer(services: Services, idea: Any) -> bool:
    if not isinstance(idea, dict) or any(idea.get(row) not in (1, 2, 3, 4, 5) for row in RUBRIC):
        return False
    title, instruction, when = (_line(idea.get(key)) for key in ("title", "instruction", "when"))
    suggestion = Suggestion(title, instruction, when, {row: int(idea[row]) for row in RUBRIC})
    if not instruction or not services.schedule.suggestions.offer(suggestion):
        return False
    if suggestion.total >= PROPOSED_FROM:
        at = after_quiet(services.settings.read().schedule, services.records.now())
        alert = Alert(f"suggestion:{suggestion.id}", "notice", f"Idea: {title}", at, instruction)
        services.schedule.alerts.put(alert)
    return True


def _line(value: Any) -> str:
    """With nothing in it that could open a comment, and so hide or forge a task."""
    text = re.sub(r"<!--|-->", "", storable(value)) if isinstance(value, str) else ""
    return shorten(text, LONGEST_LINE).lstrip("-*• ").replace("<!", "< !")


def _first(value: Any, most: int) -> list[Any]:
    return value[:most] if isinstance(value, list) else []


def _digest(given: dict[str, list[str]]) -> str:
    return hashlib.sha256(json.dumps(given).encode()).hexdigest()
