"""A publisher's config.json: which models can be converted, and their dimensions."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

import gguf
import numpy as np
from numpy.typing import NDArray
from pydantic import AliasChoices, BaseModel, Field, PositiveFloat, ValidationError

from sidekin.core.errors import describe_invalid
from sidekin.models.local.convert import CannotConvertError

Count = Annotated[int, Field(gt=0, lt=2**31)]


class Rope(BaseModel):
    """How positions are encoded. The llama3 kind stretches them for long texts."""

    rope_type: Literal["default", "llama3"] = Field(
        default="default", validation_alias=AliasChoices("rope_type", "type")
    )
    rope_theta: PositiveFloat | None = None
    factor: PositiveFloat = 8.0
    low_freq_factor: PositiveFloat = 1.0
    high_freq_factor: PositiveFloat = 4.0
    original_max_position_embeddings: Count = 8192
    partial_rotary_factor: float = Field(default=1, ge=1, le=1)


class LlamaConfig(BaseModel):
    """The publisher's field names. Those with one allowed value rule out variants of Llama."""

    vocab_size: int = Field(gt=0, le=2**21)
    hidden_size: Count
    intermediate_size: Count
    num_hidden_layers: int = Field(gt=0, le=512)
    num_attention_heads: Count
    num_key_value_heads: Count | None = None
    head_dim: Count | None = None
    max_position_embeddings: Count = 2048
    rms_norm_eps: PositiveFloat = 1e-6
    tie_word_embeddings: bool = False
    rope_theta: PositiveFloat = 10000.0
    rope_scaling: Rope | None = None
    rope_parameters: Rope | None = None
    hidden_act: Literal["silu"] = "silu"
    rope_interleaved: Literal[False] = False
    partial_rotary_factor: float = Field(default=1, ge=1, le=1)

    @property
    def key_value_heads(self) -> int:
        return self.num_key_value_heads or self.num_attention_heads

    @property
    def head_size(self) -> int:
        return self.head_dim or self.hidden_size // self.num_attention_heads

    @property
    def rope(self) -> Rope:
        return self.rope_scaling or self.rope_parameters or Rope()

    @property
    def rope_base(self) -> float:
        return self.rope.rope_theta or self.rope_theta


def read_json(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise CannotConvertError(f"{path.name} is missing from its folder")
    try:
        return {**json.loads(path.read_bytes())}
    except (ValueError, TypeError):
        raise CannotConvertError(f"{path.name} is damaged") from None


def read_config(folder: Path) -> LlamaConfig:
    fields = read_json(folder / "config.json")
    if (kind := fields.get("model_type", "unknown")) != "llama":
        raise CannotConvertError(f"it is of the kind “{kind}”, and only Llama models convert")
    if fields.get("quantization_config"):
        raise CannotConvertError("it has already been compressed for another program")
    if fields.get("auto_map"):
        raise CannotConvertError("it runs on program code of its own")
    try:
        config = LlamaConfig.model_validate(fields)
    except ValidationError as error:
        details = describe_invalid(error)
        raise CannotConvertError(f"config.json has unsupported settings ({details})") from None
    if config.head_size % 2 or config.num_attention_heads % config.key_value_heads:
        raise CannotConvertError("the sizes in config.json do not fit together")
    return config


def write_config(writer: gguf.GGUFWriter, config: LlamaConfig) -> None:
    writer.add_vocab_size(config.vocab_size)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.key_value_heads)
    writer.add_key_length(config.head_size)
    writer.add_value_length(config.head_size)
    writer.add_rope_dimension_count(config.head_size)
    writer.add_rope_freq_base(config.rope_base)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)


def llama3_rope_factors(config: LlamaConfig) -> NDArray[np.float32]:
    """What to divide each frequency by: 1 for the fast ones, rising to `factor` for the slow."""
    rope, size = config.rope, config.head_size
    wavelengths = 2 * np.pi * config.rope_base ** (np.arange(0, size, 2) / size)
    turns = rope.original_max_position_embeddings / wavelengths
    kept = np.interp(turns, [rope.low_freq_factor, rope.high_freq_factor], [0, 1])
    return np.asarray(1 / ((1 - kept) / rope.factor + kept), dtype=np.float32)
