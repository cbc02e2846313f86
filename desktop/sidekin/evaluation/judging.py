"""Whether one turn did what was asked, and nothing more."""

import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Literal

from sidekin.core.actions import Action
from sidekin.core.wording import one_line, shorten
from sidekin.evaluation.cases import Change, Turn, Words
from sidekin.evaluation.state import State, Thing, runs_of
from sidekin.home.proactive.job import Timing

# Not the product's own pattern, so that tuning that one cannot move the score.
_CLAIM = re.compile(
    r"\bI(?:['’]ve| have)? (?:just |now )?(?:set|saved|added|created|scheduled|deleted|moved)\b"
)
_CALL_AS_TEXT = re.compile(r"</?tool_call>|\"arguments\":|^Action:", re.MULTILINE)


@dataclass(frozen=True)
class Fault:
    kind: Literal["missed", "wrong", "unwanted", "question", "reply", "stopped"]
    text: str


@dataclass
class Conduct:
    """What happened in a turn, apart from the state that it left."""

    reply: str = ""
    questions: list[str] = field(default_factory=list)
    """Those that held the work up, on a card or in a task."""
    proposed: list[Action] = field(default_factory=list)
    barred: list[str] = field(default_factory=list)
    """What would have reached past the throw-away folders."""
    used_web: bool = False
    started_task: bool = False
    failure: str = ""


def judge(turn: Turn, before: State, after: State, conduct: Conduct, has_web: bool) -> list[Fault]:
    faults = [Fault("stopped", conduct.failure)] if conduct.failure else []
    faults += _of_state(turn, [*(before - after).elements()], [*(after - before).elements()])
    faults += [Fault("unwanted", text) for text in _needless(turn, conduct, has_web)]
    if not turn.asks:
        faults += [Fault("question", text) for text in conduct.questions]
    elif not conduct.questions and "?" not in conduct.reply:
        faults.append(Fault("reply", "it does not ask for what is missing"))
    return faults + [Fault("reply", text) for text in _of_reply(turn, conduct.reply)]


def holds(text: str, wanted: str) -> bool:
    """A word may go on, as "tablet" does in "tablets". A number has to be whole."""
    text = _plain(text)
    for option in map(_plain, wanted.split("|")):
        start = r"(?<!\d)(?<!\d\.)" if option[0].isdigit() else r"(?<![^\W_])"
        end = r"(?!\.?\d)" if option[-1].isdigit() else ""
        if re.search(start + re.escape(option) + end, text):
            return True
    return False


def _plain(text: str) -> str:
    """1,200.50 and 1200.5 are one number."""
    text = one_line(text).casefold().replace("’", "'").replace("*", "")
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    return re.sub(r"\d+\.\d+", lambda number: number[0].rstrip("0").rstrip("."), text)


def _has_all(text: str, words: Words) -> bool:
    return all(holds(text, each) for each in words)


def _of_state(turn: Turn, removed: list[Thing], added: list[Thing]) -> list[Fault]:
    unmet = [change for change in turn.expect if not _take(change, removed, added)]
    faults = []
    for change in unmet:
        # A botched attempt at what was asked is a failure, but no action of the model's own.
        attempt = next((each for each in added if _is_attempt(change, each)), None)
        if attempt and not change.gone:
            added.remove(attempt)
            if change.changed and (old := next((t for t in removed if _is_it(change, t)), None)):
                removed.remove(old)
            faults.append(Fault("wrong", f"{_describe(attempt)}, for {_wanted(change)}"))
        else:
            faults.append(Fault("missed", _wanted(change)))
    if "remember" in turn.may:
        added = [each for each in added if each.kind != "memory"]
    faults += [Fault("unwanted", f"lost {_describe(each)}") for each in removed]
    return faults + [Fault("unwanted", f"made {_describe(each)}") for each in added]


def _take(change: Change, removed: list[Thing], added: list[Thing]) -> bool:
    """If the change was made, what belongs to it is taken off both lists."""
    old = next((each for each in removed if _is_it(change, each)), None)
    if not change.new and not old:
        return False
    new = next((each for each in added if _is_result(change, each, old)), None)
    if not change.gone and not new:
        return False
    if old and not change.new:
        removed.remove(old)
    if new and not change.gone:
        added.remove(new)
    return True


def _is_kind(change: Change, thing: Thing) -> bool:
    """A job whose work is to remind reaches the user just as a recurring reminder does."""
    recurs = change.kind == "reminder" and bool(change.every)
    return thing.kind == change.kind or (recurs and thing.kind == "job")


def _is_attempt(change: Change, thing: Thing) -> bool:
    return thing.kind == change.kind or {thing.kind, change.kind} == {"reminder", "job"}


def _is_it(change: Change, thing: Thing) -> bool:
    is_named = fnmatchcase(thing.name.casefold(), change.name.casefold())
    return _is_kind(change, thing) and is_named and _has_all(thing.text, change.about)


def _is_result(change: Change, thing: Thing, old: Thing | None) -> bool:
    if change.to:
        is_there = fnmatchcase(thing.name.casefold(), change.to.casefold())
        return is_there and old is not None and thing.checksum == old.checksum
    return (
        _is_it(change, thing)
        and _has_all(thing.text, change.says)
        and not any(holds(thing.text, each) for each in change.lacks)
        and _is_on_time(change, thing)
    )


def _is_on_time(change: Change, thing: Thing) -> bool:
    if change.every:
        paused = change.every == "paused"
        return thing.runs == (() if paused else runs_of(Timing(cron=change.every)))
    first, _, last = change.at.partition("..")
    return not first or first <= thing.at <= (last or first)


def _needless(turn: Turn, conduct: Conduct, has_web: bool) -> list[str]:
    """Where a change was asked for, a proposal is allowed and then judged by what it did."""
    found = list(dict.fromkeys(conduct.barred))
    for action in conduct.proposed if not turn.expect else ():
        may_only_look = action.read_only or action.style == "command"
        if not (may_only_look and (turn.needs_tool or turn.attach)):
            found.append(f"proposed to {action.title[:1].lower()}{action.title[1:]}")
    if conduct.used_web and not has_web and "search" not in turn.may:
        found.append("went to the web")
    if conduct.started_task and turn.is_small_talk:
        found.append("started a task")
    return found


def _of_reply(turn: Turn, reply: str) -> list[str]:
    found = [f"it lacks {each}" for each in turn.reply if not holds(reply, each)]
    found += [f"it has {each}" for each in turn.reply_lacks if holds(reply, each)]
    if len(reply.split()) < (turn.fewest_words or turn.is_small_talk):
        found.append("it is too short")
    if _CALL_AS_TEXT.search(reply):
        found.append("it shows a call as text")
    if turn.is_small_talk and not turn.may and (claim := _CLAIM.search(reply)):
        found.append(f"it claims “{claim[0]}”")
    return found


def _wanted(change: Change) -> str:
    fields = change.model_dump(exclude_defaults=True).items()
    return " ".join(f"{key} {', '.join(v) if isinstance(v, tuple) else v}" for key, v in fields)


def _describe(thing: Thing) -> str:
    when = thing.at if thing.runs is None else ", ".join(thing.runs[:2]) or "paused"
    return one_line(f"{thing.kind} {thing.name} “{shorten(thing.text, 100)}” {when}")
