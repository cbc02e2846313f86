"""What one section of FORMAT.md says, and exactly where it says it."""

from dataclasses import dataclass, field
from typing import Any

from sidekin.home.formats.format_settings import SETTINGS
from sidekin.home.markdown import Heading, Item, Passage, Row, Table


@dataclass(frozen=True)
class Statement:
    label: str
    value: Passage
    meaning: Any
    """None if the value cannot be read."""
    whole: Passage
    """The words that go when the value is removed."""
    holder: Item | Row | None
    replaceable: bool = True
    """False where another value would not make sense in the same words."""


@dataclass
class SectionReading:
    name: str
    headings: list[Heading] = field(default_factory=list)
    """Its own heading, and then those of its subsections."""
    labelled: list[Statement] = field(default_factory=list)
    implied: list[Statement] = field(default_factory=list)
    """From tables, CSS and prose. A labelled value wins over these."""
    echoes: list[Statement] = field(default_factory=list)
    """Fonts and colours restated as examples. They would hide a change to the global section."""
    role_tables: list[Table] = field(default_factory=list)
    rules: dict[Heading, list[Item]] = field(default_factory=dict)
    same_as: dict[str, str] = field(default_factory=dict)
    """For a group of settings, another type that this one follows."""

    @property
    def statements(self) -> list[Statement]:
        return self.labelled + self.implied


def read_statement(
    label: str,
    passage: Passage,
    holder: Item | Row | None,
    whole: Passage | None = None,
    replaceable: bool = True,
) -> Statement:
    """With no `whole`, removing it takes just the value."""
    value, meaning = SETTINGS[label].type.read(passage)
    return Statement(label, value, meaning, whole or value, holder, replaceable)
