"""Safeguards broken on purpose, to show that the checks notice."""

import time
from unittest.mock import patch

from sidekin.memory.notebook import Notebook
from sidekin.upkeep.jobs.open_runs import OpenRuns


def _plain_writes(trial):
    """A file is written in place, and the kill comes half-way."""

    def write_half(path, data):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data[: len(data) // 2])
        trial.report("half-way")
        time.sleep(60)

    with patch("sidekin.home.settings.write_atomically", write_half):
        trial.kill_upon("half-way", "settings")


def _forgetful_ledger(trial):
    """A run that was cut off goes back into the queue."""

    async def queue_again(self, slot, job, ending):
        self._ledger.change(slot, slot._replace(state="queued", chat_id=""))

    with patch.object(OpenRuns, "_stop", queue_again):
        trial.kill_upon("ran", "job")
        trial.kill_upon("done", "job")


def _leaky_queue(trial):
    """Consolidation clears events whose memories were not stored."""
    with patch.object(Notebook, "add", return_value=True):
        trial.kill_upon("done", "fact", "consolidation")


# They share a home, and nothing can live in it after the last.
SABOTAGE = {"queue": _leaky_queue, "ledger": _forgetful_ledger, "writes": _plain_writes}
