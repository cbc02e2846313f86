"""The word that is being typed: where it starts, and how it is likely to end."""

import re
from collections.abc import Iterable

# Scripts from U+2E80 up put no spaces between words, and have no half-typed ones.
_UNFINISHED = re.compile(r"[!-\u2e7f]{0,40}")


def before_last_word(text: str) -> str:
    """All of it, if it ends in a space."""
    unfinished = _UNFINISHED.match(text[:-41:-1])
    return text[: len(text) - (unfinished.end() if unfinished else 0)]


def with_last_word_finished(text: str, likely_words: Iterable[str]) -> str:
    """By the first of them that fits. Each begins with its space, as a model's tokens do."""
    before = before_last_word(text).rstrip()
    begun = text[len(before) :]
    return before + next((word for word in likely_words if begun and word.startswith(begun)), begun)
