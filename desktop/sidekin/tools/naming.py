"""Which reminders or jobs a few loose words may mean."""

import re
from collections.abc import Sequence
from typing import TypeVar

from sidekin.core.alerts import Alert
from sidekin.home.proactive.job import Job
from sidekin.memory.words import telling_terms

Named = TypeVar("Named", Alert, Job)
_NOT_A_NAME = "one reminder job daily weekly monthly"


def named(things: Sequence[Named], words: str) -> list[Named]:
    """Whole words only: "my vet reminder" fits "Ring the vets", and "car" fits no card."""
    wanted = words.strip().casefold()
    phrase = re.compile(rf"(?<![a-z]){re.escape(wanted)}(?![a-z])")
    terms = telling_terms(wanted) - telling_terms(_NOT_A_NAME)
    return (
        [each for each in things if wanted in (each.id.casefold(), each.title.casefold())]
        or [each for each in things if not wanted or phrase.search(each.title.casefold())]
        or [each for each in things if terms and terms <= telling_terms(each.title)]
    )
