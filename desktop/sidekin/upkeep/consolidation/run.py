"""A consolidation run: batch by batch, each cleared from the inbox only once it is stored."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from sidekin.agent.asides import decide
from sidekin.agent.loop import Run
from sidekin.agent.recall import marks_of
from sidekin.agent.services import Services
from sidekin.context.registry import fill_prompt
from sidekin.core.alerts import Alert
from sidekin.core.errors import SidekinError
from sidekin.core.events import MemoryChanged
from sidekin.core.wording import counted, one_line, shorten
from sidekin.home.proactive.job import Job
from sidekin.home.settings import LocalProfile
from sidekin.memory.passage import Passage
from sidekin.memory.relevance import only_asks
from sidekin.models.protocol import estimate_tokens
from sidekin.schedule.quiet import after_quiet
from sidekin.upkeep.consolidation.applying import Applier
from sidekin.upkeep.consolidation.changes import PROFILE_FIELDS, read_changes, schema
from sidekin.upkeep.consolidation.inbox import Inbox, Said, digest, own_words

RULES_FILE = "CONSOLIDATION.md"
QUESTIONS_NOTICE = "memory:questions"
MOST_BATCHES = 100
MOST_BAD_ANSWERS = 2
MOST_TRIES = 3
MOST_LOOKED_BACK = 20_000
# A small model loses track of more than a few messages, and a local one is not paid by the call.
LOCAL_BATCH, REMOTE_BATCH = 1, 20
KNOWN_FOR_EACH = 3
_HELD_BACK = "What you said to a model on this computer waits for one, and was not sent."


async def consolidate(run: Run, job: Job) -> str:
    """Returns what changed, a line for each."""
    services, inbox = run.services, Inbox(run.services)
    services.records.logs.flush()
    # A small model makes a "fact" of every question, and of every neighbour a contradiction.
    is_small = isinstance(services.selection.profile(run.chat_id), LocalProfile)
    pieces = [
        (event, [said for said in own_words(event) if not (is_small and only_asks(said.text))])
        for event in inbox.events()
    ]
    inbox.clear(event for event, said in pieces if not said)
    local = _said_locally(run)
    waiting = [said for event, said in pieces if said and _opening(event.text) not in local]
    report = [_HELD_BACK] * (len(waiting) < sum(bool(said) for _, said in pieces))
    waiting += [[line] for line in inbox.daily_lines()]
    ledger = services.schedule.ledger
    tries: dict[str, int] = json.loads(ledger.note(job.id, "tries") or "{}")
    tries = {key: tries[key] for said in waiting if (key := digest(said[0])) in tries}
    waiting.sort(key=lambda said: tries.get(digest(said[0]), 0))  # So that none blocks the rest.
    went_well: list[bool] = []
    try:
        for _, batch in zip(
            range(MOST_BATCHES), await _batches(run, waiting, is_small), strict=False
        ):
            went_well.append(await _consolidate_batch(run, inbox, batch, report, is_small))
            if not went_well[-1]:
                tries |= {digest(said): tries.get(digest(said), 0) + 1 for said in batch}
                _clear(inbox, [said for said in batch if tries[digest(said)] >= MOST_TRIES])
            if went_well.count(False) == MOST_BAD_ANSWERS:
                break
    finally:
        ledger.set_note(job.id, "tries", json.dumps(tries))
        _tell_of_questions(services, report)
    if not all(went_well):
        report.append("The model’s answer could not be used, so events are kept for the next run.")
        if not any(went_well):
            raise SidekinError("\n".join(report))
    if trimmed := inbox.trim_daily_notes():
        report.append(f"Trimmed {counted(trimmed, 'old daily note')}.")
    return "\n".join(report) or "Nothing new was worth keeping."


def _said_locally(run: Run) -> set[str]:
    """What a remote model must not be sent."""
    store = run.transcript.store
    if not store.get(run.chat_id).may_leave_machine:
        return set()
    return {_opening(each.as_logged) for each in store.said_by_user(MOST_LOOKED_BACK, online=False)}


def _opening(text: str) -> str:
    return one_line(text)[:200]


def _clear(inbox: Inbox, batch: list[Said]) -> None:
    events = {id(said.event): said.event for said in batch if said.event}
    inbox.clear(events.values(), (said for said in batch if not said.event))


async def _batches(run: Run, waiting: list[list[Said]], is_small: bool) -> Iterator[list[Said]]:
    """The pieces of one event stay together. With nothing waiting, no model is started."""
    if not waiting:
        return iter(())
    limits = await run.speaker.engine.model.limits()
    most = LOCAL_BATCH if is_small else REMOTE_BATCH
    batches: list[list[Said]] = [[]]
    for pieces in waiting:
        joined = [*batches[-1], *pieces]
        tokens = sum(estimate_tokens(said.text) for said in joined)
        if batches[-1] and (len(joined) > most or tokens > limits.context_tokens // 8):
            batches.append([])
        batches[-1] += pieces
    return iter(batches)


async def _consolidate_batch(
    run: Run, inbox: Inbox, batch: list[Said], report: list[str], is_small: bool
) -> bool:
    services = run.services
    known = await _known(services, batch, is_small)
    memories = [f"{n}. {shorten(each.text, 240)}" for n, each in enumerate(known, 1)]
    messages = [f"{n}. {said.text}" for n, said in enumerate(batch, 1)]
    text = "\n".join(["Memories:", *(memories or ["None"]), "Messages:", *messages])
    answer = await decide(run, _prompt(services), text, changes=schema(batch, known))
    if (changes := read_changes(answer, batch, known)) is None:
        return False
    with services.records.files.lock:
        present, applier = inbox.still_holds(batch), Applier(services, known)
        for change in changes:
            if change.said in present:
                applier.apply(change)
        _clear(inbox, batch)
    report += applier.report
    return True


async def _known(services: Services, batch: list[Said], only_near: bool) -> list[Passage]:
    """Without what untrusted text had a hand in, which could sway the model."""
    known: dict[str, Passage] = {}
    find = services.index.relevant if only_near else services.index.search
    for said in batch:
        for passage in await find(said.text, KNOWN_FOR_EACH, ("memory", "note")):
            if not marks_of(services, [passage]):
                known[passage.id] = passage
    return [*known.values()]


def _prompt(services: Services) -> str:
    rules = ""
    with suppress(SidekinError):  # `doctor` reports a file that cannot be read.
        rules = services.records.files.read(RULES_FILE).text
    rules = re.sub(r"\n\s*\n", "\n", re.sub(r"<!--.*?-->", "", rules, flags=re.DOTALL)).strip()
    return fill_prompt("CONSOLIDATION_PROMPT", rules=rules, fields=", ".join(PROFILE_FIELDS))


def _tell_of_questions(services: Services, report: list[str]) -> None:
    services.emit(MemoryChanged())
    if any(line.startswith("Waits") for line in report):
        at = after_quiet(services.settings.read().schedule, services.records.now())
        text = f"{counted(len(services.proposals.waiting()), 'thing')} on the Memory page."
        services.schedule.alerts.put(Alert(QUESTIONS_NOTICE, "notice", "Is this right?", at, text))
