"""What one pass over the home has come across."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from sidekin.upkeep.forgetting.phrase import Phrase
from sidekin.upkeep.forgetting.traces import Place, Traces

MOST_EXCERPTS = 3
_BOOKKEEPING = re.compile(r"^\[[\d/: -]+\] \[[^\]\n]+\]:? |^ +Source: .*", re.MULTILINE)
_JSON = re.compile(r'\{"|": |"\}|\*\*')


class Tally:
    def __init__(self, phrase: Phrase, *, removes: bool, everywhere: bool) -> None:
        self.phrase = phrase
        self.removes = removes
        """False while it only looks."""
        self.everywhere = everywhere
        self.documents: list[str] = []
        self.missed: list[str] = []
        self._counts = Counter[tuple[bool, str]]()
        self._excerpts: dict[tuple[bool, str], list[str]] = defaultdict(list)

    def add(self, place: str, texts: Iterable[str], *, is_old: bool = False) -> None:
        key = (is_old and not self.everywhere, place)
        for text in texts:
            self._counts[key] += 1
            # Copies repeat one another, so only the first few are worth reading.
            if text and not self.removes and self._counts[key] <= 10 * MOST_EXCERPTS:
                excerpt = self.phrase.excerpt(_BOOKKEEPING.sub("", text))
                self._excerpts[key] += [excerpt] if excerpt and not _JSON.search(excerpt) else []

    def traces(self, unreachable: Iterable[str]) -> Traces:
        def places(*, old: bool) -> tuple[Place, ...]:
            return tuple(
                Place(key[1], count, (*dict.fromkeys(self._excerpts[key]),)[:MOST_EXCERPTS])
                for key, count in reversed(self._counts.items())  # The originals come last.
                if key[0] == old
            )

        listed = (sorted(self.documents), unreachable, sorted(set(self.missed)))
        documents, outside, missed = map(tuple, listed)
        return Traces(places(old=False), places(old=True), documents, outside, missed, self.removes)
