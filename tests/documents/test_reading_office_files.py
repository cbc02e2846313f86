"""Word documents, workbooks and decks are read in full and in order."""

from datetime import date, datetime, time

import docx
import openpyxl
import pptx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from sidekin.core.errors import SidekinError
from sidekin.documents import read_sheets
from sidekin.documents.reading import read_text
from tests.support.documents import make_xls, make_xlsx, make_zip, saved, unzip

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def add_paragraph(document, content):
    document.element.body.insert(-1, parse_xml(f"<w:p {NAMESPACES}>{content}</w:p>"))


def lines(name, data):
    return read_text(name, data).split("\n")


def test_a_word_document_keeps_its_headings_lists_and_tables_in_order():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Draft"
    document.sections[0].footer.paragraphs[0].text = "Private"
    document.add_heading("Lease", 2)
    document.add_paragraph("Keys", "List Bullet")
    table = document.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Rent"
    table.cell(0, 2).text = "900"
    table.cell(1, 1).text = "Two\nlines"
    document.add_paragraph("Sign", "List Number")
    document.add_paragraph("Pay", "List Number")
    assert lines("a.docx", saved(document)) == [
        *("Header: Draft", "## Lease", "- Keys", "Rent |  | 900", " | Two lines"),
        *("1. Sign", "2. Pay", "Footer: Private"),
    ]


@pytest.mark.parametrize(
    ("words", "expected"), [("Page ", []), ("Seite ", []), ("Private, ", ["Footer: Private, 1"])]
)
def test_a_footer_that_only_counts_pages_is_left_out(words, expected):
    document = docx.Document()
    document.add_paragraph("Hello")
    number = f'<w:fldSimple w:instr="PAGE \\* Arabic">{run("1")}</w:fldSimple>'
    document.sections[0].footer._element.append(
        parse_xml(f"<w:p {NAMESPACES}>{run(words)}{number}</w:p>")
    )
    assert lines("a.docx", saved(document)) == ["Hello", *expected]


def test_tracked_changes_links_text_boxes_and_footnotes_are_read():
    document = docx.Document()
    link = document.part.relate_to("https://example.org/", f"{RELATION}/hyperlink", True)
    box = f"<w:txbxContent><w:p>{run('In a box')}</w:p></w:txbxContent>"
    add_paragraph(
        document,
        f"{run('Pay ')}<w:del><w:r><w:delText>ten</w:delText></w:r></w:del>"
        f"<w:moveFrom>{run('moved')}</w:moveFrom><w:ins>{run('twelve ')}</w:ins>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>"
        f'<w:hyperlink r:id="{link}">{run("here")}</w:hyperlink>'
        '<w:r><w:footnoteReference w:id="1"/><mc:AlternateContent>'
        f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>",
    )
    note = f'<w:footnote w:id="1"><w:p>{run("Before tax")}</w:p></w:footnote>'
    markup = f"<w:footnotes {NAMESPACES}>{note}</w:footnotes>".encode()
    part = Part(
        PackURI("/word/footnotes.xml"), "application/x-notes", markup, document.part.package
    )
    document.part.relate_to(part, f"{RELATION}/footnotes")
    assert lines("a.docx", saved(document)) == [
        "Pay twelve here (https://example.org/)[footnote 1]",
        "In a box",
        "[footnote 1] Before tax",
    ]


def test_clauses_get_the_numbers_that_word_shows():
    document = docx.Document()
    designs = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerRoman", "(%3)")]
    levels = "".join(
        f'<w:lvl w:ilvl="{level}"><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for level, (style, text) in enumerate(designs)
    )
    numbering = document.part.numbering_part.element
    for markup in (
        f'<w:abstractNum {NAMESPACES} w:abstractNumId="90">{levels}</w:abstractNum>',
        f'<w:num {NAMESPACES} w:numId="90"><w:abstractNumId w:val="90"/></w:num>',
    ):
        numbering.append(parse_xml(markup))
    for level in (0, 1, 1, 2, 2, 0, 1):
        place = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="90"/></w:numPr>'
        add_paragraph(document, f"<w:pPr>{place}</w:pPr>{run('x')}")
    numbers = [line.split()[0] for line in lines("a.docx", saved(document))]
    assert numbers == ["1.", "1.1", "1.2", "(i)", "(ii)", "2.", "2.1"]


