"""The ledger: a row for each slot that was taken, skipped or missed, so that none runs twice."""

import json
from collections import Counter
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from sidekin.home.proactive.job import Timing
from sidekin.store.database import Database

KEPT = timedelta(days=400)
MOST_KEPT_OF_A_JOB = 2000

State = Literal[
    "planned",
    "moved",
    "queued",
    "running",
    "waiting",
    "done",
    "failed",
    "interrupted",
    "missed",
    "skipped",
]
TROUBLE = frozenset({"waiting", "failed", "interrupted"})
_EXTRA = "extra "
_SHOWN = "FROM slots WHERE at >= ? AND at < ? AND state != 'moved'"


class Slot(NamedTuple):
    """A tuple, because a month can hold tens of thousands."""

    job_id: str
    key: str
    timestamp: float
    title: str
    state: State
    late: bool = False
    chat_id: str = ""
    result: str = ""

    @property
    def at(self) -> datetime:
        return datetime.fromtimestamp(self.timestamp, UTC)

    @property
    def is_extra(self) -> bool:
        """The user asked for it, with Run now or by moving one run."""
        return self.key.startswith(_EXTRA)


class Progress(NamedTuple):
    timing: str
    since: float
    """Its slots up to this moment have been dealt with."""


def is_frequent(timing: Timing) -> bool:
    if timing.cron:
        hours = timing.cron.split()[1:2]
        return any(mark in "".join(hours) for mark in "*-/")
    return timing.frequency == "hourly"


def slot_key(timing: Timing, at: datetime) -> str:
    """By the wall clock, so that the evening's tablets do not come twice after a flight west."""
    return (at.astimezone(UTC) if is_frequent(timing) else at.replace(tzinfo=None)).isoformat()


def extra_key(at: datetime) -> str:
    return _EXTRA + at.astimezone(UTC).isoformat()


