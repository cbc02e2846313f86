"""One life of the app: a real assistant at work, which reports what it has told its user."""

import asyncio
import logging
import re
import time
from datetime import timedelta

from sidekin.agent.drafts import Draft
from sidekin.assistant import Assistant
from sidekin.core.errors import SidekinError, frames_of, unexpected
from sidekin.core.events import MessageAdded, RunFinished, RunSettled
from sidekin.core.messages import new_conversation_id
from sidekin.home.secrets import Secrets
from sidekin.home.settings import MemoryOptions
from sidekin.schedule.routines import CONSOLIDATION
from sidekin.upkeep.profiles import ModelChoice
from tests.sturdy import script
from tests.support.diary import Diary
from tests.support.driver import Driver
from tests.support.fakes import FakeClock, MemoryKeyring
from tests.support.obedient import Obedient
from tests.support.scratch_home import ScratchHome

ACTIVITIES = ("chat", "edit", "settings", "job", "consolidation")
CHAT_KINDS = ("fact", "file", "reminder", "to-do", "memory")
PLAIN_REFUSAL = re.compile(r"disk is full|No space left|disk has room|cut off before its end")
IDLE_SECONDS = 0.05
# A step of the scheduler reads the clock about five times.
MOST_IDLE_CLOCK_READINGS = 40


