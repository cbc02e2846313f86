"""What one source, or all of them, gave for a brief."""

from dataclasses import dataclass
from datetime import datetime

from sidekin.core.actions import Source
from sidekin.core.wording import shorten, visible

LONGEST_LINE = 240


@dataclass(frozen=True)
class Line:
    text: str
    link: str = ""


@dataclass(frozen=True)
class Section:
    name: str
    lines: tuple[Line, ...] = ()
    remark: str = ""
    """Code's own words, below the lines."""
    problems: tuple[str, ...] = ()
    """A sentence for each account or feed that could not be read, which names it."""
    sources: tuple[Source, ...] = ()
    is_fetched: bool = True
    """It needs the network."""
    credit: Line | None = None

    @property
    def has_content(self) -> bool:
        return bool(self.lines or self.remark)


@dataclass(frozen=True)
class Facts:
    at: datetime
    sections: tuple[Section, ...]

    @property
    def problems(self) -> list[str]:
        return [problem for section in self.sections for problem in section.problems]

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(dict.fromkeys(each for section in self.sections for each in section.sources))

    @property
    def seem_offline(self) -> bool:
        fetched = [section for section in self.sections if section.is_fetched]
        return bool(fetched) and all(each.problems and not each.has_content for each in fetched)


def line(text: str, link: str = "") -> Line:
    """Others' words cannot leave their line, or hide a part of it."""
    return Line(visible(shorten(text, LONGEST_LINE)), link)
