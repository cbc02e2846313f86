"""A document's lines and headings, and the splices that every edit is made of."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Self

from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line

HIDDEN = "\0"
FRONT_MATTER = re.compile(r"\A---[ \t]*[\r\n]+\w+:.*?[\r\n]---[ \t]*(?=[\r\n]|\Z)", re.DOTALL)
RULE = re.compile(r"\s*([-*_])(?: ?\1){2,}\s*")

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t\xa0]|(?<=##)(?=\w))")  # One bare # is a hashtag.
_UNDERLINE = re.compile(r" {0,3}(={3,}|-{3,})[ \t]*")
_INERT = re.compile(
    r"\A---[ \t]*\n(?=\w+:).*?^---[ \t]*$"
    r"|^ {0,3}(?P<fence>```+|~~~++)[^\n`]*\n.*?(?:^ {0,3}(?P<close>(?P=fence))[`~]*[ \t]*$|\Z)"
    r"|<!--(?:(?!<!--).)*?-->",
    re.MULTILINE | re.DOTALL,
)
_HIDDEN_RUN = re.compile(r"\0+(?:[\r\n]+\0+)*")
_SPELLINGS = {"colour": "color", "grey": "gray", "centre": "center", "iour": "ior", "&": "and"}
_SPELLING = re.compile("|".join(_SPELLINGS))


def name_key(name: str) -> str:
    """The same for every way of typing one name: any case, spacing, emphasis or spelling."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[\W_]", "", _SPELLING.sub(lambda word: _SPELLINGS[word[0]], folded))


def split_lines(text: str) -> list[str]:
    """With their ends. Unlike str.splitlines, only CR and LF end a line, as in an editor."""
    return _LINE.findall(text)


@dataclass(frozen=True, slots=True)
class Passage:
    """A stretch of a document, which `with_passage` can replace."""

    start: int
    raw: str
    """Character for character, with spaces in place of comments."""

    @property
    def end(self) -> int:
        return self.start + len(self.raw)

    @property
    def text(self) -> str:
        return one_line(self.raw)

    def part(self, start: int, end: int | None = None) -> "Passage":
        return Passage(self.start + start, self.raw[start:end])

    def stripped(self, characters: str | None = None) -> "Passage":
        kept = self.raw.rstrip(characters)
        return self.part(len(kept) - len(kept.lstrip(characters)), len(kept))


@dataclass(frozen=True)
class Heading:
    """`line`, `body`, `own_end` and `end` index the lines, from 0."""

    level: int
    name: Passage
    key: str
    line: int
    body: int
    own_end: int = 0
    end: int = 0

    @property
    def title(self) -> str:
        return self.name.text

    @property
    def alone(self) -> "Heading":
        """As a step of `within`, this leaves out the subsections."""
        return replace(self, end=self.own_end)


Step = str | Heading


