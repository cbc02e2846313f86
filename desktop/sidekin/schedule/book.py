"""The jobs in PROACTIVE.md, and every way in which Sidekin changes them."""

import json
from collections.abc import Callable
from dataclasses import asdict, fields, replace
from functools import lru_cache

from sidekin.core.clock import Clock
from sidekin.core.errors import SidekinError
from sidekin.home.files import AgentFiles
from sidekin.home.proactive import editing
from sidekin.home.proactive.job import PROACTIVE_FILE, Job, Outcome, new_job_id
from sidekin.home.proactive.reading import Proactive, read_proactive
from sidekin.schedule.alerts import Alerts
from sidekin.schedule.bell import Bell
from sidekin.schedule.ledger import Ledger
from sidekin.schedule.permits import Permit, Permits, permit_from

_parse = lru_cache(maxsize=1)(read_proactive)


class JobBook:
    def __init__(
        self,
        files: AgentFiles,
        ledger: Ledger,
        permits: Permits,
        alerts: Alerts,
        clock: Clock,
        bell: Bell,
    ) -> None:
        self._files = files
        self._ledger = ledger
        self._permits = permits
        self._alerts = alerts
        self._clock = clock
        self._bell = bell

    def read(self) -> Proactive:
        return _parse(self._files.read(PROACTIVE_FILE).text)

    def get(self, job_id: str) -> Job:
        if job := self.read().job(job_id):
            return job
        raise SidekinError(f"There is no job {job_id[:60]} that can run.")

    def fresh_id(self, title: str) -> str:
        written = self.read()
        taken = {job.id for job in written.jobs} | {each.id for each in written.broken}
        return new_job_id(title, taken)

    def check(self, job: Job) -> None:
        """Raises whatever saving it would."""
        editing.with_job(self._files.read(PROACTIVE_FILE).text, job)

    def add(self, job: Job, permit: Permit) -> Job:
        with self._files.lock:
            job = replace(job, id=self.fresh_id(job.title))
            self._ledger.forget_notes(job.id)
            self._write(job, permit, has_new_times=True)
        return job

    def change(self, before: Job, after: Job, permit: Permit | None = None) -> Job:
        """Only what differs between the two, so that an edit made meanwhile is kept."""
        names = [each.name for each in fields(Job)]
        new = {n: getattr(after, n) for n in names if getattr(after, n) != getattr(before, n)}
        with self._files.lock:
            job = replace(self.get(before.id), **new)
            if permit and (job.instruction, job.watch) != (after.instruction, after.watch):
                raise SidekinError(f"This job was changed in {PROACTIVE_FILE}. Open it again.")
            self._write(job, permit, has_new_times=bool(new.keys() & {"timing", "enabled"}))
        return job

    def remove(self, job_id: str) -> None:
        self._edit(lambda text: editing.without_job(text, job_id))
        self._permits.remove(job_id)
        self._ledger.unfollow([job_id])
        self._alerts.remove_of_job(job_id)

    def saved(self, job_id: str) -> str:
        """What `restore` takes to put it back as it is now, even if it does not exist."""
        if not (job := self.read().job(job_id)):
            return ""
        source = editing.job_source(self._files.read(PROACTIVE_FILE).text, job_id)
        return json.dumps([source, asdict(self._permits.in_force(job))])

    def restore(self, job_id: str, saved: str) -> None:
        with self._files.lock:
            if saved:
                source, listed = json.loads(saved)
                (job,) = read_proactive(editing.with_job_source("", source)).jobs
                if self.read().job(job_id):
                    self._edit(lambda text: editing.with_job(text, job))
                else:
                    self._edit(lambda text: editing.with_job_source(text, source))
                self._permits.give(job, permit_from(listed))
                self._ledger.advance(job_id, job.timing, self._clock())
            elif self.read().job(job_id):
                self.remove(job_id)

    def record(self, job_id: str, outcome: Outcome) -> None:
        """Left out of the file's history, or an hourly job would soon be all that is in it."""
        with self._files.lock:
            if self.read().job(job_id):
                self._edit(lambda text: editing.with_outcome(text, job_id, outcome), remember=False)

    def set_goals(self, goals: dict[str, str]) -> None:
        def change(text: str) -> str:
            for section, body in goals.items():
                text = editing.with_goal(text, section, body)
            return text

        self._edit(change)

    def _write(self, job: Job, permit: Permit | None, *, has_new_times: bool) -> None:
        self._edit(lambda text: editing.with_job(text, job))
        if permit is not None:
            self._permits.give(job, permit)
        if has_new_times:
            self._ledger.follow(job.id, self.get(job.id).timing, self._clock())

    def _edit(self, change: Callable[[str], str], *, remember: bool = True) -> None:
        with self._files.lock:
            before = self._files.read(PROACTIVE_FILE)
            if (after := change(before.text)) != before.text:
                after = editing.with_last_updated(after, self._clock())
                self._files.write(PROACTIVE_FILE, after, before.revision, remember=remember)
        self._bell.announce()
