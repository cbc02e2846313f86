"""What a tool knows of the run that calls it."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from sidekin.agent.approvals.policy import Situation
from sidekin.agent.services import Services
from sidekin.computer.changes import Changes
from sidekin.core.messages import Message

if TYPE_CHECKING:
    from sidekin.agent.loop import Run


@dataclass(frozen=True)
class Scope:
    run: "Run"
    situation: Situation
    changes: Changes
    """Files are changed through this, and so reach the receipt and its Undo."""
    now: datetime
    """In the user's zone. It stands still, so a plan is the same after approval as before."""
    result_size: int
    """How many characters this model should be given at once."""

    @property
    def services(self) -> Services:
        return self.run.services

    @property
    def request(self) -> Message | None:
        """The user's last message. Background work has none, since nobody is asking."""
        said = self.run.transcript.store.messages(self.run.chat_id, last=1, role="user")
        return said[0] if said and not self.run.unattended else None

    @property
    def is_private(self) -> bool:
        return self.run.transcript.store.get(self.run.chat_id).is_private
