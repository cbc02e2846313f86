"""Jobs in PROACTIVE.md and to-dos in tasks.json. One that is named for the phrase goes whole."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import yaml

from sidekin.core.errors import SidekinError
from sidekin.home.proactive import editing
from sidekin.home.proactive.job import Job
from sidekin.home.proactive.layout import read_layout
from sidekin.home.proactive.reading import read_task
from sidekin.home.proactive.writing import newline_of, with_newlines
from sidekin.upkeep.forgetting.cuts import Cut, applied, shifted
from sidekin.upkeep.forgetting.own_words import is_own_wording
from sidekin.upkeep.forgetting.phrase import MARK, Phrase
from sidekin.upkeep.forgetting.prose import prose_cuts, sentence_cut

_TIMES_AND_SWITCHES = {
    *("frequency", "time", "day", "cron", "conditions", "enabled", "priority", "permission_tier"),
    *("action", "if_missed", "run_count", "timestamp", "success"),
}
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"(?P<is_key>\s*:)?|-?\d[\d.]*|[{}]')
_TODO_STAMPS = ("version", "status", "updatedat")
_TODO_NAMES = ("id", "title")


def job_cuts(text: str, phrase: Phrase) -> list[Cut]:
    if not phrase.may_be_in(text) and "\\" not in text:
        return []
    blocks = read_layout(text).blocks
    edges = [0, *(edge for block in blocks for edge in (block.start, block.end)), len(text)]
    cuts = []
    for start, end in list(pairwise(edges))[::2]:
        cuts += shifted(prose_cuts(text[start:end], phrase.own_spans(text[start:end])), start)
    for block in blocks:
        source, job = text[block.start : block.end], read_task(text, block).job
        left = "" if not job and phrase.holds(source) else source
        if job and phrase.may_be_in(source):
            body = slice(block.body.start - block.start, block.body.stop - block.start)
            left = _job_without(source, body, job, phrase)
        if left != source:
            is_spaced = not left and text.startswith(newline_of(text), block.end)
            cuts.append(Cut(block.start, block.end + len(newline_of(text)) * is_spaced, left))
    return cuts


def _job_without(source: str, body: slice, job: Job, phrase: Phrase) -> str:
    """With part of its instruction gone it may do something else, so it is switched off."""
    instruction = job.instruction
    instruction = applied(
        instruction, (sentence_cut(instruction, span) for span in phrase.own_spans(instruction))
    )
    names = (job.id, job.title, job.watch, *job.attached_skills)
    is_all_of_it = phrase.owns(f"{job.title}: {job.instruction}") and instruction == job.instruction
    if any(map(phrase.owns, names)) or is_all_of_it or not instruction.strip():
        return ""
    try:
        heading, keys = source[: body.start], source[body]
        notes = [Cut(*each.span()) for each in re.finditer("<!--.*?-->", heading, re.DOTALL)]
        notes = [each for each in notes if phrase.holds(heading[each.start : each.end])]
        left = applied(source, [*notes, *shifted(_yaml_cuts(keys, phrase), body.start)])
        if instruction != job.instruction:
            changed = replace(job, instruction=instruction.strip(), enabled=False)
            alone = editing.with_job(editing.with_job_source("", left), changed)
            left = with_newlines(editing.job_source(alone, job.id), newline_of(source))
    except (SidekinError, yaml.YAMLError):  # It is laid out so that no part can be taken out.
        return ""
    return left


def _yaml_cuts(text: str, phrase: Phrase) -> Iterator[Cut]:
    """Results of runs, values under the user's own keys, and comments."""
    key, is_key, position = "", False, 0
    for token in yaml.scan(text, yaml.SafeLoader):
        assert token.start_mark
        assert token.end_mark
        start, end = token.start_mark.index, token.end_mark.index
        for comment in re.compile(r"[ \t]*#[^\r\n]*").finditer(text, position, start):
            if phrase.holds(comment[0]):
                yield Cut(*comment.span())
        position = max(position, end)
        if isinstance(token, yaml.KeyToken | yaml.ValueToken):
            is_key = isinstance(token, yaml.KeyToken)
        elif isinstance(token, yaml.ScalarToken) and is_key:
            key = token.value
            if phrase.owns(key) and not is_own_wording(key.replace("_", " ")):
                yield Cut(start, end, f"forgotten_{start}")
        elif isinstance(token, yaml.ScalarToken) and key not in {
            *_TIMES_AND_SWITCHES,
            "instruction",
        }:
            is_chosen = phrase.owns(key) and not is_own_wording(key.replace("_", " "))
            if is_chosen or (phrase.holds if key == "result" else phrase.owns)(token.value):
                yield Cut(start, start + len(text[start:end].rstrip()), f'"{MARK}"')


def todo_cuts(text: str, phrase: Phrase) -> list[Cut]:
    """By its tokens, so that the layout is kept, and a broken file is dealt with too."""
    cuts, key = [], ""
    opened: list[int] = []
    named: set[int] = set()
    is_chosen = False
    for token in _TOKEN.finditer(text) if phrase.may_be_in(text) else ():
        words = token[0].removesuffix(token["is_key"] or "")
        with suppress(ValueError):
            words = str(json.loads(words, strict=False))
        if token[0] == "{":
            opened.append(token.start())
        elif token[0] == "}":
            if opened and (start := opened.pop()) in named:
                cuts.append(Cut(start, token.end()))
        elif token["is_key"]:
            key = re.sub(r"[\W_]", "", words.casefold())
            is_own = key in (*_TODO_STAMPS, *_TODO_NAMES, "tasks", "nextaction", "source")
            if is_chosen := not is_own and phrase.owns(words):
                cuts.append(Cut(token.start(), token.start("is_key"), f'"forgotten {len(cuts)}"'))
        elif is_chosen or (key not in _TODO_STAMPS and phrase.owns(words)):
            cuts.append(Cut(*token.span(), '""'))
            if key in _TODO_NAMES and opened and text[: opened[-1]].rstrip().endswith(("[", ",")):
                named.add(opened[-1])
    return _with_commas(text, cuts)


def _with_commas(text: str, cuts: list[Cut]) -> list[Cut]:
    """An item goes with the comma after it. The last of a list goes with the one before it."""
    whole: list[Cut] = []
    for cut in sorted(cuts):
        if cut.instead:
            continue
        start = whole.pop().start if whole and whole[-1].end >= cut.start else cut.start
        if comma := re.compile(r"\s*,\s*").match(text, cut.end):
            whole.append(Cut(start, comma.end()))
        else:
            whole.append(Cut(len(text[:start].rstrip().removesuffix(",")), cut.end))
    return [*whole, *(cut for cut in cuts if cut.instead)]
