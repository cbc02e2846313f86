"""Changes to the text of PROACTIVE.md. Whatever a change is not about stays byte for byte."""

import re
from collections.abc import Callable
from datetime import UTC, datetime

from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line, shorten, visible
from sidekin.home.proactive.changes import body_with_outcome, changed_body, new_body, settings_of
from sidekin.home.proactive.goals import write_goal
from sidekin.home.proactive.job import GOAL_SECTIONS, PROACTIVE_FILE, Job, Outcome
from sidekin.home.proactive.layout import (
    END_MARKER,
    START_MARKER,
    TAG,
    Block,
    Layout,
    read_layout,
)
from sidekin.home.proactive.reading import read_task, split_heading
from sidekin.home.proactive.writing import newline_of, with_newlines

LONGEST_TITLE = 200

_LEFT_OPEN = f"First close the comment or code block that is open in {PROACTIVE_FILE}."
_FRONT_MATTER = re.compile(r"\A ?---[ \t\r]*\n(.*?)^---[ \t\r]*$", re.MULTILINE | re.DOTALL)
_LAST_UPDATED = re.compile(r"^last_updated:((?:[ \t]*[^\s#]+)*)", re.MULTILINE)
_HEADING_LINE = re.compile(r"[ #]*([^\r\n]*?)[ \t]*(?:<!--|[\r\n])")


def with_job(text: str, job: Job) -> str:
    """Add the job, or change the one with its id. The counters stay as the file has them."""
    settings, title = settings_of(job), visible(one_line(job.title))
    if not title or len(title) > LONGEST_TITLE:
        raise SidekinError(f"Give the job a title of up to {LONGEST_TITLE} characters.")
    tag = "CUSTOM" if settings["cron"] else settings["frequency"].upper()
    heading = f"[{tag}] " + title.replace("<!--", "<\\!--")
    layout = _layout(text)
    block = _find(text, layout, settings["id"])
    if block is None:
        changed = _with_block(text, layout, f"### {heading}\n```yaml\n{new_body(settings)}```\n")
    else:
        old = read_task(text, block)
        was = old.job and ("CUSTOM" if old.job.timing.cron else old.job.timing.frequency.upper())
        is_renamed = visible(old.title) != title or (was or _tag_of(block)) != tag
        frequency = split_heading(heading if is_renamed else block.heading)[0]
        changed = _with_body(text, block, lambda body: changed_body(body, settings, frequency))
        if is_renamed:
            changed = _with_heading(changed, block, heading)
    saved = read_task(changed, _require(changed, settings["id"]))
    if saved.job is None or settings_of(saved.job) != settings:
        raise _mend_first(title, saved.fault or "It is laid out in an unusual way.")
    return changed


def without_job(text: str, id: str) -> str:
    block = _require(text, id)
    changed = text[: block.start] + text[block.end :].removeprefix(newline_of(text))
    faults = [each.fault for each in _layout(text).blocks if each != block]
    if [each.fault for each in _layout(changed).blocks] != faults:
        raise SidekinError(_LEFT_OPEN)  # It would have passed to another task.
    return changed


def job_source(text: str, id: str) -> str:
    block = _require(text, id)
    return text[block.start : block.end]


def with_job_source(text: str, source: str) -> str:
    """Add a task just as it was written, even a broken one. It never replaces another."""
    source = source.strip("\r\n") + "\n"
    alone = f"{START_MARKER}\n{source}{END_MARKER}\n"
    blocks = read_layout(alone).blocks
    if [alone[block.start : block.end].strip() for block in blocks] != [source.strip()]:
        raise SidekinError("That is not the text of one task, with its heading and code block.")
    layout, id = _layout(text), read_task(alone, blocks[0]).id
    if (block := _find(text, layout, id)) is None:
        return _with_block(text, layout, source)
    if text[block.start : block.end].splitlines() != source.splitlines():
        raise SidekinError(f"{PROACTIVE_FILE} already has a job with the id {id}.")
    return text


def with_outcome(text: str, id: str, outcome: Outcome) -> str:
    block = _require(text, id)
    changed = _with_body(text, block, lambda body: body_with_outcome(body, outcome))
    before, after = read_task(text, block), read_task(changed, _require(changed, id))
    if before.job and not (after.job and settings_of(after.job) == settings_of(before.job)):
        raise _mend_first(before.title, after.fault or "It is laid out in an unusual way.")
    return changed


