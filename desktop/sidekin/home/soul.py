"""SOUL.md: the agent's character. It is free text, but for two labelled values."""

from dataclasses import asdict, dataclass

from sidekin.home.markdown import Markdown

SOUL_FILE = "SOUL.md"
DEFAULT_AGENT_NAME = "Sidekin"

SOUL_LABELS = {"name": ("Personality", "Name"), "voice": ("Tone", "Voice")}


@dataclass(frozen=True)
class Soul:
    name: str = DEFAULT_AGENT_NAME
    voice: str = ""


def read_soul(document: Markdown) -> Soul:
    values = {field: document.value(label) for field, (_, label) in SOUL_LABELS.items()}
    return Soul(**{field: value for field, value in values.items() if value})


def write_soul(document: Markdown, before: Soul, after: Soul) -> Markdown:
    """Write what differs between the two, so that edits made meanwhile are kept."""
    for field, value in asdict(after).items():
        if value != getattr(before, field):
            document = with_soul_value(document, SOUL_LABELS[field][1], value)
    return document


def with_soul_value(document: Markdown, label: str, value: str) -> Markdown:
    """A label is changed wherever it is. A missing one is added to its usual section."""
    usual = [section for section, each in SOUL_LABELS.values() if each == label]
    return document.with_value(label, value, *(() if document.find(label) else usual))
