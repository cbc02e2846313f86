"""A Llama-style network in PyTorch, frozen as its GGUF file has it, with a low-rank adapter."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import torch
from torch import Tensor, nn
from torch.nn import functional

from sidekin.models.local.llama import LEARNT_TOOLS_KEY

RANK, ALPHA = 8, 32
ADAPTED_LAYERS = 18
# llama.cpp pays for each number that an adapter puts out, and the two widest matrices are spared.
ADAPTED_MATRICES = ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_down")
HEADS_AT_ONCE = 2
Past = list[tuple[Tensor, Tensor]]
"""Each layer's keys and values."""


@dataclass
class Span:
    """Tokens that follow a past. They may form a tree, in which each sees only its ancestors."""

    tokens: Tensor
    positions: Tensor
    sees: Tensor


class _Attention(torch.autograd.Function):
    """PyTorch's own is several times slower on a processor, and finds gradients for the past."""

    @staticmethod
    def forward(ctx: Any, q: Tensor, k: Tensor, v: Tensor, past: Any, mask: Tensor) -> Tensor:
        keys, values = (torch.cat(both, 1) for both in zip(past, (k, v), strict=True))
        ctx.parts, mixed = [], []
        for some in zip(*(each.split(HEADS_AT_ONCE) for each in (q, keys, values)), strict=True):
            scores = some[0] @ some[1].mT
            scores[..., -len(mask) :] += mask
            shares = scores.softmax(-1)
            mixed.append(shares @ some[2])
            ctx.parts.append((*some, shares))
        return torch.cat(mixed)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        found = []
        parts, ctx.parts = ctx.parts, None
        for out, (q, keys, values, shares) in zip(
            gradients[0].contiguous().split(HEADS_AT_ONCE), parts, strict=True
        ):
            scores = torch._softmax_backward_data(out @ values.mT, shares, -1, shares.dtype)
            new = slice(-q.shape[1], None)
            found.append((scores @ keys, scores[..., new].mT @ q, shares[..., new].mT @ out))
        return (*map(torch.cat, zip(*found, strict=True)), None, None)


