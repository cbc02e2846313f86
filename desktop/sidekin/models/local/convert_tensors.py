"""A publisher's weights, checked against the config and laid out as llama.cpp wants them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from gguf import GGMLQuantizationType, dequantize
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from sidekin.models.local.convert import CannotConvertError, weight_files
from sidekin.models.local.convert_config import LlamaConfig, llama3_rope_factors

Shape = tuple[int, ...]
# numpy has no bfloat16, but moving the numbers about takes only a type of the same width.
CARRIERS: dict[str, np.dtype[Any]] = {
    "BF16": np.dtype("<u2"),
    "F16": np.dtype("<f2"),
    "F32": np.dtype("<f4"),
}


@dataclass(frozen=True)
class Tensor:
    """One tensor of the GGUF file. Its numbers stay on disk until `load` is called."""

    name: str
    shape: Shape
    kind: GGMLQuantizationType
    load: Callable[[], NDArray[Any]]

    @property
    def dtype(self) -> np.dtype[Any]:
        return CARRIERS[self.kind.name]

    @property
    def size(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize


def plan_tensors(folder: Path, config: LlamaConfig) -> list[Tensor]:
    """Every weight must be accounted for: one that was left out would give a wrong model."""
    found = _find_weights(folder)
    tensors = []
    for theirs, ours, shape in _layout(config):
        weights = found.pop(f"{theirs}.weight", None)
        if weights is None:
            raise CannotConvertError(f"a part of it is missing ({theirs})")
        if weights.shape != shape:
            raise CannotConvertError(f"a part of it does not match config.json ({theirs})")
        tensors.append(_plan(f"{ours}.weight", weights, config.head_size))
    # What may remain repeats other data: a tied output, and frequencies that the config gives.
    for name in found:
        if name != "lm_head.weight" and not name.endswith(".rotary_emb.inv_freq"):
            raise CannotConvertError(f"it has a part that plain Llama models lack ({name})")
    if config.rope.rope_type == "llama3":
        factors = llama3_rope_factors(config)
        kind = GGMLQuantizationType.F32
        tensors.append(Tensor("rope_freqs.weight", factors.shape, kind, lambda: factors))
    return tensors


def _layout(config: LlamaConfig) -> list[tuple[str, str, Shape]]:
    """Each tensor's name at the publisher, its name in llama.cpp, and its shape."""
    width, inner = config.hidden_size, config.intermediate_size
    queries = config.num_attention_heads * config.head_size
    keys = config.key_value_heads * config.head_size
    layer: list[tuple[str, str, Shape]] = [
        ("input_layernorm", "attn_norm", (width,)),
        ("self_attn.q_proj", "attn_q", (queries, width)),
        ("self_attn.k_proj", "attn_k", (keys, width)),
        ("self_attn.v_proj", "attn_v", (keys, width)),
        ("self_attn.o_proj", "attn_output", (width, queries)),
        ("post_attention_layernorm", "ffn_norm", (width,)),
        ("mlp.gate_proj", "ffn_gate", (inner, width)),
        ("mlp.up_proj", "ffn_up", (inner, width)),
        ("mlp.down_proj", "ffn_down", (width, inner)),
    ]
    layout: list[tuple[str, str, Shape]] = [
        ("model.embed_tokens", "token_embd", (config.vocab_size, width)),
        ("model.norm", "output_norm", (width,)),
    ]
    if not config.tie_word_embeddings:
        layout.append(("lm_head", "output", (config.vocab_size, width)))
    return layout + [
        (f"model.layers.{number}.{theirs}", f"blk.{number}.{ours}", shape)
        for number in range(config.num_hidden_layers)
        for theirs, ours, shape in layer
    ]


def _find_weights(folder: Path) -> dict[str, LocalTensor]:
    found: dict[str, LocalTensor] = {}
    for file in weight_files(folder):
        try:
            tensors = SafetensorsLocal(file).tensors
            intact = all(_is_intact(weights) for weights in tensors.values())
        except (ValueError, LookupError, TypeError, AttributeError):
            intact = False
        if not intact:
            raise CannotConvertError(f"{file.name} is damaged or was not downloaded in full")
        if found.keys() & tensors.keys():
            raise CannotConvertError("its folder holds more than one set of .safetensors files")
        found |= tensors
    return found


def _is_intact(weights: LocalTensor) -> bool:
    if weights.dtype not in CARRIERS:
        raise CannotConvertError(f"its numbers are in an unsupported format ({weights.dtype})")
    place = weights.data_range
    return (
        place.size == math.prod(weights.shape) * CARRIERS[weights.dtype].itemsize
        and 0 < place.offset <= place.filename.stat().st_size - place.size
    )


def _plan(name: str, weights: LocalTensor, head_size: int) -> Tensor:
    kind, shape = GGMLQuantizationType[weights.dtype], weights.shape
    if len(shape) == 1:  # llama.cpp multiplies by these as 32-bit numbers only.
        wide = GGMLQuantizationType.F32
        return Tensor(name, shape, wide, lambda: dequantize(weights.mmap_bytes(), kind))

    def load() -> NDArray[Any]:
        numbers = weights.mmap_bytes().view(CARRIERS[weights.dtype])
        if name.endswith((".attn_q.weight", ".attn_k.weight")):
            # The publisher pairs each row in a head's first half with one in its second half.
            # llama.cpp pairs neighbours.
            return numbers.reshape(-1, 2, head_size // 2, shape[1]).swapaxes(1, 2).reshape(shape)
        return numbers

    return Tensor(name, shape, kind, load)
