"""A reply's Markdown as styled text. No link hides its address, and HTML stays text."""

from functools import cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from sidekin.telegram.text import Text, joined, plain, styled

_STYLES = {"strong": "bold", "heading": "bold", "em": "italic", "s": "strikethrough"}


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 100})
    return parser.enable(["table", "strikethrough"])


def from_markdown(source: str) -> Text:
    try:
        text = _render(SyntaxTreeNode(_parser().parse(source)), (), "")
    except RecursionError:
        text = []
    return text if plain(text).strip() else styled(source)


def _render(node: SyntaxTreeNode, styles: tuple[str, ...], indent: str) -> Text:
    if (style := _STYLES.get(node.type)) and style not in styles:
        styles = (*styles, style)
    inner = f"{indent}    " if node.type == "list_item" else indent
    parts = [_render(child, styles, inner) for child in node.children]
    inline = [run for part in parts for run in part]
    match node.type:
        case "text":
            return styled(node.content, *styles)
        case "softbreak" | "hardbreak":
            return styled(f"\n{indent}")
        case "code_inline":  # Telegram lets no other style overlap code.
            return styled(node.content, "code")
        case "fence" | "code_block":
            return styled(node.content.rstrip("\n"), "pre")
        case "hr":
            return styled("———")
        case "link" | "image":
            address = str(node.attrs.get("href") or node.attrs.get("src") or "")
            is_shown = node.markup == "autolink" or plain(inline) == address
            return inline if is_shown else joined(inline, styled(f"({address})"), between=" ")
        case "bullet_list" | "ordered_list":
            first, is_numbered = int(node.attrs.get("start", 1)), node.type == "ordered_list"
            items = (
                styled(f"{number}. " if is_numbered else "• ") + part
                for number, part in enumerate(parts, first)
            )
            return joined(*items, between=f"\n{indent}")
        case "list_item" | "thead" | "tbody":
            return joined(*parts, between=f"\n{inner}")
        case "blockquote":
            return styled("> ") + joined(*parts, between=f"\n{indent}> ")
        case "tr":
            return styled(" | ".join(map(plain, parts)))
        case "table":
            return styled("\n".join(map(plain, parts)), "pre")
        case "root":
            return joined(*parts)
    return inline
