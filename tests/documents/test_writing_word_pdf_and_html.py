"""Each document is read back, as its reader's program would."""

import ctypes
import io
import re
import zipfile
from contextlib import closing

import docx
import lxml.etree
import lxml.html
import openpyxl
import pypdfium2
import pytest
import typst
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdfium2 import raw

from sidekin.core.errors import SidekinError
from sidekin.documents.writing.inert_page import is_inert
from sidekin.documents.writing.pdf import typesetting
from tests.support.rendered import pdf_pages, picture_bytes, rendered

REPORT = """# Spring review

Sales **rose**, says [the till](https://example.com/?a=1&b=2).

## Steps

3. Bake
   - Rye
4. Sell

- [x] Done

1. Again

| Item | Units |
|---|---|
| Rye | 12 |

```chart
bar: Revenue
Month,Shop
=1+1,5
May,7
```

![The shop](shop.png)

\\pagebreak

### Last
"""
PICTURES = {"shop.png": picture_bytes((3000, 1000))}
CHANGED = """## global
- Highlight: #C2185B
- Font family: DejaVu Serif
- Page size: A5
- Margins: 20 mm

## pdf
- Page size: Letter
- Page numbers: Top right
"""
MARKUP = '#read("/etc/passwd") $x$ @a <b>x</b> // c -- "q" \\ =SUM(A1*B1*2) </w:t> {{x}} ]'
SCRIPTS = [
    "Ελληνικά",
    "русский",
    "日本語です",
    "中文",
    "한국어",
    "שלום",
    "مرحبا",
    "नमस्ते",
    "ภาษาไทย",
]


def word(markdown, format_file=""):
    return docx.Document(io.BytesIO(rendered(markdown, "docx", format_file, PICTURES)))


def web_page(markdown, format_file=""):
    return lxml.html.fromstring(rendered(markdown, "html", format_file, PICTURES))


def pdf_letters(data):
    """Each printed letter with its font, colour and right edge."""
    found = []
    with closing(pypdfium2.PdfDocument(data)) as pdf:
        for page in pdf:
            text = page.get_textpage()
            for index in range(text.count_chars()):
                name = ctypes.create_string_buffer(100)
                raw.FPDFText_GetFontInfo(text, index, name, 100, None)
                channels = [ctypes.c_uint() for _ in "rgba"]
                raw.FPDFText_GetFillColor(text, index, *channels)
                color = bytes(channel.value for channel in channels[:3]).hex().upper()
                letter = chr(raw.FPDFText_GetUnicode(text, index))
                if letter.strip():
                    found.append((letter, name.value.decode(), color, text.get_charbox(index)[2]))
    return found


def text_of(kind, markdown):
    if kind == "pdf":
        return "\n".join(pdf_pages(rendered(markdown, kind)))
    if kind == "html":
        return web_page(markdown).find("body").text_content()
    return "".join(word(markdown).element.xpath("//w:t/text()"))


def test_word_has_real_styles_lists_links_and_fields():
    document = word(REPORT)
    by_text = {each.text: each for each in document.paragraphs}
    names = [by_text[text].style.name for text in ("Spring review", "Steps", "Last", "The shop")]
    assert names == ["Title", "Heading 1", "Heading 2", "Caption"]
    assert by_text["Last"].paragraph_format.page_break_before
    assert document.core_properties.title == "Spring review"
    assert document.paragraphs[1].hyperlinks[0].url == "https://example.com/?a=1&b=2"

    def number(text):
        numbering = by_text[text]._p.pPr.numPr
        path = f"w:num[@w:numId={numbering.numId.val}]//w:startOverride/@w:val"
        return numbering.ilvl.val, document.part.numbering_part.element.xpath(path)

    assert [*map(number, ("Sell", "Rye", "Again"))] == [(0, ["3"]), (1, []), (0, ["1"])]
    header, row = document.tables[0].rows
    assert [bool(each._tr.xpath(".//w:tblHeader")) for each in (header, row)] == [True, False]
    section = document.sections[0]
    assert section.footer._element.xpath("//w:instrText/text()") == [" PAGE "]
    room = section.page_width - section.left_margin - section.right_margin
    assert document.inline_shapes[1].width == pytest.approx(room, rel=0.001)


