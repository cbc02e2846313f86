"""How quickly Stop frees the processor, while a local model reads a long message."""

import os
import subprocess
import tempfile
import time

import chat_window
import psutil
from chat_window import Window, wait
from first_token import SIDEKIN
from paced_model import PARAGRAPH
from PySide6.QtWidgets import QApplication

from sidekin.home.paths import Paths
from sidekin.ui.theme import Theme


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


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"SIDEKIN_HOME": home, **chat_window.OFF_SCREEN}
        subprocess.run((SIDEKIN, "setup", "--name", "Sam", "--local", "smollm2-1.7b"), check=True)
        Theme(QApplication([]))
        with chat_window.opened(Paths.from_environment()) as window:
            wait(15)
            worst = max(stop_while_reading(window) for _ in range(5))
    print(f"| Stop while reading, worst of 5 | {worst * 1000:.0f} ms |")


if __name__ == "__main__":
    main()
