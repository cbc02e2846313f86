"""Code in pieces, each marked as a keyword, a text, a comment or none of those."""

from itertools import groupby
from typing import Literal

from sidekin.documents.lexers import lexer_for
from sidekin.documents.writing.blocks import Code
from sidekin.home.formats.style import Palette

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
    lexer = lexer_for(code.language) if code.language and is_short else None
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
