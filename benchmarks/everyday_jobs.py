"""Three everyday jobs through the real window, with a real local model and a real pointer.

    .venv/bin/python benchmarks/everyday_jobs.py [--rounds N] [--pictures FOLDER]

It needs what `make setup-tests` installs. A job counts only if the files on disk show it.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.offline import ask_before_the_web
from sidekin.home.paths import Paths
from tests.support.desktop import SIDEKIN, App, Desktop
from tests.support.documents import make_pdf
from tests.support.waiting import until

PATIENCE_SECONDS = 240
# Each round words the jobs differently, with other facts.
ROUNDS = [
    {
        "letter": ["Dear tenant,", "From March your rent is 845 euros a month.", "The landlord"],
        "question": ("How much will my rent be?", "845"),
        "write": ("Write a file called groceries.txt that lists apples and rice", "rice"),
        "move": ("Move ~/Desktop/ticket.pdf to ~/Documents", "Desktop/ticket.pdf", "Documents"),
    },
    {
        "letter": ["Dental practice", "Your check-up is on 19 May at 14:10.", "Bring your card."],
        "question": ("On which day is my appointment?", "19"),
        "write": ("Please save 'gate code 7731' to codes.txt", "7731"),
        "move": ("Can you put ~/Downloads/cv.docx in ~/Jobs?", "Downloads/cv.docx", "Jobs"),
    },
    {
        "letter": ["Order confirmation", "Item: desk lamp", "Order number: QX-5520"],
        "question": ("What's the order number in this?", "5520"),
        "write": ("Create ideas.md with the text: learn the cello", "cello"),
        "move": ("move ~/cat.jpg into my ~/Pictures folder", "cat.jpg", "Pictures"),
    },
]


class Jobs:
    def __init__(self, desktop: Desktop, app: App, workspace: Path) -> None:
        self._home, self._app, self._workspace = desktop.folder, app, workspace

    def read(self, case: dict) -> bool:
        question, answer = case["question"]
        letter = self._home / "letter.pdf"
        letter.write_bytes(make_pdf([case["letter"]]))
        self._app.click("Attach a file")
        until(lambda: "Attach documents or images" in self._app.look()["windows"])
        time.sleep(0.5)
        self._app.type(str(letter))
        self._app.press("Return")
        self._app.find("Remove letter.pdf")
        say(self._app, question)
        return any(answer in widget["text"] for widget in self._app.all(kind="_Prose"))

    def write(self, case: dict) -> bool:
        request, word = case["write"]
        say(self._app, request)
        return any(word in path.read_text().lower() for path in self._workspace.glob("*.*"))

    def move(self, case: dict) -> bool:
        request, name, folder = case["move"]
        source = self._home / name
        target = self._home / folder / source.name
        for each in (source, target):
            each.parent.mkdir(exist_ok=True)
        source.write_text("content")
        if say(self._app, request) != "Allow" or not source.exists():
            return False
        self._app.click("Allow")
        wait(self._app)
        if not target.exists():
            return False
        self._app.click("Undo")
        self._app.sees("Undone")
        return source.read_text() == "content" and not target.exists()


def say(app: App, text: str) -> str:
    app.fill("Message", text)
    app.press("Return")
    return wait(app)


def wait(app: App) -> str:
    def ending() -> str | None:
        names = {widget["name"] for widget in app.all()}
        time.sleep(0.2)
        return next(iter(names & {"Allow", "Regenerate", "Retry"}), None)

    time.sleep(0.5)
    return until(ending, "the reply", PATIENCE_SECONDS)


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--rounds", type=int, default=len(ROUNDS))
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--pictures", type=Path, help="needs ImageMagick")
    arguments = parser.parse_args()
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        paths = Paths(Path(folder), Paths.from_environment().models)
        with Desktop(paths) as desktop:
            desktop.run(SIDEKIN, "setup", "--name", "Sam", "--local", arguments.model, check=True)
            ask_before_the_web(paths)
            app = App(desktop)
            app.find("Message")
            until(
                lambda: any(paths.cache.rglob("*prefix*")),
                "the prompt to be read",
                PATIENCE_SECONDS,
            )
            jobs = Jobs(desktop, app, paths.workspace)
            for number, case in enumerate(ROUNDS[: arguments.rounds], 1):
                job: Callable[[dict], bool]
                for job in (jobs.read, jobs.write, jobs.move):
                    app.press("ctrl+period", "ctrl+n")
                    began = time.monotonic()
                    is_done = job(case)
                    failures += not is_done
                    took = time.monotonic() - began
                    ending = "done" if is_done else "FAILED"
                    print(f"{number} {job.__name__:<6}{ending:<7}{took:5.1f} s", flush=True)
                    if arguments.pictures:
                        picture = arguments.pictures / f"{number}-{job.__name__}.png"
                        desktop.run("import", "-window", "root", picture)
            app.quit()
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
