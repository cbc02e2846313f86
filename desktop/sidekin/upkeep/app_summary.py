"""An app as a list of apps shows it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class AppSummary:
    name: str
    title: str
    folder: str
    problem: str
    description: str = ""
    records: int = 0
    collections: dict[str, str] = field(default_factory=dict)
    """The label of each, by its name."""
    views: tuple[str, ...] = ()
    """Empty if the app cannot be opened."""
    color: str = "#6B7280"
    text_color: str = "#FFFFFF"
    has_script: bool = False
