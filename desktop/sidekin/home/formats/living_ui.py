"""GLOBAL_LIVING_UI.md: how the small apps that the agent builds look and behave."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.home.formats.design_tokens import (
    BACKGROUNDS,
    RADII,
    SPACINGS,
    DesignTokens,
    Preferences,
    design_tokens,
)
from sidekin.home.formats.fields import Control, Field, RuleList, match_name
from sidekin.home.formats.measures import LENGTH, parse_length
from sidekin.home.formats.style import contrast
from sidekin.home.formats.value_types import (
    COLOR,
    SWITCH,
    WHOLE,
    ValueType,
    choice,
    parse_fonts,
)
from sidekin.home.markdown import Item, Markdown, Passage, name_key
from sidekin.home.paths import bundled
from sidekin.home.problems import Problem

LIVING_UI_FILE = "GLOBAL_LIVING_UI.md"
PREFERENCES = "Design Preferences"
ENFORCED, OPTIONAL, CUSTOM = "Always Enforced", "Optional Rules", "Custom Rules"
SYSTEM_FONT = "System"

_NAMED_RADIUS = choice({name: words for name, (words, _) in RADII.items()})


def _parse_radius(text: str) -> str:
    """A length stands for the nearest choice."""
    if not re.match(rf"(?:{LENGTH}|\d+$)", text, re.IGNORECASE):
        return str(_NAMED_RADIUS.parse(text))
    pixels = parse_length(text, "px") / 0.75
    return min(RADII, key=lambda name: abs(RADII[name][1] - pixels))


def _parse_font(text: str) -> tuple[str, ...]:
    if re.match(r"(?i)(?:follow |use )?(?:the )?(?:system|default)\b", text):
        return (SYSTEM_FONT,)
    return parse_fonts(text.partition("(")[0].strip(" .")) or (SYSTEM_FONT,)


# A remark beside a choice describes that choice, so an edit replaces both. One by a colour stays.
_TYPES = {
    "Primary Color": COLOR,
    "Secondary Color": COLOR,
    "Accent Color": COLOR,
    "Background Style": choice(BACKGROUNDS),
    "Theme Mode": choice({"System": r"system|auto\w*|default", "Light": "light", "Dark": "dark"}),
    "Font Family": ValueType(
        Control.FONT, (WHOLE,), _parse_font, "System or the name of a font", (SYSTEM_FONT,)
    ),
    "Border Radius": ValueType(
        Control.CHOICE, (WHOLE,), _parse_radius, _NAMED_RADIUS.hint, tuple(RADII)
    ),
    "Spacing": choice({name: words for name, (words, _) in SPACINGS.items()}),
}


@dataclass(frozen=True)
class _Written:
    value: Passage
    meaning: Any
    line: int


@cache
def _template() -> "LivingUi":
    return LivingUi(Markdown((bundled("templates") / LIVING_UI_FILE).read_text("utf-8")))


class LivingUi:
    """One reading of the document. Each change gives a new document, to be read afresh."""

    def __init__(self, document: Markdown) -> None:
        self.document = document
        self._written: dict[str, _Written] = {}
        for label, kind in _TYPES.items():
            if found := document.find(label, PREFERENCES) or document.find(label):
                value, meaning = kind.read(found.passage)
                self._written[label] = _Written(value, meaning, found.lines.start + 1)

    @property
    def preferences(self) -> Preferences:
        """One that is missing or unreadable is as in our template."""
        return Preferences(*(self._used(label).meaning for label in _TYPES))

    def tokens(self, dark: bool) -> DesignTokens:
        """`dark` is whether the system is. A Theme Mode of Light or Dark overrules it."""
        mode = self.preferences.theme_mode
        return design_tokens(self.preferences, dark if mode == "System" else mode == "Dark")

    def fields(self) -> list[Field]:
        return [self._field(label) for label in _TYPES]

    def rule_lists(self) -> list[RuleList]:
        """The enforced, optional and custom rules, in that order."""
        return [
            RuleList(title, (title,), tuple(self._rules(title)))
            for title in (ENFORCED, OPTIONAL, CUSTOM)
        ]

    def with_value(self, key: str, value: str) -> Markdown:
        """`key` is a preference, or the words of an optional or custom rule to turn on or off."""
        rules = {item.text: item for title in (CUSTOM, OPTIONAL) for item in self._rules(title)}
        section, _, rest = key.partition("/")
        if name_key(section) in map(name_key, (PREFERENCES, OPTIONAL, CUSTOM)) and rest:
            key = rest
        label = match_name(key, [*_TYPES, *rules], LIVING_UI_FILE)
        if label not in _TYPES:
            is_on = SWITCH.parse(SWITCH.checked("A rule", value)) == "on"
            return self.document.with_checked(rules[label], is_on)
        text, written = _TYPES[label].checked(label, value), self._written.get(label)
        if written is None or not written.value.text:
            within = () if written else (PREFERENCES,)
            changed = self.document.with_value(label, text, *within)
        elif written.value.text == text:
            return self.document
        else:
            changed = self.document.with_passage(written.value, text)
        saved = LivingUi(changed)._written.get(label)
        if saved is None or saved.value.text != text:
            raise SidekinError(_TYPES[label].complaint(label, value))
        return changed

    def values(self) -> dict[str, Any]:
        """As they are written, for JSON."""
        enforced, *switchable = self.rule_lists()
        values: dict[str, Any] = {field.label: field.value for field in self.fields()}
        values[ENFORCED] = [item.text for item in enforced.items]
        for each in switchable:
            values[each.title] = {item.text: item.checked is not False for item in each.items}
        return values

    def problems(self) -> list[Problem]:
        return sorted(
            Problem(each.line, _TYPES[label].complaint(label, each.value.text))
            for label, each in self._written.items()
            if each.meaning is None and each.value.text
        )

    def warnings(self) -> list[Problem]:
        """Text in the primary colour is adjusted to be readable, but a button's fill is not."""
        tokens, written = self.tokens(dark=False), self._written.get("Primary Color")
        if written is None or contrast(tokens.primary, tokens.background) >= 1.5:
            return []
        return [Problem(written.line, f"Buttons in {tokens.primary} hardly show on the page.")]

    def _rules(self, title: str) -> list[Item]:
        items = self.document.items(title)
        return [item for item in items if item.text and (item.lead or item.tick)]

    def _used(self, label: str) -> _Written:
        written = self._written.get(label)
        return written if written and written.meaning is not None else _template()._written[label]

    def _field(self, label: str) -> Field:
        used, kind = self._used(label), _TYPES[label]
        written = self._written.get(label)
        is_own = used is written
        return Field(
            key=label,
            label=label,
            group=PREFERENCES,
            control=kind.control,
            value=used.value.text,
            meaning=used.meaning[0] if kind.control is Control.FONT else used.meaning,
            choices=kind.choices,
            line=used.line if is_own else None,
            inherited_from="" if is_own else "default",
            unreadable=written.value.text if written and not is_own else "",
        )
