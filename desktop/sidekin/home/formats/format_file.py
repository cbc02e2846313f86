"""FORMAT.md: the look and wording of documents. This is the door to the `format_` modules.

A section is `global` or a document type. A key is a label, such as `Highlight` or `H1 size`, for
the global section, and `docx/H1 size` for a type.
"""

import re
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.home.formats import format_settings as settings
from sidekin.home.formats.fields import Control, Field, RuleList, match_name
from sidekin.home.formats.format_checks import find_problems, find_warnings
from sidekin.home.formats.format_editing import erase_value, place_in, write_value
from sidekin.home.formats.format_reading import read_sections
from sidekin.home.formats.format_resolving import DEFAULT, FORMAT_FILE, Resolver, build_style
from sidekin.home.formats.format_settings import GLOBAL, PROPERTIES, ROLES, SECTIONS, SETTINGS
from sidekin.home.formats.style import DocumentType, Style
from sidekin.home.markdown import Markdown, name_key, split_label
from sidekin.home.problems import Problem

__all__ = [
    "FORMAT_FILE",
    "GLOBAL",
    "PROPERTIES",
    "ROLES",
    "SECTIONS",
    "FormatFile",
    "resolve_style",
]

_GLOBAL_LISTS = {"writing": "Writing & Content", "layout": "General Layout"}
_TYPE_LISTS = {"structure": "Structure rules", "mistake|avoid": "Common mistakes to avoid"}
# The code is the renderer's business, and is out of date once the palette changes.
_CODE_AFTER_NAME = re.compile(rf"({settings.PALETTE_NAME}) `?#[0-9a-f]{{6}}\b`?", re.IGNORECASE)


def resolve_style(document: Markdown, kind: DocumentType) -> Style:
    """The type's section wins over `## global`, and our template stands behind both."""
    return FormatFile(document).style(kind)


