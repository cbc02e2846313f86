"""The four goal sections of PROACTIVE.md. They are looked for only outside the markers."""

import re
from functools import lru_cache

from sidekin.home.markdown import Markdown
from sidekin.home.proactive.job import GOAL_SECTIONS
from sidekin.home.proactive.layout import Layout

_PARENT = "Goals, Plan, and Status"
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->\n?", re.DOTALL)
_RULE = re.compile(r"(?:\A|\n\n)(?:-{3,}|\*{3,})\s*\Z")


def read_goals(text: str, layout: Layout) -> dict[str, str]:
    """Every section, without its comments, and empty if the file lacks it."""
    found = [_sections(text[part]) for part in _outside(layout)]
    return {
        name: _words(next((each[name] for each in found if name in each), ""))
        for name in GOAL_SECTIONS
    }


def write_goal(text: str, layout: Layout, name: str, body: str) -> str:
    """The section's comments stay above the new text, and a rule that ends it stays below."""
    parts = _outside(layout)
    part = next((each for each in parts if name in _sections(text[each])), parts[-1])
    old = _sections(text[part]).get(name)
    if _words(old or "") == body.strip():
        return text
    comments = [comment.strip() for comment in _COMMENT.findall(old or "")]
    rule = _RULE.search(_COMMENT.sub("", old or ""))
    lines = [*comments, body.strip(), *(["", rule[0].strip()] if rule else [])]
    path = (_PARENT, name) if old is None else (name,)
    # With the end of the marker's line, from which the document learns how lines end.
    before = text[: part.start]
    line_end = before[len(before.rstrip("\r\n")) :] or ("\n" if before else "")
    changed = Markdown(line_end + text[part]).with_section("\n".join(lines), *path)
    return before.rstrip("\r\n") + changed.text + text[part.stop :]


def _outside(layout: Layout) -> list[slice]:
    starts = [0, *(area.stop for area in layout.areas)]
    stops = [*(area.start for area in layout.areas), len(layout.text)]
    return list(map(slice, starts, stops)) if layout.is_whole else []


@lru_cache(maxsize=8)
def _sections(text: str) -> dict[str, str]:
    document = Markdown(text)
    return {name: body for name in GOAL_SECTIONS if (body := document.section(name)) is not None}


def _words(section: str) -> str:
    return _RULE.sub("", _COMMENT.sub("", section)).strip()
