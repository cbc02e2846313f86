"""FORMAT.md: the look and wording of documents."""

import re
from dataclasses import fields, replace

from sidekin.home.formats.style import (
    DocumentType,
    NumberFormats,
    Page,
    PageNumbers,
    Palette,
    Style,
    TextStyle,
)
from sidekin.home.markdown import Markdown
from sidekin.home.paths import bundled

FORMAT_FILE = "FORMAT.md"
_MM = 72 / 25.4


def resolve_style(document: Markdown, kind: DocumentType) -> Style:
    """The type's section wins over `## global`, and our template stands behind both."""
    template = Markdown((bundled("templates") / FORMAT_FILE).read_text(encoding="utf-8"))
    layers = [(each, name) for each in (document, template) for name in (kind.value, "global")]

    def value(label: str, otherwise: str = "") -> str:
        found = (each.value(label, name) for each, name in layers)
        return next((text for text in found if text), otherwise).strip("`")

    palette = Palette(*(value(field.name).upper() for field in fields(Palette)))

    def text_style(role: str, before: float, after: float) -> TextStyle:
        cells: list[str] = []
        for each, name in layers:
            for row in re.findall(rf"^\| {role} \|(.*)\|", each.section(name) or "", re.MULTILINE):
                cells += [cell.strip() for cell in row.split("|")]
        size = next(float(cell[:-2]) for cell in cells if cell.endswith("pt"))
        weight = next(int(cell) for cell in cells if cell.isdigit())
        color = next(getattr(palette, cell) for cell in cells if cell.isalpha())
        height = next(float(cell) for cell in cells if re.fullmatch(r"\d\.\d+", cell))
        return TextStyle(size, weight, False, color, height, before, after)

    width, height = (960.0, 540.0) if kind is DocumentType.PPTX else (210 * _MM, 297 * _MM)
    if value("Orientation") == "Landscape":
        width, height = max(width, height), min(width, height)
    margin = float(value("Margins").split()[0]) * _MM
    content = float(value("Content width", "0").removesuffix("px")) * 0.75 or width - 2 * margin
    numbers = PageNumbers(value("Page numbers"))
    body, second = text_style("Body", 0, 8), text_style("H2", 14, 6)
    cell = replace(body, size=body.size * 0.9, space_after=0)
    return Style(
        kind,
        palette,
        value("Font family"),
        (),
        value("Code font"),
        text_style("Display", 0, 14),
        replace(second, weight=400, color=palette.muted, space_before=0),
        text_style("H1", 18, 8),
        second,
        text_style("H3", 12, 4),
        body,
        text_style("Caption", 4, 8),
        text_style("Code", 4, 8),
        replace(body, italic=True, color=palette.muted),
        replace(cell, weight=700, color=palette.white, background=palette.base),
        cell,
        Page(width, height, margin, margin, margin, margin, numbers, content),
        NumberFormats(
            value("Date format", "yyyy-mm-dd"),
            value("Integer format", "#,##0"),
            value("Decimal format", "#,##0.00"),
            value("Percent format", "0.0%"),
            value("Currency format", "#,##0.00"),
        ),
        tuple(
            rule
            for name in ("global", kind.value)
            for rule in re.findall(r"^- (?!\*\*)(.*)", document.section(name) or "", re.MULTILINE)
        ),
    )
