"""A document divided at its headings and rules. Each part becomes one slide, or more if long."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from sidekin.documents.writing.blocks import (
    Block,
    Document,
    Heading,
    Items,
    PageBreak,
    Paragraph,
    Quote,
    Rule,
    Text,
    plain,
    walk,
)

# Not "Note:", which is how a remark for the audience begins.
_NOTES = re.compile(r"(?:(?:speaker|presenter)(?:['’]s)? notes?|notes)\s*:\s*", re.IGNORECASE)


@dataclass
class Topic:
    title: Text = ()
    level: int = 0
    """Of its heading, or 0 if it goes on after a rule."""
    blocks: list[Block] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_cover: bool = False
    opens_section: bool = False
    """Whether the slides that follow stand under its heading."""


def topics_of(document: Document) -> list[Topic]:
    blocks = list(document.blocks)
    has_cover = _has_cover(blocks)
    deepest = _slide_level(blocks[has_cover:])
    topics: list[Topic] = []
    is_broken = True
    for block in blocks:
        if isinstance(block, Rule | PageBreak):
            is_broken = True
            continue
        if isinstance(block, Heading) and (is_broken or block.level <= deepest):
            topics.append(Topic(block.text, block.level))
        elif is_broken:
            topics.append(Topic(topics[-1].title if topics else (), blocks=[block]))
        else:
            topics[-1].blocks.append(block)
        is_broken = False
    for topic, following in pairwise(topics):
        topic.opens_section = 0 < topic.level < min(following.level, deepest)
    for topic in topics:
        _take_notes(topic)
    if has_cover:
        topics[0].is_cover = True
    return topics or [Topic()]


def _has_cover(blocks: list[Block]) -> bool:
    """Whether it opens with a `#` heading, or with one that stands over all the others."""
    if not (blocks and isinstance(first := blocks[0], Heading)):
        return False
    levels = [block.level for block in blocks[1:] if isinstance(block, Heading)]
    return first.level == 1 or first.level < min(levels, default=0)


def _slide_level(blocks: list[Block]) -> int:
    """The highest heading below `#` that has content of its own. Lower ones are subheadings."""
    levels = [
        block.level
        for block, following in pairwise(blocks)
        if isinstance(block, Heading) and not isinstance(following, Heading | Rule | PageBreak)
    ]
    return min((level for level in levels if level > 1), default=6)


def _take_notes(topic: Topic) -> None:
    shown: list[Block] = []
    awaits_list = False
    for block in topic.blocks:
        lines = _prose(block)
        label = _NOTES.match(lines[0]) if lines and not isinstance(block, Items) else None
        if label:
            lines[0] = lines[0][label.end() :]
        if label or (awaits_list and lines):
            topic.notes += filter(None, lines)
        else:
            shown.append(block)
        awaits_list = bool(label) and not any(lines)
    topic.blocks = shown


def _prose(block: Block) -> list[str]:
    """Its paragraphs with their links spelled out, or nothing if it holds more than those."""
    inner = [each for each in walk([block]) if not isinstance(each, Items | Quote)]
    texts = [each.text for each in inner if isinstance(each, Paragraph)]
    return list(map(_with_addresses, texts)) if len(texts) == len(inner) else []


def _with_addresses(text: Text) -> str:
    links = dict.fromkeys(span.link for span in text if span.link and span.link != span.text)
    return plain(text) + "".join(f" ({link})" for link in links)
