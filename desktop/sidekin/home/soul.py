"""SOUL.md: the agent's character. It is free text, but for two labelled values."""

from dataclasses import asdict, dataclass

from sidekin.home.markdown import Markdown

SOUL_FILE = "SOUL.md"
DEFAULT_AGENT_NAME = "Sidekin"

_LABELS = {"name": ("Personality", "Name"), "voice": ("Tone", "Voice")}


@dataclass(frozen=True)
class Soul:
    name: str = DEFAULT_AGENT_NAME
    voice: str = ""


def read_soul(document: Markdown) -> Soul:
    values = {field: document.value(label) for field, (_, label) in _LABELS.items()}
    return Soul(**{field: value for field, value in values.items() if value})


def write_soul(document: Markdown, before: Soul, after: Soul) -> Markdown:
    """Write what differs between the two, so that edits made meanwhile are kept."""
    for field, value in asdict(after).items():
        if value != getattr(before, field):
            section, label = _LABELS[field]
            within = (section,) if document.value(label) is None else ()
            document = document.with_value(label, value, *within)
    return document
