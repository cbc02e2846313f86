"""Whole sections: their text, their names, and adding and removing them."""

import re
from itertools import takewhile
from typing import Self

from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line
from sidekin.home.markdown.outline import HIDDEN, Heading, Outline, Step, name_key, split_lines


def shared_ends(first: list[str], second: list[str]) -> tuple[int, int]:
    """How many lines the two have in common at the start, and then at the end."""

    def count(one: list[str], other: list[str]) -> int:
        pairs = zip(one, other, strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    head = count(first, second)
    return head, count(first[head:][::-1], second[head:][::-1])


class Sections(Outline):
    def sections(self) -> list[Heading]:
        """The outermost headings, the document's title aside."""
        title, found = self._title(), list[Heading]()
        for heading in self._headings:
            if heading is not title and (not found or heading.line >= found[-1].end):
                found.append(heading)
        return found

    def section(self, *path: Step) -> str | None:
        """The text under a heading, subsections and comments included."""
        span = self._span(path)
        return None if span is None else self._text_of(*span)

    def with_section(self, body: str, *path: Step) -> Self:
        """A missing heading is added. A heading in `body` that would end the section is escaped."""
        if (self.section(*path) or "").strip() == re.sub(r"\r\n?", "\n", body.strip()):
            return self
        document = self._with_heading(path)
        heading = document._find_heading(document._refreshed(path))
        if heading is None:
            raise self._refusal("That section")
        return document._with_body(body, *document._body(heading), heading.level, heading.title)

    def introduction(self) -> str:
        """The text between the title and the first section: everything, if there are none."""
        return self._text_of(*self._introduction())

    def with_introduction(self, body: str) -> Self:
        return self._with_body(body, *self._introduction(), 6, "the introduction")

    def with_new_section(self, title: str, body: str = "") -> Self:
        """At the end, and at the level of the others."""
        title, others, end = self._free_title(title), self.sections(), len(self._lines)
        gap = self._newline if end and self._lines[-1].strip() else ""
        marks = "#" * (others[-1].level if others else 2)
        changed = self._replace_lines(end, end, f"{gap}{marks} {title}{self._newline}")
        changed._check_titles([*(each.title for each in others), title])
        return changed.with_section(body, changed.sections()[-1])

    def with_title(self, heading: Heading, title: str) -> Self:
        """Rename one of `sections()`."""
        if one_line(title) == heading.title:
            return self
        title = self._free_title(title, heading)
        changed = self.with_passage(heading.name, title)
        changed._check_titles([title if h == heading else h.title for h in self.sections()])
        return changed

    def without_section(self, heading: Heading) -> Self:
        """The heading and all that is under it."""
        self._check_is_ours(heading.name)
        start = heading.line
        if heading.end == len(self._lines) and start and not self._lines[start - 1].strip():
            start -= 1
        return self._replace_lines(start, heading.end, "")

    def _title(self) -> Heading | None:
        highest = [heading for heading in self._headings if heading.level == 1]
        return highest[0] if len(highest) == 1 and highest[0] is self._headings[0] else None

    def _introduction(self) -> tuple[int, int]:
        if title := self._title():
            return title.body, title.own_end
        start = 0
        if self.text.startswith("---"):  # Front matter is not part of it.
            start = next((n for n, line in enumerate(self._content) if HIDDEN not in line), 0)
        end = self._headings[0].line if self._headings else len(self._lines)
        return min(start, end), end

    def _free_title(self, title: str, own: Heading | None = None) -> str:
        title = one_line(title).lstrip("# ").strip(" *_:")
        if not name_key(title):
            raise SidekinError("A section needs a name.")
        if any(each.key == name_key(title) and each != own for each in self.sections()):
            raise SidekinError(f"There is already a section called {title}.")
        return title

    def _check_titles(self, titles: list[str]) -> None:
        if [heading.title for heading in self.sections()] != titles:
            raise self._refusal("That name")

    def _text_of(self, start: int, end: int) -> str:
        lines = (self._lines[number].rstrip("\r\n") for number in range(*self._trimmed(start, end)))
        return "\n".join(re.sub(r"^( {0,3})\\(?=#|---|===)", r"\1", line) for line in lines)

    def _with_body(self, body: str, start: int, end: int, level: int, name: str) -> Self:
        shown = [line.rstrip("\r\n") for line in split_lines(body.strip())]
        lines = list(shown)
        for inner in Outline("\n".join(lines))._headings:
            if inner.level <= level:
                lines[inner.body - 1] = re.sub(r"^( *)", r"\1\\", lines[inner.body - 1])
        old = [line.rstrip("\n") for line in split_lines(self._text_of(start, end).strip())]
        if old == shown:
            return self
        if old:
            # The lines that were not touched keep their own spacing and line ends.
            start, end = self._trimmed(start, end)
            head, tail = shared_ends(old, lines)
            start, end, lines = start + head, end - tail, lines[head : len(lines) - tail]
        else:
            lines = [""] * bool(start) + lines + [""] * (end < len(self._lines))
        changed = self._replace_lines(start, end, "".join(line + self._newline for line in lines))
        opens_code = changed.unclosed_code and not self.unclosed_code
        if opens_code or changed._outline(level) != self._outline(level):
            raise SidekinError(f"The text for {name} opens a code block or comment. Close it.")
        return changed

    def _outline(self, level: int) -> list[str]:
        return [heading.key for heading in self._headings if heading.level <= level]