def _in_bytes(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """With the scale of each row."""
    scales = matrix.abs().amax(1, keepdim=True).float().clamp_min(1e-30) / 127
    return (matrix / scales).round_().to(torch.int8), scales


class _Frozen(torch.autograd.Function):
    """A gradient can bear 8 bits, which multiply twice as fast. The way forward cannot."""

    @staticmethod
    def forward(ctx: Any, given: Tensor, weight: Tensor, rough: tuple[Tensor, Tensor]) -> Tensor:
        ctx.rough = rough
        return functional.linear(given, weight)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        weight, weight_scales = ctx.rough
        gradient, scales = _in_bytes(gradients[0] * weight_scales.T)
        return (torch._int_mm(gradient, weight) * scales).bfloat16(), None, None


class Network:
    def __init__(self, path: Path) -> None:
        reader = gguf.GGUFReader(path)
        shape = {name.removeprefix("llama."): f for name, f in reader.fields.items()}
        self._layers, self._heads, size, base, self._epsilon = (
            shape[name].contents()
            for name in (
                *("block_count", "attention.head_count", "rope.dimension_count"),
                *("rope.freq_base", "attention.layer_norm_rms_epsilon"),
            )
        )
        self._frequencies = base ** (-torch.arange(0, size, 2) / size)
        self._weights = {
            each.name.removesuffix(".weight"): torch.tensor(
                gguf.dequantize(each.data, each.tensor_type), dtype=torch.bfloat16
            )
            for each in reader.tensors
        }
        self._rough = {name: _in_bytes(w) for name, w in self._weights.items() if w.ndim == 2}
        self.adapter: dict[str, tuple[Tensor, Tensor]] = {}
        for layer in range(self._layers - ADAPTED_LAYERS, self._layers):
            for name in (f"blk.{layer}.{matrix}" for matrix in ADAPTED_MATRICES):
                outputs, inputs = self._weights[name].shape
                down = nn.Linear(inputs, RANK, bias=False).weight
                self.adapter[name] = down, torch.zeros(outputs, RANK, requires_grad=True)

    @torch.no_grad()
    def read_prefix(self, tokens: list[int]) -> Past:
        """Without the adapter, so it holds for the whole of the training."""
        nothing = torch.empty(self._heads, 0, 2 * len(self._frequencies), dtype=torch.bfloat16)
        past = [(nothing, nothing)] * self._layers
        for places in torch.arange(len(tokens)).split(512):
            span = Span(torch.tensor(tokens)[places], places, places[:, None] >= places)
            _, more = self._read(span, past, {})
            past = [
                (torch.cat([keys, k], 1), torch.cat([values, v], 1))
                for (keys, values), (k, v) in zip(past, more, strict=True)
            ]
        return past

    def logits(self, span: Span, past: Past, wanted: Tensor) -> Tensor:
        state, _ = self._read(span, past, self.adapter)
        head = self._weights.get("output", self._weights["token_embd"])
        return functional.linear(self._normed(state[wanted], "output_norm"), head).float()

    def load_adapter(self, path: Path) -> None:
        stored = {
            each.name: torch.tensor(gguf.dequantize(each.data, each.tensor_type))
            for each in gguf.GGUFReader(path).tensors
        }
        for name, (down, up) in self.adapter.items():
            down.data, up.data = stored[f"{name}.weight.lora_a"], stored[f"{name}.weight.lora_b"]

    def save_adapter(self, path: Path, learnt_tools: list[str]) -> None:
        writer = gguf.GGUFWriter(path, "llama")
        writer.add_type("adapter")
        writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
        writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, ALPHA)
        writer.add_string(LEARNT_TOOLS_KEY, " ".join(learnt_tools))
        bytewise = gguf.GGMLQuantizationType.Q8_0
        for name, (down, up) in self.adapter.items():
            packed = gguf.quantize(down.detach().numpy(), bytewise)
            writer.add_tensor(f"{name}.weight.lora_a", packed, raw_dtype=bytewise)
            writer.add_tensor(f"{name}.weight.lora_b", up.detach().half().numpy())
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()

    def _read(
        self, span: Span, past: Past, adapter: dict[str, tuple[Tensor, Tensor]]
    ) -> tuple[Tensor, Past]:
        def through(name: str, given: Tensor) -> Tensor:
            out: Tensor = _Frozen.apply(given, self._weights[name], self._rough[name])
            if name not in adapter:
                return out
            down, up = (each.bfloat16() for each in adapter[name])
            return out + (given @ down.T * (ALPHA / RANK)) @ up.T

        def heads(flat: Tensor, turns: Tensor | None = None) -> Tensor:
            split = flat.unflatten(1, (self._heads, -1))
            if turns is not None:
                pairs = torch.view_as_complex(split.float().unflatten(2, (-1, 2)))
                split = torch.view_as_real(pairs * turns).flatten(2).bfloat16()
            return split.transpose(0, 1).contiguous()

        angles = span.positions[:, None, None] * self._frequencies
        turns = torch.polar(torch.ones_like(angles), angles)
        scaled_turns = turns * (2 * len(self._frequencies)) ** -0.5
        mask = torch.where(span.sees, 0, -torch.inf).bfloat16()
        state, more = self._weights["token_embd"][span.tokens].float(), []
        for layer in range(self._layers):
            at = f"blk.{layer}."
            given = self._normed(state, at + "attn_norm")
            q = heads(through(at + "attn_q", given), scaled_turns)
            k, v = heads(through(at + "attn_k", given), turns), heads(through(at + "attn_v", given))
            more.append((k, v))
            mixed = _Attention.apply(q, k, v, past[layer], mask)
            state = state + through(at + "attn_output", mixed.transpose(0, 1).flatten(1))
            given = self._normed(state, at + "ffn_norm")
            gate = functional.silu(through(at + "ffn_gate", given))
            state = state + through(at + "ffn_down", gate * through(at + "ffn_up", given))
        return state, more

    def _normed(self, state: Tensor, name: str) -> Tensor:
        weight = self._weights[name].float()
        return functional.rms_norm(state, weight.shape, weight, self._epsilon).bfloat16()
