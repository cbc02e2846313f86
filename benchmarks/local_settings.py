"""What llama.cpp's settings do to reading and writing, behind a prompt of a chat's length."""

import sys
import time
from pathlib import Path
from statistics import median
from unittest.mock import patch

import llama_cpp

from sidekin.models.local.calls.guided import Guided
from sidekin.models.local.llama import BATCH, Llama
from sidekin.models.local.packets import tool_packets
from sidekin.models.local.sampler import Sampler
from sidekin.tools.sets import ACTION_SETS

PROMPT_TOKENS = 2400
CALL = ' remind(text="Ring the garage about the brakes", when="on Friday at half past nine")'
STEPS = (1, 2, 4, 8, 10, 12, 32)
FLASH = {"flash_attn_type": llama_cpp.LLAMA_FLASH_ATTN_TYPE_ENABLED}
BF16, Q8 = 30, llama_cpp.GGML_TYPE_Q8_0
VARIANTS = {
    "shipped": {},
    "flash": FLASH,
    "q8-keys": {"type_k": Q8},
    "bf16": {"type_k": BF16, "type_v": BF16},
    "flash-q8": FLASH | {"type_k": Q8, "type_v": Q8},
    "one-thread": {"n_threads": 1, "n_threads_batch": 1},
    "four-threads": {"n_threads": 4, "n_threads_batch": 4},
    "batch-64": {"n_ubatch": 64},
}


def load(model: Path, settings: dict[str, int]) -> Llama:
    real = llama_cpp.llama_init_from_model

    def changed(model: object, context: object) -> object:
        for name, value in settings.items():
            setattr(context, name, value)
        return real(model, context)

    with patch.object(llama_cpp, "llama_init_from_model", changed):
        return Llama(model, 4096, 0, use_gpu=False)


def milliseconds(llama: Llama, tokens: list[int]) -> float:
    llama.truncate(PROMPT_TOKENS)
    began = time.perf_counter()
    llama.evaluate(tokens)
    return 1000 * (time.perf_counter() - began)


def grammar_cost(llama: Llama) -> str:
    """Of one call, with the tools of every action set on offer."""
    tools = tool_packets(tuple({t.name: t for s in ACTION_SETS.values() for t in s.tools}.values()))
    tokens, sampler = llama.continuation(Guided.opener, CALL), Sampler(llama)
    began = time.perf_counter()
    sampler.constrain(Guided().grammar(tools, Guided.opener))
    built = time.perf_counter()
    for token in tokens:
        assert sampler.allows(token)
        sampler.accept(token)
    building, each = 1000 * (built - began), 1000 * (time.perf_counter() - built) / len(tokens)
    return f"A grammar of {len(tools)} tools: {building:.1f} ms to build, {each:.2f} ms a token"


def main(model: Path, names: list[str]) -> None:
    print("| | Prompt (s) |", *(f"{count} more (ms) |" for count in STEPS))
    for name in names or VARIANTS:
        llama = load(model, VARIANTS[name])
        tokens = llama.tokenize(Path(__file__).read_text() * 8, special=False)[:PROMPT_TOKENS]
        began = time.perf_counter()
        for start in range(0, PROMPT_TOKENS, BATCH):
            llama.evaluate(tokens[start : start + BATCH])
        prompt = time.perf_counter() - began
        steps = (median(milliseconds(llama, tokens[:count]) for _ in range(5)) for count in STEPS)
        print(f"| {name} | {prompt:.1f} |", *(f"{each:.0f} |" for each in steps), flush=True)
    print(grammar_cost(llama))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