class FormatFile:
    """One reading of the document. Each change gives a new document, to be read afresh."""

    def __init__(self, document: Markdown) -> None:
        self.document = document
        self._sections = read_sections(document)

    def style(self, kind: DocumentType) -> Style:
        """A value that cannot be read is inherited instead, and `problems` names it."""
        rules = (*self._rules(GLOBAL), *self._rules(kind.value))
        return build_style(self._sections, kind, tuple(dict.fromkeys(rules)))

    def fields(self, section: str) -> list[Field]:
        """Every value that has an effect in a section, which is none for md.

        The groups are Colors, Fonts, Typography, Page and Number formats. Typography has a field
        labelled f"{role} {property}" for each of ROLES and PROPERTIES.
        """
        values = Resolver(self._sections, section)
        offered = (each for each in SETTINGS.values() if section in each.sections)
        return [self._field(section, setting, values) for setting in offered]

    def rule_lists(self, section: str) -> list[RuleList]:
        """Each subsection that has prose, and the usual two even if they are empty or missing."""
        reading = self._sections[section]
        lists = [
            RuleList(heading.title, (heading,), tuple(items))
            for heading, items in reading.rules.items()
        ]
        for words, title in (_GLOBAL_LISTS if section == GLOBAL else _TYPE_LISTS).items():
            within = place_in(reading, words, title)
            if all(each.within != within for each in lists):
                lists.append(RuleList(title, within, ()))
        return lists

    def with_value(self, key: str, value: str) -> Markdown:
        """Change a value where it stands, or override an inherited one."""
        section, setting = self._setting(key)
        text = setting.type.checked(setting.label, value)
        if setting.type.control is Control.LENGTH and text[-1].isdigit():
            text += "pt"
        if setting.type.control is Control.COLOR and re.fullmatch(r"[0-9a-fA-F]{6}", text):
            text = f"#{text}"
        if self._own(section).get(setting.label) == text:
            return self.document
        changed = FormatFile(write_value(self.document, self._sections[section], setting, text))
        if not changed._own(section).get(setting.label):
            raise SidekinError(f"{setting.label} could not be changed here. Edit the source text.")
        known = {problem.text for problem in self.problems()}
        if fresh := [problem for problem in changed.problems() if problem.text not in known]:
            raise SidekinError(fresh[0].text)
        return changed.document

    def without_value(self, key: str) -> Markdown:
        """Remove an override, so that the value is inherited again."""
        section, setting = self._setting(key)
        changed = FormatFile(erase_value(self.document, section, setting.label))
        # Words such as "A4 landscape" hold two values, and only one was to go.
        for label, text in self._own(section).items():
            if label != setting.label and label not in changed._own(section):
                changed = FormatFile(changed.with_value(f"{section}/{label}", text))
        return changed.document

    def values(self) -> dict[str, Any]:
        """What each section itself says, for JSON."""
        return {
            name: self._own(name)
            | {
                "rules": {
                    each.title: [i.text for i in each.items] for each in self.rule_lists(name)
                }
            }
            for name in SECTIONS
        }

    def problems(self) -> list[Problem]:
        return find_problems(self.document, self._sections)

    def warnings(self) -> list[Problem]:
        """Text that is hard to read on its background, and lines that have no effect."""
        return find_warnings(self.document, self._sections)

    def _own(self, section: str) -> dict[str, str]:
        own: dict[str, str] = {}
        for each in self._sections[section].statements:
            if each.meaning is not None:
                is_prose = each.label == "Page numbers" and not each.replaceable
                own.setdefault(each.label, str(each.meaning) if is_prose else each.value.text)
        return own

    def _setting(self, key: str) -> tuple[str, settings.Setting]:
        *path, label = key.split("/")
        section = match_name(path[0], SECTIONS, FORMAT_FILE) if path else GLOBAL
        if setting := settings.find_setting(section, label):
            return section, setting
        keys = [
            each.label if name == section else f"{name}/{each.label}"
            for each in SETTINGS.values()
            for name in ([section] if section in each.sections else each.sections[:1])
        ]
        # This raises, unless the label itself was typed with a slash or a bracket in it.
        near = match_name(label, keys, f"The {section} section of {FORMAT_FILE}")
        return self._setting(near if "/" in near else f"{section}/{near}")

    def _field(self, section: str, setting: settings.Setting, values: Resolver) -> Field:
        label, kind = setting.label, setting.type
        found, meaning = values.found(label), values.meaning(label)
        value = found.statement.value.text if found else _in_words(setting, meaning)
        if label in ("Page size", "Slide size"):
            meaning = next(
                (name for name in kind.choices if _same(kind.parse(name), meaning)), value
            )
        elif kind.control is Control.CHOICE:
            meaning = str(meaning)
        elif label == "Fallback":
            meaning = ", ".join(meaning)
        source = found.source if found else DEFAULT
        is_own = found is not None and source == section
        written = (e.value.text for e in self._sections[section].statements if e.label == label)
        return Field(
            key=label if section == GLOBAL else f"{section}/{label}",
            label=label,
            group=setting.group,
            control=kind.control,
            value=value,
            meaning=meaning,
            choices=kind.choices,
            line=self.document.line_number(found.statement.value) if found and is_own else None,
            inherited_from="" if is_own else source,
            unreadable="" if is_own else next(written, ""),
        )

    def _rules(self, section: str) -> list[str]:
        rules = []
        for heading, items in self._sections[section].rules.items():
            # Without its heading, a mistake would read as advice.
            lead = "Avoid: " if re.search("mistake|avoid", heading.key) else ""
            for item in (item for item in items if item.checked is not False):
                label, rest = split_label(item.passage)
                is_bold = name_key(label) and item.text[0] in "*_"
                text = f"{label}: {rest.text}" if is_bold else item.text
                rules.append(lead + _CODE_AFTER_NAME.sub(r"\1", text))
        return rules


def _same(first: tuple[float, float], second: tuple[float, float]) -> bool:
    return all(abs(a - b) < 4 for a, b in zip(sorted(first), sorted(second), strict=True))


def _in_words(setting: settings.Setting, meaning: Any) -> str:
    """For a default that no line states."""
    if setting.type.control is Control.LENGTH:
        return f"{round(meaning, 1):g}pt"
    return "none" if meaning in ("", ()) else str(meaning)
