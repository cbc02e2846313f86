"""Where the markers and the tasks are in PROACTIVE.md, as positions in its text.

This is stricter than Markdown where that keeps one slip from hiding other tasks: a code block
ends only at a fence that is indented no further than its first, and a comment or a code block
that is never closed hides nothing.
"""

import re
from dataclasses import dataclass, field

from sidekin.home.problems import Problem

START_MARKER = "<!-- PROACTIVE_TASKS_START -->"
END_MARKER = "<!-- PROACTIVE_TASKS_END -->"
LARGEST_FILE = 8_000_000
MOST_TASKS = 2000
MOST_PROBLEMS = 50

TAG = re.compile(r"\[ *(hourly|daily|weekly|monthly|custom) *\]\s*", re.IGNORECASE)
_MARKER = r"<!-- *PROACTIVE_TASKS_(?P<marker>START|END) *-->"
_FENCE = r"(?P<indent>[ \t]*+)(?P<fence>`{3,}+|~{3,}+)(?P<language>[^`\n]*+)$"
_LANDMARK = re.compile(
    rf"^(?:[ \t]*+{_MARKER}[ \t\r]*+$|{_FENCE}| {{0,3}}(?P<level>#{{1,6}}+)(?P<heading>.*))"
    r"|<!--(?<!`<!--)",
    re.MULTILINE | re.IGNORECASE,
)
_FENCE_OR_MARKER = re.compile(rf"\n(?:{_FENCE}|{_MARKER})", re.MULTILINE)
_NEXT_TASK = re.compile(rf"\n(?:##|{_MARKER})")
_FIRST_KEY = re.compile(r"\s*+\w+:")
_COMMENT_EDGE = re.compile(r"<!--|-->(?P<ends_line>[ \t\r]*+(?:\n|\Z))?")


@dataclass(frozen=True)
class Block:
    """A task, from its heading to the end of its closing fence."""

    start: int
    end: int
    heading: str
    """Without its # marks. Empty if there is none."""
    body: slice
    """The YAML."""
    fault: str = ""
    is_inside: bool = True


