"""Counting text in a model's tokens, and cutting it to fit."""

from collections.abc import Sequence

from sidekin.models.protocol import Model

CUT_MARK = "\n[... the middle was left out to fit ...]\n"
_REMEMBERED_COUNTS = 50_000
# No real text averages more, so anything longer is cut without counting all of it.
_MOST_CHARACTERS_A_TOKEN = 16


class Counter:
    """Remembers its counts, because a request is rebuilt for every word that is typed."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._known: dict[int, int] = {}

    async def count(self, texts: Sequence[str]) -> list[int]:
        if len(self._known) > _REMEMBERED_COUNTS:
            self._known = {}
        known = self._known
        if new := [text for text in texts if hash(text) not in known]:
            known.update(zip(map(hash, new), await self._model.count_tokens(new), strict=True))
        return [known[hash(text)] for text in texts]

    async def fit(
        self, texts: Sequence[str], allowance: int, most_if_cut: int | None = None
    ) -> list[str]:
        """Share an allowance: short texts stay whole, and the long ones lose their middles.

        A text that cannot stay whole keeps no more than `most_if_cut` tokens.
        """
        longest = max(allowance, 0) * _MOST_CHARACTERS_A_TOKEN
        fitted = [_shorten(text, longest) for text in texts]
        sizes = await self.count(fitted)
        shortest_first = sorted(range(len(texts)), key=sizes.__getitem__)
        for done, index in enumerate(shortest_first):
            share = max(allowance, 0) // (len(texts) - done)
            keep, size = len(fitted[index]), sizes[index]
            unused = 0  # It is not passed on, or a longer text might stay whole.
            if most_if_cut is not None and (size > share or len(texts[index]) > longest):
                unused = max(share - most_if_cut, 0)
                share -= unused
            while size > share and keep:
                keep = int(keep * share / size * 0.95)
                fitted[index] = _shorten(texts[index], keep)
                (size,) = await self.count([fitted[index]])
            allowance -= size + unused
        return fitted


def _shorten(text: str, keep: int) -> str:
    if len(text) <= keep:
        return text
    # The end is kept too: a question often follows what was pasted.
    tail = keep // 3
    return text[: keep - tail] + CUT_MARK + text[len(text) - tail :]