class Outline:
    def __init__(self, text: str) -> None:
        self.text = text
        self._lines = split_lines(text)
        self._starts = list(accumulate(map(len, self._lines), initial=0))
        first_ending = re.search(r"\r\n|\r|\n", text)
        self._newline = first_ending[0] if first_ending else "\n"
        self._code: list[range] = []
        self.unclosed_code: int | None = None
        """The number of the line whose code block hides the rest of the document."""
        # The same lines, column for column, with what is not content blanked out.
        self._content = self._without_inert()
        pairs = zip(self._content, self._lines, strict=True)
        self._masked = "".join(content + line[len(content) :] for content, line in pairs)
        self._headings = self._read_headings()

    def headings(self, *within: Step) -> list[Heading]:
        inside = self._range(within)
        return [heading for heading in self._headings if heading.line in inside]

    def code_blocks(self, *within: Step) -> list[Passage]:
        inside = self._range(within)
        spans = (self._offsets(block) for block in self._code if block.start in inside)
        return [Passage(start, self.text[start:end]) for start, end in spans]

    def line_number(self, passage: Passage) -> int:
        """Counted from 1, as an editor does."""
        return min(bisect_right(self._starts, passage.start), max(1, len(self._lines)))

    def with_passage(self, passage: Passage, text: str) -> Self:
        """Any comment inside the passage moves to after the new text."""
        self._check_is_ours(passage)
        hidden = self._hidden(passage.start, passage.end)
        text += "".join(f" {each}" for each in hidden if each.startswith("<!--"))
        return type(self)(self.text[: passage.start] + text + self.text[passage.end :])

    def _check_is_ours(self, passage: Passage) -> None:
        here = slice(passage.start, passage.end)
        if passage.raw not in (self._masked[here].replace(HIDDEN, " "), self.text[here]):
            raise SidekinError("The file has changed since it was shown. Try again.")

    def _refusal(self, what: str) -> SidekinError:
        """For an edit that would not read back as it was given."""
        if self.unclosed_code:
            return SidekinError(f"The code block on line {self.unclosed_code} is never closed.")
        return SidekinError(f"{what} cannot hold a comment or other Markdown markup. Remove it.")

    def _without_inert(self) -> list[str]:
        plain = "\n".join(line.rstrip("\r\n") for line in self._lines)
        line = counted = 0

        def hide(inert: re.Match[str]) -> str:
            nonlocal line, counted
            if inert["fence"]:
                line, counted = line + plain.count("\n", counted, inert.start()), inert.start()
                self._code.append(range(line, line + inert[0].count("\n") + 1))
                self.unclosed_code = None if inert["close"] else line + 1
            return "\n".join(HIDDEN * len(each) for each in inert[0].split("\n"))

        return _INERT.sub(hide, plain).split("\n")[: len(self._lines)]

    def _read_headings(self) -> list[Heading]:
        last = len(self._lines)
        headings: list[Heading] = []
        later: list[Heading] = []  # The headings below that could still end a section.
        for number in reversed(range(last)):
            if heading := self._heading_at(number):
                own_end = later[-1].line if later else last
                while later and later[-1].level > heading.level:
                    later.pop()
                headings.append(
                    replace(heading, own_end=own_end, end=later[-1].line if later else last)
                )
                later.append(heading)
        return headings[::-1]

    def _heading_at(self, number: int) -> Heading | None:
        line = self._content[number]
        if match := _HEADING.match(line):
            level, body, column = len(match[1]), number + 1, match.end()
        elif line[:1].isalpha() and ":" not in line:
            below = _UNDERLINE.fullmatch("".join(self._content[number + 1 : number + 2]))
            if not below or (number and self._content[number - 1].strip()):
                return None
            level, body, column = 1 if "=" in below[1] else 2, number + 2, 0
        else:
            return None
        name = self._passage(range(number, number + 1)).part(column).stripped()
        if (unclosed := name.raw.rstrip("#")).endswith(" "):
            name = name.part(0, len(unclosed))
        name = name.stripped(" \t*_:")
        return Heading(level, name, name_key(name.raw), number, body)

    def _offsets(self, lines: range) -> tuple[int, int]:
        return self._starts[lines.start], self._starts[lines.stop]

    def _passage(self, lines: range) -> Passage:
        start, end = self._offsets(lines)
        return Passage(start, self._masked[start:end].rstrip("\r\n").replace(HIDDEN, " "))

    def _hidden(self, start: int, end: int) -> list[str]:
        runs = _HIDDEN_RUN.finditer(self._masked, start, end)
        return [self.text[run.start() : run.end()] for run in runs]

    def _body(self, heading: Heading) -> tuple[int, int]:
        return heading.body, heading.end

    def _find_heading(self, path: tuple[Step, ...]) -> Heading | None:
        if not path:
            return None
        if isinstance(path[-1], Heading):
            self._check_is_ours(path[-1].name)
            return path[-1]
        wanted = name_key(path[-1])
        return next((each for each in self.headings(*path[:-1]) if each.key == wanted), None)

    def _span(self, path: tuple[Step, ...]) -> tuple[int, int] | None:
        if not path:
            return 0, len(self._lines)
        heading = self._find_heading(path)
        return self._body(heading) if heading else None

    def _range(self, path: tuple[Step, ...]) -> range:
        return range(*(self._span(path) or (0, 0)))

    def _trimmed(self, start: int, end: int) -> tuple[int, int]:
        filled = [number for number in range(start, end) if self._lines[number].strip()]
        return (filled[0], filled[-1] + 1) if filled else (start, start)

    def _end_of_text(self, start: int, end: int) -> int:
        """Before any blank lines, and any rule, that part a section from the next."""
        while end > start and (
            not self._lines[end - 1].strip()
            or (RULE.fullmatch(self._content[end - 1]) and not self._lines[end - 2].strip())
        ):
            end -= 1
        return end

    def _with_heading(self, path: tuple[Step, ...]) -> Self:
        if self._span(path) is not None:
            return self
        document = self._with_heading(path[:-1])
        parent = document._find_heading(path[:-1])
        end = document._end_of_text(*document._body(parent)) if parent else len(document._lines)
        gap = self._newline if end and document._lines[end - 1].strip() else ""
        marks = "#" * min(6, parent.level + 1 if parent else 2)
        return document._replace_lines(end, end, f"{gap}{marks} {path[-1]}{self._newline}")

    def _refreshed(self, path: tuple[Step, ...]) -> tuple[Step, ...]:
        """A path from before an edit below its headings, for use in this document."""
        return tuple(
            next(each for each in self._headings if each.line == step.line)
            if isinstance(step, Heading)
            else step
            for step in path
        )

    def _without_lines(self, lines: range) -> Self:
        comments = " ".join(self._hidden(*self._offsets(lines)))
        return self._replace_lines(lines.start, lines.stop, comments and comments + self._newline)

    def _replace_lines(self, start: int, end: int, text: str) -> Self:
        """A file with no final line end still has none."""
        changed = self._splice(start, end, text)
        if end == len(self._lines) and self.text[-1:] not in "\r\n":
            return type(self)(changed.text.removesuffix("\n").removesuffix("\r"))
        return changed

    def _splice(self, start: int, end: int, text: str) -> Self:
        before = self.text[: self._starts[start]]
        if before[-1:] not in "\r\n":
            before += self._newline
        return type(self)(before + text + self.text[self._starts[end] :])