def with_last_updated(text: str, now: datetime) -> str:
    stamp, newline = f"{now.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}", newline_of(text)
    plain = _layout(text).text
    front = _FRONT_MATTER.match(plain)
    if front is None or not re.match(r"(?:\s*#.*\n)*\s*(?:[\w-]+:|\Z)", front[1]):
        start = 1 if text.startswith("\ufeff") else 0
        added = with_newlines(f"---\nlast_updated: {stamp}\n---\n\n", newline)
        return text[:start] + added + text[start:]
    if value := _LAST_UPDATED.search(plain, *front.span(1)):
        return f"{text[: value.start(1)]} {stamp}{text[value.end(1) :]}"
    return f"{text[: front.end(1)]}last_updated: {stamp}{newline}{text[front.end(1) :]}"


def with_goal(text: str, section: str, body: str) -> str:
    if section not in GOAL_SECTIONS:
        raise SidekinError(f"The goal sections are {', '.join(GOAL_SECTIONS)}.")
    if "<!--" in body or "-->" in body:
        body = body.replace("<!--", "<\\!--").replace("-->", "--\\>")
    layout = _layout(text)
    changed = write_goal(text, layout, section, body)
    if _sources(changed, _layout(changed)) != _sources(text, layout):
        raise SidekinError(f"The text for {section} would change the tasks, so it was not saved.")
    return changed


def _layout(text: str) -> Layout:
    layout = read_layout(text)
    if not layout.is_whole:
        raise SidekinError(f"{PROACTIVE_FILE} was not changed. {layout.problems[-1].text}")
    return layout


def _find(text: str, layout: Layout, id: str) -> Block | None:
    inside = (block for block in layout.blocks if block.is_inside)
    return next((block for block in inside if id and read_task(text, block).id == id), None)


def _require(text: str, id: str) -> Block:
    if block := _find(text, _layout(text), id):
        return block
    raise SidekinError(f"{PROACTIVE_FILE} has no job with the id {visible(shorten(id))}.")


def _sources(text: str, layout: Layout) -> list[str]:
    return [text[block.start : block.end].strip() for block in layout.blocks]


def _tag_of(block: Block) -> str:
    tag = TAG.match(block.heading)
    return tag[1].upper() if tag else ""


def _mend_first(title: str, fault: str) -> SidekinError:
    return SidekinError(f"Mend “{shorten(title)}” in {PROACTIVE_FILE} first. {fault}")


def _with_body(text: str, block: Block, change: Callable[[str], str]) -> str:
    title = read_task(text, block).title
    if block.fault:
        raise _mend_first(title, block.fault)
    try:
        body = change(text[block.body])
    except SidekinError as error:
        raise _mend_first(title, str(error)) from None
    return text[: block.body.start] + body + text[block.body.stop :]


def _with_heading(text: str, block: Block, heading: str) -> str:
    line = _HEADING_LINE.match(text, block.start)
    if line is None or "#" not in line[0]:
        return f"{text[: block.start]}### {heading}{newline_of(text)}{text[block.start :]}"
    return text[: line.start(1)] + heading + text[line.end(1) :]


def _with_block(text: str, layout: Layout, source: str) -> str:
    """After the last task, with whichever markers the file lacks."""
    newline = newline_of(text)
    if layout.end_marker is not None:
        position, added = layout.end_marker, f"{source}\n"
    elif layout.areas:
        position, added = layout.areas[-1].stop, f"{source}\n{END_MARKER}\n"
    else:
        position = len(text)
        added = f"## Task Definitions\n\n{START_MARKER}\n\n{source}\n{END_MARKER}\n"
    before = text[:position]
    while before and not before.endswith(newline * 2):
        before += newline
    changed = before + with_newlines(added, newline) + text[position:]
    expected = [*_sources(text, layout), with_newlines(source, newline).strip()]
    if sorted(_sources(changed, _layout(changed))) != sorted(expected):
        raise SidekinError(_LEFT_OPEN)
    return changed
