"""Fits the chooser of a local model, in about twelve minutes. See docs/local-models.md.

.venv/bin/python resources/chooser/build.py MODEL.gguf
"""

import asyncio
import sys
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from sidekin.agent.drafts import Draft
from sidekin.assistant import Assistant
from sidekin.evaluation.cases import App
from sidekin.evaluation.furnishing import make_app
from sidekin.home.markdown import Markdown
from sidekin.home.paths import Paths
from sidekin.home.settings import LocalProfile
from sidekin.models.local.calls import chooser
from sidekin.models.local.calls.prompter import Prompter
from sidekin.models.local.llama import BATCH, Llama
from sidekin.models.local.packets import request_packet
from sidekin.models.local.template import ChatTemplate, Turns, shared_length
from sidekin.upkeep.profiles import ModelChoice

FOLDER = Path(__file__).parent
RIDGE = 0.05
# Requests are dealt out among these, so that the fit depends on none.
HOMES = yaml.safe_load((FOLDER / "homes.yaml").read_text("utf-8"))
AFTER_AN_EXCHANGE = 5
"""One opening in so many is said in mid-chat."""


def examples() -> Iterator[tuple[Turns, str]]:
    """A conversation so far, and the right choice."""
    openings, follow_ups, results = (
        yaml.safe_load((FOLDER / f"{name}.yaml").read_text("utf-8"))
        for name in ("openings", "follow-ups", "results")
    )
    exchanges = []
    for each in follow_ups:
        steps = [(*each["call"], each["result"], each.get("outcome"))] if "call" in each else []
        earlier = [*_turns(each["said"], steps), {"role": "assistant", "content": each["reply"]}]
        exchanges.append(earlier)
        for name, some in each["then"].items():
            yield from (([*earlier, *_turns(text)], name) for text in some)
    for number, (name, text) in enumerate((n, t) for n, some in openings.items() for t in some):
        turn, rest = divmod(number, AFTER_AN_EXCHANGE)
        yield [*([] if rest else exchanges[turn % len(exchanges)]), *_turns(text)], name
    yield from ((_turns(said, steps), name) for said, steps, name in results)


def _turns(said: str, steps: Iterable[Any] = ()) -> Turns:
    """A step is a tool, its arguments, its result, and perhaps "done" or "failed"."""
    turns: Turns = [{"role": "user", "content": said}]
    for name, arguments, result, *outcome in steps:
        call = {"name": name, "arguments": arguments}
        turns.append({"role": "assistant", "content": "", "calls": [call]})
        flags = {"is_receipt": "done" in outcome, "has_failed": "failed" in outcome}
        turns.append({"role": "tool", "name": name, "content": result} | flags)
    return turns


def dealt() -> Iterator[tuple[int, Turns, str]]:
    """Each example with its home. Those about an app belong to the home that has it."""
    yield from ((number % len(HOMES), *each) for number, each in enumerate(examples()))
    for number, home in enumerate(HOMES):
        for name, some in home.get("openings", {}).items():
            yield from ((number, _turns(text), name) for text in some)
        for said, steps, name in home.get("results", ()):
            yield number, _turns(said, steps), name


async def chat_request(model: Path, home: dict[str, Any]) -> dict[str, Any]:
    """What a new chat would send, from a new home."""
    with tempfile.TemporaryDirectory() as folder:
        assistant = Assistant(Paths(Path(folder), Path(folder) / "models"))
        file = assistant.files.path("USER.md")
        for label, value in home["user"].items():
            file.write_text(
                Markdown(file.read_text("utf-8")).with_value(label, value).text, "utf-8"
            )
        for title, fields in home.get("apps", {}).items():
            make_app(assistant, title, App(fields=fields))
        profile = LocalProfile(name="Fitted", path=str(model), context_tokens=8192)
        await assistant.profiles.save(ModelChoice(profile))
        engine = await assistant._services.selection.engine(profile)
        context = await assistant.chat.drafts.context(engine, Draft("fit", "hi"), "typing")
        await assistant.close()
    return request_packet(context.request)


def fit(rows: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """Ridge regression: the weights, the bias, and the share that is right when left out."""
    mean, spread = rows.mean(0), rows.std(0) * np.sqrt(rows.shape[1])
    scaled = (rows - mean) / spread
    inverse = np.linalg.inv(scaled @ scaled.T + 1 + RIDGE * np.eye(len(rows)))
    shares = inverse @ wanted
    left_out = wanted - shares / np.diag(inverse)[:, None]
    weights = scaled.T @ shares / spread[:, None]
    return weights, shares.sum(0) - mean @ weights, np.mean(left_out.argmax(1) == wanted.argmax(1))


def main(model: Path) -> None:
    requests = [asyncio.run(chat_request(model, home)) for home in HOMES]
    llama = Llama(model, 4096, 0, use_gpu=False)
    tokenize = partial(llama.tokenize, special=True)
    tokens = (llama.named_tokens(), llama.control_texts(), tokenize, llama.opening_token)
    prompter = Prompter(ChatTemplate(llama.chat_template(), *tokens))
    prompts = []
    for home, said, name in dealt():
        turns = [
            turn | {"content": f"It is {HOMES[home]['time']}.\n\n{turn['content']}"}
            if turn["role"] == "user"
            else turn
            for turn in said
        ]
        prompts.append((prompter.prompt(requests[home] | {"turns": turns}).tokens, name))

    rows, read = [], []
    prompts.sort()  # Neighbours then share the most.
    for prompt, _ in prompts:
        llama.truncate(start := min(shared_length(read, prompt), len(prompt) - 1))
        for at in range(start, len(prompt), BATCH):
            llama.evaluate(prompt[at : at + BATCH])
        rows.append(chooser.features(llama.logits()))
        read = prompt
        print(f"{len(rows)} of {len(prompts)}", end="\r", flush=True)

    names = sorted({name for _, name in prompts})
    wanted = np.eye(len(names))[[names.index(name) for _, name in prompts]]
    weights, bias, right = fit(np.array(rows, np.float64), wanted)
    path = chooser.file_for(llama)
    np.savez_compressed(path, names=names, weights=weights.astype("f4"), bias=bias.astype("f4"))
    print(f"{path.name}: {right:.0%} of {len(rows)} are right when left out of the fit")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
