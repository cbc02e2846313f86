"""A converted model computes what the publisher's does, and anything else is refused."""

import json
from contextlib import closing

import numpy as np
import pytest
from llama_cpp import Llama

from sidekin.core.errors import Remedy, SidekinError
from sidekin.models.local.convert import convert
from sidekin.models.local.install import import_model
from tests.support import tiny_safetensors as tiny

LLAMA3_ROPE = {
    "rope_type": "llama3",
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 32,
}
VARIANTS = {
    "bf16, tied": {"dtype": "BF16", "rope_theta": 500},
    "f16, untied, sharded, llama3 rope": {
        "dtype": "F16",
        "shards": 3,
        "tie_word_embeddings": False,
        "rope_theta": 500,
        "rope_scaling": LLAMA3_ROPE,
    },
    "f32, newer config": {"dtype": "F32", "rope_parameters": LLAMA3_ROPE | {"rope_theta": 500}},
}


def load(path, **options):
    return closing(Llama(str(path), n_ctx=256, n_threads=1, verbose=False, **options))


async def converted(source):
    return await import_model(source, source.parent / "models", lambda waiting: None)


@pytest.mark.parametrize("settings", VARIANTS.values(), ids=VARIANTS)
async def test_logits_match_the_publishers_arithmetic(tmp_path, settings):
    tokens = list(range(40, 240, 5))
    path = await converted(tiny.write_model(tmp_path / "tiny", **settings))
    with load(path, logits_all=True, n_threads_batch=1) as model:
        model.eval(tokens)
        logits = model.scores[: len(tokens)]
    rope = settings.get("rope_scaling") or settings.get("rope_parameters") or {}
    tied = settings.get("tie_word_embeddings", True)
    expected = tiny.reference_logits(tokens, tied, rope | {"rope_theta": 500})
    # Rounding to eight bits gives about 0.04, and a wrong rotation 0.6 or more.
    assert np.linalg.norm(logits - expected) / np.linalg.norm(expected) < 0.1


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("smollm", [256, 257, *b"123"]), ("llama3", [tiny.START, 256, 257, 259])],
)
async def test_the_tokenizer_is_the_publishers(tmp_path, kind, expected):
    path = await converted(tiny.write_model(tmp_path / "tiny", tokenizer=kind))
    with load(path, vocab_only=True) as model:
        assert model.tokenize(b"hi hi123") == expected
        assert model.tokenize(b"<|end|>", add_bos=False, special=True) == [model.token_eos()]
        # A control token typed by the user stays text. An ordinary added token does not.
        assert model.tokenize(b"<|end|><think>", add_bos=False) == [*b"<|end|>", tiny.THINK]
        assert model.token_eos() == tiny.END
        assert model.metadata["tokenizer.chat_template"] == tiny.TEMPLATE


async def test_four_bit_quantising_is_applied(tmp_path):
    source = tiny.write_model(tmp_path / "tiny")
    path = await convert(source, tmp_path, "Tiny", "Q4_K_M", lambda waiting: None)
    with load(path) as model:
        assert model.metadata["general.file_type"] == "15"


def editing(name, **changes):
    def edit(folder):
        (folder / name).write_text(json.dumps(json.loads((folder / name).read_text()) | changes))

    return edit


def cutting(name):
    return lambda folder: (folder / name).write_bytes((folder / name).read_bytes()[:-10])


def rewriting_weights(dtype="BF16", **more):
    weights = tiny.make_weights() | more
    return lambda folder: tiny.write_safetensors(folder / "model.safetensors", weights, dtype)


FLAWS = {
    "only Llama models": editing("config.json", model_type="qwen2"),
    "rope_scaling.rope_type": editing("config.json", rope_scaling={"rope_type": "yarn"}),
    "hidden_act": editing("config.json", hidden_act="gelu"),
    "already been compressed": editing("config.json", quantization_config={"bits": 4}),
    "does not match config.json": editing("config.json", intermediate_size=128),
    "missing .lm_head": editing("config.json", tie_word_embeddings=False),
    "plain Llama models lack": rewriting_weights(bias=np.ones(4, "<f4")),
    "unsupported format": rewriting_weights("I32"),
    "not downloaded in full": cutting("model.safetensors"),
    "tokenizer.json is damaged": cutting("tokenizer.json"),
    "not of the SmolLM or Llama 3 kind": editing("tokenizer.json", pre_tokenizer=None),
    "no chat template": editing("tokenizer_config.json", chat_template=None),
}


@pytest.mark.parametrize("reason", FLAWS)
async def test_a_model_that_would_come_out_wrong_is_refused(tmp_path, reason):
    source = tiny.write_model(tmp_path / "tiny")
    FLAWS[reason](source)
    with pytest.raises(SidekinError, match=reason) as caught:
        await converted(source)
    assert caught.value.remedy is Remedy.CHOOSE_MODEL
    assert not [path for path in tmp_path.rglob("*") if path.suffix in (".gguf", ".tmp")]


async def test_a_missing_shard_is_named(tmp_path):
    source = tiny.write_model(tmp_path / "tiny", shards=2)
    (source / "model-1.safetensors").unlink()
    with pytest.raises(SidekinError, match=r"model-1\.safetensors is missing"):
        await converted(source)
