"""Turn-level evidence recall@10 on LoCoMo, through Sidekin's own import and search.

.venv/bin/python benchmarks/recall.py LOCOMO.json [--first N] [--no-captions]

LoCoMo (github.com/snap-research/locomo, CC BY-NC 4.0) was made and labelled by its authors, and is
not part of Sidekin. A question's recall is the share of its evidence turns among the ten results.
Category 5 is left out, since its questions have no answer.
"""

import argparse
import asyncio
import json
import re
import statistics
import tempfile
from collections import defaultdict
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import platformdirs

from sidekin.assistant import Assistant
from sidekin.core.clock import system_clock
from sidekin.home.logs import CONVERSATION_HISTORY, LogEntry
from sidekin.home.paths import Paths
from sidekin.home.settings import MemoryOptions
from sidekin.memory import candidates, tables
from sidekin.memory.embedder import Embedder
from sidekin.memory.passage import Passage
from sidekin.memory.query import read_query
from sidekin.models.embeddings.install import MODEL

MODELS = platformdirs.user_cache_path("sidekin-test-models")
RESULTS = 10
TUNED_ON = 3
METHODS = ("Sidekin", "Keyword only", "Embedding only")

Question = tuple[str, int, set[datetime]]
Scores = list[tuple[int, dict[str, float]]]


def turns_of(conversation: dict[str, Any], *, captions: bool) -> dict[str, LogEntry]:
    """A second apart, so that a result's time says which turn it is."""
    turns = {}
    for name in (key for key in conversation if re.fullmatch(r"session_\d+", key)):
        written = conversation[f"{name}_date_time"]
        start = datetime.strptime(written, "%I:%M %p on %d %B, %Y")  # noqa: DTZ007
        for number, turn in enumerate(conversation[name]):
            caption = turn.get("blip_caption") if captions else None
            text = f"{turn['text']} (attached {caption})" if caption else turn["text"]
            turns[turn["dia_id"]] = LogEntry(start + timedelta(0, number), turn["speaker"], text)
    assert len({each.when for each in turns.values()}) == len(turns)
    return turns


def questions_of(sample: dict[str, Any], turns: dict[str, LogEntry]) -> list[Question]:
    questions = []
    for each in sample["qa"]:
        ids = re.findall(r"D\d+:\d+", " ".join(each["evidence"]))
        evidence = {turns[id].when for id in ids if id in turns}
        if evidence and each["category"] != 5:
            questions.append((each["question"], each["category"], evidence))
    return questions


async def bring_in(assistant: Assistant, turns: dict[str, LogEntry], folder: Path) -> None:
    folder.mkdir()
    history = "".join(map(str, turns.values()))
    (folder / CONVERSATION_HISTORY).write_text(history, encoding="utf-8")
    await assistant.transfer.bring_in(folder)
    await assistant.index.fetch_model()
    await assistant.index.settle()
    status = await assistant.index.status()
    assert status.with_vectors == status.passages >= len(turns), status


async def by_embedding(paths: Paths, texts: list[str]) -> list[list[Passage]]:
    """The nearest vectors to the query as search embeds it, and no other signal."""
    file, results = paths.cache / tables.INDEX_FILE, []
    worker = Embedder(MODEL.path_in(MODELS), file, paths.locks / "index.lock", lambda: None)
    with closing(tables.connect(file)) as index:
        for text in texts:
            query = read_query(index, text, system_clock)
            rows = await worker.nearest(query.meaning, ("said", "reply"), 2 * RESULTS)
            results.append([each.passage for each in candidates.load(index, rows[:RESULTS])])
    await worker.stop()
    return results


async def score(sample: dict[str, Any], folder: Path, *, captions: bool) -> Scores:
    turns = turns_of(sample["conversation"], captions=captions)
    questions = questions_of(sample, turns)
    texts = [text for text, _, _ in questions]
    assistant = Assistant(Paths(folder / "home", MODELS))
    await bring_in(assistant, turns, folder / "theirs")
    both = [await assistant.index.search(text, RESULTS) for text in texts]
    keywords = {"memory": MemoryOptions(search_by_meaning=False)}
    await assistant.change_settings(lambda settings: settings.model_copy(update=keywords))
    by_keyword = [await assistant.index.search(text, RESULTS) for text in texts]
    await assistant.close()
    by_method = (both, by_keyword, await by_embedding(assistant.paths, texts))
    scores = []
    for (_, category, evidence), *results in zip(questions, *by_method, strict=True):
        found = (len(evidence & {each.when for each in ten}) / len(evidence) for ten in results)
        scores.append((category, dict(zip(METHODS, found, strict=True))))
    return scores


def print_row(name: str, scores: Scores) -> None:
    if scores:
        means = (statistics.mean(each[method] for _, each in scores) for method in METHODS)
        print(f"| {name} | {len(scores)} | {' | '.join(f'{mean:.3f}' for mean in means)} |")


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("--first", type=int, help="only this many conversations, as when tuning")
    parser.add_argument("--no-captions", action="store_true", help="leave out what photos show")
    options = parser.parse_args()
    tuned: Scores = []
    others: Scores = []
    for number, sample in enumerate(json.loads(options.locomo.read_bytes())[: options.first]):
        with tempfile.TemporaryDirectory() as folder:
            scores = await score(sample, Path(folder), captions=not options.no_captions)
        (tuned if number < TUNED_ON else others).extend(scores)
    print(f"| Conversations | Questions | {' | '.join(METHODS)} |\n|---|---|---|---|---|")
    print_row("The first three", tuned)
    print_row("The others", others)
    print_row("All", tuned + others)
    by_category = defaultdict(list)
    for each in tuned + others:
        by_category[each[0]].append(each)
    for category in sorted(by_category):
        print_row(f"All, category {category}", by_category[category])


if __name__ == "__main__":
    asyncio.run(main())
