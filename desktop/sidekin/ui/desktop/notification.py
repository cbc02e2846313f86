"""What a desktop notification says, and what can be done with it."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from PySide6.QtGui import QTextDocument

LONGEST_TITLE = 80
LONGEST_BODY = 240


@dataclass(frozen=True)
class Notification:
    key: str
    """Another with the same key replaces it, and it is withdrawn by this."""
    title: str
    body: str
    open: Callable[[], object]
    """What a click does."""
    actions: Mapping[str, Callable[[], object]] = field(default_factory=dict)
    """Buttons by their words, where the desktop has them. So `open` must lead to the same."""
    discreet_title: str = "Sidekin has something for you"
    """All that it says to a user who has content left out."""
    stays: bool = False
    """Until it is dealt with, and not only for a few seconds."""


def one_line(text: str, longest: int) -> str:
    """Without control characters, some of which the session bus refuses to carry."""
    line = " ".join(text[: longest * 8].split())
    line = "".join(each for each in line if unicodedata.category(each) not in ("Cc", "Cs"))
    return line if len(line) <= longest else f"{line[: longest - 1].rstrip()}…"


def plain(markdown: str) -> str:
    """Its opening words, without the asterisks. HTML stays text, as it does in the chat."""
    features = QTextDocument.MarkdownFeature
    document = QTextDocument()
    document.setMarkdown(
        markdown[: LONGEST_BODY * 8], features.MarkdownDialectGitHub | features.MarkdownNoHTML
    )
    return document.toPlainText().replace("\N{OBJECT REPLACEMENT CHARACTER}", "")
