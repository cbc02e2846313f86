"""The day's business: reminders, the calendar, apps, mail and the brief."""

import os
from datetime import timedelta

from benchmarks import app_table, mail_listing
from benchmarks.features import inputs
from benchmarks.features.app import App
from benchmarks.features.feature import Feature, ToolFeature
from sidekin.assistant import Assistant
from tests.support.mail_servers import MailServers


class Remind(ToolFeature):
    name, act, usual = "calendar", "Set a reminder beside {}", 50
    expected = "quokka"

    def fill(self) -> None:
        inputs.add_reminders(self.home, self.prose, self.size, timedelta(days=30))

    def call(self) -> tuple[str, dict[str, object]]:
        return "remind", {"when": "in 3 hours", "text": f"{self.prose.sentence(2, 4)} quokka"}

    def on_command_line(self) -> None:
        _, call = self.call()
        self.time_command("schedule", "remind", call["when"], call["text"])


class Calendar(Feature):
    name, act, usual = "calendar", "Show {} jobs and as many reminders", 20

    def fill(self) -> None:
        inputs.add_jobs(self.home, self.prose, self.size)
        inputs.add_reminders(self.home, self.prose, self.size, timedelta(days=30))

    def in_window(self, app: App) -> None:
        with self.timed():
            app.go_to("calendar")
        assert app.window.calendar.view.snapshot

    def on_command_line(self) -> None:
        self.time_command("schedule", "list", "--json", expect=f'"job_{self.size - 1}"')


class Apps(ToolFeature):
    name, act, usual = "apps", "Look through an app of {} records", 500
    expected = "Lunch"

    def fill(self) -> None:
        async def fill(assistant: Assistant) -> None:
            app = assistant.apps.library.app(await assistant.apps.create("Expenses", "expenses"))
            app_table.fill(app, self.size, self.prose.random.getrandbits(32))

        self.home.arrange(fill)

    def call(self) -> tuple[str, dict[str, object]]:
        return "query_app", {"app": "expenses", "where": ["what contains Lunch"]}

    def on_command_line(self) -> None:
        target = self.home.folder / f"{inputs.identifier(self.prose)}.csv"
        self.time_command("apps", "export", "expenses", target)
        assert len(target.read_text("utf-8").splitlines()) > self.size


class Mail(ToolFeature):
    name, act, usual = "mail", "List the newest of {} mails", 1000
    expected = "@example.org"

    def fill(self) -> None:
        servers = self.home.closing.enter_context(MailServers())
        os.environ["SSL_CERT_FILE"] = str(servers.authority)
        self.home.closing.callback(os.environ.pop, "SSL_CERT_FILE")

        async def fill(assistant: Assistant) -> None:
            box = await servers.new_box().connect(assistant)
            midnight = assistant.now().replace(hour=0, minute=0, second=0, microsecond=0)
            mail_listing.fill(servers, box, self.size, midnight, self.prose.random.getrandbits(32))

        self.home.arrange(fill)

    def call(self) -> tuple[str, dict[str, object]]:
        return "check_mail", {}

    def on_command_line(self) -> None:
        self.time_command("mail", "list", expect=self.expected)


class Brief(Mail):
    name, act, usual = "brief", "Gather it, with {} mails", 500

    def fill(self) -> None:
        super().fill()
        inputs.add_jobs(self.home, self.prose, self.size // 50)
        inputs.add_reminders(self.home, self.prose, self.size // 50, timedelta(days=2))

    def in_window(self, app: App) -> None:
        app.go_to("settings:Accounts")
        with self.timed():
            app.press("Preview the morning brief")
        assert "Mail" in app.text()

    def on_command_line(self) -> None:
        self.time_command("brief", expect="Mail")
