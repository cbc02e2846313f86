"""One edit of an Office file, from its bytes to its new bytes."""

import re
from typing import NamedTuple

from sidekin.core.errors import SidekinError
from sidekin.documents.editing.lines import Document, typed_lines
from sidekin.documents.editing.links import Links
from sidekin.documents.editing.replacing import replace_passage
from sidekin.documents.editing.slides import Deck
from sidekin.documents.editing.word import WordDocument
from sidekin.documents.kinds import Kind, identify, reporting_damage
from sidekin.documents.office_package import Package
from sidekin.documents.read_sheets import read_workbook
from sidekin.documents.reading import read_text
from sidekin.documents.text import PLACE_MARK

LONGEST_PASSAGE = 50_000
MOST_LINES = 200
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BOLD = re.compile(r"\*\*(\S.*?)\*\*")


class Edit(NamedTuple):
    data: bytes
    before: str
    after: str
    """The two texts are as read_file gives them, so the result is known to open."""
    remark: str


def edit_document(name: str, data: bytes, old: str, new: str) -> Edit:
    """With no `old`, `new` is appended. Either may begin with a line such as `[Slide 2]`."""
    if _NOT_IN_XML.search(new):
        raise SidekinError("The new text has a control character, which a document cannot hold.")
    if any(len(each) > LONGEST_PASSAGE or each.count("\n") > MOST_LINES for each in (old, new)):
        raise SidekinError(f"One edit can have {MOST_LINES} lines and {LONGEST_PASSAGE:,} letters.")
    kind = identify(name, data)
    if kind not in (Kind.DOCX, Kind.PPTX, Kind.XLSX):
        raise SidekinError(f"{name} is not what its name says, so open it and save it again first.")
    before = read_text(name, data)
    if "**" not in before:  # Models write Markdown, which would be shown as it is.
        old, new = _BOLD.sub(r"\1", old), _BOLD.sub(r"\1", new)
    (old_place, old), (new_place, new) = _placed(old), _placed(new)
    place = old_place or new_place
    with reporting_damage(name):
        package = Package(data)
        if any(part.startswith("_xmlsignatures/") for part in package.names):
            raise SidekinError("The file is signed, and any change would break its signature.")
        document = _open(name, data, kind, package)
        if old:
            lines = [line for line in document.lines() if place in ("", line.place)]
            links = Links(package)
            replace_passage(lines, old, new, name)
            links.follow(old, new)
        elif typed := typed_lines(new):
            document.append(typed, place)
        remark = document.finish()
        edited = package.save()
    if (after := read_text(name, edited)) == before:
        raise SidekinError(f"That would change nothing in {name}.")
    return Edit(edited, before, after, remark)


def _placed(text: str) -> tuple[str, str]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    mark = PLACE_MARK.match(text)
    return (mark[1], text[mark.end() :].lstrip("\n")) if mark else ("", text)


def _open(name: str, data: bytes, kind: Kind, package: Package) -> Document:
    if kind is Kind.XLSX:
        from sidekin.documents.editing.sheets import Workbook

        return Workbook(package, read_workbook(name, data))
    return WordDocument(package) if kind is Kind.DOCX else Deck(package)
