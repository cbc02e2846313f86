"""Tables that were given as CSV, which small models often write when asked for a spreadsheet."""

import re
from collections.abc import Iterator
from itertools import takewhile

from sidekin.core.errors import SidekinError
from sidekin.documents.read_csv import read_csv
from sidekin.documents.table_numbers import is_number
from sidekin.documents.writing.blocks import Block, Code, Document, Paragraph, Span, Table, Text
from sidekin.documents.writing.dialect import parser
from sidekin.documents.writing.limits import MOST_CELLS, over_limit
from sidekin.documents.writing.parsing import parse
from sidekin.documents.writing.parsing_text import spans

_DECLARED, _POSSIBLE = {"csv", "tsv"}, {"", "text", "txt", "plaintext"}
_SEPARATOR = re.compile(r"[,;\t|]")
_BREAK = re.compile(r"\n\s*\n|^#{1,6} .*|^```.*", re.MULTILINE)
_OTHER_MARKDOWN = re.compile(r"^(#{1,6} |```|> )|^[ |:]*-[ |:-]*$|!\[", re.MULTILINE)
_SENTENCE = re.compile(r"[^\W\d]{4}[.!]$|(\S+\s+){7}")


def with_tables(document: Document) -> list[Block]:
    """Its blocks, with a table for each fence or paragraph of CSV."""
    source = document.source.strip("\n")
    if (
        isinstance(document.blocks[0], Paragraph)
        and _is_one_piece(source)
        and (table := _guess(source))
    ):
        return [table]
    found = dict(_paragraphs_of_csv(source))
    blocks: list[Block] = []
    for block in document.blocks:
        language = block.language.lower() if isinstance(block, Code) else None
        if isinstance(block, Code) and language in _DECLARED and block.text.strip():
            blocks.append(_table([row.cells for row in read_csv("the CSV text", block.text)]))
        elif isinstance(block, Code) and language in _POSSIBLE:
            blocks.append(_guess(block.text) or block)
        else:
            blocks += found.get(block, [block]) if isinstance(block, Paragraph) else [block]
    return blocks


def _paragraphs_of_csv(source: str) -> Iterator[tuple[Block, list[Block]]]:
    """Read from the source, because a paragraph has lost its line ends, stars and backslashes."""
    for chunk in _BREAK.split(source):
        chunk = chunk.strip("\n")
        if "\n" not in chunk or _OTHER_MARKDOWN.search(chunk):
            continue
        lines = chunk.split("\n")
        lead = [line.rstrip(",;\t") for line in takewhile(_is_lead, lines)]
        if table := _guess("\n".join(lines[len(lead) :])):
            before = _parsed(chunk)
            if len(before) == 1:
                yield before[0], [*_parsed("\n".join(lead)), table]


def _is_one_piece(source: str) -> bool:
    """A blank line ends a table, unless figures go on below it or every line has one."""
    parts = re.split(r"\n\s*\n", re.sub(r'"[^"]*"', '""', source))
    openings = (part.partition("\n")[0] for part in parts[1:])
    return not _OTHER_MARKDOWN.search(source) and (
        not any("\n" in part for part in parts)
        or all(any(map(is_number, _SEPARATOR.split(line)[1:])) for line in openings)
    )


def _is_lead(line: str) -> bool:
    """A title, names for groups of columns, or words such as "Sure, here it is:"."""
    words = line.rstrip(",;\t* ")
    return not _SEPARATOR.search(words) or words.endswith(":") or bool(re.search(",,|;;", words))


def _parsed(markdown: str) -> tuple[Block, ...]:
    return parse(markdown, lambda _name: b"").blocks  # What is passed here names no picture.


def _guess(text: str) -> Table | None:
    """Only if it has short names on top, and most lines have as many cells as those."""
    first = text.lstrip().partition("\n")[0]
    if _is_lead(first):
        return None
    try:
        rows = [row.cells for row in read_csv("the text", text)]
    except SidekinError:  # Prose has its own use for quotation marks.
        return None
    if len(rows) < 2 or any(map(_SENTENCE.search, rows[0])):
        return None
    width = len(rows[0])
    if width < 2 or 3 * sum(len(row) == width for row in rows[1:]) < 2 * (len(rows) - 1):
        return None
    # Sentences have a space after each comma. So may CSV, which must then look like data.
    if not re.search(r"[,;][^ ]|[\t|]", first):
        has_numbers = any(is_number(cell) for row in rows[1:20] for cell in row)
        has_sentences = any(_SENTENCE.search(row[-1]) for row in rows[1:20])
        if not rows[0][-1] or (not has_numbers and (len(rows) < 3 or has_sentences)):
            return None
    return _table(rows)


def _table(rows: list[list[str]]) -> Table:
    rows = rows or [[""]]
    width = max(map(len, rows))
    if width * (len(rows) - 1) > MOST_CELLS:
        raise over_limit(f"{MOST_CELLS:,} table cells")
    columns = zip(*(row + [""] * (width - len(row)) for row in rows), strict=True)
    kept = [column for column in columns if any(column)] or [("",)]
    header, *body = (tuple(map(_cell, row)) for row in zip(*kept, strict=True))
    return Table(header, tuple(body), tuple("left" for _ in header))


def _cell(text: str) -> Text:
    """Text as it stands, unless the whole cell is a Markdown link or in bold."""
    if re.fullmatch(r"\*\*[^*]+\*\*|\[[^\]]+\]\(\S+\)", text):
        return spans(parser().parseInline(text)[0].children or [])
    return (Span(text),) if text else ()