class Life:
    def __init__(self, paths, now, random, number, report):
        self.paths, self.random, self.report = paths, random, report
        self.assistant = None
        self._clock = FakeClock()
        self._clock.now = now
        self._marks = (f"zq{number}x{count}" for count in range(10**6))
        self._chat_id = new_conversation_id()
        self._events = []
        self._asked = None

    async def move_in(self, model):
        """The first life, which sets the home up and does one of everything."""
        await self.start()
        user = Driver(self.assistant, None)
        await self.assistant.profiles.save(ModelChoice(model.profile()))
        offline = {"memory": MemoryOptions(search_by_meaning=False)}
        await self.assistant.change_settings(lambda old: old.model_copy(update=offline))
        agent = Obedient(user, model, ScratchHome(self.paths.home))
        agent.put(script.ROUNDS_FILE, "")
        Diary(agent, self._clock).write_job(
            script.JOB, script.JOB_INSTRUCTION, frequency="hourly", time="'00:00'"
        )
        for kind in CHAT_KINDS:
            await self.do("chat", kind)
        await self.do_each()

    async def start(self):
        asyncio.get_running_loop().set_exception_handler(self._note_stray_error)
        logging.getLogger("sidekin").propagate = False
        self.assistant = Assistant(self.paths, clock=self._clock, secrets=Secrets(MemoryKeyring))
        self.assistant.listen(self._hear)
        await self.assistant.take_charge()

    async def do_each(self, *, may_fail=False):
        for activity in self.random.sample(ACTIVITIES, len(ACTIVITIES)):
            await self.do(activity, may_fail=may_fail)

    async def do(self, activity, *details, may_fail=False):
        self.report("began", activity=activity, at=time.monotonic())
        await self.attempt(activity, getattr(self, f"_{activity}")(*details), may_fail=may_fail)
        self.report("ended", activity=activity, at=time.monotonic())

    async def attempt(self, name, work, *, may_fail):
        """An error is judged by the words that the window would show for it."""
        try:
            await work
        except Exception as error:
            shown = error if isinstance(error, SidekinError) else unexpected(error)
            if may_fail and PLAIN_REFUSAL.search(str(shown)):
                self.report("refused", activity=name)
            else:
                self.report("fault", text=f"{name} failed with “{shown}”\n{frames_of(error)}")

    async def idle(self):
        before = self._clock.now
        await asyncio.sleep(IDLE_SECONDS)
        if self._clock.now - before > timedelta(microseconds=MOST_IDLE_CLOCK_READINGS):
            self.report("fault", text="It spins while there is nothing to do")

    async def _chat(self, kind=None):
        kind, mark = kind or self.random.choice(CHAT_KINDS), next(self._marks)
        if self.random.random() < 0.3:
            self._chat_id = new_conversation_id()
        self._move_clock(self._clock.now + timedelta(seconds=1))
        self._events.clear()
        self._asked = kind, mark
        await self.assistant.chat.send(Draft(self._chat_id, script.request(kind, mark)))
        self.report("acknowledged", kind="message", value=[kind, mark])
        await self.assistant.chat.wait()
        heard = [each for each in self._events if _is_in(self._chat_id, each)]
        added = [each.message for each in heard if isinstance(each, MessageAdded)]
        for failure in (each for each in reversed(added) if each.state == "failed"):
            raise SidekinError(failure.text)
        if [each.outcome for each in heard if isinstance(each, RunFinished)] != ["completed"]:
            raise SidekinError("The reply ended without a word")

    async def _edit(self):
        mark, editing = next(self._marks), self.assistant.editing
        base = await editing.read(script.EDITED_FILE)
        await self._replace(
            "edit", mark, editing.save(script.EDITED_FILE, base, script.document(mark))
        )

    async def _settings(self):
        mark = next(self._marks)

        def change(settings):
            agent = settings.agent.model_copy(update={"disabled_skills": (mark,)})
            return settings.model_copy(update={"agent": agent})

        await self._replace("settings", mark, self.assistant.change_settings(change))

    async def _replace(self, kind, mark, saving):
        self.report("saving", kind=kind, value=mark)
        try:
            await saving
        except Exception:
            self.report("unsaved", kind=kind, value=mark)
            raise
        self.report("acknowledged", kind=kind, value=mark)

    async def _job(self):
        """On time, or ten minutes late as after sleep."""
        await self._let_jobs_run()
        hour = self._clock.now.replace(minute=0, second=1) + timedelta(hours=1)
        self._move_clock(hour + timedelta(minutes=self.random.choice((0, 10))))
        await self._run(script.JOB)
        self.report("acknowledged", kind="job", value=f"{hour:%Y-%m-%d %H}")

    async def _consolidation(self):
        await self._let_jobs_run()
        await self.assistant.calendar.run_now(CONSOLIDATION)
        await self._run(CONSOLIDATION)

    async def _run(self, job_id):
        self._events.clear()
        await self._let_jobs_run()
        ends = [e for e in self._events if isinstance(e, RunSettled) and e.job_id == job_id]
        if not ends or ends[-1].state != "done":
            said = [each.message.text for each in self._events if isinstance(each, MessageAdded)]
            raise SidekinError(" ".join([*(each.result for each in ends), *said[-1:]]) or "No run")

    async def _let_jobs_run(self):
        """A run that fails as it begins says nothing until the step after next."""
        quiet_steps = 0
        while quiet_steps < 2:
            heard = len(self._events)
            await self.assistant.scheduler.step()
            await asyncio.sleep(0)
            await self.assistant.chat.wait()
            quiet_steps = quiet_steps + 1 if len(self._events) == heard else 0

    def _move_clock(self, moment):
        self.report("clock", now=moment.isoformat())
        self._clock.now = moment

    def _hear(self, event):
        """Reported at once, since the window would show it at once."""
        self._events.append(event)
        if isinstance(event, MessageAdded) and event.conversation_id == self._chat_id:
            message, (kind, mark) = event.message, self._asked
            if message.state == "complete" and message.role == "tool":
                self.report("acknowledged", kind=kind, value=mark)
            elif message.state == "complete" and message.text == script.answer(mark):
                self.report("acknowledged", kind="reply", value=mark)

    def _note_stray_error(self, loop, context):
        error = context.get("exception")
        self.report("fault", text=f"{context['message']}\n{frames_of(error) if error else ''}")


def _is_in(chat_id, event):
    return getattr(event, "conversation_id", None) == chat_id
