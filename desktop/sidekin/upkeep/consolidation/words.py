"""Comparing facts by their words, which is how code checks what a model says of them."""

import re

from sidekin.memory.words import telling_terms

_OF_NO_WEIGHT = "user remember now"
_NEGATION = re.compile(r"\b(?:no|not|never|cannot|stopped|quit)\b|n['’]t\b")


def content_words(text: str) -> set[str]:
    return telling_terms(text) - telling_terms(_OF_NO_WEIGHT)


def share_within(text: str, other: str) -> float:
    """How much of `text` stands in `other`, from 0 to 1."""
    words = content_words(text)
    return len(words & content_words(other)) / len(words) if words else 0


def says_no_more(text: str, other: str) -> bool:
    return share_within(text, other) == 1 and is_negated(text) == is_negated(other)


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text.casefold()))
