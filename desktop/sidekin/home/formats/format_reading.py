"""Sorts the lines of FORMAT.md into values, which code applies, and rules for the model."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sidekin.home.formats import format_settings as settings
from sidekin.home.formats.format_settings import GLOBAL, SECTIONS, Setting, find_setting
from sidekin.home.formats.format_statements import SectionReading, Statement, read_statement
from sidekin.home.formats.format_typography import read_css, read_role_line, read_role_table
from sidekin.home.markdown import Heading, Item, Markdown, Passage, Row, name_key, split_label

_OTHER_NAMES = {"word": "docx", "powerpoint": "pptx", "excel": "xlsx", "markdown": "md"}
# A full stop ends a sentence, and so does a comma before another label, but never inside code.
_SENTENCE_END = re.compile(
    r"`[^`]*+`|(?P<stop>\.\s++(?=[^a-z]|[\w ]{1,30}:)|\.\Z"
    r"|[,;]\s++(?=(?!(?i:top|bottom|left|right))[\w* ]{1,30}:[\s*]))"
)
_SAME_AS = re.compile(rf"same\s+as\s+(?:the\s+|for\s+)?[`.]?({'|'.join(SECTIONS[1:])})\b", re.I)
_NAMED_CODE = re.compile(rf"({settings.PALETTE_NAME})[\s:`(*]{{1,6}}(#[0-9a-f]{{6}})\b", re.I)
_ORIENTATION = re.compile(r"[\s,(]{0,9}\b(portrait|landscape)\b\)?", re.IGNORECASE)
_PLACE_WORD = re.compile(r"\b(?:left|right|cent(?:er|re)\w*)", re.IGNORECASE)


def read_sections(document: Markdown) -> dict[str, SectionReading]:
    sections = {name: SectionReading(name) for name in SECTIONS}
    owners: list[tuple[Heading, str]] = []
    for heading in document.headings():
        while owners and owners[-1][0].end <= heading.line:
            owners.pop()
        if name := _section_name(heading):
            owners.append((heading, name))
        if owners:
            sections[owners[-1][1]].headings.append(heading)
    for section in sections.values():
        for heading in section.headings:
            _read_subsection(document, heading, section)
        if section.name != GLOBAL:
            _follow_named_codes(document, section)
    return sections


def _section_name(heading: Heading) -> str | None:
    """A heading such as "docx", "Word" or "Word documents (.docx)"."""
    words = re.findall(r"[a-z]+", heading.title[:100].lower())
    names = [_OTHER_NAMES.get(heading.key, heading.key), *(words if heading.level == 2 else [])]
    return next((name for name in names if name in SECTIONS), None)


def _read_subsection(document: Markdown, heading: Heading, section: SectionReading) -> None:
    for table in document.tables(heading.alone):
        if not read_role_table(table, section):
            for row in table.rows:
                if len(row.cells) > 1 and (setting := find_setting(section.name, row.text(0))):
                    _read_labelled(setting, row.text(0), row.cells[1], row.passage, row, section)
    for block in document.code_blocks(heading.alone):
        read_css(block, section)
    for item in document.items(heading.alone):
        # What follows a value on its line is a remark about it, and not a rule.
        values = [
            _read_sentence(*each, item, heading, section) for each in _sentences(item.passage)
        ]
        introduces_list = item.text.rstrip("*_").endswith(":")
        if values and not values[0] and not introduces_list:
            section.rules.setdefault(heading, []).append(item)


def _sentences(passage: Passage) -> Iterator[tuple[Passage, Passage]]:
    """Each sentence, without and with its full stop."""
    start = 0
    for end in _SENTENCE_END.finditer(passage.raw):
        if end["stop"]:
            yield passage.part(start, end.start()), passage.part(start, end.end())
            start = end.end()
    if start < len(passage.raw):
        yield passage.part(start), passage.part(start)


def _read_sentence(
    sentence: Passage, whole: Passage, item: Item, heading: Heading, section: SectionReading
) -> bool:
    if "mistake" in heading.key or "avoid" in heading.key:
        return False
    label, rest = split_label(sentence)
    is_typography = "typography" in heading.key or "font" in heading.key
    is_setup = "setup" in heading.key or "layout" in heading.key or heading is section.headings[0]
    if setting := find_setting(section.name, label):
        return _read_labelled(setting, label, rest, whole, item, section)
    if is_typography and (role := settings.find_role(label)):
        return read_role_line(role, rest, item, section)
    if (same := _SAME_AS.match(sentence.raw)) and (is_typography or is_setup):
        groups = [settings.FONTS_GROUP, settings.TYPOGRAPHY] if is_typography else [settings.PAGE]
        if heading is section.headings[0]:
            groups = [each.group for each in settings.SETTINGS.values()]
        section.same_as |= dict.fromkeys(groups, same[1].lower())
        return True
    if name_key(label) in ("header", "footer") and re.search(r"(?i)page\s+number", rest.raw):
        _read_running_line(name_key(label), rest, whole, item, section)
        return True
    if is_setup and (setting := find_setting(section.name, "size")):
        found = read_statement(setting.label, sentence, item, whole)
        # "Legal notices go last" is not a paper size.
        others = _ORIENTATION.sub("", sentence.part(len(found.value.raw)).raw).strip().lower()
        if (
            found.meaning
            and found.value.start == sentence.start
            and others in ("", "paper", "size")
        ):
            section.implied.append(found)
            _read_companions(found, sentence, section)
            return True
    return False


def _read_labelled(
    setting: Setting,
    label: str,
    rest: Passage,
    whole: Passage,
    holder: Item | Row,
    section: SectionReading,
) -> bool:
    found = read_statement(setting.label, rest, holder, whole)
    # "Dates: spell out the month" is a rule, but "Date format: soon" is a mistake.
    if found.meaning is None and name_key(label) != name_key(setting.label):
        return False
    section.labelled.append(found)
    if found.meaning is not None:
        _read_companions(found, rest, section)
    return True


def _read_companions(found: Statement, words: Passage, section: SectionReading) -> None:
    """A second value among the words of the first: "A4 landscape", or "Inter, Arial, serif"."""
    after = words.part(found.value.end - words.start)
    if found.label == "Page size" and (match := _ORIENTATION.search(words.raw[:400])):
        value, whole = words.part(*match.span(1)), words.part(*match.span())
        section.implied.append(read_statement("Orientation", value, found.holder, whole))
    if found.label == "Font family" and (match := re.match(r"['\"”’]?(,\s*)", after.raw)):
        others = read_statement("Fallback", after.part(match.end()), found.holder)
        whole = after.part(match.start(1), others.value.end - after.start)
        section.implied += [replace(others, whole=whole)] * (others.meaning is not None)


def _read_running_line(
    edge: str, words: Passage, whole: Passage, item: Item, section: SectionReading
) -> None:
    """A line such as "Footer: centered page number"."""
    across = _PLACE_WORD.search(words.raw)
    place = f"{'top' if edge == 'header' else 'bottom'} {across[0] if across else ''}"
    place = "none" if re.search(r"(?i)\b(?:no|without)\s+page", words.raw) else place
    meaning = settings.PAGE_NUMBERS.parse(place)
    section.implied.append(Statement("Page numbers", words, meaning, whole, item, False))


def _follow_named_codes(document: Markdown, section: SectionReading) -> None:
    """Where a type writes "base `#141517`", that code means the base colour throughout it."""
    text = "\n".join(document.section(heading.alone) or "" for heading in section.headings)
    names = {code.upper(): settings.TEXT_COLOR.parse(n) for n, code in _NAMED_CODE.findall(text)}
    section.implied = [
        replace(each, meaning=names.get(each.meaning, each.meaning)) for each in section.implied
    ]
