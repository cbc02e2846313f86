"""When a model may keep a watched page's change from the user. In doubt, it may not."""

import re

from sidekin.home.settings import LocalProfile, Profile
from sidekin.memory.words import telling_terms

_CLAUSE = re.compile(
    r"\b(?:if|when|whenever|unless|once|as soon as|only (?:about|for|of))\b([^.,;!?\n]*)", re.I
)
# "When anything on the page changes" is no condition: it is what every watch does.
_ANY_CHANGE = telling_terms(
    "change changes changed changing update updated modified edited different differs new news "
    "added removed posted published appears happens page webpage web site website feed address "
    "link url content text anything something nothing everything there see notice find detect "
    "detected spot tell let know notify alert report say last previous time check since compared "
    "hour day week daily actually really possible needed necessary"
)
# The page by its address, or by a name such as "the school's news page".
_THE_PAGE = re.compile(
    r"\S+[.:/]\S*[a-z/]\S*"
    r"|\b(?:the|my|our|this|that) (?:(?!(?:on|in|of|at) )\S+ ){1,3}"
    r"(?:(?:web)?(?:page|site)|feed)\b",
    re.I,
)


def condition_in(instruction: str) -> str:
    """Its clauses that ask for more than a change. Only English ones are found."""
    clauses = _CLAUSE.findall(_THE_PAGE.sub("", instruction))
    return " ".join(each.strip() for each in clauses if telling_terms(each) - _ANY_CHANGE)


def may_keep_quiet(profile: Profile | None, instruction: str) -> bool:
    """A model that Sidekin runs itself is small, and says "no" by accident too often."""
    is_capable = profile is not None and not isinstance(profile, LocalProfile)
    return is_capable and bool(condition_in(instruction))
