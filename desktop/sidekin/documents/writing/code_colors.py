"""Code in pieces, each marked as a keyword, a text, a comment or none of those."""

from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, Literal

from sidekin.documents.writing.blocks import Code
from sidekin.home.formats.style import Palette

if TYPE_CHECKING:
    from pygments.lexer import Lexer

Role = Literal["", "keyword", "string", "comment"]
# Lexers can be very slow on long or odd input, which is left plain.
_LONGEST_CODE, _LONGEST_LINE = 20_000, 500


def role_colors(palette: Palette) -> dict[Role, str]:
    return {
        "keyword": palette.highlight,
        "string": palette.highlight_hover,
        "comment": palette.muted,
    }


def colored(code: Code) -> list[tuple[Role, str]]:
    text = code.text.expandtabs(4)
    is_short = len(text) <= _LONGEST_CODE and max(map(len, text.split("\n"))) <= _LONGEST_LINE
    lexer = _lexer(code.language.lower()) if code.language and is_short else None
    tokens = list(lexer.get_tokens(text)) if lexer else []
    if "".join(piece for _, piece in tokens) != text:  # Some lexers drop an unfinished last line.
        return [("", text)]
    runs = groupby(tokens, lambda token: _role(tuple(token[0])))
    return [(role, "".join(piece for _, piece in run)) for role, run in runs]


def _role(token_type: tuple[str, ...]) -> Role:
    if "Comment" in token_type:
        return "comment"
    if "Keyword" in token_type or "Tag" in token_type:
        return "keyword"
    return "string" if "String" in token_type else ""


@lru_cache(maxsize=64)
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import get_all_lexers, get_lexer_by_name

    # Asked first, because for an unknown name Pygments searches every installed package.
    if not any(language in names for _, names, _, _ in get_all_lexers(plugins=False)):
        return None
    return get_lexer_by_name(language, stripnl=False, ensurenl=False)
