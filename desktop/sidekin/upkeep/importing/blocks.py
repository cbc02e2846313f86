"""Markdown as blocks under headings, so that what one file lacks can be added from another."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from sidekin.core.errors import SidekinError
from sidekin.home.markdown import name_key, split_lines
from sidekin.home.markdown.outline import FRONT_MATTER
from sidekin.home.notes import without_bullet, without_comments

LONGEST_MERGED = 2**20

_PLACEHOLDER = re.compile(
    r"[\W_]*(?:(?:none|nothing|empty)(?: yet| defined)?|not (?:set|known|provided)(?: yet)?"
    r"|unknown|n/a|tbd)?[\W_]*|\((?:ask the user|infer from)[^)]*\)|\{\w+\}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Block:
    """A paragraph, a list item, a table or a piece of code."""

    headings: tuple[str, ...]
    """From the second level down. A title at the top says nothing about where it belongs."""
    text: str
    is_item: bool
    end: int
    """The line after its last."""

    @property
    def key(self) -> str:
        """The same however it is bulleted, wrapped or emphasised."""
        return re.sub(r"[\s*_]", "", without_bullet(self.text).casefold())

    @property
    def section(self) -> tuple[str, ...]:
        return tuple(map(name_key, self.headings))

    @property
    def has_content(self) -> bool:
        return not is_placeholder(without_bullet(without_comments(self.text)))


def is_placeholder(value: str) -> bool:
    return len(value) < 100 and bool(_PLACEHOLDER.fullmatch(value.strip()))


def blocks_in(text: str) -> list[Block]:
    """A heading is a block with no text, so that an empty section has a place too."""
    from markdown_it import MarkdownIt

    if len(text) > LONGEST_MERGED:
        raise SidekinError(
            f"It has over {LONGEST_MERGED:,} characters of prose, too many to merge."
        )
    lines = [line.rstrip("\r\n") for line in split_lines(text)]
    body = FRONT_MATTER.sub(lambda front: re.sub(r"[^\r\n]", "", front[0]), text)
    # Link definitions would leave no token behind, and emphasis is of no interest here.
    tokens = MarkdownIt("commonmark").disable(["reference", "inline"]).parse(body)
    blocks: list[Block] = []
    path: dict[int, str] = {}
    for position, token in enumerate(tokens):
        is_item = token.type == "list_item_open" and token.level == 1
        if not token.map or not (is_item or (token.level == 0 and "_list_" not in token.type)):
            continue
        start, end = token.map
        while end > start + 1 and not lines[end - 1].strip():
            end -= 1
        if token.type == "heading_open":
            level = int(token.tag[1])
            path = {each: title for each, title in path.items() if each < level}
            if level > 1 or blocks:
                path[level] = " ".join(tokens[position + 1].content.split())
        written = "" if token.type == "heading_open" else "\n".join(lines[start:end])
        blocks.append(Block(tuple(path.values()), written, is_item, end))
    return blocks


def with_blocks(text: str, added: Iterable[Block]) -> str:
    """Each goes to the end of the section of its name, or of a new one. No line is altered."""
    lines, ours = split_lines(text), blocks_in(text)
    ending = re.search(r"\r\n|\r|\n", text)
    newline = ending[0] if ending else "\n"
    last_in = {block.section: block for block in ours}
    sections: dict[tuple[str, ...], list[Block]] = {}
    for block in added:
        sections.setdefault(block.section, []).append(block)

    inside: dict[int, list[str]] = {}
    below: list[str] = []
    opened: tuple[str, ...] = ()
    for section, blocks in sections.items():
        if last := last_in.get(section):
            inside[last.end] = _lines_after(last.is_item, blocks)
        elif not section:  # Loose text goes above the first section, or it would join the last.
            inside[0] = [*_lines_after(False, blocks)[1:], ""]
        else:
            for depth, title in enumerate(blocks[0].headings, 1):
                if section[:depth] != opened[:depth]:
                    below += ["", f"{'#' * min(6, depth + 1)} {title}"]
            below += _lines_after(False, blocks)
            opened = section
    if lines and not lines[-1].endswith(("\n", "\r")):
        lines[-1] += newline
    lines += [line + newline for line in below]
    for position in sorted(inside, reverse=True):
        lines[position:position] = [line + newline for line in inside[position]]
    return "".join(lines)


def _lines_after(follows_item: bool, blocks: list[Block]) -> list[str]:
    lines: list[str] = []
    for block in blocks:
        lines += [] if follows_item and block.is_item else [""]
        lines += block.text.split("\n")
        follows_item = block.is_item
    return lines
