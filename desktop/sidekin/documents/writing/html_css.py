"""The style sheet of a web page, for screens of any width and for paper."""

from sidekin.documents.writing.code_colors import role_colors
from sidekin.documents.writing.fonts import body_fonts, code_fonts, css_fonts
from sidekin.documents.writing.outline import heading_styles
from sidekin.home.formats.style import PageNumbers, Style, TextStyle

_LAYOUT = """
* { box-sizing: border-box; }
body { margin: 0; padding: 3rem 1.25rem; background: var(--white); overflow-wrap: break-word; }
main { margin: 0 auto; }
main > :first-child { margin-top: 0; }
.title { padding-bottom: 0.35em; border-bottom: 2pt solid var(--highlight); }
a { color: var(--highlight); text-underline-offset: 0.15em; }
a:hover { color: var(--highlight-hover); }
ul, ol { padding-inline-start: 1.6em; }
li, li > p, li > ul, li > ol { margin: 0.2em 0; }
li::marker { color: var(--highlight); }
li.task { list-style: none; }
li.task > p > input { margin: 0 0.5em 0 -1.4em; width: 0.9em; font: inherit; }
blockquote { padding: 0 1em; border-inline-start: 2.5pt solid var(--highlight); }
code { padding: 0.1em 0.3em; border-radius: 3px; background: var(--light-grey); font-size: 0.9em; }
pre { padding: 0.8em 1em; border-radius: 4px; white-space: pre-wrap; overflow-wrap: anywhere; }
pre code { padding: 0; background: none; font: inherit; }
.table { margin: 1em 0 1.25em; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.45em 0.7em; text-align: start; vertical-align: top; }
td { border-bottom: 1px solid var(--border); }
tbody tr:nth-child(even) td { background: var(--light-grey); }
.center { text-align: center; }
.right { text-align: end; }
.long { overflow-wrap: anywhere; min-width: 14em; }
figure { margin: 1.25em 0; text-align: center; }
figure img { max-width: 100%; height: auto; }
figure.chart { text-align: start; }
figure.chart svg { display: block; max-width: 680px; margin-top: 0.3em; }
figure.chart figcaption { font: inherit; font-weight: 700; color: inherit; }
hr { margin: 1.75em 0; border: 0; border-top: 1px solid var(--border); }
.page-break { break-after: page; }
@media (max-width: 480px) { body { padding-top: 1.5rem; } }
@media print {
  body { padding: 0; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
  main { max-width: none; }
  h1, h2, h3, h4, h5, h6 { break-after: avoid; }
  figure, tr { break-inside: avoid; }
  .table { overflow: visible; }
  .wide th, .wide td { padding: 0.3em; font-size: 7pt; overflow-wrap: anywhere; min-width: 0; }
}
"""


def style_sheet(style: Style) -> str:
    palette, page = style.palette, style.page
    colors = " ".join(f"--{name.replace('_', '-')}: {hex};" for name, hex in vars(palette).items())
    headings = (".title", *(f".level-{rank}" for rank in range(1, 7)))
    spaced = {
        **dict(zip(headings, heading_styles(style), strict=True)),
        "blockquote": style.quote,
        "pre": style.code,
        "figcaption": style.caption,
    }
    margins = (page.margin_top, page.margin_right, page.margin_bottom, page.margin_left)
    numbers = ""
    if page.page_numbers is not PageNumbers.NONE:
        place = page.page_numbers.lower().replace(" ", "-")
        numbers = f"@{place} {{ content: counter(page); {_look(style.caption)} }} "
    rules = [
        f":root {{ {colors} }}",
        f"body {{ font-family: {css_fonts(body_fonts(style))}; {_look(style.body)} }}",
        f"code, pre {{ font-family: {css_fonts(code_fonts(style))}; }}",
        f"main {{ max-width: {page.content_width / 0.75:.0f}px; }}",
        f"p, ul, ol {{ {_space(style.body)} }}",
        "pre { background: var(--light-grey); }",
        *(f"{name} {{ {_look(text)} {_space(text)} }}" for name, text in spaced.items()),
        f"th {{ {_look(style.table_header)} }}",
        f"td {{ {_look(style.table_cell)} }}",
        *(f".{role} {{ color: {color}; }}" for role, color in role_colors(palette).items()),
        f"@page {{ size: {page.width:.1f}pt {page.height:.1f}pt; "
        f"margin: {' '.join(f'{margin:.1f}pt' for margin in margins)}; {numbers}}}",
    ]
    return "\n".join(rules) + _LAYOUT


def _look(text: TextStyle) -> str:
    return (
        f"font-size: {text.size:g}pt; font-weight: {text.weight}; color: {text.color}; "
        f"font-style: {'italic' if text.italic else 'normal'}; line-height: {text.line_height:g};"
    ) + (f" background: {text.background};" if text.background else "")


def _space(text: TextStyle) -> str:
    return f"margin: {text.space_before:g}pt 0 {text.space_after:g}pt;"
