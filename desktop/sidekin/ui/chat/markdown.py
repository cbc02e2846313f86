"""A reply's Markdown as blocks of HTML that cannot load or run anything, or disguise a link."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

# Prose is cut into blocks of about this size, so that streaming redraws only the last.
BLOCK_CHARACTERS = 1500
# Lists and tables are cut later, since text can be selected only within a block.
LIST_CHARACTERS = 2500
TABLE_ROWS = 50
_TASK_MARKS = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}


@dataclass(frozen=True)
class Block:
    start: int
    """Where in the text parsing can begin again and still give this block."""
    content: str
    """HTML, or the code itself."""
    kind: Literal["prose", "table", "code"] = "prose"
    language: str = ""
    ends_in_list: Literal["", "tight", "loose"] = ""
    """Then the next block begins with the next item."""


def link_target(address: str) -> str | None:
    """Where a web or mail link really goes. None for any other kind, which must not open."""
    try:
        parts = urlsplit(address)
        return {"http": parts.hostname, "https": parts.hostname, "mailto": parts.path}.get(
            parts.scheme
        )
    except ValueError:
        return None


def _link(address: str, inner_html: str, shown: str) -> str:
    target = link_target(address)
    if not target:
        return f"{inner_html} ({html.escape(address[:200])})"
    anchor = f'<a href="{html.escape(address)}">{inner_html}</a>'
    plainly_shown = shown == target or (shown == address and "@" not in address)
    return (
        anchor if plainly_shown else f'{anchor} <span class="aside">({html.escape(target)})</span>'
    )


def _inline(renderer: Any, tokens: Sequence[Token], options: Any, env: Any) -> str:
    output: list[str] = []
    opened: list[tuple[int, int]] = []
    for index, token in enumerate(tokens):
        if token.type == "link_open":
            opened.append((index, len(output)))
        elif token.type == "link_close":
            first, start = opened.pop()
            shown = "".join(each.content for each in tokens[first:index])
            output[start:] = [
                _link(str(tokens[first].attrs["href"]), "".join(output[start:]), shown)
            ]
        elif token.type == "image":
            name = html.escape(f"Image: {token.content}".removesuffix(": "))
            output.append(name if opened else _link(str(token.attrs["src"]), name, ""))
        elif token.type == "text":
            text = html.escape(token.content)
            if index == 0 and text[:4] in _TASK_MARKS:
                text = _TASK_MARKS[text[:4]] + text[4:]
            # A table's cell has no other way to break a line.
            output.append(re.sub("&lt;br ?/?&gt;", "<br>", text) if env.get("table") else text)
        elif rule := renderer.rules.get(token.type):
            output.append(rule(tokens, index, options, env))
        else:
            output.append(renderer.renderToken(tokens, index, options, env))
    return "".join(output)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": False, "breaks": True, "linkify": True})
    assert parser.linkify is not None
    parser.linkify.set({"fuzzy_link": False})  # Or every notes.md would be a site in Moldova.
    renderer: Any = parser.renderer
    renderer.renderInline = lambda *arguments: _inline(renderer, *arguments)
    parser.add_render_rule("table_open", lambda *_: '<table cellspacing="0" cellpadding="6">')
    return parser


class _Splitter:
    """Code and tables get blocks of their own. A list that one interrupts carries on after it."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.start = 0
        self._tokens: list[Token] = []
        self._lists: list[Token] = []
        self._lists_written = 0
        self._number = ""
        self._table_head: list[Token] = []
        self._table_rows = 0

    def begin_top_level(self, token: Token, position: int) -> None:
        stands_alone = token.type in ("fence", "code_block", "table_open")
        if stands_alone or position - self.start > BLOCK_CHARACTERS:
            self.end_block()
        if not self._has_content:
            self.start, self._tokens = position, []

    def begin_item(self, token: Token, position: int) -> None:
        """Of an outermost list. One numbered "1. 1. 1." cannot be read from its middle."""
        counts_up = not token.info or token.info != self._number
        self._number = token.info
        is_long = position - self.start > LIST_CHARACTERS
        if is_long and counts_up and self._lists_written and self._has_content:
            is_loose = self._tokens[-2].type == "paragraph_close" and not self._tokens[-2].hidden
            self.end_block()
            self.blocks[-1] = replace(
                self.blocks[-1], ends_in_list="loose" if is_loose else "tight"
            )
            self.start = position

    def add(self, token: Token) -> None:
        match token.type:
            case "fence" | "code_block":
                self.end_block()
                language = "".join(token.info.split()[:1])
                self.blocks.append(Block(self.start, token.content.rstrip("\n"), "code", language))
                return
            case "table_open":
                self.end_block()
            case "tbody_open":
                self._table_head, self._table_rows = [*self._tokens, token], -1
            case "tr_open" if self._table_head:
                self._table_rows += 1
                if self._table_rows and self._table_rows % TABLE_ROWS == 0:
                    self._tokens.append(Token("table_close", "table", -1))
                    self.end_block("table")
                    self._tokens = [*self._table_head]
            case "tbody_close":
                self._table_head = []
            case "th_open" | "td_open":  # Given a style, Qt drops a cell's borders.
                alignment = str(token.attrs.pop("style", "left"))
                token.attrs["align"] = alignment.removeprefix("text-align:")
            case "bullet_list_open" | "ordered_list_open":
                self._lists.append(token)
                return
            case "list_item_open" if self._lists_written < len(self._lists):
                self._lists[-1].attrs["start"] = token.info or 1
                self._tokens += self._lists[self._lists_written :]
                self._lists_written = len(self._lists)
            case "bullet_list_close" | "ordered_list_close":
                self._lists.pop()
                self._lists_written = min(self._lists_written, len(self._lists))
        self._tokens.append(token)
        if token.type == "table_close":
            self.end_block("table")

    def end_block(self, kind: Literal["prose", "table"] = "prose") -> None:
        if self._has_content:
            parser = _parser()
            content = parser.renderer.render(self._tokens, parser.options, {kind: True})
            self.blocks.append(Block(self.start, content, kind))
        self._tokens, self._lists_written = [], 0

    @property
    def _has_content(self) -> bool:
        return any(token.type in ("inline", "hr") for token in self._tokens)


def split_blocks(text: str) -> list[Block]:
    line_starts = [0, *(ending.end() for ending in re.finditer(r"\r\n|\r|\n", text))]
    splitter = _Splitter()
    for token in _parser().parse(text):
        if token.level == 0 and token.map:
            splitter.begin_top_level(token, line_starts[token.map[0]])
        elif token.level == 1 and token.map and token.type == "list_item_open":
            splitter.begin_item(token, line_starts[token.map[0]])
        splitter.add(token)
    splitter.end_block()
    return splitter.blocks