def test_a_word_chart_is_native_and_its_labels_are_no_formulas():
    with zipfile.ZipFile(io.BytesIO(rendered(REPORT, "docx", CHANGED, PICTURES))) as archive:
        chart, sheet = (
            archive.read(next(name for name in archive.namelist() if re.fullmatch(pattern, name)))
            for pattern in (r"word/charts/\w+\.xml", r".*\.xlsx")
        )
    assert b"barChart" in chart
    assert b"C2185B" in chart
    label, value = openpyxl.load_workbook(io.BytesIO(sheet)).active[2]
    assert (label.value, label.data_type, value.value) == ("=1+1", "s", 5)


def test_word_follows_format_md():
    document = word(REPORT, CHANGED)
    assert document.styles["Normal"].font.name == "DejaVu Serif"
    assert document.styles["Heading 1"].font.name == "DejaVu Serif"
    assert str(document.styles["Heading 1"].font.color.rgb) == "C2185B"
    section = document.sections[0]
    assert (round(section.page_width.mm), round(section.left_margin.mm)) == (148, 20)


def test_word_marks_direction_and_complex_scripts():
    hebrew, mixed = word("שלום עולם Sidekin\n\nSay नमस्ते or こんにちは").paragraphs
    assert hebrew._p.xpath("w:pPr/w:bidi")
    assert [bool(run.font.rtl) for run in hebrew.runs] == [True, False]
    assert not mixed._p.xpath("w:pPr/w:bidi")
    assert [bool(run.font.complex_script) for run in mixed.runs] == [False, True, False]
    assert mixed.part.styles.element.xpath("//w:lang/@w:eastAsia") == ["ja-JP"]


def test_a_table_too_wide_for_word_goes_on_below_with_its_first_column():
    names = [f"Column{number}" for number in range(80)]
    tables = word(f"|{'|'.join(names)}|\n{'|-' * 80}|\n{'|12,400' * 80}|").tables
    headers = [[cell.text for cell in table.rows[0].cells] for table in tables]
    assert {header[0] for header in headers} == {"Column0"}
    assert [name for header in headers for name in header[1:]] == names[1:]
    assert all(sum(column.width.mm for column in table.columns) < 160.5 for table in tables)


def test_pdf_has_an_outline_links_page_numbers_and_figures():
    data = rendered(REPORT, "pdf", pictures=PICTURES)
    with closing(pypdfium2.PdfDocument(data)) as pdf:
        outline = [(each.level, each.get_title()) for each in pdf.get_toc()]
        kinds = {each.type for page in pdf for each in page.get_objects()}
    assert outline == [(0, "Spring review"), (1, "Steps"), (2, "Last")]
    assert raw.FPDF_PAGEOBJ_IMAGE in kinds
    assert b"https://example.com/?a=1&b=2" in data
    pages = pdf_pages(data)
    assert pages[-1].split() == ["Last", str(len(pages))]
    assert "4. Sell" in pages[0]
    assert "=1+1" in "".join(pages)


def test_pdf_follows_format_md_and_its_own_section_wins():
    data = rendered("## Q\n\n# Z\n\nx", "pdf", CHANGED)
    looks = {letter: (font, color) for letter, font, color, _ in pdf_letters(data)}
    assert looks["Z"][1] == "C2185B"
    assert "DejaVuSerif" in looks["x"][0]
    with closing(pypdfium2.PdfDocument(data)) as pdf:
        assert pdf[0].get_size() == (612, 792)
        assert pdf[0].get_textpage().get_text_bounded(left=500, bottom=735) == "1"


