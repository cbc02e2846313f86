"""Jobs and goals for PROACTIVE.md. Every job arrives switched off."""

import re
from dataclasses import replace

from sidekin.core.errors import SidekinError
from sidekin.core.masking import HIDDEN
from sidekin.home.proactive.editing import job_source, with_goal, with_job, with_job_source
from sidekin.home.proactive.job import PROACTIVE_FILE, Job, Timing, new_job_id
from sidekin.home.proactive.layout import read_layout
from sidekin.home.proactive.reading import Proactive, read_proactive
from sidekin.schedule.watch_keys import ENTER_AGAIN
from sidekin.upkeep.importing.blocks import is_placeholder
from sidekin.upkeep.importing.plan import Plan, template_text
from sidekin.upkeep.importing.source import Node

SWITCH_ON = "Read each job, and switch on those that you want."
_NO_GOAL = re.compile(r"no [\w -]{1,40} (?:defined|yet)\.?", re.IGNORECASE)
_ENABLED = re.compile(r"(?<=[\r\n])([ \t]*enabled *:)[^\r\n]*", re.IGNORECASE)
_OPENING_FENCE = re.compile(r"(?:```|~~~)[^\r\n]*(\r\n|\r|\n)")


def merge_proactive(plan: Plan, node: Node, name: str) -> None:
    text = plan.their_text(node)
    theirs = _read_whole(text)
    for job in theirs.jobs:
        add_job(plan, job, job_source(text, job.id))
    for broken in theirs.broken:
        with plan.reading(f"Job “{broken.title}”"):
            source, ours = _mended_off(broken.source), _ours(plan)
            if plan.is_new(name, source.split()) and broken.source.strip() not in ours:
                plan.write(name, with_job_source(ours, source))
                plan.tell("Switched off", f"Job “{broken.title}”", "It needs mending to run.")
    for section, goal in theirs.goals.items():
        if is_placeholder(goal) or _NO_GOAL.fullmatch(goal):
            continue
        own = read_proactive(_ours(plan)).goals[section]
        lines = [line for line in goal.splitlines() if plan.is_new(name, section, line.strip())]
        lines = [line for line in lines if not line.strip() or line.strip() not in own]
        if any(map(str.strip, lines)):
            plan.write(name, with_goal(_ours(plan), section, "\n".join([own, *lines]).strip()))
            plan.tell("Merged", section, f"Goals added to {name}.")
    if not plan.is_restore:
        detail = "They describe the other assistant. Only jobs and goals are taken."
        plan.tell("Left out", f"The explanations in {node.name}", detail)


def new_job(title: str, instruction: str, timing: Timing) -> Job:
    return Job(new_job_id(title, ()), title, instruction, timing)


def add_job(plan: Plan, job: Job, source: str = "") -> None:
    """`source` is the job as it was written, so that its comments and unknown keys come too."""
    label = f"Job “{job.title}”"
    with plan.reading(label):
        text = _ours(plan)
        ours = read_proactive(text)
        if not plan.is_new(PROACTIVE_FILE, "job", job.id, job.title):
            return
        own = ours.job(job.id)
        if own and own.title == job.title:
            if (own.instruction.split(), own.timing) != (job.instruction.split(), job.timing):
                plan.tell("Kept as it is here", label, "You have a job of that name.")
            return
        taken = {each.id for each in ours.jobs} | {each.id for each in ours.broken}
        if job.id in taken:
            job = replace(job, id=new_job_id(job.title, taken))
        elif source:
            text = with_job_source(text, source)
        if job.enabled or job.id not in {each.id for each in read_proactive(text).jobs}:
            text = with_job(text, replace(job, enabled=False))
        plan.write(PROACTIVE_FILE, text)
        plan.tell("Switched off", label, SWITCH_ON)
        _tell_of_address(plan, job)


def all_switched_off(plan: Plan, text: str) -> str:
    """A whole PROACTIVE.md of our own, with nothing else changed."""
    theirs = _read_whole(text)
    for job in theirs.jobs:
        if job.enabled:
            text = with_job(text, replace(job, enabled=False))
            plan.tell("Switched off", f"Job “{job.title}”", SWITCH_ON)
        _tell_of_address(plan, job)
    for broken in theirs.broken:
        text = text.replace(broken.source, _mended_off(broken.source))
    return text


def _tell_of_address(plan: Plan, job: Job) -> None:
    if HIDDEN in job.watch:
        plan.tell("Left out", f"The key in the address of “{job.title}”", ENTER_AGAIN)


def _read_whole(text: str) -> Proactive:
    if not (layout := read_layout(text)).is_whole:
        raise SidekinError(layout.problems[-1].text)
    return read_proactive(text)


def _ours(plan: Plan) -> str:
    return plan.our_text(PROACTIVE_FILE) or template_text(PROACTIVE_FILE)


def _mended_off(source: str) -> str:
    """A job that cannot be read must still be off on the day that someone mends it."""
    changed, found = _ENABLED.subn(r"\1 false", source)
    return changed if found else _OPENING_FENCE.sub(r"\g<0>enabled: false\1", source, count=1)
