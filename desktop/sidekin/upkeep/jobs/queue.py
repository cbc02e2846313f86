"""Which of the slots that are due goes next: by priority, conditions, quiet hours and holds."""

from datetime import UTC, datetime, time, timedelta

from sidekin.agent.runner import Runner
from sidekin.agent.services import Services
from sidekin.home.proactive.job import Job
from sidekin.schedule.alerts import GRACE
from sidekin.schedule.ledger import Slot, is_frequent
from sidekin.schedule.quiet import after_quiet, is_quiet
from sidekin.schedule.recurrence import conditions_hold
from sidekin.schedule.routines import CONSOLIDATION, HEARTBEAT, PLANNERS, is_routine
from sidekin.upkeep.consolidation.inbox import Inbox
from sidekin.upkeep.jobs.endings import Endings
from sidekin.upkeep.jobs.open_runs import OpenRuns
from sidekin.upkeep.jobs.planning import has_news
from sidekin.upkeep.jobs.watching import only_tells

PRESENT_FOR = timedelta(minutes=30)
# Another copy that dies in mid-run cannot say so.
LOOK_AT_OTHER_COPY = timedelta(minutes=1)


class Queue:
    def __init__(
        self, services: Services, runner: Runner, endings: Endings, open_runs: OpenRuns
    ) -> None:
        self.is_paused = False
        self._services = services
        self._ledger = services.schedule.ledger
        self._runner = runner
        self._endings = endings
        self._open_runs = open_runs
        self._user_seen: datetime | None = None

    def saw_user(self) -> None:
        self._user_seen = self._services.records.clock()

    async def take(
        self, jobs: dict[str, Job], now: datetime
    ) -> tuple[tuple[Slot, Job] | None, datetime | None]:
        """Delivers reminders. Returns the one run to begin, and when to ask again."""
        ready, retries = [], []
        for slot, job in await self._still_wanted(jobs, now):
            if retry := self._held_until(slot, job, now):
                retries.append(retry)
            elif job.action == "injection" and not job.watch:
                self._endings.deliver(slot, job)
            elif not self.is_paused and not self._is_held(slot, job):
                ready.append((slot, job))
        if ready and (self._ledger.in_state("running") or self._runner.is_chatting):
            ready, retries = [], [*retries, now.astimezone(UTC) + LOOK_AT_OTHER_COPY]
        first = min(ready, key=lambda pair: (not pair[0].is_extra, pair[1].priority), default=None)
        return first, min((each.astimezone(UTC) for each in retries), default=None)

    async def _still_wanted(self, jobs: dict[str, Job], now: datetime) -> list[tuple[Slot, Job]]:
        """A job's newest slot takes the place of any that has not begun, or waits for approval."""
        newest: dict[str, Slot] = {}
        for slot in self._ledger.in_state("queued"):
            if older := newest.get(slot.job_id):
                self._pass_over(older, "Its next time came before it could start.")
            newest[slot.job_id] = slot
        wanted = []
        for slot in newest.values():
            job = jobs.get(slot.job_id)
            if not job or not (job.enabled or slot.is_extra) or self._is_idle(slot, job, now):
                self._ledger.remove(slot)
            elif cause := self._why_not_now(slot, job, now):
                self._pass_over(slot, cause)
            else:
                await self._open_runs.give_up_waiting(job)
                if is_frequent(job.timing) and not slot.is_extra and self._open_runs.is_asking(job):
                    self._pass_over(slot, "An earlier run still waits for your answer.")
                else:
                    wanted.append((slot, job))
        return wanted

    def _is_idle(self, slot: Slot, job: Job, now: datetime) -> bool:
        if job.id == HEARTBEAT and not slot.is_extra:
            return is_quiet(self._services.settings.read().schedule, now)
        if job.id == CONSOLIDATION and not slot.is_extra:
            return not Inbox(self._services).has_anything()
        return job.id in PLANNERS and not slot.is_extra and not has_news(self._services, job.id)

    def _why_not_now(self, slot: Slot, job: Job, now: datetime) -> str:
        if slot.is_extra or job.action == "injection" or now - slot.at <= GRACE:
            return ""
        if not conditions_hold(job.timing, now):
            return "Its conditions no longer held when it could start."
        # Standing in line behind other jobs is not being missed.
        was_in_line = now - self._endings.last_ended <= GRACE or self._ledger.in_state("running")
        may_wait = was_in_line or "user_available" in job.timing.conditions
        return "" if job.if_missed == "run_once" or may_wait else "It could not start on time."

    def _held_until(self, slot: Slot, job: Job, now: datetime) -> datetime | None:
        tomorrow = datetime.combine(now.date() + timedelta(days=1), time(), now.tzinfo)
        key, _, retry = self._ledger.note(job.id, "retry").partition("|")
        if key == slot.key and float(retry) > now.timestamp():
            return datetime.fromtimestamp(float(retry), UTC)
        if "user_available" in job.timing.conditions and not slot.is_extra:
            options = self._services.settings.read().schedule
            if is_quiet(options, now):
                return after_quiet(options, now)
            if not self._is_user_present(now):
                return tomorrow
        if job.id == CONSOLIDATION and not slot.is_extra and self._is_user_present(now):
            return now.astimezone(UTC) + PRESENT_FOR / 3
        is_capped = self._services.schedule.holds.cap_reached(job.id, now)
        return tomorrow if is_capped and self._needs_model(job) else None

    def _is_held(self, slot: Slot, job: Job) -> bool:
        holds = self._services.schedule.holds
        is_held = (bool(holds.pause) and self._needs_model(job)) or holds.is_held(job)
        return is_held and job.action != "injection" and not slot.is_extra

    def _needs_model(self, job: Job) -> bool:
        """A brief has its facts to give, and a watch its change, whatever becomes of the model."""
        return job.action == "task" and not only_tells(self._services.schedule, job)

    def _is_user_present(self, now: datetime) -> bool:
        said = self._services.records.store.said_by_user(1)
        seen = filter(None, [self._user_seen, *(message.created for message in said)])
        return any(now - moment <= PRESENT_FOR for moment in seen)

    def _pass_over(self, slot: Slot, cause: str) -> None:
        if is_routine(slot.job_id):
            self._ledger.remove(slot)
        elif self._ledger.change(slot, slot._replace(state="missed", result=cause)):
            self._services.schedule.bell.announce()
