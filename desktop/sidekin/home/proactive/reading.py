"""The jobs and goals in PROACTIVE.md. A task that cannot be read is listed, and never run."""

import re
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line, shorten, visible
from sidekin.home.proactive.entries import Entry, TaskError, read_entries
from sidekin.home.proactive.goals import read_goals
from sidekin.home.proactive.job import FREQUENCIES, Job, Timing
from sidekin.home.proactive.layout import MOST_TASKS, TAG, Block, read_layout
from sidekin.home.proactive.values import KEYS, NO_FIRST_DATE, read_value
from sidekin.home.problems import Problem

TIMING_KEYS = tuple(each.name for each in fields(Timing))
_ID_LINE = re.compile(r"^[ \t]*+id: *+[\"']?([\w.-]{1,100})[\"']?(?=\s|\Z)", re.MULTILINE)


@dataclass(frozen=True)
class Broken:
    id: str
    """Empty if it has none of its own, as when an earlier task has the same one."""
    title: str
    problem: Problem
    source: str = ""


@dataclass(frozen=True)
class Proactive:
    jobs: tuple[Job, ...]
    broken: tuple[Broken, ...]
    problems: tuple[Problem, ...]
    goals: dict[str, str]

    def job(self, id: str) -> Job | None:
        return next((job for job in self.jobs if job.id == id), None)


@dataclass(frozen=True)
class Task:
    """What one block says: a job, or else what is wrong and where in its YAML."""

    id: str
    title: str
    job: Job | None = None
    fault: str = ""
    position: int | None = None


def read_proactive(text: str) -> Proactive:
    layout = read_layout(text)
    jobs: list[Job] = []
    broken: list[Broken] = []
    taken: set[str] = set()
    for block in layout.blocks:
        task = read_task(text, block)
        own_id = task.id if block.is_inside and task.id not in taken else ""
        taken.add(own_id)
        if task.job and own_id:
            jobs.append(task.job)
            continue
        fault = task.fault or f"An earlier task has the id {task.id}. Give this one another."
        position = block.start if task.position is None else block.body.start + task.position
        name = f"“{visible(shorten(task.title))}”" if task.title else "This task"
        problem = Problem(layout.line_at(position), f"{name} cannot run. {fault}")
        broken.append(Broken(own_id, task.title, problem, text[block.start : block.end]))
    problems = sorted([*layout.problems, *(each.problem for each in broken)])
    return Proactive(tuple(jobs), tuple(broken), tuple(problems), read_goals(text, layout))


def read_task(text: str, block: Block) -> Task:
    task = _read_task(block.heading, text[block.body])
    return Task(task.id, task.title, fault=block.fault) if block.fault else task


def split_heading(heading: str) -> tuple[str, str]:
    """The frequency in its square brackets, if any, and the title."""
    tag = TAG.match(heading)
    title = one_line(heading[tag.end() if tag else 0 :].partition("<!--")[0])
    frequency = tag[1].lower() if tag and tag[1].lower() in FREQUENCIES else ""
    return frequency, title.replace("<\\!--", "<!--")


@lru_cache(maxsize=MOST_TASKS + 100)
def _read_task(heading: str, body: str) -> Task:
    frequency, title = split_heading(heading)
    values: dict[str, Any] = {"frequency": frequency} if frequency else {}
    try:
        entries = read_entries(body)
        for key in KEYS:
            value = _read_entry(key, entries.get(key), values.get("frequency", ""))
            if value is not None:
                values[key] = value
        _check_for_slips(entries, body)
        job = _job(values, title)
    except TaskError as error:
        written = _ID_LINE.search(body)
        id = values.get("id") or (written[1] if written else "")
        return Task(id, title or id, fault=str(error), position=error.position)
    return Task(job.id, job.title, job)


def _read_entry(key: str, entry: Entry | None, frequency: str) -> Any:
    if entry is None:
        return None
    try:
        return read_value(key, entry.node.value, frequency)
    except SidekinError as error:
        raise TaskError(str(error), entry.key.start) from None


def _check_for_slips(entries: dict[str, Entry], body: str) -> None:
    """Valid YAML that would make the job do something other than what was meant."""
    from difflib import get_close_matches

    missing = [key for key in KEYS if key not in entries]
    for key, entry in entries.items():
        if key not in KEYS and (meant := get_close_matches(key[:40], missing, 1, 0.85)):
            raise TaskError(
                f"It has {visible(key)}, but no {meant[0]}. Rename it.", entry.key.start
            )
    node = entries["instruction"].node if "instruction" in entries else None
    if node and node.is_plain and node.value and re.match(r" #\w", body[node.end : node.end + 3]):
        raise TaskError("A # cuts its instruction short. Put the text in double quotes.", node.end)


def _job(given: dict[str, Any], title: str) -> Job:
    for key in ("id", "instruction", "cron" if "cron" in given else "frequency"):
        if key not in given:
            raise TaskError(f"It has no {key}. Add one.")
    timing = Timing(**{key: given.pop(key) for key in TIMING_KEYS if key in given})
    if timing.every > 1 and not timing.starting:
        raise TaskError(NO_FIRST_DATE)
    return Job(title=title or given["id"], timing=timing, **given)
