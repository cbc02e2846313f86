"""Setting and removing one value of FORMAT.md, in the words and the place where it stands."""

import re

from sidekin.home.formats import format_settings as settings
from sidekin.home.formats.format_reading import read_sections
from sidekin.home.formats.format_settings import GLOBAL, ROLES, Setting, find_role
from sidekin.home.formats.format_statements import SectionReading, Statement
from sidekin.home.formats.format_typography import column_of
from sidekin.home.markdown import Heading, Item, Markdown, Passage, Row

# The words that mark a group's subsection, and the heading to make if there is none.
_SUBSECTIONS = {
    settings.COLORS: ("colors|palette", "Colors"),
    settings.FONTS_GROUP: ("typography|font", "Typography"),
    settings.TYPOGRAPHY: ("typography|font", "Typography"),
    settings.PAGE: ("setup|layout", "Page setup"),
    settings.NUMBER_FORMATS: ("number|setup", "Sheet setup"),
}


def place_in(section: SectionReading, words: str, title: str) -> tuple[str | Heading, ...]:
    """The path to the subsection with these words in its heading, or to a new one."""
    found = next((each for each in section.headings[1:] if re.search(words, each.key)), None)
    parent = section.headings[0] if section.headings else section.name
    return (found,) if found else (parent, title)


def write_value(
    document: Markdown, section: SectionReading, setting: Setting, text: str
) -> Markdown:
    own = [each for each in section.statements if each.label == setting.label]
    used = next((each for each in own if each.meaning is not None), own[0] if own else None)
    is_code = setting.group == settings.NUMBER_FORMATS
    if used and used.replaceable:
        before = document.text[used.value.start - 1]
        if is_code and before != "`":
            text = f"`{text}`"
        gap = " " if not used.value.raw and not before.isspace() else ""
        return document.with_passage(used.value, gap + text)
    if not used and setting.group == settings.TYPOGRAPHY:
        role = next(role for role in ROLES if setting.label.startswith(f"{role} "))
        if changed := _in_table(document, section, role, setting.label[len(role) + 1 :], text):
            return changed
    words, title = _SUBSECTIONS[setting.group]
    if section.name == GLOBAL and setting.group == settings.PAGE:
        title = "General Layout"
    place = place_in(section, words, title)
    return document.with_value(setting.label, f"`{text}`" if is_code else text, *place)


def erase_value(document: Markdown, name: str, label: str) -> Markdown:
    """Every place where the section states it."""
    own = [each for each in read_sections(document)[name].statements if each.label == label]
    lines: set[int] = set()
    # From the end, so that the places above stay where they are.
    for statement in sorted(own, key=lambda each: -each.whole.start):
        if (line := document.line_number(statement.whole)) in lines:
            return erase_value(document, name, label)
        lines.add(line)
        document = _erase(document, statement)
    return document


def _in_table(
    document: Markdown, section: SectionReading, role: str, name: str, text: str
) -> Markdown | None:
    for table in section.role_tables:
        if (column := column_of(table, name)) is None:
            continue
        row = next((row for row in table.rows if find_role(row.text(0)) == role), None)
        if row is None:
            cells = [role, *[""] * (len(table.header.cells) - 1)]
            cells[column] = text
            return document.with_row(table, cells)
        if not any(map(str.isalnum, row.text(column))):
            return document.with_cell(row, column, text)
    return None


def _erase(document: Markdown, statement: Statement) -> Markdown:
    holder, whole = statement.holder, statement.whole
    if holder is None:
        return document.with_passage(whole, "")
    home = holder.passage
    if isinstance(holder, Row) and whole != home:
        home = next(cell for cell in holder.cells if cell.start <= whole.start < cell.end)
    before, after = home.raw[: whole.start - home.start], home.raw[whole.end - home.start :]
    if not any(map(str.isalnum, before + after)):
        if isinstance(holder, Item):
            return document.without_item(holder)
        if home == holder.passage or not any(c.raw for c in holder.cells[1:] if c != home):
            return document.without_row(holder)
        return document.with_passage(home, "")
    # The comma or space that parted it from its neighbours goes too.
    start, end = len(before), len(home.raw) - len(after)
    if not before:
        end = len(home.raw) - len(after.lstrip(",; "))
    elif not after or after[0] in ",;.":
        start = len(before.rstrip(",; "))
    return document.with_passage(Passage(home.start + start, home.raw[start:end]), "")
