"""How far the index has got."""

from dataclasses import dataclass
from typing import Literal

ModelState = Literal["off", "missing", "downloading", "ready", "failed"]


@dataclass(frozen=True)
class IndexStatus:
    passages: int
    with_vectors: int
    model: ModelState
    """Of the model that search by meaning needs. Search is by keyword unless it is ready."""
    fraction: float = 0.0
    """Of the download."""
    cause: str = ""
    """Of the failure, worded for the user."""
