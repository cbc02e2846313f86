"""Bullets, checkboxes and lines of prose, as items of text."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line
from sidekin.home.markdown.outline import HIDDEN, RULE, Passage, Step
from sidekin.home.markdown.tables import Tables

BULLET = r"(?:(?:[-*+•–]|\d+[.)])(?:\s|$)|[-•](?=[^\W\d]|\[|\*\*))"
_START = re.compile(
    rf"(?P<lead>\s*+(?P<bullet>{BULLET}\s*+)?)(?:\[(?P<tick> ?[xX✓✔]? ?)\](?!\()\s*+)?"
)
_OPENS_WITH_LABEL = re.compile(r"[^:]{1,40}:(?!//)")


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


@dataclass(frozen=True)
class Item:
    """A bullet or a line of prose, with the lines that it wraps onto. Nested ones stand alone."""

    lines: range
    passage: Passage
    lead: str
    """Its indent and bullet. Empty for prose."""
    tick: Passage | None

    @property
    def text(self) -> str:
        return self.passage.text

    @property
    def checked(self) -> bool | None:
        """None if it has no checkbox."""
        return None if self.tick is None else bool(self.tick.text)


class Lists(Tables):
    def items(self, *within: Step) -> list[Item]:
        inside = self._range(within)
        return [self._items[number] for number in inside if number in self._items]

    def with_item(self, item: Item, text: str) -> Self:
        """Other words for the item. Its bullet and checkbox stay."""
        if (text := self._item_text(text)) == item.text:
            return self
        gap = " " if item.lead and not self.text[item.passage.start - 1].isspace() else ""
        changed = self.with_passage(item.passage, ("" if item.text else gap) + text)
        return changed._checked(item.lines.start, text, item.checked)

    def with_checked(self, item: Item, checked: bool) -> Self:
        """An item with no checkbox is given one."""
        if item.checked == checked:
            return self
        mark = "x" if checked else " "
        if item.tick is None:
            self._check_is_ours(item.passage)
            return self.with_passage(item.passage.part(0, 0), f"[{mark}] ")
        return self.with_passage(item.tick, mark)

    def with_new_item(self, text: str, *within: Step, checked: bool | None = None) -> Self:
        """After the section's own list, with the same bullet. A missing heading is added."""
        text, box = self._item_text(text), {None: "", True: "[x] ", False: "[ ] "}[checked]
        document = self._with_heading(within)
        position, lead = document._end_of_list(document._refreshed(within))
        changed = document._replace_lines(position, position, f"{lead}{box}{text}{self._newline}")
        return changed._checked(position, text, checked)

    def without_item(self, item: Item) -> Self:
        """A comment on its line stays."""
        self._check_is_ours(item.passage)
        return self._without_lines(item.lines)

    def _item_text(self, text: str) -> str:
        if not one_line(text):
            raise SidekinError("The text is empty.")
        return one_line(text)

    def _checked(self, line: int, text: str, checked: bool | None) -> Self:
        item = self._items.get(line)
        if not item or (item.text, item.checked) != (text, checked):
            raise self._refusal("The text")
        return self

    def _end_of_list(self, within: tuple[Step, ...]) -> tuple[int, str]:
        """The line where a new bullet goes, and how that bullet is written."""
        heading = self._find_heading(within)
        own = (heading.alone,) if heading else ()
        bullets = [item for item in self.items(*own) if item.lead]
        if not bullets:
            return self._end_of_text(*(self._span(own) or (0, 0))), "- "
        outermost = min(reversed(bullets), key=lambda item: indent(item.lead))
        lead = re.sub(r"\d{1,9}", lambda number: str(int(number[0]) + 1), outermost.lead)
        return bullets[-1].lines.stop, lead if lead[-1].isspace() else f"{lead} "

    @cached_property
    def _items(self) -> dict[int, Item]:
        """By the line on which each starts."""
        other = {n for heading in self._headings for n in range(heading.line, heading.body)}
        other.update(number for table in self._tables for number in table.lines)
        found: list[range] = []
        for number, content in enumerate(self._content):
            line = content.replace(HIDDEN, " ")
            if number in other or not line.strip() or RULE.fullmatch(line):
                continue
            if found and found[-1].stop == number and self._wraps(found[-1].start, content):
                found[-1] = range(found[-1].start, number + 1)
            else:
                found.append(range(number, number + 1))
        return {lines.start: self._item(lines) for lines in found}

    def _wraps(self, first: int, line: str) -> bool:
        start = _START.match(line)
        if not start or start["bullet"] or start["tick"] is not None or line[0] == HIDDEN:
            return False
        mid_sentence = line.lstrip()[0].islower() and not _OPENS_WITH_LABEL.match(line)
        return mid_sentence or indent(line) > indent(self._content[first])

    def _item(self, lines: range) -> Item:
        whole = self._passage(lines)
        start = _START.match(whole.raw, 0, len(self._content[lines.start]))
        assert start is not None
        tick = None if start["tick"] is None else whole.part(*start.span("tick"))
        lead = start["lead"] if start["bullet"] else ""
        return Item(lines, whole.part(start.end()).stripped(), lead, tick)
