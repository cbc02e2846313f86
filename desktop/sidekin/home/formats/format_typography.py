"""Text styles in FORMAT.md, from a table, from a phrase such as "18px above", or from CSS."""

import re

from sidekin.home.formats.format_settings import (
    ONE_COLOR,
    ONE_WEIGHT,
    SETTINGS,
    find_property,
    find_role,
    find_setting,
)
from sidekin.home.formats.format_statements import SectionReading, read_statement
from sidekin.home.formats.measures import LENGTH, NUMBER
from sidekin.home.formats.value_types import LONGEST_VALUE
from sidekin.home.markdown import Item, Passage, Row, Table, name_key

_SPACE = rf"(?<![\d.])(?P<value>{LENGTH})"
# Each phrase is blanked once it is understood, so the more particular ones come first.
_PHRASES = (
    ("line height", rf"line[\s-](?:height|spacing):?\s*(?P<value>{NUMBER}%?)"),
    ("space before", rf"(?:margin-top|space\s(?:before|above)):?\s*{_SPACE}"),
    ("space after", rf"(?:margin-bottom|paragraph\sspacing|space\s(?:after|below)):?\s*{_SPACE}"),
    ("space before", rf"{_SPACE}\s+(?:above|before)"),
    ("space after", rf"{_SPACE}\s+(?:below|after|paragraph\sspacing)"),
    ("style", r"\b(?P<value>italics?|upright)\b"),
)
_BACKGROUND = ("background", rf"\bon\s+(?P<value>{ONE_COLOR})(?:\s+(?:bg|background))?")
_COLOR = ("color", rf"(?P<value>{ONE_COLOR}(?:\s+or\s+{ONE_COLOR})?)(?:\s+colou?r)?")
_WEIGHT = ("weight", rf"(?P<value>{ONE_WEIGHT})")
_SIZE = ("size", rf"(?<![\d.])(?P<value>(?:{NUMBER}\s*[-–]\s*)?{LENGTH})")
# A colour in a column of remarks is that of a border or a rule, and not of the text.
_ALSO_IN_COLUMN = {
    "size": (_BACKGROUND, _COLOR, _WEIGHT),
    "weight": (_BACKGROUND, _COLOR),
    "color": (_BACKGROUND,),
    "style": (_COLOR, _WEIGHT),
    "font": (_WEIGHT,),
}
_BLANK = re.compile(r"[-–—]*|n/?a|same|inherit(?:ed)?|default", re.IGNORECASE)
_CSS_RULE = re.compile(r"(?P<selector>[^{}]*)\{(?P<body>[^{}]*)\}|[^{}]*[{}]|[^{}]+")
_CSS_DECLARATION = re.compile(r"(?<![\w-])(?P<name>[\w-]++)\s*+:\s*+(?P<value>[^;]*+);?")


def column_of(table: Table, property_name: str) -> int | None:
    columns = range(1, len(table.header.cells))
    return next((n for n in columns if find_property(table.header.text(n)) == property_name), None)


def read_role_table(table: Table, section: SectionReading) -> bool:
    """False if the table is about something else."""
    names = [cell.text for cell in table.header.cells]
    if not any(map(find_property, names[1:])):
        return False
    columns = [find_property(name) or name_key(name).removesuffix("family") for name in names]
    roles = [(role, row) for row in table.rows if (role := find_role(row.text(0)))]
    for role, row in roles:
        cells = list(zip(columns, row.cells, strict=False))[1:]
        rest = [(column, _read_cell(role, column, cell, row, section)) for column, cell in cells]
        for column, cell in rest:
            phrases = (*_PHRASES, *_ALSO_IN_COLUMN.get(column, ()))
            cell = _read_phrases(role, phrases, cell, row, section)
            if named := re.search(r"\bfont:\s*([^,;]*)", cell.raw, re.IGNORECASE):
                whole = cell.part(*named.span())
                _read_font(role, cell.part(*named.span(1)), row, section, whole)
            elif column == "font":
                _read_font(role, cell, row, section)
    if roles or not table.rows:
        section.role_tables.append(table)
    return bool(roles) or not table.rows


