"""Labelled values, such as `- **Timezone:** UTC`."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from sidekin.core.wording import one_line
from sidekin.home.markdown.lists import BULLET, Lists, indent
from sidekin.home.markdown.outline import HIDDEN, Passage, Step, name_key

_LABELLED = re.compile(
    rf"(?P<lead>\s*+(?:{BULLET}\s*+)?)(?P<mark>\*\*?|__)?(?P<label>[^:：*#<]{{1,60}})"
    r"(?(mark)(?:[:：] ?(?P=mark)|(?P=mark) ?[:：])|[:：](?!//))\s*+"
)


@dataclass(frozen=True)
class Labelled:
    lines: range
    label: str
    passage: Passage
    text: str
    """Wrapped lines are joined, and nested bullets are parted by commas."""
    lead: str
    emphasised: bool


def split_label(passage: Passage) -> tuple[str, Passage]:
    """The label that a passage opens with, or "" for none, and the rest of it."""
    match = _LABELLED.match(passage.raw)
    return (one_line(match["label"]), passage.part(match.end())) if match else ("", passage)


class Labels(Lists):
    def labelled(self, *within: Step) -> list[Labelled]:
        inside = self._range(within)
        return [self._labelled[number] for number in inside if number in self._labelled]

    def find(self, label: str, *within: Step) -> Labelled | None:
        wanted = name_key(label)
        return next((v for v in self.labelled(*within) if name_key(v.label) == wanted), None)

    def value(self, label: str, *within: Step) -> str | None:
        found = self.find(label, *within)
        return found.text if found else None

    def with_value(self, label: str, value: str, *within: Step) -> Self:
        """A missing label is added at the end of its section's list."""
        value, found = one_line(value), self.find(label, *within)
        if found and found.text == value:
            return self
        if found:
            written = value
            if value and not self.text[found.passage.start - 1].isspace():
                written = f" {written}"
            if self.text.startswith("<!--", found.passage.end):
                written += " "
            changed = self.with_passage(found.passage, written)
        else:
            document = self._with_heading(within)
            changed = document._with_label(label, value, document._refreshed(within))
        if changed.value(label, *changed._refreshed(within)) != value:
            raise self._refusal(label)
        return changed

    def without_value(self, label: str, *within: Step) -> Self:
        found = self.find(label, *within)
        return self._without_lines(found.lines) if found else self

    def _with_label(self, label: str, value: str, within: tuple[Step, ...]) -> Self:
        if siblings := [each for each in self.labelled(*within) if each.emphasised]:
            position, lead = siblings[-1].lines.stop, siblings[-1].lead
        else:
            position, lead = self._end_of_list(within)
        line = f"{lead}**{label}:** {value}".rstrip() + self._newline
        return self._replace_lines(position, position, line)

    @cached_property
    def _labelled(self) -> dict[int, Labelled]:
        """By the line on which each starts."""
        matches = ((n, _LABELLED.match(line)) for n, line in enumerate(self._content))
        return {number: self._read_value(number, match) for number, match in matches if match}

    def _read_value(self, number: int, match: re.Match[str]) -> Labelled:
        line = self._content[number]
        text, after = line[match.end() :].replace(HIDDEN, "").strip(), number + 1
        pieces = [text] if text else []
        # Wrapped text and nested bullets belong to the value. Another label does not.
        while after < len(self._lines):
            more = self._content[after]
            nested = more.strip() and indent(more) > indent(line)
            if not nested or HIDDEN in more or _LABELLED.match(more):
                break
            item, is_bullet = re.subn(f"^{BULLET}", "", more.strip())
            pieces.append((", " if is_bullet and pieces else " ") + item)
            after += 1
        lines = range(number, after)
        passage = self._passage(lines).part(match.end())
        passage = passage.stripped() if text else passage.part(0, len(passage.raw.rstrip()))
        label, text = one_line(match["label"]), one_line("".join(pieces))
        return Labelled(lines, label, passage, text, match["lead"], bool(match["mark"]))
