"""Recorded lessons as tokens, packed so that what two prompts share is read once."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from sidekin.evaluation.cases import HALVES, load_cases
from sidekin.models.local.calls.guided import Guided
from sidekin.models.local.calls.prompter import Prompter
from sidekin.models.local.llama import Llama
from training.lessons import Json, Lesson

BATCH_TOKENS = 512
# The weight of a token in the loss. Free prose has many right wordings, and the rest has one.
FOR_CHOICE, FOR_FACTS, FOR_PROSE = 4.0, 1.0, 0.4
TOO_ALIKE = 0.6
# How many lessons of a round are reviewed in a later one.
OF_A_TOOL, REPLIES = 4, 30


@dataclass(frozen=True)
class Example:
    prompt: list[int]
    """From the end of the prefix."""
    reply: list[int]
    weight: float


@dataclass
class Batch:
    """A tree of tokens after one home's prefix."""

    home: str
    nodes: dict[tuple[int, int], int] = field(default_factory=dict)
    """The number of each, by its parent's number and its token."""
    targets: list[tuple[int, int, float]] = field(default_factory=list)
    """A node, the token that should follow it, and its weight."""

    def has_room(self, tokens: list[int]) -> bool:
        node, unshared = -1, len(tokens)
        while unshared and (node := self.nodes.get((node, tokens[-unshared]), -1)) >= 0:
            unshared -= 1
        return len(self.nodes) + unshared <= BATCH_TOKENS

    def add(self, example: Example) -> None:
        node = -1
        for token in example.prompt:
            node = self.nodes.setdefault((node, token), len(self.nodes))
        for place, token in enumerate(example.reply, start=1):
            self.targets.append((node, token, FOR_CHOICE if place == 1 else example.weight))
            if place < len(example.reply):
                node = self.nodes.setdefault((node, token), len(self.nodes))


def tokenized(llama: Llama, prompter: Prompter, prefix: Json, step: Json) -> Example:
    prompt, dialect = prompter.prompt(prefix | {"turns": step["turns"]}), Guided()
    asked = prompt.tokens[prompt.prefix_end :]
    if "chosen" in step:
        return Example(asked, llama.continuation(dialect.opener, f" {step['chosen']}"), FOR_FACTS)
    text = dialect.written(step).removeprefix(dialect.opener)
    text += llama.named_tokens()["eos_token"] * step["ends"]
    is_prose = not step["calls"] and step["turns"][-1]["role"] == "user"
    reply = llama.continuation(dialect.opener, text)
    return Example(asked, reply, FOR_PROSE if is_prose else FOR_FACTS)


def packed(lessons: list[tuple[str, list[Example]]], dice: random.Random) -> list[Batch]:
    """Each lesson comes with its home, and stays in one batch."""
    by_home: dict[str, list[Batch]] = defaultdict(list)
    for home, examples in dice.sample(lessons, len(lessons)):
        whole = examples[-1].prompt + examples[-1].reply
        if not (batch := next((each for each in by_home[home] if each.has_room(whole)), None)):
            by_home[home].append(batch := Batch(home))
        for example in examples:
            batch.add(example)
    every = [batch for batches in by_home.values() for batch in batches]
    return dice.sample(every, len(every))


def for_review(lessons: list[Lesson], homes: set[str], dice: random.Random) -> list[Lesson]:
    """A few that begin with each tool, since a round wears away whatever it does not use."""
    by_step = defaultdict(list)
    for lesson in lessons:
        if lesson.home in homes:
            calls = (call for step in lesson.exchanges[0].steps[:1] for call in step.calls)
            by_step[lesson.chosen, next((call["name"] for call in calls), "")].append(lesson)
    return [
        each
        for step, some in by_step.items()
        for each in dice.sample(some, len(some))[: OF_A_TOOL if any(step) else REPLIES]
    ]


def like_an_evaluation_case(lessons: Iterable[Lesson]) -> set[str]:
    """The keys of those that must be left out, or the evaluation would measure recall of them."""
    asked = [_words(turn.say) for case in load_cases(HALVES) for turn in case.turns]
    return {
        lesson.key
        for lesson in lessons
        for said in (_words(exchange.say) for exchange in lesson.exchanges)
        if any(len(said & words) >= TOO_ALIKE * len(said | words) for words in asked)
    }


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub("['’]", "", text.casefold())))
