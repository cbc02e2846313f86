"""A document as a PowerPoint deck."""

from sidekin.documents.writing.blocks import Document
from sidekin.documents.writing.slides.drawing import Drawing
from sidekin.documents.writing.slides.frame import frame_of, within_reason
from sidekin.documents.writing.slides.package import Deck
from sidekin.documents.writing.slides.planning import plan
from sidekin.home.formats.style import Style


def write(document: Document, style: Style) -> bytes:
    style = within_reason(style)
    slides = plan(document, style)
    deck, frame = Deck(style), frame_of(style)
    for number, slide in enumerate(slides, 1):
        parts = deck.new_slide(slide.layout)
        parts.finish("".join(Drawing(slide, parts, style, frame).shapes(number)), slide.notes)
    return deck.save(document.title)
