"""A reminder, a job and a remembered fact through the real window, with a real local model.

    .venv/bin/python benchmarks/time_and_memory.py [--pictures FOLDER]

It needs what `make setup-tests` installs.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.everyday_jobs import PATIENCE_SECONDS, say
from benchmarks.offline import ask_before_the_web
from sidekin.home.paths import Paths
from sidekin.home.proactive.reading import read_proactive
from tests.support.desktop import SIDEKIN, App, Desktop, Notifications
from tests.support.waiting import until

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

        return until(rung, "the notification", 90)[0] == {"Snooze", "Done"}

    def job_runs(self) -> bool:
        self._notifications.press("Done")
        self.app.click("New reminder or job")
        self.app.click("Job")
        self.app.fill("Title", "Quote")
        self.app.fill("Instruction", "Write me one encouraging sentence.")
        self.app.press("ctrl+Return")
        self.app.click("Run now")
        file = self._paths.agent_files / "PROACTIVE.md"
        (outcome,) = until(
            lambda: read_proactive(file.read_text()).jobs[0].outcome_history,
            "the job",
            PATIENCE_SECONDS,
        )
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

    def _run(self, *words: str) -> str:
        return str(self._desktop.run(SIDEKIN, *words, check=True).stdout)


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--pictures", type=Path, help="needs ImageMagick")
    arguments = parser.parse_args()
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        paths = Paths(Path(folder), Paths.from_environment().models)
        with Desktop(paths) as desktop:
            desktop.run(SIDEKIN, "setup", "--name", "Sam", "--local", arguments.model, check=True)
            ask_before_the_web(paths)
            steps = Steps(desktop, paths)
            for step in (
                *(steps.reminder_is_on_the_calendar, steps.reminder_rings, steps.job_runs),
                *(steps.fact_outlasts_a_restart, steps.forgotten_fact_is_gone),
            ):
                try:
                    is_done = step()
                except AssertionError as error:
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