def test_a_deck_gives_its_tables_groups_charts_and_notes():
    deck, box = pptx.Presentation(), (0, 0, 900, 900)
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Plan"
    slide.placeholders[1].text = "Grow"
    table = slide.shapes.add_table(1, 2, *box).table
    table.cell(0, 0).text, table.cell(0, 1).text = "Cost", "12"
    slide.shapes.add_group_shape().shapes.add_group_shape().shapes.add_textbox(*box).text = "Deep"
    figures = CategoryChartData()
    figures.categories = ["May", "June"]
    figures.add_series("Sales", (1.5, 2))
    slide.shapes.add_chart(XL_CHART_TYPE.LINE, *box, figures)
    slide.notes_slide.notes_text_frame.text = "Smile"
    deck.slides.add_slide(deck.slide_layouts[6])
    assert lines("a.pptx", saved(deck)) == [
        *("[Slide 1]", "# Plan", "Grow", "Cost | 12", "Deep", "Chart:", "Series | May | June"),
        *("Sales | 1.5 | 2", "Notes: Smile", "", "[Slide 2]", "(No text on this slide.)"),
    ]


def test_a_workbook_shows_values_as_a_person_sees_them():
    rows = [
        [date(2026, 3, 1), datetime.fromisoformat("2026-03-01T09:30"), (time(9, 5), "hh:mm")],
        [],
        [0.1 + 0.2, 1200, (1 / 3, "0.00"), (0.125, "0.0%"), (501, "00000"), "007", None, True],
        [(5, "[$€-407]#,##0.00"), (5, '"£"0'), (5, "[$-409]0"), (1.5, "[h]:mm")],
    ]
    data = make_xlsx({"Costs": rows, "Old": []}, hidden=["Old"])
    assert lines("a.xlsx", data) == [
        "[Sheet: Costs]",
        "2026-03-01 | 2026-03-01 09:30 | 09:05",
        "0.3 | 1200 | 0.33 | 12.5% | 00501 | 007 |  | TRUE",
        "5.00 € | 5 £ | 5 | 36:00:00",
        *("", "[Sheet: Old]", "(Hidden sheet.)", "(Empty sheet.)"),
    ]


def test_a_formula_gives_its_saved_value_or_says_that_it_has_none():
    unsaved = "=A1*2 (formula with no saved value)"
    book = openpyxl.Workbook()
    book.active.append([4, "=A1*2"])
    assert lines("a.xlsx", saved(book))[1] == f"4 | {unsaved}"
    data = make_xlsx({"A": [[4, "=A1*2", ("=A1*3", "0", 12)]]})
    assert lines("a.xlsx", data)[1] == f"4 | {unsaved} | 12"
    calculated = unzip(data)
    calculated["xl/workbook.xml"] = calculated["xl/workbook.xml"].replace(b'Load="1"', b'Load="0"')
    assert lines("a.xlsx", make_zip(calculated))[1] == "4 | 0 | 12"


def test_a_sheet_that_understates_its_size_is_read_in_full():
    entries, sheet = unzip(make_xlsx({"A": [[1, 2], [3, 4]]})), "xl/worksheets/sheet1.xml"
    assert b'ref="A1:B2"' in entries[sheet]
    entries[sheet] = entries[sheet].replace(b'ref="A1:B2"', b'ref="A1"')
    assert lines("a.xlsx", make_zip(entries))[1:] == ["1 | 2", "3 | 4"]


def test_an_old_workbook_is_read_too():
    data = make_xls("Bank", [["Café", 3.0, (46082, 14), (0.5, 20), (0.25, 9), (2.5, 2)]])
    assert lines("a.xls", data) == ["[Sheet: Bank]", "Café | 3 | 2026-03-01 | 12:00 | 25% | 2.50"]


def test_workbooks_over_a_limit_are_refused(monkeypatch):
    with pytest.raises(SidekinError, match="50 MB of text"):
        read_text("a.xlsx", make_xlsx({"A": [["x" * 32000] * 100] * 20}))
    monkeypatch.setattr(read_sheets, "MOST_CELLS", 5)
    for data in (make_xlsx({"A": [[1, 2, 3]] * 2}), make_xls("A", [[1, 2, 3]] * 2)):
        with pytest.raises(SidekinError, match="limit of 5 cells"):
            read_text("a", data)
