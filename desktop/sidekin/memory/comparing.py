"""Comparing facts by their words, which is how code checks what a model says of them."""

import re

from sidekin.memory.words import telling_terms, terms_of

# A fact with less than this of the user's words in it is the model's own reading.
OBSERVED_FROM = 0.6

# Whether a fact says "I" or "the user" makes no difference. "Before" and "after" do.
_OF_NO_WEIGHT = "a an the i my me user am is are have has do does that now remember"
_NEGATION = re.compile(r"\b(?:no|not|never|cannot|stopped|quit)\b|n['’]t\b")


def share_within(text: str, other: str) -> float:
    """How much of `text` stands in `other`, from 0 to 1."""
    words = telling_terms(text).difference(terms_of(_OF_NO_WEIGHT))
    return len(words & telling_terms(other)) / len(words) if words else 0


def says_no_more(text: str, other: str) -> bool:
    """Its words stand in `other` in the same order, and are said of the same subject."""
    rest = iter(_sequence(other))
    is_within = all(term in rest for term in _sequence(text))
    return is_within and begins_alike(text, other) and _is_negated(text) == _is_negated(other)


def begins_alike(text: str, other: str) -> bool:
    """A fact about the user and one about their sister do not."""
    return _sequence(text)[:1] == _sequence(other)[:1]


def _sequence(text: str) -> list[str]:
    light = terms_of(_OF_NO_WEIGHT)
    return [term for term in terms_of(text) if term not in light]


def _is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text.casefold()))
