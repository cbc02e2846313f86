"""Read or change one labelled value or one section of a Markdown file, and nothing else.

Every format uses this. Labels and headings match whatever their case, spacing or emphasis, and
front matter, comments and code blocks are never mistaken for content.
"""

import re
from dataclasses import dataclass

from sidekin.core.errors import SidekinError

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]|(?<=##)(?=\w))(.*)")  # One bare # is a hashtag.
_UNDERLINE = re.compile(r" {0,3}(={3,}|-{3,})[ \t]*")
_BULLET = r"(?:[-*+•–]|\d+[.)])\s"
_LABELLED = re.compile(
    rf"(?P<lead>\s*+(?:{_BULLET}\s*+)?)(?P<mark>\*\*|__)?(?P<label>[^:：*#<]{{1,60}})"
    r"(?(mark)(?:[:：] ?(?P=mark)|(?P=mark) ?[:：])|[:：](?!//))\s*+"
)
_INERT = re.compile(
    r"\A---[ \t]*\n(?=\w+:).*?^---[ \t]*$"
    r"|^ {0,3}(?P<fence>```+|~~~+)[^\n`]*\n.*?(?:^ {0,3}(?P=fence)[`~]*[ \t]*$|\Z)"
    r"|<!--(?:(?!<!--).)*?-->",
    re.MULTILINE | re.DOTALL,
)
_HIDDEN = "\0"


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


@dataclass(frozen=True)
class _Heading:
    level: int
    key: str
    line: int
    body: int


@dataclass(frozen=True)
class _Value:
    line: int
    start: int
    end: int
    after: int
    """The line after its last continuation line."""
    text: str


class Markdown:
    """An immutable document. `within` is a path of headings, such as ("docx", "Page setup")."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._lines: list[str] = _LINE.findall(text)
        first_ending = re.search(r"\r\n|\r|\n", text)
        self._newline = first_ending[0] if first_ending else "\n"
        # The same lines, column for column, with what is not content blanked out.
        plain = "\n".join(line.rstrip("\r\n") for line in self._lines)
        masked = _INERT.sub(lambda inert: re.sub(r"[^\n]", _HIDDEN, inert[0]), plain)
        self._content = masked.split("\n")[: len(self._lines)]
        self._headings = [h for n in range(len(self._lines)) if (h := self._heading_at(n))]

    def value(self, label: str, *within: str) -> str | None:
        found = self._find_value(label, within)
        return found.text if found else None

    def with_value(self, label: str, value: str, *within: str) -> "Markdown":
        """A missing label is added at the end of its section's list."""
        value = " ".join(value.split())
        found = self._find_value(label, within)
        if found and found.text == value:
            return self
        if found:
            line = self._lines[found.line]
            before, after = line[: found.start], line[found.end :]
            if value and not before[-1].isspace():
                before += " "
            if after.startswith("<!--"):
                after = f" {after}"
            changed = self._splice(found.line, found.after, before + value + after)
        else:
            changed = self._with_heading(within)._append_value(label, value, within)
        if changed.value(label, *within) != value:
            raise SidekinError(f"{label} cannot hold a Markdown comment. Remove the <!-- or -->.")
        return changed

    def section(self, *path: str) -> str | None:
        """The text under a heading, subsections and comments included."""
        span = self._span(path)
        if span is None:
            return None
        lines = (line.rstrip("\r\n") for line in self._lines[slice(*self._trimmed(*span))])
        return "\n".join(re.sub(r"^( {0,3})\\(?=#|---|===)", r"\1", line) for line in lines)

    def with_section(self, body: str, *path: str) -> "Markdown":
        lines = [line.rstrip("\r\n") for line in _LINE.findall(body.strip())]
        if (self.section(*path) or "").strip() == "\n".join(lines):
            return self
        document = self._with_heading(path)
        heading = document._find_heading(path)
        assert heading is not None
        # A heading in the text would end the section, so it is escaped.
        for inner in Markdown("\n".join(lines))._headings:
            if inner.level <= heading.level:
                lines[inner.body - 1] = re.sub(r"^( *)", r"\1\\", lines[inner.body - 1])
        whole = document._body(heading)
        start, end = document._trimmed(*whole)
        if start == end:
            start, end = whole
            lines = ["", *lines] + ([""] if end < len(document._lines) else [])
        changed = document._splice(start, end, "".join(line + self._newline for line in lines))
        if changed._outline(heading.level) != document._outline(heading.level):
            raise SidekinError(f"The text for {path[-1]} opens a code block or comment. Close it.")
        return changed

    def _outline(self, level: int) -> list[str]:
        return [heading.key for heading in self._headings if heading.level <= level]

    def _heading_at(self, number: int) -> _Heading | None:
        line = self._content[number]
        if match := _HEADING.fullmatch(line):
            return _Heading(len(match[1]), _key(match[2]), number, number + 1)
        below = _UNDERLINE.fullmatch("".join(self._content[number + 1 : number + 2]))
        starts_paragraph = number == 0 or not self._content[number - 1].strip()
        if below and starts_paragraph and line[:1].isalpha() and ":" not in line:
            return _Heading(1 if "=" in below[1] else 2, _key(line), number, number + 2)
        return None

    def _body(self, heading: _Heading) -> tuple[int, int]:
        later = (h for h in self._headings if h.line > heading.line and h.level <= heading.level)
        return heading.body, next((h.line for h in later), len(self._lines))

    def _find_heading(self, path: tuple[str, ...]) -> _Heading | None:
        span = self._span(path[:-1])
        inside = (h for h in self._headings if span and span[0] <= h.line < span[1])
        return next((heading for heading in inside if heading.key == _key(path[-1])), None)

    def _span(self, path: tuple[str, ...]) -> tuple[int, int] | None:
        if not path:
            return 0, len(self._lines)
        heading = self._find_heading(path)
        return self._body(heading) if heading else None

    def _trimmed(self, start: int, end: int) -> tuple[int, int]:
        filled = [number for number in range(start, end) if self._lines[number].strip()]
        return (filled[0], filled[-1] + 1) if filled else (start, start)

    def _values(self, within: tuple[str, ...]) -> list[tuple[int, re.Match[str]]]:
        numbers = range(*(self._span(within) or (0, 0)))
        return [(n, match) for n in numbers if (match := _LABELLED.match(self._content[n]))]

    def _find_value(self, label: str, within: tuple[str, ...]) -> _Value | None:
        wanted = _key(label)
        found = (each for each in self._values(within) if _key(each[1]["label"]) == wanted)
        return next((self._read_value(number, match) for number, match in found), None)

    def _read_value(self, number: int, match: re.Match[str]) -> _Value:
        line = self._content[number]
        end = max(match.end(), len(re.sub(r"\s", " ", line).rstrip(f" {_HIDDEN}")))
        text, after = line[match.end() : end].replace(_HIDDEN, ""), number + 1
        # Wrapped text and nested bullets belong to the value. Another label does not.
        while after < len(self._lines):
            more = self._content[after]
            nested = more.strip() and _indent(more) > _indent(line)
            if not nested or _HIDDEN in more or _LABELLED.match(more):
                break
            item, is_bullet = re.subn(f"^{_BULLET}", "", more.strip())
            text += (", " if is_bullet and text else " ") + item
            after += 1
        return _Value(number, match.end(), end, after, " ".join(text.split()))

    def _append_value(self, label: str, value: str, within: tuple[str, ...]) -> "Markdown":
        lead, position = "- ", self._trimmed(*(self._span(within) or (0, 0)))[1]
        if siblings := [each for each in self._values(within) if each[1]["mark"]]:
            lead, position = siblings[-1][1]["lead"], self._read_value(*siblings[-1]).after
        line = f"{lead}**{label}:** {value}".rstrip() + self._newline
        return self._splice(position, position, line)

    def _with_heading(self, path: tuple[str, ...]) -> "Markdown":
        if self._span(path) is not None:
            return self
        document = self._with_heading(path[:-1])
        parent = document._find_heading(path[:-1]) if path[:-1] else None
        end = document._body(parent)[1] if parent else len(document._lines)
        gap = self._newline if end and document._lines[end - 1].strip() else ""
        marks = "#" * (parent.level + 1 if parent else 2)
        return document._splice(end, end, f"{gap}{marks} {path[-1]}{self._newline}")

    def _splice(self, start: int, end: int, text: str) -> "Markdown":
        before = "".join(self._lines[:start])
        if before and not before.endswith(("\n", "\r")):
            before += self._newline
        return Markdown(before + text + "".join(self._lines[end:]))