@pytest.mark.parametrize(("font", "has_serifs"), [("Absent Grotesk", False), ("Garamond X", True)])
def test_a_missing_font_is_replaced_by_its_own_kind(font, has_serifs):
    name = pdf_letters(rendered("x", "pdf", f"## global\n- Font family: {font}\n"))[0][1]
    assert bool(re.search("Serif|Times", name)) == has_serifs


def test_a_long_pdf_table_repeats_its_header_and_a_tall_row_is_not_cut():
    rows = "| a | b |\n" * 60 + f"| tall | {'many words ' * 1500} finish |"
    pages = pdf_pages(rendered(f"| Item | Note |\n|-|-|\n{rows}", "pdf"))
    assert len(pages) > 3
    assert all("Item Note" in page for page in pages)
    assert "".join(pages).count("many") == 1500


def test_long_words_code_and_wide_tables_stay_between_the_margins():
    long = "W" * 150
    table = f"{'|Heading' * 30}|\n{'|-' * 30}|\n|{long}{'|12,400' * 29}|"
    markdown = f"# {long}\n\n- > `{long}` {long}\n\n```\n{long}\n```\n\n{table}"
    letters = pdf_letters(rendered(markdown, "pdf"))
    assert sum(letter == "W" for letter, *_ in letters) >= 5 * 150
    assert max(right for *_, right in letters) < (210 - 25) * 72 / 25.4 + 1


def test_every_script_prints_in_a_pdf():
    printed = text_of("pdf", "\n\n".join(SCRIPTS))
    assert [each for each in SCRIPTS if not set(each) <= set(printed)] == []


def test_a_rare_character_that_no_font_has_is_a_box_and_is_named():
    remarks = []
    (page,) = pdf_pages(rendered("Café 中文 \U0010ff00", "pdf", tell=remarks.append))
    assert "Café 中文 □" in page
    assert ["(U+10FF00)" in remark for remark in remarks] == [True]


def test_a_script_that_no_font_has_is_refused():
    with pytest.raises(SidekinError, match=r"U\+10FF04\) and 15 more, so no PDF"):
        rendered("".join(map(chr, range(0x10FF00, 0x10FF14))), "pdf")


def test_a_computer_with_no_emoji_font_still_makes_the_pdf(monkeypatch):
    bare = typst.Fonts(include_system_fonts=False)
    monkeypatch.setattr(typesetting, "_installed_fonts", lambda: bare)
    markdown, remarks = "# 🚀 Plan\n\nCall 📱 Sam 👩‍👧 🇬🇧\n\n|A|B|C|\n|-|-|-|\n|✅|❌|🔴|", []
    (page,) = pdf_pages(rendered(markdown, "pdf", tell=remarks.append))
    assert " ".join(page.split()) == "Plan Call Sam GB A B C ✓ ✗ red circle 1"
    assert len(remarks) == 1


def test_a_line_that_introduces_a_table_moves_to_the_next_page_with_it():
    table = "|Item|\n|-|\n" + "|Rye|\n" * 6
    for count in range(24, 30):
        markdown = "Filler.\n\n" * count + f"The figures:\n\n{table}"
        pages = pdf_pages(rendered(markdown, "pdf"))
        assert ["figures" in page for page in pages] == ["Rye" in page for page in pages]
    assert len(pages) == 2
    assert word(markdown).paragraphs[count].paragraph_format.keep_with_next


