"""USER.md: who the user is, in a fixed schema."""

import re
from dataclasses import asdict, dataclass
from datetime import tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from sidekin.core.errors import SidekinError
from sidekin.home.formats.fields import Control, Field, match_name
from sidekin.home.markdown import Markdown, name_key
from sidekin.home.places import clean_zone, system_zone
from sidekin.home.problems import Problem

USER_FILE = "USER.md"
MESSAGING_PLATFORMS = {"This computer": "This computer", "Telegram": "Telegram (pair in Settings)"}
"""Those by which Sidekin can reach the user, and how a form offers each."""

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
_PLACEHOLDER = re.compile(r"\((ask the user|infer from|not set|none yet)[^)]*\)", re.IGNORECASE)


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


@lru_cache(maxsize=2)
def user_in(text: str) -> UserProfile:
    """For what every turn asks of USER.md again, such as the time zone."""
    return read_user(Markdown(text))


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
        document = _with_field(document, field, value)
    return document


def user_fields(document: Markdown) -> list[Field]:
    """The schema's fields, with placeholders as empty, then any labels of the user's own."""
    profile, fields = asdict(read_user(document)), []
    for name, (section, label) in _LABELS.items():
        found = document.find(label, *_place(document, name))
        line = found.lines.start + 1 if found else None
        fields.append(
            Field(label, label, section, Control.LINE, profile[name], profile[name], (), line)
        )
    for name, title in _SECTIONS.items():
        fields.append(Field(title, title, title, Control.PARAGRAPHS, profile[name], profile[name]))
    taken = {name_key(field.label) for field in fields}
    in_paragraphs = {
        each.lines for title in _SECTIONS.values() for each in document.labelled(title)
    }
    for each in document.labelled():
        if (
            each.emphasised
            and each.lines not in in_paragraphs
            and name_key(each.label) not in taken
        ):
            taken.add(name_key(each.label))
            label, line = each.label, each.lines.start + 1
            fields.append(
                Field(label, label, "Other", Control.LINE, each.text, each.text, (), line)
            )
    return fields


def with_user_value(document: Markdown, key: str, value: str) -> Markdown:
    """`key` is a field's label, alone or after its section and a slash."""
    labels = [field.label for field in user_fields(document)]
    in_sections = {name_key(section + label): label for section, label in _LABELS.values()}
    label = in_sections.get(name_key(key)) or match_name(key, labels, USER_FILE)
    names = {each: name for name, (_, each) in _LABELS.items()}
    name = (names | {title: name for name, title in _SECTIONS.items()}).get(label)
    if name is None:
        return document.with_value(label, value)
    if value.strip() == getattr(read_user(document), name):
        return document
    if name == "timezone" and value.strip():
        value = clean_zone(value)
    return _with_field(document, name, value)


def user_problems(document: Markdown) -> list[Problem]:
    zone = next(field for field in user_fields(document) if field.label == "Timezone")
    try:
        if zone.value:
            clean_zone(zone.value)
    except SidekinError as error:
        return [Problem(zone.line or 1, str(error))]
    return []


def _with_field(document: Markdown, field: str, value: str) -> Markdown:
    if field in _SECTIONS:
        return document.with_section(value, _SECTIONS[field])
    return document.with_value(_LABELS[field][1], value, *_place(document, field))


def _place(document: Markdown, field: str) -> tuple[str, ...]:
    """A label's own section, unless someone has moved the label or renamed the section."""
    section, label = _LABELS[field]
    moved = document.value(label, section) is None and document.value(label) is not None
    return () if moved else (section,)


def _written(document: Markdown, field: str) -> str:
    if field in _SECTIONS:
        return (document.section(_SECTIONS[field]) or "").strip()
    return document.value(_LABELS[field][1], *_place(document, field)) or ""
