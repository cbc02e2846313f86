"""Uses the schedule as a user would: in a text editor, on the calendar, and by waiting."""

import os
from datetime import datetime, timedelta

from sidekin.core.events import AlertRang
from sidekin.home.user import UserProfile, write_user

END = "<!-- PROACTIVE_TASKS_END -->"


class Diary:
    """The clock starts on Monday 4 January 2027 at 09:30 UTC."""

    def __init__(self, agent, clock):
        self.agent, self.clock, self.server = agent, clock, agent.server
        self.user = agent.user
        self.file = agent.own / "PROACTIVE.md"
        self.set_user(timezone="UTC")

    @property
    def assistant(self):
        return self.user.assistant

    @property
    def calendar(self):
        return self.assistant.calendar

    def set_user(self, **fields):
        blank, wanted = UserProfile(), UserProfile(**fields)
        self.assistant.files.edit({"USER.md": lambda file: write_user(file, blank, wanted)})

    async def set_options(self, **options):
        def change(settings):
            schedule = settings.schedule.model_copy(update=options)
            return settings.model_copy(update={"schedule": schedule})

        await self.assistant.change_settings(change)

    def write_job(self, job_id, instruction="Write the brief.", **keys):
        keys = {"id": job_id, "frequency": "daily", "time": "10:00", **keys}
        lines = "".join(f"{key}: {value}\n" for key, value in keys.items())
        block = f"### [DAILY] {job_id.title()}\n```yaml\n{lines}instruction: {instruction}\n```\n\n"
        self.edit(END, block + END)

    def edit(self, old, new):
        text = self.file.read_text()
        assert old in text
        self.file.write_text(text.replace(old, new))
        os.utime(self.file, (self.clock.now.timestamp(),) * 2)

    def script_run(self, *steps, status="completed", summary="All is well.", chooses=True):
        """A job's first run has its tools chosen, and later ones use the same."""
        choice = [{"action_sets": ["files", "web"]}] * chooses
        self.agent.script(*choice, *steps, f"STATUS: {status}\nSUMMARY: {summary}")

    async def look(self):
        await self.assistant.scheduler.run_due()

    async def wake_at(self, moment):
        """Straight from now to then, as after sleep."""
        await self.look()
        self.clock.now = datetime.fromisoformat(moment if "+" in moment else f"{moment}+00:00")
        await self.look()

    async def stay_awake(self, **span):
        """As the timer would: a step at each moment that the scheduler asks for."""
        end = self.clock.now + timedelta(**span)
        while True:
            await self.look()
            coming = await self.assistant.scheduler.step()
            if not coming or coming > end:
                self.clock.now = end
                return
            self.clock.now = max(coming, self.clock.now)

    def rung(self):
        return [event.alert for event in self.user.seen(AlertRang)]

    def titles(self):
        return [alert.title for alert in self.rung()]

    async def entries(self, first="2027-01-04", days=1):
        start = datetime.fromisoformat(first).date()
        listed = await self.calendar.days(start, start + timedelta(days=days - 1), 100)
        return [entry for day in listed for entry in day.entries]

    async def statuses(self, first="2027-01-04", days=1):
        return [entry.status for entry in await self.entries(first, days)]

    async def job(self, job_id):
        return (await self.calendar.details(job_id)).job