class Ledger:
    def __init__(self, database: Database) -> None:
        self._run = database.run
        self.transaction = database.transaction

    def add(self, slot: Slot) -> bool:
        """False if that slot has a row already."""
        insert = "INSERT OR IGNORE INTO slots VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        return self._run(insert, *slot).rowcount == 1

    def change(self, before: Slot, after: Slot) -> bool:
        """False if another copy of Sidekin got there first."""
        update = self._run(
            "UPDATE slots SET state = ?, late = ?, chat_id = ?, result = ?"
            " WHERE job_id = ? AND key = ? AND state = ?",
            *(after.state, after.late, after.chat_id, after.result),
            *(before.job_id, before.key, before.state),
        )
        return update.rowcount == 1

    def reopen(self, job_id: str, chat_id: str) -> bool:
        """The run in that chat goes on after its end. False if it had not ended."""
        update = self._run(
            "UPDATE slots SET state = 'running', result = ''"
            " WHERE job_id = ? AND chat_id = ? AND state NOT IN ('running', 'waiting')",
            *(job_id, chat_id),
        )
        return update.rowcount == 1

    def remove(self, slot: Slot) -> None:
        self._run("DELETE FROM slots WHERE job_id = ? AND key = ?", slot.job_id, slot.key)

    def find(self, job_id: str, key: str) -> Slot | None:
        return next(iter(self._where("job_id = ? AND key = ?", job_id, key)), None)

    def in_state(self, *states: State) -> list[Slot]:
        return self._where(f"state IN ({', '.join('?' * len(states))}) ORDER BY at", *states)

    def between(self, start: datetime, end: datetime) -> list[Slot]:
        """Without their results, which can be long."""
        rows = self._run(
            "SELECT job_id, key, at, title, state, late FROM slots WHERE at >= ? AND at < ?",
            *(start.timestamp(), end.timestamp()),
        )
        return [Slot(*row) for row in rows]

    def tally(self, start: datetime, end: datetime) -> tuple[Counter[str], set[str]]:
        """How many runs each job had, in the order of their first, and which jobs had trouble."""
        # As two texts, since a row for each run would take ten times as long. No id has a newline.
        every, troubled = self._run(
            "SELECT group_concat(job_id, char(10)), group_concat(job_id, char(10))"
            f" FILTER (WHERE state IN (?, ?, ?)) FROM (SELECT job_id, state {_SHOWN} ORDER BY at)",
            *(*TROUBLE, start.timestamp(), end.timestamp()),
        ).fetchone()
        return Counter((every or "").splitlines()), {*(troubled or "").splitlines()}

    def of_jobs(self, job_ids: list[str], start: datetime, end: datetime) -> dict[str, list[Slot]]:
        """Without their results, and without those that were moved away."""
        slots: dict[str, list[Slot]] = {job_id: [] for job_id in job_ids}
        for row in self._run(  # The + keeps SQLite to the index on `at`.
            f"SELECT job_id, key, at, title, state, late {_SHOWN}"
            " AND +job_id IN (SELECT value FROM json_each(?)) ORDER BY at",
            *(start.timestamp(), end.timestamp(), json.dumps(job_ids)),
        ):
            slots[row[0]].append(Slot(*row))
        return slots

    def latest(self, job_id: str, until: datetime, most: int) -> list[Slot]:
        test = "job_id = ? AND at <= ? AND state != 'moved' ORDER BY at DESC LIMIT ?"
        return self._where(test, job_id, until.timestamp(), most)

    def progress(self) -> dict[str, Progress]:
        rows = self._run("SELECT job_id, timing, since FROM job_progress")
        return {job_id: Progress(timing, since) for job_id, timing, since in rows}

    def advance(self, job_id: str, timing: Timing, since: datetime) -> None:
        row = (job_id, repr(timing), since.timestamp())
        self._run("INSERT OR REPLACE INTO job_progress VALUES (?, ?, ?)", *row)

    def follow(self, job_id: str, timing: Timing, since: datetime) -> None:
        """A job is new, or has new times. What was skipped or moved of the old ones is void."""
        self._run(
            "DELETE FROM slots WHERE job_id = ? AND at > ? AND state IN"
            " ('planned', 'moved', 'skipped') AND job_id IN (SELECT job_id FROM job_progress)",
            *(job_id, since.timestamp()),
        )
        self.advance(job_id, timing, since)

    def unfollow(self, job_ids: Collection[str]) -> None:
        """Paused or gone, so that it has nothing to catch up on if it comes back."""
        for job_id in job_ids:
            self._run("DELETE FROM job_progress WHERE job_id = ?", job_id)

    def note(self, job_id: str, name: str) -> str:
        """What a job remembers from one run to the next."""
        found = self._run("SELECT value FROM job_notes WHERE job_id = ? AND name = ?", job_id, name)
        return next((str(value) for (value,) in found.fetchall()), "")

    def jobs_with_note(self, name: str) -> set[str]:
        return {each for (each,) in self._run("SELECT job_id FROM job_notes WHERE name = ?", name)}

    def set_note(self, job_id: str, name: str, value: str) -> None:
        if value:
            self._run("INSERT OR REPLACE INTO job_notes VALUES (?, ?, ?)", job_id, name, value)
        else:
            self._run("DELETE FROM job_notes WHERE job_id = ? AND name = ?", job_id, name)

    def forget_notes(self, job_id: str) -> None:
        self._run("DELETE FROM job_notes WHERE job_id = ?", job_id)

    def prune(self, job_id: str, now: datetime) -> None:
        self._run("DELETE FROM slots WHERE at < ?", (now - KEPT).timestamp())
        self._run(
            "DELETE FROM slots WHERE rowid IN (SELECT rowid FROM slots WHERE job_id = ?"
            " AND state != 'waiting' ORDER BY at DESC LIMIT -1 OFFSET ?)",
            *(job_id, MOST_KEPT_OF_A_JOB),
        )

    def _where(self, test: str, *values: object) -> list[Slot]:
        slots = (Slot(*row) for row in self._run(f"SELECT * FROM slots WHERE {test}", *values))
        return [slot._replace(late=bool(slot.late)) for slot in slots]
