"""A document divided at its headings and rules. Each part becomes one slide, or more if long."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from sidekin.documents.writing.blocks import (
    Block,
    Chart,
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
    wording,
)
from sidekin.documents.writing.dialect import SPEAKER_NOTES

_NOTES = re.compile(rf"(?P<comment><!--\s*)?{SPEAKER_NOTES}\s*:\s*")
_LONGEST_BYLINE = 100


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
    if has_cover and _has_subtitle(blocks) and isinstance(subtitle := blocks[1], Heading):
        blocks[1] = Paragraph(subtitle.text)
    deepest = _slide_level(blocks[has_cover:])
    topics: list[Topic] = []
    is_broken = True
    for block in blocks:
        if isinstance(block, Rule | PageBreak):
            is_broken = True
            continue
        if isinstance(block, Heading) and (
            is_broken or block.level <= max(deepest, topics[-1].level)
        ):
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
        topic.blocks = [_without_title(block, plain(topic.title)) for block in topic.blocks]
    if has_cover:
        topics[0].is_cover = True
    return topics or [Topic()]


def _has_cover(blocks: list[Block]) -> bool:
    """Whether it opens with a `#` heading, or with one that stands over all the others."""
    if not (blocks and isinstance(first := blocks[0], Heading)):
        return False
    levels = [block.level for block in blocks[1:] if isinstance(block, Heading)]
    return first.level == 1 or first.level < min(levels, default=0)


def _has_subtitle(blocks: list[Block]) -> bool:
    """Whether the heading straight under the cover's has no slide of its own to head."""
    if len(blocks) < 3 or not isinstance(heading := blocks[1], Heading) or heading.level == 1:
        return False
    lines = list(takewhile(lambda block: isinstance(block, Paragraph), blocks[2:]))
    following = next(iter(blocks[2 + len(lines) :]), None)
    if isinstance(following, Heading):
        return not lines and following.level <= heading.level
    # Where rules part the slides, all that stands above the first is the cover.
    return isinstance(following, Rule) and len(" ".join(map(wording, lines))) < _LONGEST_BYLINE


def _without_title(block: Block, title: str) -> Block:
    """A chart need not repeat the title of its slide."""
    return replace(block, title="") if isinstance(block, Chart) and block.title == title else block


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
            if label["comment"]:
                lines[-1] = lines[-1].removesuffix("-->").rstrip()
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
