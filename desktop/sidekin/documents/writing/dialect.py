"""Our Markdown: CommonMark with tables and bare links, changed where it would lose text."""

import re
from collections import Counter
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, lheading, reference
from markdown_it.rules_block.table import escapedSplit, getLine, table
from markdown_it.rules_inline import StateInline

from sidekin.documents.writing.limits import (
    DEEPEST_NESTING,
    MOST_CELLS,
    MOST_CHARACTERS,
    over_limit,
)

_TIMES = re.compile(r"(?<=[A-Za-z0-9)%])\*(?=[A-Za-z0-9($])|(?<=\d)\*\*(?=\d)")
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_LABEL = re.compile(r"\[([^^\[\]][^\[\]]{0,200})\]")
_TERMINAL_COLOR = re.compile(r"\x1b\[[0-9;]*m")
# Pasted text often has one, and the heading or list would not be one.
_HARD_SPACE_AFTER_MARKER = re.compile(r"^( *(?:#{1,6}|[-*+>]|\d{1,9}[.)]))\xa0", re.MULTILINE)
_CODE_BLOCK = r"^ *(?P<fence>```|~~~)(?s:.*?)(?:^ *(?P=fence)|\Z)"
_PASTED_BULLET = re.compile(rf"{_CODE_BLOCK}|^(?P<indent> *)[•◦▪][ \t\xa0]", re.MULTILINE)
_CALLOUT = re.compile(rf"{_CODE_BLOCK}|^> ?\[!(?P<kind>[A-Z]+)\]$", re.MULTILINE)
# Between two pieces of text, but not among words about it, as in "use <br> here".
_BREAK_IN_A_CELL = re.compile(
    r"(?P<kept>`[^`]*`|\\.| <br ?/?> (?=[a-z]))|(?<=\S)(?: ?(?i:<br ?/?>))+ ?(?=[^\s<])"
)
# Not "Note:", which is how a remark for the audience begins.
SPEAKER_NOTES = r"(?i:(?:speaker|presenter)(?:['’]s)? notes?|notes)"
_NOTES_LINE = re.compile(rf"[*_]*{SPEAKER_NOTES}[*_]*:")
FRONT_MATTER = re.compile(r"---\n((?:[\w -]+: .*\n){1,20})---(?:\n|$)")


@cache
def parser() -> MarkdownIt:
    # markdown-it drops what is nested too deeply, so its limit lies well beyond ours.
    options = {"html": False, "linkify": True, "maxNesting": 4 * DEEPEST_NESTING}
    markdown = MarkdownIt("js-default", options)
    assert markdown.linkify
    markdown.linkify.set({"fuzzy_link": False})  # Or notes.md would be a website.
    markdown.inline.ruler.before("emphasis", "times", _keep_times_sign)
    markdown.block.ruler.at("table", _table_keeping_cells, {"alt": ["paragraph", "reference"]})
    markdown.block.ruler.at("reference", _definition_in_use)
    markdown.block.ruler.at("lheading", _underlined_heading)
    markdown.block.ruler.before("paragraph", "notes", _notes_begin, {"alt": ["paragraph"]})
    return markdown


def checked(markdown: str) -> str:
    """The printable text, unless it is so large that parsing it would take long."""
    if len(markdown) > MOST_CHARACTERS:
        raise over_limit(f"{MOST_CHARACTERS:,} characters")
    if markdown.count("|") > 2 * MOST_CELLS:
        raise over_limit(f"{MOST_CELLS:,} table cells")
    return _HARD_SPACE_AFTER_MARKER.sub(r"\1 ", printable(_TERMINAL_COLOR.sub("", markdown)))


def printable(text: str) -> str:
    """With line feeds for line ends, and without the control characters that XML forbids."""
    return _FORBIDDEN.sub("", re.sub("\r\n?|[\x0b\x0c]", "\n", text))


def in_our_dialect(text: str) -> str:
    """With Markdown for what is written in other ways: bullets, callouts and front matter."""
    text = _PASTED_BULLET.sub(lambda at: at[0] if at["fence"] else f"{at['indent']}- ", text)
    text = _CALLOUT.sub(lambda at: at[0] if at["fence"] else f"> **{at['kind'].title()}:**", text)
    return _spell_out_front_matter(text)


def _spell_out_front_matter(text: str) -> str:
    """A `title: …` block on top becomes a heading with the other fields under it."""
    found = FRONT_MATTER.match(text)
    if not found:
        return text
    fields = [line.split(": ", 1) for line in found[1].splitlines()]
    lines = [
        ("# " if name.lower() == "title" else f"**{name.strip().capitalize()}:** ")
        + value.strip().strip("\"'")
        for name, value in sorted(fields, key=lambda field: field[0].lower() != "title")
    ]
    return "\n".join(["", *lines, "", text[found.end() :]])


def _keep_times_sign(state: StateInline, silent: bool) -> bool:
    """The stars of =A1*B1*C1 are not italics."""
    found = _TIMES.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _definition_in_use(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line such as `[Note]: urgent`, or a footnote, would vanish as the definition of a link."""
    label = _LABEL.match(state.src, state.bMarks[start] + state.tShift[start])
    if label and "labels" not in state.env:
        state.env["labels"] = Counter(_LABEL.findall(state.src.casefold()))
    is_used = label is not None and state.env["labels"][label[1].casefold()] > 1
    return is_used and reference(state, start, end, silent)


def _underlined_heading(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Where headings begin with #, three dashes are a rule even with no blank line above them."""
    first = len(state.tokens)
    if not lheading(state, start, end, silent):
        return False
    if "has_hashes" not in state.env:
        state.env["has_hashes"] = re.search("^#+ ", state.src, re.MULTILINE) is not None
    if state.env["has_hashes"] and getLine(state, state.line - 1).strip() == "---":
        del state.tokens[first:]
        state.line = start
        return False
    return True


def _notes_begin(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """It only ends the paragraph above, or a speaker's notes would join the last bullet."""
    return silent and _NOTES_LINE.match(state.src, state.bMarks[start]) is not None


def _table_keeping_cells(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """What a row has beyond the header's width stays in its last cell, where it would be lost."""
    first = len(state.tokens)
    if not table(state, start, end, True):
        return False
    if silent:
        return True
    # A sentence straight under a table is not one of its rows.
    end = next((n for n in range(start + 2, end) if "|" not in getLine(state, n)), end)
    table(state, start, end, False)
    tokens = state.tokens[first:]
    width = sum(token.type == "th_open" for token in tokens)
    for index, token in enumerate(tokens):
        if token.type == "tr_close" and (cell := tokens[index - 2]).map:
            line = getLine(state, cell.map[0]).strip()
            if line.count("|") >= width:
                cells = escapedSplit(line.removeprefix("|"))[width - 1 :]
                if any(each.strip() for each in cells[1:]):
                    cell.content = "|".join(cells if cells[-1] else cells[:-1]).strip()
    # Markdown has no other way to break a line in a cell.
    for token in (token for token in tokens if "<" in token.content):
        token.content = _BREAK_IN_A_CELL.sub(lambda at: at["kept"] or "  \n", token.content)
    return True
