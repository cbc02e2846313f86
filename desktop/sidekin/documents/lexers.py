"""Pygments' lexer for the language that a block of code names."""

from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pygments.lexer import Lexer


@lru_cache(maxsize=64)
def lexer_for(language: str, *, ends_last_line: bool = False) -> "Lexer | None":
    from pygments.lexers import get_all_lexers, get_lexer_by_name

    # Asked first, because for an unknown name Pygments searches every installed package.
    if not any(language.lower() in names for _, names, _, _ in get_all_lexers(plugins=False)):
        return None
    return get_lexer_by_name(language, stripnl=False, ensurenl=ends_last_line)
