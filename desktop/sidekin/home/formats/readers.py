"""One way to get and set values, whichever file they are in."""

import re
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any, Protocol

from sidekin.core.clock import system_clock
from sidekin.core.errors import SidekinError
from sidekin.home import user
from sidekin.home.formats.fields import match_name
from sidekin.home.logs import read_entries, read_task_history
from sidekin.home.markdown import Markdown, name_key
from sidekin.home.proactive.changes import settings_of
from sidekin.home.proactive.editing import with_goal, with_job
from sidekin.home.proactive.job import GOAL_SECTIONS, PROACTIVE_FILE
from sidekin.home.proactive.reading import TIMING_KEYS, read_proactive
from sidekin.home.proactive.values import DAY_NAMES, read_value
from sidekin.home.problems import Problem
from sidekin.home.soul import SOUL_LABELS, with_soul_value
from sidekin.home.todos import TODOS_FILE, read_todos, with_todo


class Reader(Protocol):
    def values(self) -> dict[str, Any]: ...
    def with_value(self, key: str, value: str) -> Markdown: ...
    def problems(self) -> list[Problem]: ...
    def warnings(self) -> list[Problem]: ...


ReaderType = Callable[[Markdown], Reader]


def problem_from(error: SidekinError, name: str) -> Problem:
    """For a file that cannot be read at all. The error names the file, and may name a line."""
    line = re.search(r"\bline (\d+)", str(error))
    text = re.sub(r"^, line \d+: | \(see line \d+\)", "", str(error).removeprefix(name))
    text = f"It{text}" if text.startswith(" ") else text[:1].upper() + text[1:]
    return Problem(int(line[1]) if line else 1, text)


class TextReader:
    """Free Markdown. A key is a section's title, or a label that the file already has."""

    def __init__(self, document: Markdown) -> None:
        self.document = document

    def values(self) -> dict[str, Any]:
        sections: dict[str, list[str]] = {}
        for heading in self.document.sections():
            sections.setdefault(heading.title, []).append(self.document.section(heading) or "")
        return {
            "introduction": self.document.introduction(),
            "sections": {title: "\n\n".join(texts) for title, texts in sections.items()},
            "labels": self._labels(),
        }

    def with_value(self, key: str, value: str) -> Markdown:
        sections = {each.title: each for each in reversed(self.document.sections())}
        title, _, label = key.partition("/")
        for heading in sections.values():
            if heading.key == name_key(title) and self.document.find(label, heading):
                return self.document.with_value(label, value, heading)
        name = match_name(key, [*reversed(sections), *self._labels(), "Introduction"], "This file")
        if name in sections:
            return self.document.with_section(value, sections[name])
        if name in self._labels():
            return self._with_label(name, value)
        return self.document.with_introduction(value)

    def problems(self) -> list[Problem]:
        return []

    def warnings(self) -> list[Problem]:
        return []

    def _labels(self) -> dict[str, str]:
        labels: dict[str, str] = {}
        for each in self.document.labelled():
            if each.emphasised:
                labels.setdefault(each.label, each.text)
        return labels

    def _with_label(self, label: str, value: str) -> Markdown:
        return self.document.with_value(label, value)


class SoulReader(TextReader):
    def _labels(self) -> dict[str, str]:
        ours = {label: self.document.value(label) or "" for _, label in SOUL_LABELS.values()}
        keys = set(map(name_key, ours))
        return ours | {k: v for k, v in super()._labels().items() if name_key(k) not in keys}

    def _with_label(self, label: str, value: str) -> Markdown:
        return with_soul_value(self.document, label, value)


class UserReader(TextReader):
    def values(self) -> dict[str, Any]:
        return {field.label: field.value for field in user.user_fields(self.document)}

    def with_value(self, key: str, value: str) -> Markdown:
        return user.with_user_value(self.document, key, value)

    def problems(self) -> list[Problem]:
        return user.user_problems(self.document)


class LogReader(TextReader):
    def values(self) -> dict[str, Any]:
        entries = read_entries(self.document.text)
        return {"entries": [asdict(each) | {"when": str(each.when)} for each in entries]}

    def with_value(self, key: str, value: str) -> Markdown:
        raise SidekinError("This file is a record that Sidekin keeps, so it has nothing to set.")


class TaskHistoryReader(LogReader):
    def values(self) -> dict[str, Any]:
        return {"entries": read_task_history(self.document)}


class ProactiveReader(TextReader):
    """A key is `job_id/key`, or one of the goal sections."""

    def values(self) -> dict[str, Any]:
        proactive, jobs = read_proactive(self.document.text), []
        for job in proactive.jobs:
            values = asdict(job) | asdict(job.timing)
            del values["timing"]
            if job.timing.time is not None:
                values["time"] = f"{job.timing.time:%H:%M}"
            if job.timing.starting:
                values["starting"] = job.timing.starting.isoformat()
            if job.timing.frequency == "weekly" and job.timing.day is not None:
                values["day"] = DAY_NAMES[job.timing.day]
            jobs.append(values)
        return {"jobs": jobs, "goals": proactive.goals}

    def with_value(self, key: str, value: str) -> Markdown:
        text, (id, _, name) = self.document.text, key.rpartition("/")
        proactive = read_proactive(text)
        jobs = {job.id: job for job in proactive.jobs}
        if not id:
            names = [*GOAL_SECTIONS, *(f"{each}/instruction" for each in jobs)]
            goal = match_name(name, names, PROACTIVE_FILE)
            return Markdown(with_goal(text, goal, value))
        if broken := next((each for each in proactive.broken if each.id == id), None):
            raise SidekinError(f"{PROACTIVE_FILE}, {broken.problem}")
        job = jobs.get(id) or jobs[match_name(id, jobs, PROACTIVE_FILE)]
        name = match_name(name, ["title", *(k for k in settings_of(job) if k != "id")], "A job")
        new: Any = value if name == "title" else read_value(name, value, job.timing.frequency)
        if new is None:  # Left blank, so it goes back to its default.
            new = getattr(type(job.timing if name in TIMING_KEYS else job), name, "")
        if name not in TIMING_KEYS:
            return Markdown(with_job(text, replace(job, **{name: new})))
        changes = {name: new}
        if name == "frequency" and new != job.timing.frequency:
            changes["day"] = None  # A weekday is no day of the month.
        return Markdown(with_job(text, replace(job, timing=replace(job.timing, **changes))))

    def problems(self) -> list[Problem]:
        return list(read_proactive(self.document.text).problems)


class TodosReader(TextReader):
    """A key is `id/title`, `id/status`, `id/next_action` or `id/source`."""

    def values(self) -> dict[str, Any]:
        return {"tasks": [asdict(todo) for todo in read_todos(self.document.text)]}

    def with_value(self, key: str, value: str) -> Markdown:
        ids = [todo.id for todo in read_todos(self.document.text)]
        names = ("title", "status", "next_action", "source")
        key = match_name(key, [f"{id}/{name}" for id in ids for name in names], TODOS_FILE)
        id, _, name = key.rpartition("/")
        if name in ("title", "status") and not value.strip():
            raise SidekinError(f"The {name} of a to-do cannot be empty.")
        return Markdown(with_todo(self.document.text, system_clock(), id=id, **{name: value}))

    def problems(self) -> list[Problem]:
        try:
            read_todos(self.document.text)
        except SidekinError as error:
            return [problem_from(error, TODOS_FILE)]
        return []
