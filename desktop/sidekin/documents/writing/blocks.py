"""What a document is made of, whatever type of file it becomes.

Each writer is a function `write(document: Document, style: Style) -> bytes`. All text here is
final: it holds no markup, and no character that XML forbids.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

Alignment = Literal["left", "center", "right"]
ChartKind = Literal["bar", "line", "pie"]


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    """A line feed in it is a line break."""
    bold: bool = False
    italic: bool = False
    struck: bool = False
    code: bool = False
    link: str = ""
    """A web or mail address, or empty."""


Text = tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    """From 1 to 6, as written."""
    text: Text


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: Text


@dataclass(frozen=True, slots=True)
class Item:
    blocks: tuple["Block", ...]
    """The first is always a paragraph, which may be empty."""
    done: bool | None = None
    """Whether its box is ticked, or None if it has no box."""


@dataclass(frozen=True, slots=True)
class Items:
    """A list."""

    items: tuple[Item, ...]
    start: int | None = None
    """The first number, or None for bullets."""


@dataclass(frozen=True, slots=True)
class Table:
    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]
    """Each is as long as the header."""
    alignments: tuple[Alignment, ...]
    """As written. Where none was, right for a column of numbers and otherwise left."""


@dataclass(frozen=True, slots=True)
class Quote:
    blocks: tuple["Block", ...]


@dataclass(frozen=True, slots=True)
class Code:
    text: str
    language: str = ""


@dataclass(frozen=True, slots=True)
class Picture:
    data: bytes = field(repr=False)
    format: Literal["png", "jpeg"]
    width: int
    """In pixels, like the height. The picture is already the right way up."""
    height: int
    caption: str = ""


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    values: tuple[float | None, ...]
    """One for each category. None is a gap."""


@dataclass(frozen=True, slots=True)
class Chart:
    kind: ChartKind
    title: str
    categories: tuple[str, ...]
    series: tuple[Series, ...]
    """At least one. A pie has exactly one, with nothing negative in it."""
    category_name: str = ""
    unit: str = ""
    """The currency or per cent sign that the values were written with."""


@dataclass(frozen=True, slots=True)
class Rule:
    """A line across the page."""


@dataclass(frozen=True, slots=True)
class PageBreak:
    pass


Block = Heading | Paragraph | Items | Table | Quote | Code | Picture | Chart | Rule | PageBreak


@dataclass(frozen=True, slots=True)
class Document:
    blocks: tuple[Block, ...]
    source: str = field(default="", repr=False)
    """The Markdown that it was parsed from."""

    @property
    def title(self) -> str:
        """The first heading, for the file's properties."""
        headings = (block for block in self.blocks if isinstance(block, Heading))
        return next((" ".join(plain(heading.text).split()) for heading in headings), "")


def plain(text: Text) -> str:
    return "".join(span.text for span in text)


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block in reading order, with those inside lists and quotes."""
    for block in blocks:
        yield block
        if isinstance(block, Quote):
            yield from walk(block.blocks)
        elif isinstance(block, Items):
            for item in block.items:
                yield from walk(item.blocks)


def wording(block: Block) -> str:
    """Its running text, or a table's header: enough to tell which way it is read."""
    found: list[Text] = []
    for each in walk([block]):
        if isinstance(each, Heading | Paragraph):
            found.append(each.text)
        elif isinstance(each, Table):
            found += each.header
    return " ".join(map(plain, found))
