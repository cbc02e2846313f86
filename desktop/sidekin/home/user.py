"""USER.md: who the user is, in a fixed schema."""

import re
from dataclasses import asdict, dataclass
from datetime import tzinfo
from zoneinfo import ZoneInfo

from sidekin.core.errors import SidekinError
from sidekin.home.markdown import Markdown
from sidekin.home.places import clean_zone, system_zone

USER_FILE = "USER.md"

_LABELS = {
    "full_name": ("Identity", "Full Name"),
    "preferred_name": ("Identity", "Preferred Name"),
    "email": ("Identity", "Email"),
    "location": ("Identity", "Location"),
    "timezone": ("Identity", "Timezone"),
    "job": ("Identity", "Job"),
    "language": ("Communication Preferences", "Language"),
    "tone": ("Communication Preferences", "Preferred Tone"),
    "response_style": ("Communication Preferences", "Response Style"),
    "messaging_platform": ("Communication Preferences", "Preferred Messaging Platform"),
    "proactivity": ("Agent Interaction", "Prefer Proactive Assistance"),
    "approval_required_for": ("Agent Interaction", "Approval Required For"),
}
_SECTIONS = {"life_goals": "Life Goals", "personality": "Personality"}
_PLACEHOLDER = re.compile(r"\((ask the user|infer from)[^)]*\)", re.IGNORECASE)


@dataclass(frozen=True)
class UserProfile:
    """What is not known is empty."""

    full_name: str = ""
    preferred_name: str = ""
    email: str = ""
    location: str = ""
    timezone: str = ""
    job: str = ""
    language: str = ""
    tone: str = ""
    response_style: str = ""
    messaging_platform: str = ""
    proactivity: str = ""
    approval_required_for: str = ""
    life_goals: str = ""
    personality: str = ""

    @property
    def name(self) -> str:
        return self.preferred_name.strip() or self.full_name.strip()

    @property
    def zone(self) -> tzinfo:
        """The system's zone stands in for one that is missing or wrong. `doctor` reports that."""
        try:
            return ZoneInfo(clean_zone(self.timezone) if self.timezone else system_zone())
        except SidekinError:
            return ZoneInfo(system_zone())


def read_user(document: Markdown) -> UserProfile:
    values = {field: _written(document, field) for field in (*_LABELS, *_SECTIONS)}
    return UserProfile(**{f: "" if _PLACEHOLDER.fullmatch(v) else v for f, v in values.items()})


def write_user(document: Markdown, before: UserProfile, after: UserProfile) -> Markdown:
    """Write what differs between two profiles, so that edits made meanwhile are kept.

    Placeholders that remain are emptied, because the file is sent with every request.
    """
    for field, value in asdict(after).items():
        if value == getattr(before, field) and not _PLACEHOLDER.fullmatch(
            _written(document, field)
        ):
            continue
        if field in _SECTIONS:
            document = document.with_section(value, _SECTIONS[field])
        else:
            document = document.with_value(_LABELS[field][1], value, *_place(document, field))
    return document


def _place(document: Markdown, field: str) -> tuple[str, ...]:
    """A label's own section, unless someone has moved the label or renamed the section."""
    section, label = _LABELS[field]
    moved = document.value(label, section) is None and document.value(label) is not None
    return () if moved else (section,)


def _written(document: Markdown, field: str) -> str:
    if field in _SECTIONS:
        return (document.section(_SECTIONS[field]) or "").strip()
    return document.value(_LABELS[field][1], *_place(document, field)) or ""
