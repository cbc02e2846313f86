"""The text of a PowerPoint deck, slide by slide."""

import io
from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree.ElementTree import fromstring

from sidekin.documents.kinds import too_large
from sidekin.documents.page_numbers import is_page_number
from sidekin.documents.text import linked, table_row

MOST_SLIDES = 3000
_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"


def slides_text(name: str, data: bytes) -> str:
    # `pptx.Presentation` would refuse a slide show (.ppsx) or a template, which hold the same.
    from pptx.package import Package

    slides = Package.open(io.BytesIO(data)).presentation_part.presentation.slides
    if len(slides) > MOST_SLIDES:
        raise too_large(name, f"{MOST_SLIDES:,} slides")
    return "\n\n".join(
        f"[Slide {number}]\n" + ("\n".join(_slide(slide)) or "(No text on this slide.)")
        for number, slide in enumerate(slides, 1)
    )


def _slide(slide: Any) -> Iterator[str]:
    if slide.element.get("show") in ("0", "false"):
        yield "(Hidden slide.)"
    title = slide.shapes.title
    if title is not None and title.text.strip():
        yield f"# {' '.join(_paragraphs(title.text_frame))}"
    yield from _shapes(shape for shape in slide.shapes if shape != title)
    for link in slide.part.rels.values():
        if link.reltype.endswith("/diagramData"):  # SmartArt keeps its words in a part of its own.
            for paragraph in fromstring(link.target_part.blob).iter(f"{_DRAWING}p"):
                if text := "".join(run.text or "" for run in paragraph.iter(f"{_DRAWING}t")):
                    yield text
    frame = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    if frame is not None and frame.text.strip():
        yield "Notes: " + "\n".join(_paragraphs(frame))


def _shapes(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in shapes:
        if hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes)
        elif shape.has_text_frame:
            yield from _paragraphs(shape.text_frame)
        elif getattr(shape, "has_table", False):
            yield from (table_row(cell.text for cell in row.cells) for row in shape.table.rows)
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart)


def _paragraphs(frame: Any) -> Iterator[str]:
    for paragraph in frame.paragraphs:
        text = paragraph.text.replace("\v", "\n").strip()
        for address in dict.fromkeys(run.hyperlink.address for run in paragraph.runs):
            if address and address.removeprefix("mailto:") not in text:
                text = linked(text, address)
        if text and not is_page_number(paragraph._p):
            yield "  " * paragraph.level + text


def _chart(chart: Any) -> Iterator[str]:
    yield f"Chart: {chart.chart_title.text_frame.text if chart.has_title else ''}".strip()
    try:
        for plot in chart.plots:
            yield table_row(["Series", *plot.categories])
            for series in plot.series:
                values = ("" if value is None else f"{value:.15g}" for value in series.values)
                yield table_row([series.name, *values])
    except (ValueError, NotImplementedError):  # python-pptx knows few 3-D and stock charts.
        yield "(Its figures cannot be read.)"
