"""From the click to the paint of the month view, with 500 jobs and a ledger of their past runs.

.venv/bin/python benchmarks/calendar_month.py

Each first showing is in a new process, so it includes importing and building the page.
"""

import gc
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from chat_window import OFF_SCREEN, wait
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from sidekin.assistant import Assistant
from sidekin.home.files import AgentFiles
from sidekin.home.paths import Paths
from sidekin.home.proactive.job import PROACTIVE_FILE
from sidekin.home.proactive.layout import END_MARKER
from sidekin.home.proactive.reading import read_proactive
from sidekin.home.proactive.values import DAY_NAMES
from sidekin.schedule.ledger import Ledger, Slot, slot_key
from sidekin.schedule.recurrence import occurrences
from sidekin.store.database import Database
from sidekin.ui.bridge import Bridge
from sidekin.ui.session import Session
from sidekin.ui.theme import Theme
from sidekin.ui.window import MainWindow

JOBS = {"hourly": 25, "daily": 275, "weekly": 125, "monthly": 50, "cron": 25}
NOW = datetime(2027, 3, 17, 12, 2, tzinfo=UTC)
PAST = timedelta(days=50)
PROCESSES = 5
STEPS = {
    "First showing": "Calendar",
    "Next month, all to come": "Next",
    "Back to this month": "Today",
    "Last month, all past": "Previous",
}


def task(number: int, kind: str, chance: random.Random) -> str:
    hour, minute = chance.randrange(6, 22), chance.randrange(0, 60, 5)
    keys = f'frequency: {kind}\ntime: "{hour:02}:{minute:02}"\n'
    if kind == "cron":
        keys = f'cron: "{minute} 9,{hour} * * 1-5"\n'
    elif kind in ("weekly", "monthly"):
        keys += f"day: {chance.choice(DAY_NAMES) if kind == 'weekly' else chance.randint(1, 31)}\n"
    body = f"id: job_{number}\n{keys}instruction: Look at source {number}, and report.\n"
    return f"### Check source {number}\n```yaml\n{body}```\n\n"


def fill(paths: Paths, *, with_past: bool) -> int:
    """Returns the number of rows in the ledger."""
    paths.create()
    files, chance = AgentFiles(paths, lambda: NOW), random.Random(1)
    files.seed()
    kinds = [kind for kind, count in JOBS.items() for _ in range(count)]
    tasks = "".join(task(number, kind, chance) for number, kind in enumerate(kinds))
    text = files.read(PROACTIVE_FILE).text.replace(END_MARKER, tasks + END_MARKER)
    files.path(PROACTIVE_FILE).write_text(text, encoding="utf-8")
    jobs = read_proactive(text).jobs
    assert len(jobs) == sum(JOBS.values())
    slots = [
        Slot(
            job.id, slot_key(job.timing, at), at.timestamp(), job.title, "done", result="Ok. " * 40
        )
        for job in jobs
        for at in occurrences(job.timing, UTC, NOW - PAST * with_past, NOW)
    ]
    database = Database(paths.database)
    ledger = Ledger(database)
    with ledger.transaction():
        for slot in sorted(slots, key=lambda each: each.timestamp):
            (state,) = chance.choices(["done", "missed", "failed"], [90, 8, 2])
            ledger.add(slot._replace(state=state))
        for job in jobs:
            ledger.advance(job.id, job.timing, NOW)
    database.close()
    return len(slots)


class Painted(QObject):
    """Ends the loop once the month has been drawn with what was loaded last."""

    def __init__(self, view: QObject, loop: QEventLoop, before: object) -> None:
        super().__init__()
        self._view, self._loop, self._before = view, loop, before
        view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:  # noqa: N802
        if event.type() == QEvent.Type.Paint and self._view.snapshot is not self._before:
            self._loop.quit()  # Which takes effect when the window's painting is done.
        return False


def measure(paths: Paths) -> dict[str, list[float]]:
    """Milliseconds on the clock and of the processor, for each step."""
    app = QApplication([])
    Theme(app)
    sys.setswitchinterval(0.0005)  # As the app does.
    bridge = Bridge(lambda: Assistant(paths, clock=lambda: NOW))
    gc.freeze()  # Likewise.
    session, started = Session(bridge), []
    session.refresh()
    bridge.call(session, lambda assistant: assistant.take_charge(), started.append)
    bridge.call(session, lambda assistant: assistant.scheduler.step(), started.append)
    window = MainWindow(session, paths.home / "window.ini")
    window.resize(1440, 900)
    window.show()
    while len(started) < 2:
        wait(0.1)

    def click(name: str, shown: Callable[[], object]) -> list[float]:
        wait(0.5)
        buttons = window.findChildren(QPushButton)
        button = next(each for each in buttons if each.accessibleName() == name)
        loop, before = QEventLoop(), shown()
        clock, processor = time.perf_counter(), time.process_time()
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        painted = Painted(window.calendar.view, loop, before)
        loop.exec()
        took = [time.perf_counter() - clock, time.process_time() - processor]
        painted.deleteLater()
        assert name == "Previous" or any(spot.more > 200 for spot in window.calendar.view.spots)
        return [1000 * each for each in took]

    first, *paging = STEPS
    times = {first: click(STEPS[first], lambda: None)}
    times |= {step: click(STEPS[step], lambda: window.calendar.view.snapshot) for step in paging}
    bridge.close()
    return times


def in_new_process(folder: str) -> dict[str, list[float]]:
    """The first one compiles the bytecode, as installing does, and is not counted."""
    own = {"TZ": "UTC", "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{folder}/bytecode"}
    variables = OFF_SCREEN | dict(os.environ) | own
    return json.loads(subprocess.check_output([sys.executable, __file__, folder], env=variables))


def main() -> None:
    print(", ".join(f"{count} {kind}" for kind, count in JOBS.items()), "jobs; 1440 x 900")
    for with_past in (False, True):
        with tempfile.TemporaryDirectory() as folder:
            rows = fill(Paths(Path(folder), Path(folder)), with_past=with_past)
            runs = [in_new_process(folder) for _ in range(PROCESSES + 1)][1:]
        print(f"\n{f'{rows:,} past runs':28}  median   worst  processor")
        for step in STEPS:
            clock, processor = zip(*(run[step] for run in runs), strict=True)
            figures = (statistics.median(clock), max(clock), statistics.median(processor))
            print(f"{step:28}", *(f"{each:4.0f} ms" for each in figures))


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(measure(Paths(Path(sys.argv[1]), Path(sys.argv[1])))))
    else:
        main()
