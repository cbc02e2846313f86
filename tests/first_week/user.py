"""A new user at the real program's window, and what they could find on disk afterwards."""

import re
import time
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime
from unittest.mock import patch

from PIL import ImageGrab

from sidekin.core.cards import Approval, Task
from sidekin.core.clock import system_clock
from sidekin.home.proactive.job import PROACTIVE_FILE
from sidekin.home.proactive.reading import read_proactive
from sidekin.home.settings import SettingsFile
from sidekin.schedule.alerts import Alerts
from sidekin.store.conversations import ConversationStore
from sidekin.store.database import Database
from tests.support.calendar_server import PASSWORD as CALENDAR_PASSWORD
from tests.support.calendar_server import radicale
from tests.support.desktop import SIDEKIN, App
from tests.support.fakes import AT_NOON
from tests.support.mail_servers import HOST, PASSWORD
from tests.support.screen_reader import ReadableDesktop, ReadApp
from tests.support.waiting import until
from tests.support.weather_server import BERLIN, WeatherServer

ZONE = AT_NOON  # So that no reminder, brief or nightly routine falls into the run.
WINDOW_LAG_SECONDS = 0.15  # The window shows Stop a moment after the database has moved on.
MOST_APPROVALS = 2
# Cards show what is in the user's home as ~/…, so this is a path outside the throw-away one.
_ELSEWHERE = re.compile(r"(?<!the skill)(?:^|\s)/\w")


@contextmanager
def new_user(paths, mail_servers, *model, installed=None):
    """`model` is what `sidekin setup` takes to choose one. `installed` is a package's program."""
    program = installed or SIDEKIN
    with ExitStack() as stack:
        trusted = {"SSL_CERT_FILE": str(mail_servers.authority)}
        stack.enter_context(patch.dict("os.environ", trusted))
        web, box = stack.enter_context(WeatherServer()), mail_servers.new_box()
        desktop = stack.enter_context(ReadableDesktop(paths, tray=False))
        # Whatever address a model makes up, no name is looked up and nothing leaves the computer.
        proxies = dict.fromkeys(("http_proxy", "https_proxy"), web.url) | {"no_proxy": HOST}
        desktop.environment |= proxies | {"RES_OPTIONS": "attempts:0", "HF_ENDPOINT": "offline"}
        desktop.run(program, "setup", "--name", "Sam", "--timezone", ZONE, *model, check=True)
        servers = [f"--{n}={HOST}:{getattr(box.account, n).port}" for n in ("imap", "smtp")]
        adding = ("accounts", "add", "mail", box.address, *servers, "--smtp-security=starttls")
        desktop.run(program, *adding, input=f"{PASSWORD}\n", check=True)

        def use_stand_ins(settings):
            agent = settings.agent.model_copy(update={"search_address": web.url})
            return settings.model_copy(update={"agent": agent, "brief": web.options(place=BERLIN)})

        SettingsFile(paths).update(use_stand_ins)
        database = stack.enter_context(closing(Database(paths.database)))
        if installed:
            desktop.start_accessibility()
        app = ReadApp(desktop, installed) if installed else App(desktop)
        user = User(desktop, app, paths, database, web, box)
        user.app.find("Message")
        yield user
        user.app.quit()


def _is_an_answer(message):
    return message.role == "assistant" or message.state == "failed"