@dataclass
class Layout:
    text: str
    """The file, position for position, with a line feed at the end of every line."""
    blocks: list[Block] = field(default_factory=list)
    areas: list[slice] = field(default_factory=list)
    """From each start marker to after its end marker, or to where that should be."""
    end_marker: int | None = None
    """Where the last area's end marker is."""
    problems: list[Problem] = field(default_factory=list)
    is_whole: bool = True
    """False if the file is past a limit, and so was not read to its end."""

    def line_at(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1


def read_layout(text: str) -> Layout:
    if len(text) > LARGEST_FILE:
        problem = Problem(1, f"The file is over {LARGEST_FILE:,} characters, so no task runs.")
        return Layout("", problems=[problem], is_whole=False)
    plain = re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text
    return _Reader(plain.replace("\ufeff", " ", 1) if text[:1] == "\ufeff" else plain).read()


def _comment_ends(text: str) -> dict[int, int]:
    """Comments nest, so that the markers can be shown inside one."""
    ends: dict[int, int] = {}
    opened: list[int] = []
    for edge in _COMMENT_EDGE.finditer(text):
        if edge[0] == "<!--":
            opened.append(edge.start())
        elif opened:
            # In a task that is commented out, an arrow in the middle of a line is only an arrow.
            is_near = edge.start() - opened[-1] < 1000
            on_one_line = is_near and "\n" not in text[opened[-1] : edge.start()]
            if on_one_line or edge["ends_line"] is not None:
                ends[opened.pop()] = edge.start() + len("-->")
    return ends


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._layout = Layout(text)
        self._comments = _comment_ends(text)
        self._area_start: int | None = None
        self._heading: re.Match[str] | None = None
        self._doubt = ""
        """Why the next task may not be meant to run."""

    def read(self) -> Layout:
        position, layout = 0, self._layout
        while found := _LANDMARK.search(self._text, position):
            if len(layout.blocks) > MOST_TASKS or len(layout.problems) >= MOST_PROBLEMS:
                break
            if found["fence"]:
                position = self._code_block(found)
            elif found["marker"] or found["level"]:
                self._end_heading(found.start())
                position = self._marker(found) if found["marker"] else self._new_heading(found)
            else:
                position = self._comment(found)
        if found or len(layout.blocks) > MOST_TASKS:
            del layout.blocks[MOST_TASKS:]
            layout.is_whole = False
            limit = f"over {MOST_TASKS:,} tasks or {MOST_PROBLEMS} problems"
            self._problem(position, f"The file has {limit}, so the rest of it is not read.")
            return layout
        self._end_heading(len(self._text))
        if self._area_start is not None:
            self._end_area_early(self._area_start)
        if not layout.areas and self._text.strip():
            self._problem(0, f"The line {START_MARKER} is missing. Put it above the tasks.")
        return layout

    def _marker(self, found: re.Match[str]) -> int:
        end = self._after_line(found.end())
        self._doubt = ""
        if found["marker"].upper() == "START":
            if self._area_start is None:
                self._area_start = found.start()
        elif self._area_start is not None:
            self._layout.areas.append(slice(self._area_start, end))
            self._layout.end_marker, self._area_start = found.start(), None
        return end

    def _end_area_early(self, start: int) -> None:
        """With no end marker, the tasks stop after the last one that has a code block."""
        blocks = self._layout.blocks
        while blocks and blocks[-1].start > start and blocks[-1].body.start == blocks[-1].start:
            blocks.pop()
        end = max([self._after_line(start), *(block.end for block in blocks[-1:])])
        self._layout.areas.append(slice(start, end))
        self._layout.end_marker = None
        self._problem(start, f"The line {END_MARKER} is missing. Put it below the tasks.")

    def _new_heading(self, found: re.Match[str]) -> int:
        self._heading = found
        return found.end()

    def _end_heading(self, end: int) -> None:
        """A heading that no code block followed is a broken task, unless it only names a group."""
        heading, self._heading = self._heading, None
        if heading is None or self._area_start is None:
            return
        has_keys = re.search(r"\n[-* \t]*+(?:id|instruction):", self._text[heading.end() : end])
        if has_keys or TAG.match(heading["heading"].strip()):
            start = heading.start()
            end = self._after_line(start + len(self._text[start:end].rstrip()))
            fault = "Its keys must be in a code block, between a ```yaml line and a ``` line."
            block = Block(start, end, heading["heading"].strip(), slice(start, start), fault)
            self._layout.blocks.append(block)

    def _comment(self, found: re.Match[str]) -> int:
        if found.start() in self._comments:
            return self._comments[found.start()]
        self._problem(found.start(), "This comment is never closed. End it with -->.")
        self._doubt = "The comment above it is never closed."
        return found.end()

    def _code_block(self, fence: re.Match[str]) -> int:
        language = fence["language"].strip().lower()
        is_yaml = language in ("yaml", "yml") or (
            not language and _FIRST_KEY.match(self._text, fence.end())
        )
        is_tagged = self._heading and TAG.match(self._heading["heading"].strip())
        if is_yaml and (self._area_start is not None or is_tagged):
            return self._task(fence)
        depth = 1
        for line in _FENCE_OR_MARKER.finditer(self._text, fence.end()):
            if _pairs_with(line, fence):
                depth += 1 if line["language"].strip() else -1
                if not depth:
                    return line.end()
        self._problem(fence.start(), f"This code block is never closed. End it with {'`' * 3}.")
        return fence.end()

    def _task(self, fence: re.Match[str]) -> int:
        lines = _FENCE_OR_MARKER.finditer(self._text, fence.end())
        last = next((line for line in lines if line["marker"] or _pairs_with(line, fence)), None)
        body_start, fault = self._after_line(fence.end()), self._doubt
        if last and last["fence"] and not last["language"].strip():
            body_end, end = last.start() + 1, self._after_line(last.end())
        else:
            limit = last.end() if last else len(self._text)
            stop = _NEXT_TASK.search(self._text, fence.end(), limit) or last
            body_end = end = stop.start() + 1 if stop else limit
            fault = "Its code block is never closed. End it with a ``` line."
        is_inside = self._area_start is not None
        if not is_inside:
            fault = f"It is outside the markers. Move it between {START_MARKER} and {END_MARKER}."
        heading = self._heading["heading"].strip() if self._heading else ""
        start = (self._heading or fence).start()
        body = slice(body_start, body_end)
        self._layout.blocks.append(Block(start, end, heading, body, fault, is_inside))
        self._heading, self._doubt = None, ""
        return end

    def _after_line(self, position: int) -> int:
        return self._text.find("\n", position) + 1 or len(self._text)

    def _problem(self, position: int, text: str) -> None:
        self._layout.problems.append(Problem(self._layout.line_at(position), text))


def _pairs_with(line: re.Match[str], opening: re.Match[str]) -> bool:
    is_long_enough = (line["fence"] or "").startswith(opening["fence"])
    return is_long_enough and len(line["indent"]) <= len(opening["indent"])
