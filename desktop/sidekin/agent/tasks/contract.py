"""How a background run says that it has ended: a STATUS line and a SUMMARY."""

import re

from sidekin.core.cards import TaskStatus

_STATUS = re.compile(
    r"^[\W_]*STATUS[\W_]*(completed|failed|question|silent)\b[^\w\n]*", re.IGNORECASE | re.MULTILINE
)
_SUMMARY = re.compile(r"(?:^|\A\s*)[*_#> -]*SUMMARY[*_]*:[*_]*\s*", re.IGNORECASE | re.MULTILINE)
_STATUSES: dict[str, TaskStatus] = {
    "completed": "completed",
    "failed": "failed",
    "question": "question",
    "silent": "silent",
}


def read_ending(reply: str) -> tuple[TaskStatus, str]:
    """A reply that ignores the contract is shown whole, so that nothing is lost."""
    found = [*_STATUS.finditer(reply)]
    if not found:
        return "completed", _SUMMARY.sub("", reply, count=1).strip()
    last = found[-1]
    before, after = reply[: last.start()], reply[last.end() :]
    summary = _SUMMARY.split(after if after.strip() else before, maxsplit=1)[-1].strip()
    return _STATUSES[last[1].lower()], summary