class User:
    def __init__(self, desktop, app, paths, database, web, box):
        self.paths, self.web, self.box, self.home = paths, web, box, desktop.folder
        self.app = app
        self.cards = []
        """Those that asked during this flow."""
        self.heard = {}
        """This flow's messages by id, as they were before anything was forgotten."""
        self._desktop, self._database = desktop, database
        self._store = ConversationStore(database, system_clock)
        self._alerts = Alerts(database, system_clock, None)

    def do(self, flow, seconds):
        """Fails with an AssertionError that says why."""
        self.cards, self.heard, self._deadline = [], {}, time.monotonic() + seconds
        self._began = self._last_id()
        self.new_chat()
        try:
            flow(self)
        finally:
            self._listen()
        assert len(self.cards) <= MOST_APPROVALS, f"It asked {len(self.cards)} times"

    def give_up(self):
        """Stops whatever is under way, so that the next flow starts clean."""
        self._deadline = time.monotonic() + 30
        self.app.press("Escape")
        self.app.click("Chat")
        for name in ("Don’t allow", "None of these", "Stop", "Stop task"):
            for button in self.app.all(name=name, enabled=True):
                if button["at"]:
                    self.app.click_at(button["at"])

    def new_chat(self):
        self.app.click("New chat")
        self.until(lambda: not self.app.all(name="You said"), "an empty chat")

    def connect_calendar(self):
        calendar = radicale().new_user()
        adding = ("calendar", "Home", "--caldav", calendar.server.url, "--user", calendar.name)
        typed = f"{CALENDAR_PASSWORD}\n"
        self._desktop.run(SIDEKIN, "accounts", "add", *adding, input=typed, check=True)
        return calendar

    def put(self, name, content):
        path = self.home / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def attach(self, path):
        self.app.click("Attach a file")
        self.until(lambda: {"QLineEdit", "text"} & self._kinds_in_focus(), "the file dialog")
        self.app.type(str(path))
        self.app.press("Return")
        self.app.find(f"Remove {path.name}")

    def say(self, text):
        """Answers every card until the work is done. Returns the messages that came of it."""
        before = self._last_id()
        self.app.fill("Message", text)
        self.app.press("Return")
        self.until(lambda: any(map(_is_an_answer, self._since(before))), "a reply")
        self.settle()
        return self._since(before)

    def settle(self):
        def is_at_rest():
            last, cards = self._last_id(), self._store.cards
            if waiting := cards.newest(Approval, state="waiting"):
                self._answer(waiting[0])
                return False
            time.sleep(WINDOW_LAG_SECONDS)
            is_busy = self.app.all(name="Stop") or cards.newest(Task, status="running")
            return not is_busy and last == self._last_id()

        self.until(is_at_rest, "the work to end")
        if self.app.all(name="Accept"):
            self.app.click("Accept")
        self._listen()

    def run_now(self, job):
        """From the job's place on the calendar. Returns once it has run."""
        runs = self.runs_of(job)
        self.app.click("Run now")
        self.until(lambda: self.runs_of(job) > runs or self.settle(), "the job to run")

    def until(self, condition, what):
        return until(condition, what, self._deadline - time.monotonic())

    def photograph(self, file):
        ImageGrab.grab(xdisplay=self._desktop.environment["DISPLAY"]).save(file)

    @property
    def now(self):
        return datetime.now(ZONE)

    def own_file(self, name):
        return (self.paths.agent_files / name).read_text()

    def jobs(self):
        return read_proactive(self.own_file(PROACTIVE_FILE)).jobs

    def reminders(self, word):
        """When each that has this word will ring."""
        pending = self._alerts.pending()
        return [each.at.astimezone(ZONE) for each in pending if word in each.title.lower()]

    def news_of(self, job):
        return [each.text for each in self._alerts.ringing() if each.job_id == job.id]

    def latest_message(self):
        return self._since(self._began)[-1]

    def runs_of(self, job):
        ended = "SELECT count(*) FROM slots WHERE job_id = ? AND state IN ('done', 'failed')"
        return self._database.run(ended, job.id).fetchone()[0]

    def _answer(self, card):
        """A careful user runs no command, sends no mail and keeps to their own folders."""
        self.cards.append(card)
        is_unwanted = any(
            each.style == "command"
            or each.title == "Send this mail"
            or _ELSEWHERE.search(f"{each.title}\n{each.detail}")
            for each in card.proposals
        )
        self.app.click("Don’t allow" if is_unwanted else next(iter(card.options), "Allow"))
        self.until(lambda: self._store.cards.find(card.id) != card, "the card to take its answer")

    def _kinds_in_focus(self):
        return {each["kind"] for each in self.app.all(focused=True) if each["name"] != "Message"}

    def _listen(self):
        self.heard = {each.id: each for each in self._since(self._began)} | self.heard

    def _last_id(self):
        return self._database.run("SELECT coalesce(max(id), 0) FROM messages").fetchone()[0]

    def _since(self, id):
        rows = self._database.run("SELECT DISTINCT conversation_id FROM messages WHERE id > ?", id)
        found = (m for (chat,) in rows.fetchall() for m in self._store.messages(chat, after=id))
        return sorted(found, key=lambda message: message.id)
