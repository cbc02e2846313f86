"""Which heading is the title, which style each of the others takes, and what stays together."""

from dataclasses import replace

from sidekin.documents.writing.blocks import (
    Block,
    Document,
    Heading,
    PageBreak,
    Paragraph,
    plain,
    walk,
)
from sidekin.home.formats.style import Style, TextStyle

TITLE = 0


def has_title(document: Document) -> bool:
    """Whether it opens with the only `#` heading. Its `##` sections are then the first level."""
    levels = [block.level for block in walk(document.blocks) if isinstance(block, Heading)]
    return levels[:1] == [1] and levels.count(1) == 1


def leads_in(block: Block, following: Block | None) -> bool:
    """A line such as "We need:" stays on the page of what it introduces."""
    is_open = isinstance(block, Paragraph) and plain(block.text).endswith((":", "："))
    return is_open and not isinstance(following, Paragraph | Heading | PageBreak | None)


def heading_styles(style: Style) -> list[TextStyle]:
    """By rank: the title, then six levels. FORMAT.md has three, and the rest are small."""
    fourth = replace(style.h3, size=min(style.h3.size, style.body.size), italic=True)
    lower = replace(fourth, color=style.palette.muted)
    return [style.display, style.h1, style.h2, style.h3, fourth, lower, lower]
