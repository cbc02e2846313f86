"""A reply's Markdown as blocks of HTML that cannot load or run anything, or disguise a link."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

# Prose is cut into blocks of about this size, so that streaming redraws only the last.
BLOCK_CHARACTERS = 1500
LONGEST_HIGHLIGHTED = 12_000


@dataclass(frozen=True)
class Block:
    start: int
    """Where it begins in the text."""
    content: str
    """HTML, or the code itself."""
    language: str | None = None
    """None for prose."""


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


def split_blocks(text: str) -> list[Block]:
    parser = _parser()
    line_starts = [0, *(ending.end() for ending in re.finditer(r"\r\n|\r|\n", text))]
    blocks: list[Block] = []
    prose: list[Token] = []
    start = 0

    def end_prose() -> None:
        if prose:
            blocks.append(Block(start, parser.renderer.render(prose, parser.options, {})))
            prose.clear()

    for token in parser.parse(text):
        if token.type in ("th_open", "td_open"):  # Given a style, Qt drops a cell's borders.
            alignment = str(token.attrs.pop("style", "left"))
            token.attrs["align"] = alignment.removeprefix("text-align:")
        if token.level == 0 and token.map:
            position = line_starts[token.map[0]]
            if token.type in ("fence", "code_block"):
                end_prose()
                language = "".join(token.info.split()[:1])
                blocks.append(Block(position, token.content.rstrip("\n"), language))
                continue
            if position - start > BLOCK_CHARACTERS:
                end_prose()
            if not prose:
                start = position
        prose.append(token)
    end_prose()
    return blocks


def highlight(code: str, language: str, *, dark: bool) -> str:
    if not language or len(code) > LONGEST_HIGHLIGHTED:
        return html.escape(code)
    import pygments
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return html.escape(code)
    style = "github-dark" if dark else "default"
    formatter = HtmlFormatter(nowrap=True, noclasses=True, style=style)
    return pygments.highlight(code, lexer, formatter).removesuffix("\n")
