"""Reminders, jobs, memory, mail, events and a brief through the real window, with a local model.

    .venv/bin/python benchmarks/a_day.py [--pictures FOLDER] [STEP...]

It needs what `make setup-tests` installs.
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.everyday_jobs import PATIENCE_SECONDS, say, wait
from benchmarks.offline import ask_before_the_web
from sidekin.home.paths import Paths
from sidekin.home.proactive.job import Job
from sidekin.home.proactive.reading import read_proactive
from sidekin.home.settings import SettingsFile
from tests.support.calendar_server import PASSWORD as CALENDAR_PASSWORD
from tests.support.calendar_server import RadicaleUser, event, radicale
from tests.support.desktop import SIDEKIN, App, Desktop, Notifications
from tests.support.mail_servers import HOST, Box, MailServers, letter
from tests.support.mail_servers import PASSWORD as MAIL_PASSWORD
from tests.support.waiting import until
from tests.support.weather_server import BERLIN, WeatherServer

STEPS = (
    *("reminder_is_on_the_calendar", "reminder_rings", "job_runs"),
    *("fact_outlasts_a_restart", "forgotten_fact_is_gone"),
    *("mail_is_listed", "reply_is_drafted", "events_are_listed", "event_is_added", "brief_is_made"),
)
QUESTION = "What is my cat called?"


class Steps:
    def __init__(self, desktop: Desktop, paths: Paths) -> None:
        self._desktop, self._paths = desktop, paths
        self._notifications = Notifications(desktop)
        self.app = App(desktop)
        self.app.find("Message")
        until(lambda: any(paths.cache.rglob("*prefix*")), "the prompt", PATIENCE_SECONDS)

    def reminder_is_on_the_calendar(self) -> bool:
        say(self.app, "remind me in one minute to stretch")
        self.app.click("Calendar")
        self.app.click("Agenda")
        time.sleep(1)
        return "stretch" in self._run("schedule", "list").lower()

    def reminder_rings(self) -> bool:
        def rung() -> list[set[str]]:
            received = self._notifications.received
            return [keys for *words, keys in received if "stretch" in " ".join(words).lower()]

        buttons = until(rung, "the notification", 90)[0]
        self._notifications.press("Done")
        return buttons == {"Snooze", "Done"}

    def job_runs(self) -> bool:
        self.app.click("Calendar")
        self.app.click("New reminder or job")
        self.app.click("Job")
        self.app.fill("Title", "Quote")
        self.app.fill("Instruction", "Write me one encouraging sentence.")
        self.app.press("ctrl+Return")
        self.app.sees("Saved.")
        self.app.click("Agenda")
        self.app.click("Agenda list")
        self.app.press("End", "Return")
        time.sleep(2)  # The panel opens, and its buttons move.
        self.app.click("Run now")
        (outcome,) = until(lambda: self._jobs()[-1].outcome_history, "the job", 120)
        print(f"  {outcome.result}")
        return outcome.success

    def fact_outlasts_a_restart(self) -> bool:
        self._ask("Remember that my cat is called Marzipan")
        self._restart()
        self._ask(QUESTION)
        return self._replies("marzipan")

    def forgotten_fact_is_gone(self) -> bool:
        self.app.press("ctrl+n")
        self._run("memory", "forget", "--yes", "--everywhere", "Marzipan")
        self._restart()
        self._ask(QUESTION)
        return not self._replies("marzipan")

    def connect(self, box: Box, calendar: RadicaleUser, weather: WeatherServer) -> None:
        self._box, self._calendar = box, calendar
        now = datetime.now(UTC)
        box.put(letter("Spring offers", sender="news@example.com", List_Id="<offers>"), at=now)
        box.put(letter("Lunch on Friday?", "Are you free for lunch on Friday at one?"), at=now)
        for title, day in (("Choir", now), ("Dentist", now + timedelta(days=1))):
            calendar.put(title, event(title, f":{day:%Y%m%d}T140000Z", f":{day:%Y%m%d}T150000Z"))
        servers = [f"--{n}={HOST}:{getattr(box.account, n).port}" for n in ("imap", "smtp")]
        adding = ("mail", box.address, *servers, "--smtp-security=starttls")
        self._run("accounts", "add", *adding, typed=MAIL_PASSWORD)
        adding = ("calendar", "Home", "--caldav", calendar.server.url, "--user", calendar.name)
        self._run("accounts", "add", *adding, typed=CALENDAR_PASSWORD)
        brief = weather.options(place=BERLIN, feeds=(f"{weather.url}/gone.xml",))
        SettingsFile(self._paths).update(lambda now: now.model_copy(update={"brief": brief}))

    def mail_is_listed(self) -> bool:
        self._ask("what email have I had today?")
        return self._replies("lunch")

    def reply_is_drafted(self) -> bool:
        say(self.app, "draft a reply to Ana saying that Friday suits me")
        return [draft["To"] for draft, _ in self._box.held("Drafts")] == ["Ana <ana@example.org>"]

    def events_are_listed(self) -> bool:
        self._ask("what have I got tomorrow?")
        return self._replies("dentist")

    def event_is_added(self) -> bool:
        self._allow("put swimming in my calendar for Thursday at 6pm")
        return "swimming" in self._calendar.text().lower()

    def brief_is_made(self) -> bool:
        self._allow("I'd like a weekday brief at 7:30")
        (job,) = (each for each in self._jobs() if each.action == "brief")
        said = self._run("schedule", "run", job.id)
        print(said)
        return all(fact in said for fact in ("Choir", "Lunch on Friday", "Light rain", "Missing"))

    def _allow(self, text: str) -> None:
        self.app.press("ctrl+n")
        if say(self.app, text) == "Allow":
            self.app.click("Allow")
            wait(self.app)

    def _jobs(self) -> Sequence[Job]:
        return read_proactive((self._paths.agent_files / "PROACTIVE.md").read_text()).jobs

    def _ask(self, text: str) -> None:
        self.app.press("ctrl+n")
        say(self.app, text)

    def _restart(self) -> None:
        self.app.quit()
        self.app = App(self._desktop)
        self.app.find("Message")

    def _replies(self, word: str) -> bool:
        replies = [widget["text"] for widget in self.app.all(kind="_Prose")]
        print(f"  {replies[-1:]}")
        return any(word in reply.lower() for reply in replies)

    def _run(self, *words: str, typed: str = "") -> str:
        return str(self._desktop.run(SIDEKIN, *words, check=True, input=f"{typed}\n").stdout)


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--pictures", type=Path, help="needs ImageMagick")
    parser.add_argument("steps", nargs="*", default=STEPS)
    arguments = parser.parse_args()
    failures = 0
    with tempfile.TemporaryDirectory() as folder, MailServers() as mail, WeatherServer() as weather:
        os.environ["SSL_CERT_FILE"] = str(mail.authority)
        paths = Paths(Path(folder), Paths.from_environment().models)
        with Desktop(paths) as desktop:
            desktop.run(SIDEKIN, "setup", "--name", "Sam", "--local", arguments.model, check=True)
            ask_before_the_web(paths)
            steps = Steps(desktop, paths)
            steps.connect(mail.new_box(), radicale().new_user(), weather)
            for step in (getattr(steps, name) for name in arguments.steps):
                try:
                    is_done = step()
                except (AssertionError, ValueError) as error:
                    is_done = False
                    print(f"  {error}")
                failures += not is_done
                print(f"{step.__name__:<30}{'done' if is_done else 'FAILED'}", flush=True)
                if arguments.pictures:
                    picture = arguments.pictures / f"{step.__name__}.png"
                    desktop.run("import", "-window", "root", picture)
            steps.app.quit()
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
