"""Stopwatches, and the rows that they end up in."""

import resource
import time
from collections.abc import Iterator
from contextlib import contextmanager


def processor_seconds() -> float:
    """Of this process, and of the children that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


class Stopwatch:
    def __init__(self, *, cpu: bool) -> None:
        self._now = processor_seconds if cpu else time.perf_counter
        self.laps: list[float] = []

    @contextmanager
    def lap(self) -> Iterator[None]:
        start = self._now()
        yield
        self.laps.append(self._now() - start)


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.{1 if seconds < 0.1 else 0}f} ms"


class Table:
    """Markdown that also lines up in a terminal, a row at a time."""

    def __init__(self, texts: dict[str, int], figures: tuple[str, ...]) -> None:
        self._formats = [*(f"<{width}" for width in texts.values()), *[">10"] * len(figures)]
        print()
        self.row(*texts, *figures)
        self.row(*("-" * width for width in texts.values()), *["-" * 9 + ":"] * len(figures))

    def row(self, *cells: str) -> None:
        print("|", " | ".join(map(format, cells, self._formats)), "|", flush=True)
