"""Lossless editing of lists under headings, as the agent's notes have them."""

import re
from collections.abc import Sequence

from sidekin.core.errors import SidekinError
from sidekin.home.markdown import Markdown

_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_BULLET = re.compile(r"\s*(?:[-*+•–]|\d+[.)])(?:\s+|$)")


def inert_line(value: str) -> str:
    """A value that cannot start a heading, an entry, a comment or a code block."""
    line = " ".join(value.replace("\0", " ").split())
    line = line.replace("<!--", "&lt;!--").replace("-->", "--&gt;")
    return re.sub(r"^(?=#+ |```|~~~)", r"\\", line)


def without_comments(text: str) -> str:
    """With Unix line ends, and no run of blank lines where the comments were."""
    text = _COMMENT.sub("", re.sub(r"\r\n?", "\n", text))
    return re.sub(r"\n\s*\n", "\n\n", text).strip()


def without_bullet(line: str) -> str:
    bullet = _BULLET.match(line)
    return " ".join(line[bullet.end() if bullet else 0 :].split())


class Notes(Markdown):
    """A document of lists under headings. An entry is a line, and any lines indented below it."""

    def titles(self, level: int) -> list[str]:
        lines = (self._lines[heading.line] for heading in self._headings if heading.level == level)
        return [re.sub(r"^#+|\s#+$", "", without_comments(line)).strip(" \t*_") for line in lines]

    def path_to(self, section: str) -> tuple[str, ...]:
        """The document's title is never taken for a section, even if it has a section's name."""
        found = self._find_heading((section,))
        is_title = [found] == [heading for heading in self._headings if heading.level == 1]
        return (section, section) if is_title else (section,)

    def entries(self, section: str) -> list[str]:
        span = self._span(self.path_to(section)) or (0, 0)
        return list(filter(None, (self._entry_text(entry) for entry in self._entries(*span))))

    def with_entries(self, section: str, entries: Sequence[str]) -> "Notes":
        """Added as bullets after the section's own text. One that is there is not repeated."""
        present = ("", *self.entries(section))
        fresh = [line for line in dict.fromkeys(map(inert_line, entries)) if line not in present]
        return self._with_lines(section, [f"- {line}" for line in fresh]) if fresh else self

    def with_steps(self, section: str, steps: Sequence[str]) -> "Notes":
        """A numbered list takes the place of the section's list. Other text there stays."""
        span = self._span(self.path_to(section)) or (0, 0)
        old = [each for each in self._entries(*span) if _BULLET.match(self._content[each[0]])]
        lines = enumerate(filter(None, (inert_line(without_bullet(step)) for step in steps)), 1)
        return self._without(old)._with_lines(section, [f"{n}. {line}" for n, line in lines])

    def without_entries(self, containing: str) -> "Notes":
        entries, phrase = self._entries(0, len(self._lines)), inert_line(containing).casefold()
        return self._without([e for e in entries if phrase in self._entry_text(e).casefold()])

    def without_empty_sections(self) -> "Notes":
        headings = {n for heading in self._headings for n in range(heading.line, heading.body)}
        filled = [n for n, line in enumerate(self._lines) if without_bullet(line)]
        filled = [number for number in filled if number not in headings]
        return self._without(
            [
                range(heading.line, heading.body)
                for heading in self._headings
                if not any(number in range(*self._body(heading)) for number in filled)
            ]
        )

    def _visible(self, number: int) -> str:
        return self._content[number].replace("\0", "").rstrip()

    def _entry_text(self, entry: range) -> str:
        return " ".join(without_bullet(self._visible(number)) for number in entry)

    def _entries(self, start: int, end: int) -> list[range]:
        headings = {n for heading in self._headings for n in range(heading.line, heading.body)}
        entries: list[range] = []
        depth = 0
        for number in range(start, end):
            line = self._visible(number)
            if not line or number in headings:
                continue
            indent = len(line) - len(line.lstrip())
            if entries and entries[-1].stop == number and indent > depth:
                entries[-1] = range(entries[-1].start, number + 1)
            else:
                entries.append(range(number, number + 1))
                depth = indent
        return entries

    def _without(self, entries: list[range]) -> "Notes":
        lines = list(self._lines)
        for number in (number for entry in entries for number in entry):
            # A comment on the line stays, because it may go on below.
            content, line = self._content[number], lines[number]
            comment = "".join(line[n] for n, character in enumerate(content) if character == "\0")
            lines[number] = comment and comment + line[len(content) :]
        text = "".join(lines)
        if self.text[-1:] not in "\r\n":
            text = text.removesuffix("\n").removesuffix("\r")
        return Notes(text)

    def _with_lines(self, section: str, lines: list[str]) -> "Notes":
        path = self.path_to(section)
        document = Notes(self._with_heading(path).text)
        heading = document._find_heading(path)
        if heading:
            later = (each.line for each in document._headings if each.line > heading.line)
            limit = next(later, len(document._lines))
            end = document._trimmed(heading.body, limit)[1]
            after_list = re.match(rf"{_BULLET.pattern}|\s", document._content[end - 1])
            start = end if after_list and end > heading.body else end + 1
            block = [""] * (start - end) + lines
            # The blank lines that followed the text become one, which follows the new lines.
            if limit < len(document._lines):
                block.append("")
            added = "".join(line + self._newline for line in block)
            document = Notes(document._replace_lines(end, limit, added).text)
            if document._content[start : start + len(lines)] == lines:
                return document
        fences = [n for n, line in enumerate(self._lines, 1) if re.match(r" *(```|~~~)", line)]
        raise SidekinError(f"The code block that starts on line {fences[-1]} is never closed.")
