"""One web page that needs no other file, runs nothing and fetches nothing."""

import base64
from collections.abc import Iterable
from html import escape

from sidekin.documents.writing import blocks
from sidekin.documents.writing.blocks import Block, Document, Text, plain
from sidekin.documents.writing.chart_svg import chart_svg
from sidekin.documents.writing.code_colors import colored
from sidekin.documents.writing.html_css import style_sheet
from sidekin.documents.writing.inert_page import opening
from sidekin.documents.writing.measuring import chart_size
from sidekin.documents.writing.outline import TITLE, has_title
from sidekin.documents.writing.scripts import is_right_to_left, language_of
from sidekin.home.formats.style import Style

_CHART_WIDTH = 400.0  # It is scaled to the screen, and its labels must stay legible on a phone.
_LONG_CELL = 40
_MANY_COLUMNS = 8


def write(document: Document, style: Style) -> bytes:
    start = opening(language_of(document.source) or "und")
    return f"""{start}<title>{escape(document.title or "Document")}</title>
<style>
{style_sheet(style)}</style>
</head>
<body>
<main>
{_Page(document, style).draw(document.blocks)}
</main>
</body>
</html>
""".encode()


class _Page:
    def __init__(self, document: Document, style: Style) -> None:
        self._style = style
        self._has_title = has_title(document)

    def draw(self, content: Iterable[Block]) -> str:
        return "\n".join(map(self._block, content))

    def _block(self, block: Block) -> str:
        match block:
            case blocks.Heading(level, text):
                rank = level - self._has_title
                name = "title" if rank == TITLE else f"level-{rank}"
                return f'<h{level} class="{name}"{_direction(block)}>{_text(text)}</h{level}>'
            case blocks.Paragraph(text):
                return f"<p{_direction(block)}>{_text(text)}</p>"
            case blocks.Items(items, start):
                tag, first = ("ul", "") if start is None else ("ol", f' start="{start}"')
                inner = "\n".join(map(self._item, items))
                return f"<{tag}{first}{_direction(block)}>\n{inner}\n</{tag}>"
            case blocks.Quote(content):
                return f"<blockquote{_direction(block)}>\n{self.draw(content)}\n</blockquote>"
            case blocks.Table():
                return _table(block)
            case blocks.Code():
                pieces = (
                    f'<span class="{role}">{escape(text)}</span>' if role else escape(text)
                    for role, text in colored(block)
                )
                return f'<pre dir="ltr"><code>{"".join(pieces)}</code></pre>'
            case blocks.Picture(data, kind, width, height, caption):
                return (
                    f'<figure><img alt="{escape(caption)}" width="{width}" height="{height}" '
                    f'src="data:image/{kind};base64,{base64.b64encode(data).decode()}">'
                    f"{_caption(caption)}</figure>"
                )
            case blocks.Chart():
                size = chart_size(_CHART_WIDTH, self._style.page)
                drawing = chart_svg(block, self._style, *size)
                return f'<figure class="chart">{_caption(block.title)}{drawing}</figure>'
            case blocks.Rule():
                return "<hr>"
            case blocks.PageBreak():
                return '<div class="page-break"></div>'

    def _item(self, item: blocks.Item) -> str:
        inner = self.draw(item.blocks)
        if item.done is None:
            return f"<li>{inner}</li>"
        box = f'<input type="checkbox" disabled{" checked" * item.done}>'
        return f'<li class="task">{inner.replace(">", f">{box}", 1)}</li>'


def _table(table: blocks.Table) -> str:
    def row(cells: tuple[Text, ...], tag: str, scope: str = "") -> str:
        parts = []
        for cell, alignment in zip(cells, table.alignments, strict=True):
            names = [alignment] * (alignment != "left") + ["long"] * (len(plain(cell)) > _LONG_CELL)
            named = f' class="{" ".join(names)}"' if names else ""
            parts.append(f"<{tag}{scope}{named}>{_text(cell)}</{tag}>")
        return f"<tr>{''.join(parts)}</tr>\n"

    head = row(table.header, "th", ' scope="col"') if any(table.header) else ""
    body = "".join(row(cells, "td") for cells in table.rows)
    wide = " wide" * (len(table.header) > _MANY_COLUMNS)
    return (
        f'<div class="table{wide}"{_direction(table)}><table>\n'
        f"<thead>{head}</thead>\n<tbody>\n{body}</tbody>\n</table></div>"
    )


def _text(text: Text) -> str:
    parts = []
    for span in text:
        html = escape(span.text, quote=False).replace("\n", "<br>\n")
        for tag, applies in (
            ("code", span.code),
            ("s", span.struck),
            ("em", span.italic),
            ("strong", span.bold),
        ):
            html = f"<{tag}>{html}</{tag}>" if applies else html
        parts.append(f'<a href="{escape(span.link)}">{html}</a>' if span.link else html)
    return "".join(parts)


def _caption(text: str) -> str:
    return f'<figcaption dir="auto">{escape(text)}</figcaption>' if text else ""


def _direction(block: Block) -> str:
    return ' dir="rtl"' if is_right_to_left(blocks.wording(block)) else ""
