"""The parts of a DOCX file, and how the text refers to its links, pictures and charts."""

import io
from typing import Any

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.package import OpcPackage
from docx.opc.packuri import PackURI
from docx.opc.part import Part

from sidekin.documents.writing.blocks import Chart, Picture
from sidekin.home.formats.style import Style

_CHART_LABEL_SIZE = 11.0
_PLAIN_FRAME = (
    '<c:spPr xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">'
    "<a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>"
)


class _Text(Part):
    """It is written last, when all that it refers to is known."""

    content = b""

    @property
    def blob(self) -> bytes:
        return self.content


class Package:
    def __init__(self) -> None:
        self._text = _Text(PackURI("/word/document.xml"), CONTENT_TYPE.WML_DOCUMENT_MAIN)
        self._known: dict[str | bytes, str] = {}

    def add(self, name: str, content: bytes) -> str:
        """One of Word's own parts, such as styles, whose name is also that of its type."""
        kind = f"application/vnd.openxmlformats-officedocument.wordprocessingml.{name}+xml"
        relation = RELATIONSHIP_TYPE.STYLES.replace("styles", name)
        return self._relate(relation, Part(PackURI(f"/word/{name}.xml"), kind, content))

    def add_theme(self, xml: str) -> None:
        part = Part(PackURI("/word/theme/theme1.xml"), CONTENT_TYPE.OFC_THEME, xml.encode())
        self._relate(RELATIONSHIP_TYPE.THEME, part)

    def link(self, address: str) -> str:
        if address not in self._known:
            self._known[address] = self._relate(RELATIONSHIP_TYPE.HYPERLINK, address)
        return self._known[address]

    def picture(self, picture: Picture) -> str:
        if picture.data not in self._known:
            name = PackURI(f"/word/media/image{len(self._text.rels)}.{picture.format}")
            part = Part(name, f"image/{picture.format}", picture.data)
            self._known[picture.data] = self._relate(RELATIONSHIP_TYPE.IMAGE, part)
        return self._known[picture.data]

    def chart(self, chart: Chart, style: Style) -> str:
        """Word and PowerPoint share one format for charts, so python-pptx writes it."""
        from docx.opc.oxml import serialize_part_xml
        from pptx.chart.chart import Chart as NativeChart
        from pptx.oxml import parse_xml

        from sidekin.documents.writing.chart_office import CHART_TYPES, ChartData, style_chart

        data: Any = ChartData(chart)
        space: Any = parse_xml(data.xml_bytes(CHART_TYPES[chart.kind]))
        native = NativeChart(space, None)  # type: ignore[no-untyped-call]
        style_chart(native, chart, style, min(style.caption.size, _CHART_LABEL_SIZE))
        # Unless told otherwise, Word draws a frame with round corners.
        space.chart.addnext(parse_xml(_PLAIN_FRAME))
        corners = space.makeelement(f"{{{space.nsmap['c']}}}roundedCorners", val="0")
        space.insert(int(space.date1904 is not None), corners)
        space.get_or_add_externalData().rId = "rId1"

        number = len(self._text.rels)
        name = PackURI(f"/word/charts/chart{number}.xml")
        part = Part(name, CONTENT_TYPE.DML_CHART, serialize_part_xml(space))
        name = PackURI(f"/word/embeddings/figures{number}.xlsx")
        figures = Part(name, CONTENT_TYPE.SML_SHEET, data.xlsx_blob)
        part.load_rel(RELATIONSHIP_TYPE.PACKAGE, figures, "rId1")
        return self._relate(RELATIONSHIP_TYPE.CHART, part)

    def save(self, text: bytes, title: str) -> bytes:
        self._text.content = text
        package, saved = OpcPackage(), io.BytesIO()
        package.relate_to(self._text, RELATIONSHIP_TYPE.OFFICE_DOCUMENT)
        package.core_properties.title = title[:255]
        package.core_properties.last_modified_by = ""
        package.save(saved)
        return saved.getvalue()

    def _relate(self, kind: str, target: Part | str) -> str:
        """python-docx's own way searches all the earlier ones each time."""
        relation = f"rId{len(self._text.rels) + 1}"
        self._text.load_rel(kind, target, relation, is_external=isinstance(target, str))
        return relation
