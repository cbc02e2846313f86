"""How quickly Stop frees the processor, and the longest that the window is ever held up.

docs/performance.md has the method and the figures.
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from itertools import pairwise

import chat_window
import psutil
from chat_window import Window, wait
from first_token import SIDEKIN
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from sidekin.core.clock import system_clock
from sidekin.core.messages import Message
from sidekin.home.paths import Paths
from sidekin.store.conversations import ConversationStore
from sidekin.store.database import Database
from sidekin.ui.theme import Theme

PARAGRAPH = (
    "The **ferry** left at noon, and the gulls followed it out past the `harbour` wall. " * 4
)
REPLY = f"{PARAGRAPH}\n\n- one\n- two\n\n```python\nprint(sum(range(10)))\n```\n\n{PARAGRAPH}"


def longest_stall(action: Callable[[], object]) -> float:
    """The longest gap between the ticks of a timer on the window's thread."""
    ticks = [time.perf_counter()]
    timer = QTimer(interval=2)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    action()
    wait(2)
    return max(later - earlier for earlier, later in pairwise(ticks))


def stop_while_reading(window: Window) -> float:
    """From Stop until the worker's processor time no longer grows."""
    window.new_chat()
    window.view.composer.fill(f"{time.time()} {PARAGRAPH * 40}")
    window.view.composer.submitted.emit()
    wait(3)
    (worker,) = psutil.Process().children()
    stopped = last_busy = time.perf_counter()
    window.view.stop()
    used = sum(worker.cpu_times())
    while time.perf_counter() - last_busy < 0.1:
        wait(0.01)
        if (now := sum(worker.cpu_times())) > used:
            used, last_busy = now, time.perf_counter()
    return last_busy - stopped


def store_long_chat(paths: Paths) -> None:
    with closing(Database(paths.database)) as database, database.transaction():
        store = ConversationStore(database, system_clock)
        store.create("long", "A long chat", "")
        for _ in range(2500):
            store.put("long", Message("user", PARAGRAPH))
            store.put("long", Message("assistant", REPLY))


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"SIDEKIN_HOME": home, **chat_window.OFF_SCREEN}
        subprocess.run((SIDEKIN, "setup", "--name", "Sam", "--local", "smollm2-1.7b"), check=True)
        paths = Paths.from_environment()
        store_long_chat(paths)
        Theme(QApplication([]))
        with chat_window.opened(paths) as window:
            wait(15)
            view = window.view
            bar = view.messages.verticalScrollBar()
            seconds = {
                "Stop while reading, worst of 5": max(stop_while_reading(window) for _ in range(5)),
                "Opening 5,000 messages": longest_stall(lambda: view.open("long")),
                "Scrolling up a page of them": longest_stall(
                    lambda: bar.triggerAction(bar.SliderAction.SliderToMinimum)
                ),
                "Pasting 100 KB there": longest_stall(lambda: window.paste(PARAGRAPH * 300)),
                "Sending it": longest_stall(view.composer.submitted.emit),
                "Stopping that": longest_stall(view.stop),
            }
    for name, figure in seconds.items():
        print(f"| {name} | {figure * 1000:.0f} ms |")


if __name__ == "__main__":
    main()
