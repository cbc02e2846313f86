"""What calls for the user's attention at a set time, with no model."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal


@dataclass(frozen=True)
class Alert:
    id: str
    """A job's are named after it, so that an hourly one cannot pile them up."""
    kind: Literal["reminder", "news", "notice"]
    """News is the result of a run. A notice is Sidekin's own word on its background work."""
    title: str
    """All that a reminder says."""
    at: datetime
    text: str = ""
    state: Literal["set", "ringing", "done"] = "set"
    late: bool = False
    job_id: str = ""
    chat_id: str = ""
