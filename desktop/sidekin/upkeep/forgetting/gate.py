"""While something is being forgotten, no copy of Sidekin starts a run that could write it back."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from sidekin.agent.claims import Claims
from sidekin.core.errors import Remedy, SidekinError

PATIENCE_SECONDS = 10


class GatedClaims(Claims):
    def __init__(self, locks: Path) -> None:
        super().__init__(locks)
        self._ungated = Claims(locks)
        self._lock_file = locks / "forgetting.lock"
        self._begun = locks / "forgetting.begun"

    def take(self, conversation_id: str) -> ExitStack:
        # The claim comes first, so that whoever closes the gate just now will see it.
        with self._ungated.take(conversation_id) as claim:
            if self._begun.exists():  # Or two runs that start together would bar each other.
                self._lock().close()
            return claim.pop_all()

    def is_free(self, conversation_id: str) -> bool:
        return self._ungated.is_free(conversation_id)

    @property
    def was_cut_short(self) -> bool:
        return self._begun.exists()

    @contextmanager
    def closed(self) -> Iterator[None]:
        with self._lock():
            self._begun.touch()
            yield
            self._begun.unlink()

    def wait_for_runs(self) -> None:
        """Those of other processes. It blocks."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        for lock in self._locks.glob("chat-*.lock"):
            while not self.is_free(lock.stem.removeprefix("chat-")):
                if time.monotonic() > deadline:
                    raise SidekinError(
                        "Nothing was forgotten, because a reply, task or job is still running in "
                        "another copy of Sidekin. Stop it there, or forget this there.",
                        Remedy.RETRY,
                    )
                time.sleep(0.05)

    def _lock(self) -> ExitStack:
        held = ExitStack()
        try:
            held.enter_context(FileLock(self._lock_file, blocking=False))
        except Timeout:
            message = "Sidekin is forgetting something. Try again in a moment."
            raise SidekinError(message, Remedy.RETRY) from None
        return held
