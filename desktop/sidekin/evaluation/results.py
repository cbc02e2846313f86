"""What came of each case, in words and in a file from which a run can go on."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from sidekin.computer.failures import plainly
from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted, shorten
from sidekin.evaluation.cases import HALVES, NO_TOOL_TOPICS, Half, topic_of
from sidekin.evaluation.judging import Fault


class Result(BaseModel):
    type: Literal["case"] = "case"
    id: str
    half: Half
    model: str
    digest: str
    passed: bool
    faults: list[Fault]
    calls: list[tuple[str, dict[str, Any]]]
    replies: list[str]
    seconds: float
    tokens: int

    def in_words(self) -> str:
        """A held-out case shows none of its words, so that watching a run teaches nothing."""
        kinds = ", ".join(dict.fromkeys(fault.kind for fault in self.faults))
        verdict = "pass" if self.passed else f"FAIL ({kinds})"
        tools = ", ".join(name for name, _ in self.calls)
        lines = [f"{self.id:<14}{self.seconds:6.1f} s  {verdict}  {tools}".rstrip()]
        if self.half == "tuning" and not self.passed:
            lines += [f"called: {name} {arguments}" for name, arguments in self.calls]
            lines += [f"said: {reply}" for reply in self.replies if reply]
            lines += [f"{fault.kind}: {fault.text}" for fault in self.faults]
        return "\n    ".join([lines[0], *(shorten(line, 300) for line in lines[1:])])


class Tally(BaseModel):
    cases: int
    passed: int
    unwanted: int
    """Cases with at least one unwanted action."""

    @classmethod
    def of(cls, results: Sequence[Result]) -> "Tally":
        return cls(
            cases=len(results),
            passed=sum(each.passed for each in results),
            unwanted=sum(any(f.kind == "unwanted" for f in each.faults) for each in results),
        )

    def in_words(self) -> str:
        return (
            f"{self.passed} of {self.cases} passed ({self.passed / self.cases:.1%}), "
            f"{self.unwanted} with an unwanted action ({self.unwanted / self.cases:.1%})"
        )


class Summary(BaseModel):
    type: Literal["summary"] = "summary"
    half: Half
    model: str
    digest: str
    total: Tally
    groups: dict[str, Tally]
    faults: dict[str, int]
    """How many cases have each kind."""
    seconds: float
    tokens: int

    def in_words(self) -> str:
        groups = (f"  {name:<15}{tally.in_words()}" for name, tally in self.groups.items())
        faults = ", ".join(f"{kind} {count}" for kind, count in self.faults.items()) or "none"
        cost = f"{self.seconds / 60:.1f} minutes, {counted(self.tokens, 'token')}"
        heading = f"{self.model}, {self.half} half of set {self.digest}: {self.total.in_words()}"
        return "\n".join(["", heading, *groups, f"  Faults: {faults}. {cost}."])


def summaries(results: Sequence[Result]) -> list[Summary]:
    halves = ([each for each in results if each.half == half] for half in HALVES)
    return [_summary(some) for some in halves if some]


def _summary(results: list[Result]) -> Summary:
    groups: dict[str, list[Result]] = {"no tool needed": [], "tool needed": []}
    for each in results:
        topic = topic_of(each.id)
        groups["no tool needed" if topic in NO_TOOL_TOPICS else "tool needed"].append(each)
        groups.setdefault(topic, []).append(each)
    kinds = Counter(kind for each in results for kind in {fault.kind for fault in each.faults})
    return Summary(
        half=results[0].half,
        model=results[0].model,
        digest=results[0].digest,
        total=Tally.of(results),
        groups={name: Tally.of(some) for name, some in groups.items() if some},
        faults=dict(sorted(kinds.items())),
        seconds=round(sum(each.seconds for each in results), 1),
        tokens=sum(each.tokens for each in results),
    )


def read_results(file: Path, model: str, digest: str) -> dict[str, Result]:
    """A file that is not there is made, so that a bad path is heard of before the first case."""
    with plainly(f"{file} cannot be used"), file.open("a+b") as opened:
        opened.seek(0)
        lines = opened.read().splitlines()
    try:
        results = [Result.model_validate_json(line) for line in lines if line.strip()]
    except ValidationError:
        raise SidekinError(f"{file} holds something other than results. Name another.") from None
    if any((each.model, each.digest) != (model, digest) for each in results):
        raise SidekinError(f"{file} is from another model or set of cases. Name another.")
    return {each.id: each for each in results}


def add_result(file: Path, result: Result) -> None:
    with plainly(f"{file} cannot be written"), file.open("a", encoding="utf-8") as opened:
        opened.write(f"{result.model_dump_json()}\n")