def test_words_properties_are_in_the_order_of_its_schema():
    orders = {
        "pPr": "pStyle keepNext keepLines pageBreakBefore widowControl numPr pBdr shd bidi spacing "
        "ind jc outlineLvl",
        "rPr": "rStyle rFonts b bCs i iCs strike color sz szCs u shd rtl cs lang",
        "tblPr": "tblStyle bidiVisual tblStyleRowBandSize tblW tblInd tblBorders tblLayout "
        "tblCellMar tblLook",
    }
    nested = "> שלום ~~**[עולם](https://a.example)**~~:\n> - `א`\n>   ```py\n>   if x\n>   ```"
    data = rendered(f"{REPORT}\n{nested}\n\n|שם|גיל|\n|-|-|\n|דן|3|", "docx", pictures=PICTURES)
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        for part in ("document", "styles", "numbering", "footer"):
            root = lxml.etree.fromstring(package.read(f"word/{part}.xml"))
            for name, order in orders.items():
                for properties in root.iter(f"{{*}}{name}"):
                    tags = [lxml.etree.QName(child).localname for child in properties]
                    assert tags == sorted(set(tags), key=order.split().index)


@pytest.mark.parametrize("kind", ["docx", "pptx"])
def test_the_axes_of_a_chart_have_numbers_that_the_schema_allows(kind):
    with zipfile.ZipFile(io.BytesIO(rendered(REPORT, kind, pictures=PICTURES))) as package:
        (name,) = (name for name in package.namelist() if re.search(r"/chart\d+\.xml$", name))
        numbers = re.findall(rb'(?:axId|crossAx) val="([^"]*)"', package.read(name))
    assert len(numbers) == 6
    assert all(0 <= int(number) < 2**32 for number in numbers)


def test_a_web_page_is_one_inert_file_with_real_elements():
    page = web_page(REPORT + "\nשלום עולם")
    assert [each.tag for each in page.xpath("//h1|//h2|//h3")] == ["h1", "h2", "h3"]
    assert page.xpath("//ol[@start=3]/li/ul/li/p/text()") == ["Rye"]
    assert page.xpath("//thead//th/text()") == ["Item", "Units"]
    assert page.xpath("//input[@checked]")
    assert len(page.xpath("//svg/rect")) == 2
    assert page.xpath("//p[@dir='rtl']/text()") == ["שלום עולם"]
    assert [source[:15] for source in page.xpath("//@src")] == ["data:image/png;"]
    data = rendered("<script>x</script> <meta http-equiv=refresh>", "html")
    assert is_inert(data)
    assert not is_inert(data + b"<META http-equiv=refresh>")
    assert not is_inert(b"<script></script>" + data)


def test_a_web_page_follows_format_md():
    sheet = web_page(REPORT, CHANGED).findtext("head/style")
    assert "body { font-family: 'DejaVu Serif'," in sheet
    assert re.search(r"\.level-1 \{[^}]*color: #C2185B", sheet)
    assert "margin: 56.7pt 56.7pt 56.7pt 56.7pt" in sheet


@pytest.mark.parametrize("kind", ["docx", "pdf", "html"])
def test_markup_and_formulas_stay_text_wherever_they_stand(kind):
    places = f"# {MARKUP}\n\n{MARKUP}\n\n- {MARKUP}\n\n|a|\n|-|\n|{MARKUP}|\n\n```\n{MARKUP}\n```"
    assert "".join(text_of(kind, places).split()).count(MARKUP.replace(" ", "")) == 5


PIECES = ["# ", "\n", "\n\n", "- ", "1. ", "> ", "  ", "**", "`", "```\n", "|a|b|\n|-|-|\n", "|"]
PIECES += ["[ ] ", "&#1;", "\x0b", "\t", "<", "x", "ש", "\\pagebreak", "![](shop.png)", "---"]
PIECES += ["\n```chart\npie\n<,1\n,0\n```\n", "\n```chart\nline\nA,B\n&,0\n```\n", "[](http://a.b)"]


@settings(max_examples=25, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_mixture_gives_sound_files_or_a_plain_refusal(markdown):
    pictures = {"shop.png": picture_bytes()}
    try:
        data = rendered(markdown, "docx", pictures=pictures)
    except SidekinError:
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        lxml.etree.fromstring(archive.read("word/document.xml"))
    assert pdf_pages(rendered(markdown, "pdf", pictures=pictures))
    assert is_inert(rendered(markdown, "html", pictures=pictures))
