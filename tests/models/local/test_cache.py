"""The cache against the real llama.cpp: however a prompt is reached, the model must agree."""

import random

import numpy as np
import pytest

from sidekin.models.local import llama as llama_module
from sidekin.models.local.cache import Cache
from sidekin.models.local.snapshots import Snapshots
from sidekin.models.local.template import Prompt
from tests.support.tiny_hybrid import write_hybrid

PREFIX = list(range(10, 160)) * 2  # More than one batch.


def logits(llama):
    row = llama_module.api.llama_get_logits_ith(llama._context, -1)
    return np.ctypeslib.as_array(row, (259,)).copy()


def reach(cache, conversation, prompt, stop=False):
    cache.seek(conversation, prompt, prompt.tokens, sample=True)
    while not cache.holds(prompt.tokens):
        cache.read_batch(prompt, prompt.tokens, lambda _: stop)
        if stop:
            return


@pytest.mark.parametrize("seed", range(4))
def test_a_hybrid_model_answers_alike_after_any_edits_stops_and_switches(tmp_path, seed):
    path = write_hybrid(tmp_path / "hybrid.gguf")
    used, fresh = (llama_module.Llama(path, 4096, 1, False) for _ in range(2))
    assert not used.can_rewind
    cache, dice = Cache(used, Snapshots(tmp_path, used.identity, 2**30)), random.Random(seed)
    chats = {"a": [], "b": []}
    for _ in range(40):
        name = dice.choice("aab")
        kept = chats[name][: dice.choice([None, None, None, -1, -40])]
        chats[name] = kept + dice.choices(range(3, 259), k=dice.choice([1, 5, 150]))
        tokens = [*PREFIX, *chats[name], 2, 1]
        prompt = Prompt(tokens, len(PREFIX), len(tokens) - 2)
        if dice.random() < 0.2:
            reach(cache, name, prompt, stop=True)
        reach(cache, name, prompt)

        fresh.truncate(0)
        for start in range(0, len(tokens), llama_module.BATCH):
            fresh.evaluate(tokens[start : start + llama_module.BATCH])
        np.testing.assert_allclose(logits(used), logits(fresh), atol=0.02)
        if dice.random() < 0.5:
            cache.mark_sent(prompt)
            cache.append(prompt, dice.randrange(3, 259))
    assert list(tmp_path.glob("*-chat-*.state"))


def test_snapshots_stay_under_their_cap_and_spare_the_prefix(tmp_path):
    snapshots = Snapshots(tmp_path, "model", most_bytes=350)
    for name in ("prefix-1", "chat-1", "chat-2", "chat-3"):
        snapshots.save(name, [1], 100, lambda path: path.write_bytes(b"x" * 100), "prefix-1")
    snapshots.save("chat-4", [1], 300, lambda path: path.write_bytes(b"x" * 300), "prefix-1")
    assert len(list(tmp_path.glob("*.state"))) == 3
    assert snapshots.has("prefix-1")
    assert snapshots.has("chat-3")
