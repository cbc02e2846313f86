"""The brief as the user reads it, in Markdown or as plain text."""

import re

from sidekin.core.wording import one_line, visible
from sidekin.upkeep.brief.facts import Facts, Line

NOTHING = "Nothing is on your reminders or your to-do list today."

_MARKUP = re.compile(r"[\\`*\[\]<~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#>+-]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_OWN_MARKUP = re.compile(r"\\(.)|\]\(<[^<>]*>\)|\*\*|\[")


def lay_out(facts: Facts, advice: str = "", without_advice: str = "") -> str:
    """`without_advice` is why the model had nothing to add."""
    blocks = [escaped(advice)]
    shown = [section for section in facts.sections if section.has_content]
    for section in shown:
        blocks.append("\n".join([f"**{escaped(section.name)}**", *map(item, section.lines)]))
        blocks.append(escaped(section.remark))
    if not shown and not facts.problems:
        blocks.append(NOTHING)
    missing = [*facts.problems, *([f"No summary. {without_advice}"] if without_advice else [])]
    if missing:
        blocks.append("\n".join(["**Missing from this brief**", *map(item, map(Line, missing))]))
    blocks += [_linked(section.credit) for section in shown if section.credit]
    return "\n\n".join(filter(None, blocks))


def as_plain(brief: str) -> str:
    """Undoes the markup of `lay_out`, for a terminal or a label."""
    return _OWN_MARKUP.sub(lambda found: found[1] or "", brief)


def item(line: Line) -> str:
    return f"- {_linked(line)}"


def _linked(line: Line) -> str:
    return f"[{escaped(line.text)}](<{line.link}>)" if line.link else escaped(line.text)


def escaped(text: str) -> str:
    """A subject must not become a link, a picture or a heading."""
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", visible(one_line(text))))
