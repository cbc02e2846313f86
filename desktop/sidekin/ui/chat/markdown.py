"""A reply's Markdown as blocks of HTML that cannot load or run anything, or disguise a link."""

import html
import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import urlsplit

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# Prose is cut into blocks of about this size, so that streaming redraws only the last.
BLOCK_CHARACTERS = 1500
# Lists and tables are cut later, since text can be selected only within a block.
LIST_CHARACTERS = 2500
TABLE_ROWS = 20
# The parser's first rules find the blocks. The others read the text in them, at far more cost.
_BLOCK_RULES = 2
_OPENING_FENCE = re.compile(r"(`{3,}|~{3,})[^\n]*\n")
_LOADING = threading.Lock()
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
    lead: str = ""
    """What must be parsed ahead of `start`: the heading of the table that this is a part of."""
    is_growing: bool = False
    """Code that is still being written, and has only been added to."""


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


def _inline(renderer: Any, tokens: Sequence["Token"], options: Any, env: Any) -> str:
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


def load_parser() -> "MarkdownIt":
    """It takes 2 MiB, which an app that has only been in the tray does without."""
    with _LOADING:  # A second thread would find mdurl's tables half filled, and fail.
        return _parser()


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default", {"html": False, "breaks": True, "linkify": True})
    assert parser.linkify is not None
    parser.linkify.set({"fuzzy_link": False})  # Or every notes.md would be a site in Moldova.
    renderer: Any = parser.renderer
    renderer.renderInline = lambda *arguments: _inline(renderer, *arguments)
    parser.add_render_rule("table_open", lambda *_: '<table cellspacing="0" cellpadding="6">')
    parser.render("https://example.org")  # Its patterns are compiled on first use.
    return parser


def _apply_rules(
    rules: slice, source: str, references: dict[str, Any], tokens: list["Token"]
) -> list["Token"]:
    from markdown_it.rules_core import StateCore

    state = StateCore(source, load_parser(), references, tokens)
    for rule in state.md.core.ruler.getRules("")[rules]:
        rule(state)
    return state.tokens


class _Splitter:
    """Code and tables get blocks of their own. A list that one interrupts carries on after it."""

    def __init__(self, references: dict[str, Any]) -> None:
        self.blocks: list[Block] = []
        self.start, self.lead = 0, ""
        self._references = references
        self._tokens: list[Token] = []
        self._lists: list[Token] = []
        self._lists_written = 0
        self._number = ""
        self._table_head: list[Token] = []
        self._table_rows = 0

    def begin_top_level(self, token: "Token", position: int) -> None:
        stands_alone = token.type in ("fence", "code_block", "table_open")
        if stands_alone or position - self.start > BLOCK_CHARACTERS:
            self.end_block()
        if not self._has_content:
            self.start, self.lead, self._tokens = position, "", []

    def begin_item(self, token: "Token", position: int) -> None:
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

    def begin_row(self, position: int, heading: str) -> None:
        """Of a table's body. With no `heading` it is nested, and cannot be read from its middle."""
        if self._table_rows and self._table_rows % TABLE_ROWS == 0:
            self._tokens.append(
                self._table_head[-1].copy(type="table_close", tag="table", nesting=-1)
            )
            self.end_block("table")
            self._tokens = [*self._table_head]
            if heading:
                self.start, self.lead = position, heading
        self._table_rows += 1

    @property
    def is_in_table_body(self) -> bool:
        return bool(self._table_head)

    def add(self, token: "Token") -> None:
        match token.type:
            case "fence" | "code_block":
                self.end_block()
                language = "".join(token.info.split()[:1])
                self.blocks.append(Block(self.start, token.content.rstrip("\n"), "code", language))
                return
            case "table_open":
                self.end_block()
            case "tbody_open":
                self._table_head, self._table_rows = [*self._tokens, token], 0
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
            parser = load_parser()
            unread = [each for each in self._tokens if each.type == "inline" and not each.children]
            _apply_rules(slice(_BLOCK_RULES, None), "", self._references, unread)
            content = parser.renderer.render(self._tokens, parser.options, {kind: True})
            self.blocks.append(Block(self.start, content, kind, lead=self.lead))
        self._tokens, self._lists_written = [], 0

    @property
    def _has_content(self) -> bool:
        return any(token.type in ("inline", "hr") for token in self._tokens)


def split_blocks(text: str, start: int = 0, lead: str = "") -> Iterator[Block]:
    """From a block's `start` and `lead`. The text in each is read only when it is asked for."""
    source, offset = lead + text[start:], start - len(lead)
    line_starts = [0, *(ending.end() for ending in re.finditer(r"\r\n|\r|\n", source)), len(source)]
    references: dict[str, Any] = {}
    splitter, heading = _Splitter(references), ""
    for token in _apply_rules(slice(_BLOCK_RULES), source, references, []):
        line = token.map[0] if token.map else None
        if line is not None:
            position = offset + line_starts[line]
            if token.type == "table_open":
                heading = "" if token.level else source[line_starts[line] : line_starts[line + 2]]
            if token.level == 0:
                splitter.begin_top_level(token, position)
                if lead and line == 0:
                    splitter.start, splitter.lead = start, lead
            elif token.level == 1 and token.type == "list_item_open":
                splitter.begin_item(token, position)
            elif token.type == "tr_open" and splitter.is_in_table_body:
                splitter.begin_row(position, heading)
        splitter.add(token)
        yield from splitter.blocks
        splitter.blocks.clear()
    splitter.end_block()
    yield from splitter.blocks


def first_unsettled(blocks: Sequence[Block], text: str) -> int:
    """Which of the blocks of `text` is the first that more text could change."""
    starts = [block.start for block in blocks]
    if len(blocks) < 2:
        return 0
    # Three whole lines are a table or code for good. Prose may still join what is before it.
    stands_alone = blocks[-1].kind != "prose" and text.count("\n", starts[-1]) >= 3
    return starts.index(starts[-1] if stands_alone and starts[-1] != starts[-2] else starts[-2])


def grown_code(block: Block, text: str) -> Block | None:
    """The last block with all that has come since, if that cannot have closed its fence."""
    opening = _OPENING_FENCE.match(text, block.start) if block.kind == "code" else None
    if opening and block.content:
        code = text[opening.end() :]
        if not any(mark in code for mark in (opening[1], "\r", "\0")):
            return replace(block, content=code.rstrip("\n"), is_growing=True)
    return None
