"""The parts of a PowerPoint file, held by python-pptx.

Its usual ways to add a slide, a picture, a chart or notes each search all that was added before,
which takes minutes for a long deck. Here the parts are counted instead.
"""

import io
from collections import Counter
from datetime import UTC, datetime
from importlib.resources import files
from typing import Any

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.package import Package
from pptx.parts.image import ImagePart
from pptx.parts.slide import SlideLayoutPart, SlideMasterPart, SlidePart
from pptx.util import Pt

from sidekin.core.wording import shorten
from sidekin.documents.writing.blocks import Chart, Picture
from sidekin.documents.writing.chart_office import CHART_TYPES, ChartData, style_chart
from sidekin.documents.writing.office_theme import table_styles_xml, theme_xml
from sidekin.documents.writing.slides.markup import MASTER_COLORS, NAMESPACES, canvas, emu
from sidekin.documents.writing.slides.master import layout_xml, master_xml
from sidekin.documents.writing.slides.planning import Layout
from sidekin.home.formats.style import Style

_FIRST_SLIDE_ID = 256
# In the blank deck, these describe the computer and the program that made it.
_LEFTOVERS = (
    RELATIONSHIP_TYPE.THUMBNAIL,
    RELATIONSHIP_TYPE.EXTENDED_PROPERTIES,
    RELATIONSHIP_TYPE.CORE_PROPERTIES,
    RELATIONSHIP_TYPE.PRINTER_SETTINGS,
)


class _CountingPackage(Package):
    counts: Counter[str]

    def next_partname(self, tmpl: str) -> PackURI:
        self.counts[tmpl] += 1
        return PackURI(tmpl % self.counts[tmpl])


class Deck:
    def __init__(self, style: Style) -> None:
        blank = (files("pptx") / "templates" / "default.pptx").read_bytes()
        self.package: Any = _CountingPackage.open(io.BytesIO(blank))
        self.package.counts = Counter({"/ppt/theme/theme%d.xml": 1})
        self.style = style
        self._main = self.package.presentation_part
        self._pictures: dict[bytes, ImagePart] = {}
        self._slide_ids: list[str] = []
        for owner in (self.package, self._main):
            for key, link in list(owner._rels.items()):
                if link.reltype in _LEFTOVERS:
                    owner._rels.pop(key)
        size = self._main.presentation.element.sldSz
        size.cx, size.cy = emu(style.page.width), emu(style.page.height)
        del size.attrib["type"]
        styles = self._main.part_related_by(RELATIONSHIP_TYPE.TABLE_STYLES)
        styles.blob = table_styles_xml(style).encode()
        self._layouts = self._rewrite_master()

    def new_slide(self, layout: Layout) -> "SlideParts":
        name = self.package.next_partname("/ppt/slides/slide%d.xml")
        part = SlidePart(name, CONTENT_TYPE.PML_SLIDE, self.package, _root("sld"))
        part.relate_to(self._layouts[layout], RELATIONSHIP_TYPE.SLIDE_LAYOUT)
        self._slide_ids.append(self._main.rels._add_relationship(RELATIONSHIP_TYPE.SLIDE, part))
        return SlideParts(self, part)

    def picture_part(self, picture: Picture) -> ImagePart:
        """One that is shown twice is stored once."""
        if picture.data not in self._pictures:
            name = self.package.next_partname(f"/ppt/media/image%d.{picture.format}")
            kind = f"image/{picture.format}"
            self._pictures[picture.data] = ImagePart(name, kind, self.package, picture.data)
        return self._pictures[picture.data]

    def save(self, title: str) -> bytes:
        slides = "".join(
            f'<p:sldId id="{number}" r:id="{each}"/>'
            for number, each in enumerate(self._slide_ids, _FIRST_SLIDE_ID)
        )
        size = self._main.presentation.element.sldSz
        for key, link in self._main.rels.items():
            if link.reltype == RELATIONSHIP_TYPE.NOTES_MASTER:
                size.addprevious(_root("notesMasterIdLst", f'<p:notesMasterId r:id="{key}"/>'))
        size.addprevious(_root("sldIdLst", slides))
        properties = self.package.core_properties
        properties.title, properties.last_modified_by = shorten(title, 255), ""
        properties.created = properties.modified = datetime.now(UTC)
        saved = io.BytesIO()
        self.package.save(saved)
        return saved.getvalue()

    def _rewrite_master(self) -> dict[Layout, SlideLayoutPart]:
        master: SlideMasterPart = self._main.part_related_by(RELATIONSHIP_TYPE.SLIDE_MASTER)
        master.part_related_by(RELATIONSHIP_TYPE.THEME).blob = theme_xml(self.style).encode()
        for key, link in list(master.rels.items()):
            if link.reltype == RELATIONSHIP_TYPE.SLIDE_LAYOUT:
                master.rels.pop(key)
        layouts = {}
        for layout in Layout:
            name = self.package.next_partname("/ppt/slideLayouts/slideLayout%d.xml")
            root = parse_xml(layout_xml(layout, self.style))
            layouts[layout] = SlideLayoutPart(
                name, CONTENT_TYPE.PML_SLIDE_LAYOUT, self.package, root
            )
            layouts[layout].relate_to(master, RELATIONSHIP_TYPE.SLIDE_MASTER)
        keys = [master.relate_to(part, RELATIONSHIP_TYPE.SLIDE_LAYOUT) for part in layouts.values()]
        master._element[:] = parse_xml(master_xml(self.style, keys))
        return layouts


class SlideParts:
    """What one slide points at. Each method gives the id by which its XML does so."""

    def __init__(self, deck: Deck, part: Any) -> None:
        self._deck, self._part = deck, part

    def link(self, address: str) -> str:
        return str(self._part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))

    def picture(self, picture: Picture) -> str:
        return str(self._part.relate_to(self._deck.picture_part(picture), RELATIONSHIP_TYPE.IMAGE))

    def chart(self, chart: Chart) -> str:
        style = self._deck.style
        key: str = self._part.add_chart_part(CHART_TYPES[chart.kind], ChartData(chart))
        native = self._part.related_part(key).chart
        style_chart(native, chart, style, max(style.caption.size, round(0.7 * style.body.size)))
        if chart.title:
            native.has_title = True
            run = native.chart_title.text_frame.paragraphs[0].add_run()
            run.text, run.font.bold = chart.title, True
            run.font.size = Pt(round(0.9 * style.body.size))
            run.font.color.theme_color = MSO_THEME_COLOR.TEXT_1
        return key

    def finish(self, shapes: str, notes: list[str]) -> None:
        self._part._element[:] = _root("sld", canvas(shapes) + MASTER_COLORS)
        if notes:
            self._part.notes_slide.notes_text_frame.text = "\n".join(notes)


def _root(tag: str, content: str = "") -> Any:
    return parse_xml(f"<p:{tag} {NAMESPACES}>{content}</p:{tag}>")
