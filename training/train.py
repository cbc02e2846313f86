"""Trains a model's adapter on the lessons, and writes it to resources/adapters.

python -m training.train [--from-round N] MODEL.gguf
"""

import argparse
import asyncio
import random
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor
from torch.nn import functional

from sidekin.models.local.llama import Llama
from sidekin.models.local.worker import prompter_for
from training.batches import (
    FOR_CHOICE,
    Batch,
    for_review,
    like_an_evaluation_case,
    packed,
    tokenized,
)
from training.lessons import Lesson, lesson_files, load_lessons
from training.network import Network, Past, Span
from training.record import RECORDED, record_all, record_prefixes

LEARNING_RATES = {1: 5e-4, 2: 3e-4, 3: 3e-4, 4: 2.5e-4, 5: 2.5e-4}
"""At the start of each round. They fall to nothing by its end."""
KEPT_OF_A_ROUND = {3: 0.65}
"""Going only part of the way keeps what the earlier rounds taught."""
REVIEWS_FROM_ROUND = 4
WARMING_STEPS = 12
REPORT_EVERY = 20
ROUND_SIZE = 64
"""Matrices of other heights take up to twice as long to multiply."""
SEED = 1


def loss_of(network: Network, batch: Batch, past: Past) -> tuple[Tensor, Tensor]:
    """Also whether each choice of a step was right."""
    tokens = [token for _, token in batch.nodes]
    tokens += [0] * (-len(tokens) % ROUND_SIZE)
    sees = torch.eye(len(tokens), dtype=torch.bool)
    for (parent, _), node in batch.nodes.items():
        if parent >= 0:
            sees[node] |= sees[parent]
    positions = past[0][0].shape[1] + sees.sum(1) - 1
    nodes, wanted, weights = map(torch.tensor, zip(*batch.targets, strict=True))
    logits = network.logits(Span(torch.tensor(tokens), positions, sees), past, nodes)
    losses = functional.cross_entropy(logits, wanted, reduction="none")
    is_right = logits.argmax(1) == wanted
    return (losses * weights).sum() / weights.sum(), is_right[weights == FOR_CHOICE]


def teach(
    network: Network, batches: list[Batch], past_of: Callable[[str], Past], rate: float
) -> None:
    weights = [each for pair in network.adapter.values() for each in pair]
    optimiser = torch.optim.AdamW(weights, betas=(0.9, 0.98), weight_decay=0, fused=True)
    losses, choices, began = [], [], time.monotonic()
    for done, batch in enumerate(batches):
        share = min((done + 1) / WARMING_STEPS, 1 - done / len(batches))
        optimiser.param_groups[0]["lr"] = rate * share
        loss, were_right = loss_of(network, batch, past_of(batch.home))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        choices += were_right.tolist()
        if len(losses) == REPORT_EVERY or done + 1 == len(batches):
            print(
                f"{done + 1} of {len(batches)} steps in {(time.monotonic() - began) / 60:.1f} min: "
                f"loss {fmean(losses):.3f}, and {fmean(choices):.0%} of the choices were right",
                flush=True,
            )
            losses, choices = [], []


def lessons_of(number: int) -> list[Lesson]:
    lessons = load_lessons(lesson_files(number))
    homes, dice = {lesson.home for lesson in lessons}, random.Random(number)
    for earlier in range(1, number) if number >= REVIEWS_FROM_ROUND else ():
        lessons += for_review(load_lessons(lesson_files(earlier)), homes, dice)
    return lessons


def main(model: Path, first_round: int) -> None:
    torch.manual_seed(SEED)
    torch.set_flush_denormal(True)
    prefixes = asyncio.run(record_prefixes())
    tools = sorted({tool["name"] for prefix in prefixes.values() for tool in prefix["tools"]})
    llama, network = Llama(model, 256, 0, use_gpu=False), Network(model)
    prompter = prompter_for(llama, tools)

    @cache
    def past_of(home: str) -> Past:
        prompt = prompter.prompt(prefixes[home] | {"turns": [{"role": "user", "content": "hi"}]})
        return network.read_prefix(prompt.tokens[: prompt.prefix_end])

    if first_round > 1:
        network.load_adapter(RECORDED / f"round-{first_round - 1}.gguf")
    for number in range(first_round, len(LEARNING_RATES) + 1):
        recorded = asyncio.run(record_all(lessons_of(number)))
        left_out = like_an_evaluation_case(lesson for lesson, _ in recorded)
        lessons = [
            (each.home, [tokenized(llama, prompter, prefixes[each.home], step) for step in steps])
            for each, steps in recorded
            if each.key not in left_out
        ]
        batches = packed(lessons, random.Random(SEED))
        size = sum(len(batch.nodes) for batch in batches)
        print(f"{len(left_out)} are too like an evaluation case. The rest make {size:,} tokens.")
        weights = [each for pair in network.adapter.values() for each in pair]
        before = [each.data.clone() for each in weights]
        teach(network, batches, past_of, LEARNING_RATES[number])
        for old, new in zip(before, weights, strict=True):
            new.data = torch.lerp(old, new.data, KEPT_OF_A_ROUND.get(number, 1.0))
        network.save_adapter(RECORDED / f"round-{number}.gguf", tools)
    llama.adapter_path.parent.mkdir(exist_ok=True)
    network.save_adapter(llama.adapter_path, tools)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--from-round", type=int, default=1, choices=LEARNING_RATES)
    options = parser.parse_args()
    main(options.model, options.from_round)
