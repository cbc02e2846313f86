"""One run at a time in a conversation. The lock is on disk, for the app and the command line."""

from contextlib import ExitStack
from pathlib import Path

from filelock import FileLock, Timeout

from sidekin.core.errors import SidekinError


class BusyError(SidekinError):
    def __init__(self) -> None:
        super().__init__("A reply is still being written. Wait for it, or stop it.")


class Claims:
    def __init__(self, locks: Path) -> None:
        self._locks = locks

    def take(self, conversation_id: str) -> ExitStack:
        claim = ExitStack()
        try:
            claim.enter_context(
                FileLock(self._locks / f"chat-{conversation_id}.lock", blocking=False)
            )
        except Timeout:
            raise BusyError from None
        return claim

    def is_free(self, conversation_id: str) -> bool:
        try:
            self.take(conversation_id).close()
        except BusyError:
            return False
        return True
