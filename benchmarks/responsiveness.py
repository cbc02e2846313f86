"""The longest that the window is held up, and what a streamed frame costs it.

    .venv/bin/python benchmarks/responsiveness.py

It is the whole app, drawn off screen, with a chat of 5,000 messages and a scripted remote model.
All the while, a job runs and the memory is being indexed. SIDEKIN_MODELS may name a folder that
has the embedding model, which is otherwise fetched. docs/performance.md has the figures.
"""

import asyncio
import compileall
import gc
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from datetime import datetime, timedelta
from functools import partial
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import paced_model
import platformdirs
from chat_window import OFF_SCREEN, ask, wait
from paced_model import JOB, PARAGRAPH, REPLIES
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QPushButton

from sidekin.assistant import Assistant
from sidekin.core.clock import system_clock
from sidekin.core.events import Event, RunFinished, TextDelta
from sidekin.core.messages import Message
from sidekin.home.memories import MEMORY_FILE, Memory
from sidekin.home.paths import Paths
from sidekin.home.proactive.job import Job, Timing
from sidekin.home.settings import RemoteProfile
from sidekin.models.embeddings.install import install_embedding_model
from sidekin.schedule.permits import Permit
from sidekin.store.conversations import ConversationStore, Summary
from sidekin.store.database import Database
from sidekin.ui.bridge import Bridge
from sidekin.ui.desktop.stage import Stage
from sidekin.ui.shell import Shell
from sidekin.ui.theme import Theme
from sidekin.ui.tray import Tray
from sidekin.upkeep.profiles import ModelChoice

MEMORIES = 15_000
SCROLLED_BACK = 300
PAGES = ("Tasks", "Calendar", "Memory", "Apps", "Files", "Settings")
REPLY = f"{PARAGRAPH}\n\n- one\n- two\n\n```python\nprint(sum(range(10)))\n```\n\n{PARAGRAPH}"


