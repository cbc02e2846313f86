"""Progress reports at a pace that a person can read."""

import math
import time
from collections.abc import Callable

from sidekin.models.local.catalogue import describe_size
from sidekin.models.protocol import Waiting

Report = Callable[[Waiting], None]
SECONDS_BETWEEN_REPORTS = 0.25


class Progress:
    """Bytes done out of a total, over one file or several."""

    def __init__(self, report: Report, total: int) -> None:
        self._report, self._total = report, total
        self._earlier_files = 0
        self._reported_at = -math.inf

    def show(self, activity: str, done_in_this_file: int) -> None:
        done, now = self._earlier_files + done_in_this_file, time.monotonic()
        if done == self._total or now - self._reported_at >= SECONDS_BETWEEN_REPORTS:
            self._reported_at = now
            text = f"{activity}: {describe_size(done)} of {describe_size(self._total)}"
            self._report(Waiting(text, done / self._total))

    def finish_file(self, size: int) -> None:
        self._earlier_files += size
