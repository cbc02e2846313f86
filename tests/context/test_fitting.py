from types import SimpleNamespace

import pytest

from sidekin.context.tokens import CUT_MARK, Counter


@pytest.mark.parametrize("words", [600, 60_000])
async def test_texts_that_must_be_cut_are_skimmed_in_one_go(words):
    sizes = []

    async def count_tokens(texts):
        sizes.extend(counted := [len(text.split()) for text in texts])
        return counted

    texts = ["short " * 90, "long " * words, "longer " * (words + 1)]
    fitted = await Counter(SimpleNamespace(count_tokens=count_tokens)).fit(texts, 1000, 50)
    assert fitted[0] == texts[0]
    assert all(CUT_MARK in text and 25 < len(text.split()) <= 50 for text in fitted[1:])
    assert max(sizes[len(texts) :]) < 90  # No cut to its full share was made first.
