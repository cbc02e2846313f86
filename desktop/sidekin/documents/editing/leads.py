"""What a reader puts before a paragraph's own words: its place, its rank, its bullet or number."""

import re
from typing import NamedTuple

_LEAD = re.compile(
    r"\s*(?:(?:Header|Footer|Notes): \s*)?(?:(#+) )?"
    r"((?:[-*•☐☑]|\d+(?:\.\d+)+\.?|\(?(?:\d+|[a-zA-Z]|[ivx]+|[IVX]+)[.)]) )?"
)
BULLET = "-"


class Lead(NamedTuple):
    rank: int
    marker: str
    """With the space after it."""
    words: str

    @property
    def form(self) -> str:
        """The same for every item of a list: "1" for 2. and 3), "1.1" for 4.2, "a" for (iv)."""
        form = self.marker.strip("(). ")
        for pattern, sign in ((r"\d+", "1"), ("[a-z]+", "a"), ("[A-Z]+", "A"), ("[*•]", BULLET)):
            form = re.sub(pattern, sign, form)
        return form

    def text_beside(self, automatic: str) -> str:
        """The marker is left out only where the program draws one of that form."""
        is_drawn = automatic and self.form in (automatic, BULLET)
        return self.words if is_drawn else self.marker + self.words


def lead_of(typed: str) -> Lead:
    found = _LEAD.match(typed)
    assert found
    return Lead(len(found[1] or ""), found[2] or "", typed[found.end() :])
