"""What is wrong in FORMAT.md, and what is allowed but probably not meant."""

from collections.abc import Iterator
from difflib import get_close_matches
from itertools import chain, islice

from sidekin.home.formats.format_resolving import DEFAULT, Resolver
from sidekin.home.formats.format_settings import GLOBAL, ROLES, SETTINGS, TYPOGRAPHY
from sidekin.home.formats.format_statements import SectionReading
from sidekin.home.formats.style import contrast
from sidekin.home.markdown import Markdown, name_key, split_label
from sidekin.home.problems import Problem

Sections = dict[str, SectionReading]
_MOST_RULES_COMPARED = 300
_NOT_TYPOGRAPHY = {name_key(s.label): s.label for s in SETTINGS.values() if s.group != TYPOGRAPHY}


def find_problems(document: Markdown, sections: Sections) -> list[Problem]:
    """Values that cannot be used. What the section would inherit is used instead."""
    problems = set()
    for name, section in sections.items():
        for each in section.statements:
            if each.meaning is None and each.value.text:
                complaint = SETTINGS[each.label].type.complaint(each.label, each.value.text)
                problems.add(Problem(document.line_number(each.value), complaint))
        if not (values := Resolver(sections, name)).margins_fit():
            line = _line(document, values, "Margins", "Page size", "Slide size")
            problems.add(Problem(line, "The margins leave no room on the page. Reduce them."))
    return sorted(problems)


def find_warnings(document: Markdown, sections: Sections) -> list[Problem]:
    warnings: list[Problem] = []
    if document.text.strip() and not any(section.headings for section in sections.values()):
        warnings.append(Problem(1, "Nothing here is used until it is under a ## global heading."))
    seen: set[tuple[str, str]] = set()
    for name, section in sections.items():
        values = Resolver(sections, name)
        warnings += _faint_text(document, values, name, seen)
        warnings += chain(_unused(document, values, section), _misspelt(document, section))
    return sorted(warnings)


def _line(document: Markdown, values: Resolver, *labels: str) -> int:
    """Of the first of these values that the user's file sets."""
    written = (each for each in map(values.found, labels) if each and each.source != DEFAULT)
    return next((document.line_number(each.statement.value) for each in written), 1)


def _faint_text(
    document: Markdown, values: Resolver, name: str, seen: set[tuple[str, str]]
) -> Iterator[Problem]:
    """By WCAG's level AA. A pair of colours is reported once, however many types inherit it."""
    page = values.meaning("White")
    pairs = [("Highlight", values.meaning("Highlight"), page, 3.0, ["Highlight", "White"])]
    for role in ROLES:
        text = values.text_style(role)
        is_large = text.size >= (14 if text.bold else 18)
        named = [values.of_role(role, "color"), values.of_role(role, "background") or "White"]
        labels = [named[0], f"{role} color", named[1], f"{role} background"]
        pairs.append(
            (f"{role} text", text.color, text.background or page, 3.0 if is_large else 4.5, labels)
        )
    for what, color, background, least, labels in pairs:
        ratio = contrast(color, background)
        if ratio < least and (color, background) not in seen:
            seen.add((color, background))
            where = "" if name == GLOBAL else f" in {name}"
            yield Problem(
                _line(document, values, *labels),
                f"{what}{where} is hard to read: {color} on {background} has a contrast of "
                f"{int(ratio * 10) / 10:g}, and needs {least:g}.",
            )


def _unused(document: Markdown, values: Resolver, section: SectionReading) -> Iterator[Problem]:
    first: dict[str, int] = {}
    for each in section.labelled:
        line = document.line_number(each.value)
        if not each.value.text:
            yield Problem(line, f"{each.label} is empty, so it is inherited.")
        elif each.meaning is not None and first.setdefault(each.label, line) != line:
            yield Problem(line, f"This is not used: line {first[each.label]} sets {each.label}.")
    differing = (e for e in reversed(section.echoes) if e.meaning != values.meaning(e.label))
    for each in {each.label: each for each in differing}.values():
        yield Problem(
            document.line_number(each.value),
            f"{each.label} in {section.name} is {values.meaning(each.label)}, and not the one "
            f"named here. Only a line that starts “{each.label}:” changes it.",
        )


def _misspelt(document: Markdown, section: SectionReading) -> Iterator[Problem]:
    for item in islice(chain(*section.rules.values()), _MOST_RULES_COMPARED):
        label = split_label(item.passage)[0]
        near = get_close_matches(name_key(label), _NOT_TYPOGRAPHY, 1, 0.85)
        if near and near[0] != name_key(label):
            yield Problem(
                document.line_number(item.passage),
                f"“{label}” is read as a rule for the model. Did you mean "
                f"{_NOT_TYPOGRAPHY[near[0]]}?",
            )
