"""The converted model, and the comparing of many vectors."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest

from sidekin.memory import vectors
from sidekin.models.embeddings.encoder import MOST_TOKENS, Encoder, load_model

SENTENCES = ["My dog is called Biscuit", "What is my pet's name?", "Café déjà vu, unbelievably!"]
# From the same model's ONNX export, run with onnxruntime and the publisher's tokenizer.
TOKENS = [101, 7668, 2139, 3900, 24728, 1010, 4895, 8671, 2666, 3567, 6321, 999, 102]
COSINES = [0.629, 0.147]


@pytest.fixture(scope="module")
def encoder(embedding_model):
    return Encoder(load_model(embedding_model))


def test_the_model_agrees_with_the_reference(encoder):
    first, *others = encoder.encode(SENTENCES)
    assert encoder.tokenize(SENTENCES[2]) == TOKENS
    assert [first @ each for each in others] == pytest.approx(COSINES, abs=0.01)


def test_a_text_has_the_same_vector_alone_or_among_any_others(encoder):
    texts = ["", "word " * 1000, "\0\ud800", *SENTENCES * 15]
    assert len(encoder.tokenize(texts[1])) == MOST_TOKENS
    assert encoder.encode(texts)[-1] @ encoder.encode(texts[-1:])[0] > 0.999


def test_the_nearest_is_found_among_more_than_the_shortlist():
    random = np.random.default_rng(1)
    stored = (random.normal(size=(4 * vectors.SHORTLIST, 384)) * 20).astype(np.int8)
    query = (stored[777] + random.normal(size=384) * 30).astype(np.float32)
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as index:
        index.execute("CREATE TABLE totals AS SELECT 0 AS removals")
        index.execute("CREATE TABLE vectors (serial INTEGER PRIMARY KEY, row, kind, pieces)")
        rows = ((row, each.tobytes()) for row, each in enumerate(stored))
        index.executemany("INSERT INTO vectors VALUES (NULL, ?, 'said', ?)", rows)
        matrix = vectors.Matrix(384).caught_up(index)
    assert matrix.nearest(query, ["said"], 5, None)[0] == 777
    assert matrix.nearest(query, ["said"], 5, [3]) == [3]
    assert matrix.nearest(query, ["memory"], 5, None) == []