def read_role_line(role: str, words: Passage, item: Item, section: SectionReading) -> bool:
    """A line such as "Body: Georgia 11pt". False if it holds no value."""
    count = len(section.implied)
    phrases = (*_PHRASES, _SIZE)
    words = _read_phrases(role, phrases, words, item, section)
    if len(section.implied) > count:
        words = _read_phrases(role, (_BACKGROUND, _COLOR, _WEIGHT), words, item, section)
        if words.raw[:1].isupper():
            _read_font(role, words, item, section)
    return len(section.implied) > count


def read_css(block: Passage, section: SectionReading) -> None:
    for rule in _CSS_RULE.finditer(block.raw):
        if not rule["body"]:
            continue
        role = find_role(rule["selector"].strip().rpartition("\n")[2].rpartition("\r")[2])
        for each in _CSS_DECLARATION.finditer(block.raw, *rule.span("body")):
            name, value = each["name"].lower(), block.part(*each.span("value")).stripped()
            whole, property_name = block.part(*each.span()), find_property(name)
            setting = find_setting(section.name, name.removeprefix("--color-"))
            if name.startswith("--") and setting:
                section.echoes.append(read_statement(setting.label, value, None))
            elif role and name == "font-family":
                _read_font(role, value, None, section, whole)
            elif role and name == "margin" and value.raw:
                words = [value.part(*word.span()) for word in re.finditer(r"\S+", value.raw)]
                sides = {"before": words[0], "after": words[2 if len(words) > 2 else 0]}
                for side, word in sides.items():
                    found = read_statement(
                        f"{role} space {side}", word, None, whole, len(words) > 2
                    )
                    section.implied += [found] * (found.meaning is not None)
            elif role and property_name:
                # Our names for colours and slants are not CSS, so those are not changed in place.
                in_place = property_name not in ("color", "background", "style")
                found = read_statement(f"{role} {property_name}", value, None, whole, in_place)
                section.implied += [found] * (found.meaning is not None)


def _read_cell(role: str, column: str, cell: Passage, row: Row, section: SectionReading) -> Passage:
    """Take the value that the column is for, and give back the other words."""
    if _BLANK.fullmatch(cell.text):
        return cell.part(0, 0)
    if f"{role} {column}" not in SETTINGS or cell.text.lower().startswith("on "):
        return cell
    found = read_statement(f"{role} {column}", cell, row)
    # A cell may hold only another kind of value, as "italic" does under Weight.
    others = (pattern for _, pattern in (*_PHRASES, *_ALSO_IN_COLUMN.get(column, ())))
    if found.meaning is None and any(re.match(each, cell.raw, re.IGNORECASE) for each in others):
        return cell
    section.implied.append(found)
    return cell.part(found.value.end - cell.start)


def _read_phrases(
    role: str,
    phrases: tuple[tuple[str, str], ...],
    words: Passage,
    holder: Item | Row,
    section: SectionReading,
) -> Passage:
    left = words.raw[:LONGEST_VALUE]
    for name, pattern in phrases:
        if left.strip() and (match := re.search(pattern, left, re.IGNORECASE)):
            value, whole = words.part(*match.span("value")), words.part(*match.span())
            section.implied.append(read_statement(f"{role} {name}", value, holder, whole))
            left = left[: match.start()] + ";" * len(match[0]) + left[match.end() :]
    return Passage(words.start, left)


def _read_font(
    role: str,
    words: Passage,
    holder: Item | Row | None,
    section: SectionReading,
    whole: Passage | None = None,
) -> None:
    label = "Code font" if role == "Code" else "Font family"
    found = read_statement(label, words, holder, whole)
    if found.meaning is not None:
        (section.implied if role == "Code" else section.echoes).append(found)