def store_chats(paths: Paths) -> None:
    with closing(Database(paths.database)) as database, database.transaction():
        store = ConversationStore(database, system_clock)
        for name, count in (("short", 10), ("long", 5000)):
            store.create(name, f"A {name} chat", "")
            for _ in range(count // 2):
                store.put(name, Message("user", PARAGRAPH))
                last = store.put(name, Message("assistant", REPLY, profile="Paced"))
            store.add_summary(name, Summary("They talked about a ferry.", last.id))
        store.create("reply", "A long reply", "")
        store.put("reply", Message("user", PARAGRAPH))
        store.put("reply", Message("assistant", REPLIES["A long reply"]))


async def prepare(paths: Paths, address: str) -> None:
    await install_embedding_model(paths.models, lambda waiting: None)
    assistant = Assistant(paths)
    where = {"provider": "openai-compatible", "model": "test-model", "base_url": address}
    profile = RemoteProfile(name="Paced", context_tokens=200_000, **where)
    await assistant.profiles.save(ModelChoice(profile))
    await assistant.calendar.save(None, Job("", "Search", JOB, Timing("monthly", day=1)), Permit())
    await assistant.close()
    store_chats(paths)


async def keep_busy(assistant: Assistant) -> None:
    def remember() -> None:
        start = datetime.fromisoformat("2022-01-01 09:00")
        with assistant.files.path(MEMORY_FILE).open("a", encoding="utf-8") as file:
            for number in range(MEMORIES):
                text = f"Ferry {number} leaves pier {number % 97} when the gulls have gone out."
                file.write(Memory(start + timedelta(hours=number), "fact", text).written())

    await asyncio.to_thread(remember)
    assistant.index.refresh()
    await assistant.calendar.run_now("search")


async def is_busy(assistant: Assistant) -> bool:
    runs, status = (await assistant.calendar.details("search")).runs, await assistant.index.status()
    return runs[0].entry.status == "running" and status.with_vectors < status.passages


def longest_stall(action: Callable[[], object], settling: float) -> str:
    """The longest gap between the ticks of a timer on the window's thread.

    Beside it is the most processor time that the thread spent in any gap, which leaves out
    waiting for the interpreter, the disk or a core.
    """
    ticks: list[tuple[float, float]] = []

    def tick() -> None:
        ticks.append((time.perf_counter(), time.thread_time()))

    timer = QTimer(interval=2)
    timer.timeout.connect(tick)
    timer.start()
    tick()
    action()
    wait(settling)
    timer.stop()
    clock, processor = (
        1000 * max(later - earlier for earlier, later in pairwise(times))
        for times in zip(*ticks, strict=True)
    )
    return f"{clock:.0f} ms | {processor:.0f} ms"


def stall(name: str, action: Callable[[], object], settling: float = 0.6) -> None:
    print(f"| {name} | {longest_stall(action, settling)} |", flush=True)


class User:
    def __init__(self, bridge: Bridge) -> None:
        self.window = bridge.findChild(Stage).window
        self.view = self.window.chat
        self._frames: list[float] = []
        self._finished = False
        bridge.happened.connect(self._note)

    def click(self, name: str) -> None:
        """The button is down for a tenth of a second."""
        buttons = self.window.findChildren(QPushButton)
        next(each for each in buttons if each.accessibleName() == name).animateClick()

    def send(self, text: str) -> None:
        self._frames, self._finished = [], False
        self.view.composer.fill(text, self.view.composer.attachments)
        self.view.composer.submitted.emit()
        while not self._frames and not self._finished:
            wait(0.05)

    def stream(self, name: str) -> None:
        self.send(name)
        while not self._finished:
            wait(0.1)
        assert len(self._frames) > 5, self.view.messages.messages[-1].text

    @property
    def frames(self) -> list[float]:
        """Milliseconds of processor time on the window's thread, from each frame to the next."""
        return [1000 * (later - earlier) for earlier, later in pairwise(self._frames)]

    def scroll_back(self, count: int) -> None:
        bar = self.view.messages.verticalScrollBar()
        while len(self.view.messages.messages) < count:
            bar.triggerAction(bar.SliderAction.SliderToMinimum)
            wait(0.02)

    def _note(self, event: Event) -> None:
        if getattr(event, "conversation_id", None) == self.view.conversation_id:
            self._finished |= isinstance(event, RunFinished)
            if isinstance(event, TextDelta):
                self._frames.append(time.thread_time())


def measure_stalls(user: User) -> None:
    window, view = user.window, user.view
    print("| | Longest stall | Most processor time |\n|---|--:|--:|")
    stall("Opening 5,000 messages", partial(window.open_conversation, "long"))
    stall(f"Scrolling up through {SCROLLED_BACK}", partial(user.scroll_back, SCROLLED_BACK))
    stall("Streaming a long reply there", partial(user.stream, "A long reply"))
    QGuiApplication.clipboard().setText(PARAGRAPH * 300)
    stall("Pasting 100 KB", view.composer.editor.paste)
    stall("Sending it", partial(user.send, "A long reply"), 2)
    stall("Stopping that", view.stop)
    stall("Opening a chat with a long reply", partial(window.open_conversation, "reply"), 1)
    for page in PAGES:
        stall(f"First showing of {page}", partial(user.click, page))
    window.show_page("Chat")
    stall("The largest garbage collection that is made in sight", gc.collect, 0.1)


def measure_frames(user: User) -> None:
    print("\n| Processor time for a frame | Median |\n|---|--:|")
    for name, chat, back in (
        ("In a chat of 10", "short", 0),
        ("In a chat of 5,000", "long", 0),
        (f"There, after scrolling up through {SCROLLED_BACK}", "long", SCROLLED_BACK),
    ):
        user.window.open_conversation(chat)
        wait(0.6)
        user.scroll_back(back)
        user.stream("A short reply")
        print(f"| {name} | {statistics.median(user.frames):.1f} ms |", flush=True)


def measure_long_replies(user: User) -> None:
    print("\n| | Characters | A frame, early | Late | Longest stall | Most processor time |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in list(REPLIES)[1:]:
        user.view.new_chat()
        wait(0.6)
        worst = longest_stall(partial(user.stream, name), 0.1)
        third = len(frames := user.frames) // 3
        early, late = statistics.median(frames[:third]), statistics.median(frames[-third:])
        cells = f"{len(REPLIES[name]):,} | {early:.1f} ms | {late:.1f} ms | {worst}"
        print(f"| {name} | {cells} |", flush=True)


def measure(paths: Paths) -> None:
    app = QApplication([])
    sys.setswitchinterval(0.0005)  # As the app does.
    bridge = Bridge(lambda: Assistant(paths))
    shell = Shell(bridge, paths, Tray(app), Theme(app), "window")
    gc.freeze()  # Likewise.
    try:
        wait(1)
        user = User(bridge)
        user.window.resize(1080, 720)
        ask(bridge, keep_busy)
        measure_stalls(user)
        measure_frames(user)
        measure_long_replies(user)
        assert ask(bridge, is_busy), "The job or the indexing ended too soon."
    finally:
        shell.close()
        bridge.close()


def main() -> None:
    os.environ |= OFF_SCREEN
    for package in ("sidekin", "pygments", "markdown_it", "openai"):  # As installing does.
        compileall.compile_dir(Path(find_spec(package).origin).parent, quiet=2)
    models = os.environ.get("SIDEKIN_MODELS") or platformdirs.user_cache_path("sidekin-test-models")
    with tempfile.TemporaryDirectory() as home, paced_model.running() as address:
        paths = Paths(Path(home), Path(models))
        asyncio.run(prepare(paths, address))
        measure(paths)


if __name__ == "__main__":
    main()
