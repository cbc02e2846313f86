"""What the user approved with a job. It is kept where no file tool reaches, and never imported."""

import hashlib
import json
from dataclasses import asdict, dataclass

from sidekin.core.actions import Grant
from sidekin.home.proactive.job import Job
from sidekin.store.database import Database


@dataclass(frozen=True)
class Permit:
    folders: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    """MCP tools. They are allowed only for as long as their server says that they just read."""

    def __bool__(self) -> bool:
        return bool(self.folders or self.hosts or self.tools)

    @property
    def grants(self) -> list[Grant]:
        return [
            *(Grant("folder", each) for each in self.folders),
            *(Grant("host", each) for each in self.hosts),
            *(Grant("tool", each) for each in self.tools),
        ]

    @property
    def lines(self) -> list[str]:
        listed = {"read": self.folders, "open": self.hosts, "use": self.tools}
        return [f"May {verb}: {', '.join(names)}" for verb, names in listed.items() if names]


def digest(job: Job) -> str:
    """Of all that tells a run what to do."""
    told = json.dumps([job.instruction.split(), job.watch, job.attached_skills])
    return hashlib.sha256(told.encode()).hexdigest()


def permit_from(listed: dict[str, list[str]]) -> Permit:
    return Permit(**{name: tuple(values) for name, values in listed.items()})


class Permits:
    def __init__(self, database: Database) -> None:
        self._run = database.run

    def in_force(self, job: Job) -> Permit:
        permit, is_void = self.given(job)
        return Permit() if is_void else permit

    def given(self, job: Job) -> tuple[Permit, bool]:
        """What was approved, and whether the job has been changed since."""
        found = self._run("SELECT digest, body FROM job_approvals WHERE job_id = ?", job.id)
        for approved, body in found.fetchall():
            return permit_from(json.loads(body)), approved != digest(job)
        return Permit(), False

    def give(self, job: Job, permit: Permit) -> None:
        self.remove(job.id)
        if permit:
            row = (job.id, digest(job), json.dumps(asdict(permit)))
            self._run("INSERT INTO job_approvals VALUES (?, ?, ?)", *row)

    def remove(self, job_id: str) -> None:
        self._run("DELETE FROM job_approvals WHERE job_id = ?", job_id)

    def forget_tools(self, prefix: str) -> None:
        """A new server under an old name must not inherit what the old one was allowed."""
        for job_id, body in self._run("SELECT job_id, body FROM job_approvals").fetchall():
            listed = json.loads(body)
            listed["tools"] = [name for name in listed["tools"] if not name.startswith(prefix)]
            update = "UPDATE job_approvals SET body = ? WHERE job_id = ?"
            self._run(update, json.dumps(listed), job_id)
