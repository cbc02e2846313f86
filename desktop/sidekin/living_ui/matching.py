"""Which of some names is meant. What gets stored is matched more strictly than a field's name."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import TypeVar

from sidekin.core.wording import one_line, slug

T = TypeVar("T")
# With one of these, a name no longer says what the rest of it says.
_DENIAL = re.compile(
    r"no|not|non|none|never|un|without|out|ex|cannot|almost|nearly|half|part(ial)?ly"
    r"|(do|does|did|is|was|has|have|wo|ca)nt|nicht|kein|pas|sans|sin|niet|não"
)
_OPPOSITE = re.compile(r"^(un|non|in|im|dis|de)")
_SIGNS = re.compile(r"[+<>]|(?<=\w)[-#](?!\w)|(?<!\w)-(?=\d)")


def is_same_name(one: str, other: str) -> bool:
    return one_line(one).casefold() == one_line(other).casefold()


def worded(words: str, options: Iterable[tuple[str, T]]) -> list[T]:
    """Those that are named so, or else have all of its words and do not deny them."""
    # A+ is not A-, though their words are the same.
    signs, wanted = _SIGNS.findall(words), _key(words)
    keyed = [(_key(name), option) for name, option in options if _SIGNS.findall(name) == signs]
    if exact := [option for key, option in keyed if key == wanted]:
        return exact
    parts = set(wanted.split("-"))
    return [option for key, option in keyed if parts <= set(key.split("-")) and _agree(key, wanted)]


def spelled_alike(words: str, options: Iterable[tuple[str, T]]) -> list[T]:
    keyed, wanted = [(_key(name), option) for name, option in options], _key(words)
    # Flat 12 is no slip for Flat 13.
    alike = {key for key, _ in keyed if re.findall(r"\d+", key) == re.findall(r"\d+", wanted)}
    close = get_close_matches(wanted, alike, cutoff=0.85)
    return [option for key, option in keyed if key in close and _agree(key, wanted)]


def meant(words: str, options: Iterable[tuple[str, T]]) -> list[T]:
    """For the names of apps, lists and fields, in which a slip of spelling is forgiven."""
    listed = [*options]
    return worded(words, listed) or spelled_alike(words, listed)


def _key(name: str) -> str:
    return slug(name, 500) or name


def _agree(one: str, other: str) -> bool:
    differing = set(one.split("-")) ^ set(other.split("-"))
    is_opposite = any(_OPPOSITE.sub("", word) in differing - {word} for word in differing)
    return not is_opposite and not any(map(_DENIAL.fullmatch, differing))
