"""Telling a page's or a slide's number, which is no part of what a document says."""

import re

from sidekin.documents.office_package import Element, tag_of
from sidekin.documents.read_word_styles import WORD
from sidekin.documents.text import fold

_AROUND_IT = {
    *("page", "p", "pg", "slide", "of", "seite", "folie", "von", "pagina", "de", "di", "sur"),
    *("van", "side", "sida", "af", "av", "strona", "z", "第", "页", "共", "ページ"),
}


def is_page_number(paragraph: Element) -> bool:
    """A paragraph such as "3" or "Page 3 of 9", but not one that says anything else."""
    if not any(map(_counts_pages, paragraph.iter("{*}instrText", "{*}fldSimple", "{*}fld"))):
        return False
    typed = (t.text or "" for t in paragraph.iter("{*}t") if tag_of(t.getparent()) != "fld")
    return {*re.findall(r"[^\W\d]+", fold("".join(typed)))} <= _AROUND_IT


def _counts_pages(field: Element) -> bool:
    instruction = field.get(f"{WORD}instr") or field.text or ""
    return field.get("type") == "slidenum" or instruction.upper().split()[:1] == ["PAGE"]
