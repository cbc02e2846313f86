"""Whether a bare "Monday" in a date field is the last one or the coming one."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, tzinfo

from sidekin.living_ui.fields import Field
from sidekin.living_ui.store import Record

RECORDS_THAT_DECIDE = 3

_REGULAR_PAST = r"\w{2,}[^\We]ed"
_PAST_VERB = (
    rf"(?:{_REGULAR_PAST}|ate|bought|came|drank|drove|fed|felt|flew|gave|got|had|left|lent|lost"
    r"|made|met|paid|ran|rode|sat|saw|sent|slept|sold|spent|swam|took|went|woke|won|wrote)"
)
_PAST = re.compile(rf"\b(?:was|were|did)\b|(?:^|\b(?:i|we|he|she|they) (?:\w+ )?){_PAST_VERB}\b")
_FUTURE = re.compile(r"\b(?:(?:i|we|he|she|they|it) will|going to|gonna|coming)\b|['’]ll\b")
_CLAUSE_END = re.compile(r"[,;.!?]\s|\n| (?:and|but) ")
_LABEL_AHEAD = re.compile(
    r"\b(?:due|deadline|next|until|target|expir\w+|renewal|renews|planned|scheduled|expected"
    r"|needed|booked for|(?:use|pay|return) by)\b"
)
_LABEL_BACK = re.compile(rf"\b(?:{_REGULAR_PAST}|last|done|paid|bought|seen|read|sent|taken)\b")


def is_log(field: Field) -> bool:
    return field.default in ("today", "now")


def record_votes(field: Field, records: Iterable[Record], zone: tzinfo | None) -> int:
    """How many more of its dates were entered after the event than ahead of it."""
    votes = 0
    for record in records:
        with suppress(ValueError, OverflowError):  # It is empty, or an import's stamp is wild.
            day = datetime.fromisoformat(str(record.values.get(field.name))).date()
            created, updated = (
                datetime.fromisoformat(each).astimezone(zone).date()
                for each in (record.created, record.updated)
            )
            votes += (day <= created) - (day > updated)
    return votes


def looks_back(field: Field, votes: int, day: str, request: str) -> bool:
    """The strongest evidence first. `day` is the words for it, and `request` the user's message."""
    label, request = field.label.lower(), request[:1000].lower()
    weekday = day.partition(" ")[0]
    clause = next((each for each in _CLAUSE_END.split(request) if weekday in each), "")
    if _LABEL_AHEAD.search(label) or _FUTURE.search(clause):
        return False
    if abs(votes) >= RECORDS_THAT_DECIDE:
        return votes > 0
    # In "I booked it for Monday", the tense is not the day's.
    is_target = re.search(rf"\b(?:for|by|to|until|till|due)(?: on)? {re.escape(weekday)}", clause)
    is_told_as_past = bool(clause and not is_target and _PAST.search(request))
    return is_log(field) or bool(_LABEL_BACK.search(label)) or is_told_as_past or votes > 0
