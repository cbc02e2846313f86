"""Texts into unit vectors, through llama.cpp's C API. Only a worker imports it."""

import ctypes
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sidekin.core.errors import SidekinError
from sidekin.models.local.llama import api

MOST_TOKENS = 256
"""The model was trained on no more. The rest of a text is not read."""
BATCH_TOKENS = 160
"""Every token of a batch attends to every other, so larger batches are slower."""
BATCH_TEXTS = 32

Vectors = NDArray[np.float32]
_quiet = api.llama_log_callback(lambda level, text, data: None)


def load_model(path: Path) -> int:
    api.llama_log_set(_quiet, None)
    api.llama_backend_init()
    options = api.llama_model_default_params()
    options.n_gpu_layers = 0
    if model := api.llama_model_load_from_file(bytes(path), options):
        return int(model)
    raise SidekinError(f"{path.name} could not be loaded")


class Encoder:
    """For one thread, and it uses no other. Several can share a model."""

    def __init__(self, model: int) -> None:
        options = api.llama_context_default_params()
        options.n_ctx = options.n_batch = options.n_ubatch = MOST_TOKENS
        options.n_seq_max = BATCH_TEXTS
        options.n_threads = options.n_threads_batch = 1
        options.embeddings = options.kv_unified = True
        options.op_offload = options.offload_kqv = False
        options.flash_attn_type = api.LLAMA_FLASH_ATTN_TYPE_ENABLED  # Half as fast again.
        self._context = api.llama_init_from_model(model, options)
        if not self._context:
            raise SidekinError("there is not enough memory")
        self._vocabulary = api.llama_model_get_vocab(model)
        self._batch = api.llama_batch_init(MOST_TOKENS, 0, 1)
        self.width: int = api.llama_model_n_embd(model)

    def encode(self, texts: Sequence[str]) -> Vectors:
        vectors = np.zeros((len(texts), self.width), np.float32)
        done = 0
        for batch in _batches([self.tokenize(text) for text in texts]):
            self._read(batch)
            for number in range(len(batch)):
                pointer = api.llama_get_embeddings_seq(self._context, number)
                vectors[done + number] = np.frombuffer(
                    ctypes.string_at(pointer, 4 * self.width), "f4"
                )
            done += len(batch)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def tokenize(self, text: str) -> list[int]:
        data = text[: MOST_TOKENS * 20].encode(errors="replace")
        tokens = (api.llama_token * (len(data) + 2))()
        size = api.llama_tokenize(
            self._vocabulary, data, len(data), tokens, len(tokens), True, False
        )
        return [*tokens[: min(size, MOST_TOKENS) - 1], tokens[size - 1]]

    def _read(self, texts: list[list[int]]) -> None:
        batch, count = self._batch, 0
        token, position, sequences, sequence = batch.token, batch.pos, batch.n_seq_id, batch.seq_id
        is_output = batch.logits
        for number, tokens in enumerate(texts):
            for place, each in enumerate(tokens):
                token[count], position[count], is_output[count] = each, place, True
                sequences[count], sequence[count][0] = 1, number
                count += 1
        batch.n_tokens = count
        if api.llama_encode(self._context, batch) != 0:
            raise SidekinError("the model could not read a text")


def _batches(texts: list[list[int]]) -> Iterator[list[list[int]]]:
    batch: list[list[int]] = []
    for tokens in texts:
        is_full = len(batch) == BATCH_TEXTS or sum(map(len, batch)) + len(tokens) > BATCH_TOKENS
        if batch and is_full:
            yield batch
            batch = []
        batch.append(tokens)
    if batch:
        yield batch
