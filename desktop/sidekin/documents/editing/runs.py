"""Text that is kept as formatted runs: a paragraph of Word or of a slide, or a cell's rich text."""

import re
from collections.abc import Iterator
from copy import deepcopy
from difflib import SequenceMatcher

from sidekin.documents.office_package import Element, drop, make, tag_of
from sidekin.documents.read_word import CHARACTERS, SKIPPED, is_hidden
from sidekin.documents.read_word_styles import WORD

_TOKEN = re.compile(r"\w+\s*|[^\w\s]\s*|\s+")
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_APART = SKIPPED | {"txbxContent", "rPh"}


def atoms(parent: Element) -> Iterator[Element]:
    """The elements that stand for characters, in order."""
    for child in parent:
        tag = tag_of(child)
        if tag == "t" or tag in CHARACTERS:
            yield child
        elif tag and tag not in _APART and not is_hidden(child):
            yield from atoms(child)


def text_of(atom: Element) -> str:
    return CHARACTERS.get(tag_of(atom)) or atom.text or ""


def changes(holder: Element, text: str) -> Iterator[tuple[list[tuple[Element, int, int]], str]]:
    """Last first, each stretch of words that differs: where it lies in its atoms, and its new text.

    So the words that stay keep their own formatting.
    """
    old, new = _TOKEN.findall("".join(map(text_of, atoms(holder)))), _TOKEN.findall(text)
    for kind, first, last, start, end in SequenceMatcher(None, old, new).get_opcodes()[::-1]:
        if kind == "equal":
            continue
        gone, come = "".join(old[first:last]), "".join(new[start:end])
        if gone[-1:] == come[-1:] == " ":
            gone, come = gone[:-1], come[:-1]
        begin = sum(map(len, old[:first]))
        if come.startswith(gone) and come[len(gone) :][:1].isspace():
            begin, gone, come = begin + len(gone), "", come[len(gone) :]
        yield _spans(holder, begin, begin + len(gone)), come


def _spans(holder: Element, start: int, end: int) -> list[tuple[Element, int, int]]:
    """An insertion belongs to the atom before it."""
    spans, offset = [], 0
    for atom in atoms(holder):
        size = len(text_of(atom))
        if start == end and size and start <= offset + size:
            return [(atom, start - offset, start - offset)]
        if size and offset < end and start < offset + size:
            spans.append((atom, max(start - offset, 0), min(end - offset, size)))
        offset += size
    return spans


def splice(spans: list[tuple[Element, int, int]], text: str) -> None:
    """The new text goes into the first run, and the others lose their share of the old."""
    for atom, start, end in spans:
        if tag_of(atom) == "t":
            old = atom.text or ""
            write(atom, old[:start] + text + old[end:])
        else:
            if text:
                holder = make(atom, "t")
                (atom.addnext if start else atom.addprevious)(_as_run(holder))
                write(holder, text)
            if start < end and atom.get(f"{WORD}type") != "page":  # No one can quote a page break.
                drop(atom)
        text = ""


def _as_run(atom: Element) -> Element:
    """On a slide, a line break stands between runs. In Word it stands inside one."""
    if "drawingml" not in atom.tag:
        return atom
    run = make(atom, "r")
    run.append(atom)
    return run


def write(atom: Element, text: str) -> None:
    """Line breaks and tabs become elements, where the format has them so."""
    is_word, is_slide = "wordprocessingml" in atom.tag, "drawingml" in atom.tag
    pieces = re.split("([\n\t])" if is_word else "(\n)", text) if is_word or is_slide else [text]
    atom.text = pieces[0]
    if not is_slide:
        atom.set(_SPACE, "preserve")
    last = model = atom.getparent() if is_slide else atom
    for mark, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        gap, following = make(atom, "tab" if mark == "\t" else "br"), deepcopy(model)
        next(following.iter("{*}t")).text = piece
        last.addnext(gap)
        gap.addnext(following)
        last = following
