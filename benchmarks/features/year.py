"""A home after a year of heavy use."""

import json
import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

from benchmarks.features import inputs
from benchmarks.features.home import Home
from benchmarks.memory_scale import HOMES, Prose
from sidekin.core.cards import Approval, Receipt, Task
from sidekin.core.messages import Message
from sidekin.core.usage import Usage
from sidekin.home.logs import CONVERSATION_HISTORY, EVENTS, LogEntry
from sidekin.home.memories import MEMORY_FILE, Memory, daily_file, topic_file
from sidekin.schedule.alerts import new_reminder
from sidekin.schedule.ledger import Ledger, Slot
from sidekin.store.conversations import ConversationStore
from sidekin.store.database import Database
from sidekin.store.usage import CHAT, Purpose, Spent, UsageLog

DAYS = 365
# Each day has:
CHATS, TURNS_IN_A_CHAT, TASKS, MEMORIES, REMINDERS, JOBS = 10, 5, 3, 10, 3, 10
TOPICS = 30
DAYS_OF_TRANSCRIPTS = 30
"""Of jobs' runs, which Sidekin deletes after that."""


class _Day:
    def __init__(self, home: Home, database: Database, prose: Prose, days_ago: int) -> None:
        self._home, self._database, self._prose, self._days_ago = home, database, prose, days_ago
        self._now = datetime.now(UTC).replace(hour=7, minute=0) - timedelta(days=days_ago)
        self._store = ConversationStore(database, self._tick)
        self._append = partial(inputs.append, home)

    def live(self) -> None:
        chats = [self._chat() for _ in range(CHATS)]
        for chat_id in chats[:TASKS]:
            self._task(chat_id)
        for number in range(JOBS):
            self._run(f"job_{number}")
        self._spend(CHAT)
        for number in range(MEMORIES):
            topic = f"topic {self._prose.random.randrange(TOPICS)}" if number % 2 else ""
            self._remember(topic_file(topic) if topic else MEMORY_FILE, "fact")
        alerts = inputs.alerts(self._home, self._database)
        for _ in range(REMINDERS):
            alerts.put(replace(new_reminder(self._prose.sentence(2, 7), self._now), state="done"))

    def _tick(self) -> datetime:
        self._now += timedelta(seconds=20)
        return self._now

    def _chat(self) -> str:
        chat_id, said = inputs.add_chat(self._database, self._prose, TURNS_IN_A_CHAT, self._tick)
        turns = [(m.created, "user" if m.role == "user" else "agent", m.text) for m in said]
        self._append(CONVERSATION_HISTORY, "".join(str(LogEntry(*each)) for each in turns))
        self._append(EVENTS, "".join(str(LogEntry(at, f"{w} message", t)) for at, w, t in turns))
        self._remember(daily_file(self._now.date()), "chat")
        self._store.set_last_request(chat_id, json.dumps({"filler": "x" * 12_000}))
        return chat_id

    def _task(self, chat_id: str) -> None:
        prose, task_id = self._prose, inputs.identifier(self._prose)
        title, summary = prose.sentence(2, 6), inputs.paragraph(prose, 3)
        self._store.create_within(chat_id, task_id, title)
        for role in ("user", "assistant", "tool", "assistant"):
            self._store.put(task_id, Message(role, inputs.paragraph(prose, 4)))
        task = Task(task_id, chat_id, title, title, "simple", self._now, "completed")
        self._store.cards.put(replace(task, summary=summary))
        self._store.cards.put(
            Approval(inputs.identifier(prose), chat_id, task_id, (), "", "allowed")
        )
        self._store.cards.put(Receipt(inputs.identifier(prose), chat_id, task_id, (title,)))

    def _run(self, job_id: str) -> None:
        at, chat_id = self._tick(), ""
        if self._days_ago <= DAYS_OF_TRANSCRIPTS:
            self._store.create(chat_id := inputs.identifier(self._prose), job_id, "Test", job_id)
            self._task(chat_id)
        slot = Slot(job_id, at.isoformat(), at.timestamp(), job_id, "done", chat_id=chat_id)
        Ledger(self._database).add(slot._replace(result=inputs.paragraph(self._prose, 3)))
        self._spend(Purpose(job_id, job_id))

    def _spend(self, purpose: Purpose) -> None:
        spent = Spent(self._now.date(), "Test", False, purpose, Usage(9000, 700))
        UsageLog(self._database).add(spent)

    def _remember(self, file: str, category: str) -> None:
        when, text = self._tick().replace(tzinfo=None), f"{self._prose.sentence(5, 14)}."
        self._append(file, Memory(when, category, text).written())


def age(home: Home, prose: Prose, name: str) -> None:
    """Gives an empty home its year. That is made once, and kept in the user's cache folder."""
    kept = HOMES / name
    if kept.exists():
        shutil.copytree(kept, home.paths.home)
    home.set_up()
    if not kept.exists():
        inputs.add_jobs(home, prose, JOBS)
        with inputs.database(home) as database:
            for days_ago in range(DAYS, 0, -1):
                _Day(home, database, prose, days_ago).live()
    home.arrange(lambda assistant: assistant.index.settle())
    if not kept.exists():
        unfinished = kept.with_suffix(".part")
        shutil.copytree(home.paths.home, unfinished, dirs_exist_ok=True)
        unfinished.rename(kept)
