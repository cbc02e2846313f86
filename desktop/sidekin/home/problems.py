"""What is wrong in a file that can still be read."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Problem:
    line: int
    """Counted from 1."""
    text: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.text}"
