"""Decks made from Markdown, opened again with python-pptx."""

import io
import random
import re
import zipfile
from collections import Counter
from itertools import combinations

import openpyxl
import pptx
import pytest
from lxml import etree
from PIL import ImageFont
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.shapes import PP_PLACEHOLDER

from sidekin.core.errors import SidekinError
from sidekin.documents.writing.blocks import Span
from sidekin.documents.writing.slides import planning
from sidekin.documents.writing.wrapping import line_starts
from sidekin.home.formats.format_file import resolve_style
from sidekin.home.formats.style import DocumentType
from sidekin.home.markdown import Markdown
from tests.support.rendered import picture_bytes, rendered
from tests.support.style_files import PROSE_FORMAT

PICTURES = {"wide.png": picture_bytes((1600, 400)), "tall.png": picture_bytes((300, 1500))}
CHART = "```chart\nbar: Sales\nMonth,Tea,Cake\nMay,£3,£4\nJune,£5,\n```"
HUGE_TEXT = """\
## pptx
- Slide size: 4:3
- Margins: 40 mm
- Page numbers: Top left

| Role | Size |
|---|---|
| H1 | 90pt |
| Body | 72pt |
"""
POINT = 12_700


def deck(markdown, format_file=""):
    return pptx.Presentation(io.BytesIO(rendered(markdown, "pptx", format_file, PICTURES)))


def outline(markdown):
    return [
        (slide.slide_layout.name, getattr(slide.shapes.title, "text", None))
        for slide in deck(markdown).slides
    ]


def named(slide, name):
    return [shape for shape in slide.shapes if shape.name == name]


def texts(slide, path="//a:t"):
    return [each.text or "" for each in slide.element.xpath(path)]


def body(slide):
    return slide.placeholders[1].text_frame.paragraphs


def test_headings_become_a_cover_sections_and_slides():
    markdown = (
        "# Plan\n\nFor 2027\n\n# Part one\n\n## Aims\n\n- Grow\n\n### How\n\nSlowly\n\n## Thanks"
    )
    assert outline(markdown) == [
        ("Title Slide", "Plan"),
        ("Section Header", "Part one"),
        ("Title and Content", "Aims"),
        ("Section Header", "Thanks"),
    ]
    cover, _, aims, _ = deck(markdown).slides
    assert cover.placeholders[1].placeholder_format.type == PP_PLACEHOLDER.SUBTITLE
    assert cover.placeholders[1].text == "For 2027"
    assert [each.text for each in body(aims)] == ["Grow", "How", "Slowly"]


@pytest.mark.parametrize(
    ("markdown", "titles"),
    [
        ("## A\n\none\n\n---\n\ntwo\n\n---\n\n## B\n\nthree\n\n---", ["A", "A", "B"]),
        ("## A\n\none\n\n---\n\n### B\n\ntwo", ["A", "B"]),
        ("# Deck\n\n### A\n\none\n\n### B\n\ntwo", ["Deck", "A", "B"]),
        ("# Deck\n\n- one\n\n# B\n\n- two", ["Deck", "Deck", "B"]),
        ("Only words", [None]),
        ("---", [None]),
    ],
)
def test_rules_and_other_habits_of_dividing_slides(markdown, titles):
    assert [title for _, title in outline(markdown)] == titles


def test_the_style_reaches_the_theme_and_the_master_and_not_each_run():
    format_file = "## global\n- Highlight: #AA1155\n- Font family: Georgia\n"
    made = deck("## A\n\n- one", format_file)
    theme = next(
        link.target_part.blob.decode()
        for link in made.slide_master.part.rels.values()
        if link.reltype.endswith("theme")
    )
    assert '<a:accent1><a:srgbClr val="AA1155"/>' in theme
    assert re.findall(r'<a:latin typeface="(\w+)"', theme) == ["Georgia", "Georgia"]
    master = made.slide_master.element
    assert master.xpath("//p:titleStyle//a:schemeClr/@val") == ["accent1"]
    assert master.xpath("//p:bodyStyle/a:lvl1pPr/a:defRPr/@sz") == ["2000"]
    assert not made.slides[0].element.xpath("//a:rPr/@sz | //a:rPr/* | //a:xfrm")


def test_a_slide_added_later_stands_where_ours_do():
    made = deck("## A\n\n- one", PROSE_FORMAT)
    assert (made.slide_width, made.slide_height) == (720 * POINT, 540 * POINT)
    for layout in made.slide_layouts:
        for shape in made.slides.add_slide(layout).placeholders:
            assert shape.left >= round(0.4 * 72 * POINT)
            assert shape.left + shape.width <= round(9.6 * 72 * POINT) + 1
    assert made.slides[2].placeholders[1].top == made.slides[0].placeholders[1].top


def test_slide_numbers_are_fields_and_follow_the_style():
    cover, first = deck("# Deck\n\n## A\n\none").slides
    assert not named(cover, "Number")
    assert texts(first, "//a:fld[@type='slidenum']/a:t") == ["2"]
    (above,) = named(deck("## A\n\none", "## pptx\n- Page numbers: Top left").slides[0], "Number")
    assert above.top < first.shapes.title.top + POINT < named(first, "Number")[0].top
    assert not named(deck("## A\n\none", "## pptx\n- Page numbers: None").slides[0], "Number")


def test_lists_have_real_levels_numbers_and_boxes():
    lines = body(deck("## A\n\n3. three\n   - under\n4. four\n\nwords\n\n- [x] done").slides[0])
    assert [(each.text, each.level) for each in lines] == [
        ("three", 0),
        ("under", 1),
        ("four", 0),
        ("words", 0),
        ("done", 0),
    ]
    marks = [each._p.xpath(".//@startAt | .//@char") for each in lines]
    assert marks == [["3"], [], ["3"], [], ["☑"]]
    assert [bool(each._p.xpath(".//a:buNone")) for each in lines] == [0, 0, 0, 1, 0]


def test_a_long_list_goes_on_evenly_and_keeps_counting():
    first, second = deck("## A\n\n" + "".join(f"{n}. step\n" for n in range(1, 15))).slides
    assert (first.shapes.title.text, second.shapes.title.text) == ("A (1/2)", "A (2/2)")
    assert len(body(first)) == len(body(second)) == 7
    assert set(second.element.xpath("//@startAt")) == {"8"}


def test_text_that_nearly_fits_shrinks_a_little():
    (slide,) = deck("## A\n\n" + "- step\n" * 11).slides
    assert {each.runs[0].font.size.pt for each in body(slide)} in ({18}, {16})


def test_emphasis_links_and_markup_like_text():
    markdown = "## A\n\n**b** *i* ~~s~~ `c` [site](https://example.com/?a=1&b=2) <b>&amp;</b> {0}"
    (line,) = body(deck(markdown).slides[0])
    runs = {run.text: run for run in line.runs}
    assert line.text == "b i s c site <b>&</b> {0}"
    assert (runs["b"].font.bold, runs["i"].font.italic) == (True, True)
    assert runs["s"]._r.xpath("a:rPr/@strike") == ["sngStrike"]
    assert runs["c"].font.name == "Courier New"
    assert runs["site"].hyperlink.address == "https://example.com/?a=1&b=2"


def test_code_keeps_its_lines_and_indents():
    (code,) = named(deck("## A\n\n```python\nif a:\n\n\tpass  # <x>\n```").slides[0], "Code")
    assert code.text_frame.text == "if a:\n\n    pass  # <x>"


@pytest.mark.parametrize(
    "notes", ["Notes: Say hello", "> **Speaker notes:** Say hello", "Speaker notes:\n\n- Say hello"]
)
def test_speaker_notes_leave_the_slide(notes):
    (slide,) = deck(f"## A\n\nNote: before tax\n\n{notes}").slides
    assert slide.notes_slide.notes_text_frame.text == "Say hello"
    assert slide.placeholders[1].text == "Note: before tax"


def test_a_long_table_repeats_its_header_and_a_huge_cell_is_split():
    words = [f"w{number}" for number in range(900)]
    rows = "".join(f"| r{number} | {number} |\n" for number in range(30))
    slides = deck(f"## A\n\n| Name | Sum |\n|-|-|\n{rows}| last | {' '.join(words)} |").slides
    tables = [
        [[c.text for c in row.cells] for row in named(s, "Table")[0].table.rows] for s in slides
    ]
    assert len(tables) > 5
    assert all(table[0] == ["Name", "Sum"] for table in tables)
    sums = "".join(f"{row[1]} " for table in tables for row in table[1:])
    assert sums.split() == [*map(str, range(30)), *words]


@pytest.mark.parametrize(("name", "ratio"), [("wide.png", 4), ("tall.png", 0.2)])
def test_a_picture_keeps_its_shape_beside_its_text(name, ratio):
    (slide,) = deck(f"## A\n\n- one\n- two\n- three\n\n![A red wall]({name})").slides
    (picture,), text = named(slide, "Picture"), slide.placeholders[1]
    assert slide.slide_layout.name == "Two Content"
    assert picture.width / picture.height == pytest.approx(ratio, rel=1e-4)
    assert picture.left > text.left + text.width
    assert picture.element.xpath(".//@descr") == [named(slide, "Caption")[0].text] == ["A red wall"]


def test_a_chart_is_native_and_its_labels_are_never_formulas():
    (slide,) = deck(f"## A\n\n{CHART.replace('May', '=1+1 {0} %s')}").slides
    chart = named(slide, "Chart")[0].chart
    assert chart.chart_type == XL_CHART_TYPE.COLUMN_CLUSTERED
    assert chart.chart_title.text_frame.text == "Sales"
    assert [(each.name, each.values) for each in chart.series] == [
        ("Tea", (3, 5)),
        ("Cake", (4, None)),
    ]
    cell = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob)).active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1 {0} %s", "s")


def test_right_to_left_and_east_asian_text_say_so():
    (slide,) = deck(
        "## שלום\n\n- مرحبا بالعالم\n- こんにちは\n\n| שם | גיל |\n|-|-|\n| דן | 3 |"
    ).slides
    assert [each._p.xpath(".//@rtl | .//@lang") for each in body(slide)] == [["1", "ar"], ["ja"]]
    assert slide.shapes.title.element.xpath(".//@algn") == ["r"]
    assert slide.element.xpath("//a:tblPr/@rtl") == ["1"]


def test_the_file_has_each_part_once_and_nothing_of_the_blank_deck():
    topic = f"## A\n\n{CHART}\n\n![x](wide.png)\n\nNotes: hello\n\n"
    data = rendered("# R&D\n\n" + topic * 3, "pptx", pictures=PICTURES)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        for name in names:
            if name.endswith((".xml", ".rels")):
                etree.fromstring(archive.read(name))
    kinds = Counter(re.sub(r"\d", "", name).split("/")[-1] for name in names)
    assert len(set(names)) == len(names)
    assert (kinds["image.png"], kinds["chart.xml"], kinds["notesSlide.xml"]) == (1, 3, 3)
    assert not [name for name in names if re.search("thumbnail|printer", name)]
    properties = pptx.Presentation(io.BytesIO(data)).core_properties
    assert (properties.title, properties.last_modified_by) == ("R&D", "")


def test_too_many_slides_are_refused(monkeypatch):
    monkeypatch.setattr(planning, "MOST_SLIDES", 3)
    with pytest.raises(SidekinError, match="up to 3 slides"):
        deck("## A\n\none\n\n" * 4)


def test_estimated_lines_fit_in_a_real_font():
    look = resolve_style(Markdown(""), DocumentType.PPTX).body
    font = ImageFont.load_default(look.size)
    text = (
        "WHAT WOMEN WANT: 1,000,000 minimum memos. " + "The quick brown fox jumps. " * 9 + "m" * 99
    )
    starts = line_starts((Span(text),), look, 300)
    lines = [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
    assert 250 < max(font.getlength(line.strip()) for line in lines) <= 300
    assert len(line_starts((Span("漢" * 150),), look, 15 * look.size)) == 10


def random_document(chance):
    """And the marks in it, each of which is written once."""
    marks = []

    def words(*sizes):
        new = [f"q{len(marks) + index}z" for index in range(chance.choice(sizes))]
        marks.extend(new)
        looks = ["{}", "{}", "{}", "**{}**", "`{}`", "{} 漢字かな", "{} שלום", "{} " + "x" * 70]
        return " ".join(chance.choice(looks).format(mark) for mark in new)

    def table():
        width = chance.choice([1, 3, 12])
        rows = [
            "|" + "|".join(words(*[1] * 30, 4, 150) for _ in range(width)) + "|"
            for _ in range(chance.choice([1, 3, 14]))
        ]
        return "\n".join([rows[0], "|-" * width + "|", *rows[1:]])

    def items():
        mark, depth = chance.choice(["- ", "1. ", "0. "]), chance.choice([1, 3, 8])
        return "\n".join("   " * (at % depth) + mark + words(1, 5, 40) for at in range(9))

    makers = [
        lambda: f"{'#' * chance.randint(1, 4)} {words(1, 3, 8, 90)}",
        lambda: f"## {words(2)}",
        lambda: words(1, 10, 400),
        lambda: f"> {words(3, 200)}",
        lambda: "```\n" + "\n".join(words(1, 30) for _ in range(chance.choice([1, 25]))) + "\n```",
        lambda: f"![{words(1, 3, 200)}]({chance.choice([*PICTURES])})",
        lambda: CHART,
        lambda: "---",
        table,
        items,
    ]
    return "\n\n".join(chance.choice(makers)() for _ in range(10)), marks


def least_height(frame, width, size):
    """What its text needs even in a narrow font, by a count that shares nothing with the writer."""
    height = 0
    for paragraph in frame.paragraphs:
        points = min((run.font.size.pt for run in paragraph.runs if run.font.size), default=size)
        ems = sum(1 if ord(letter) > 0x3000 else 0.45 for letter in paragraph.text)
        height += max(1, -(-ems * points * POINT // width)) * points * POINT
    return height


@pytest.mark.parametrize("seed", range(18))
def test_nothing_is_dropped_overlaps_or_leaves_the_margins(seed):
    markdown, marks = random_document(random.Random(seed))
    format_file = ["", PROSE_FORMAT, HUGE_TEXT][seed % 3]
    page = resolve_style(Markdown(format_file), DocumentType.PPTX).page
    made = deck(markdown, format_file)
    shown = set()
    for slide in made.slides:
        shown.update(re.findall(r"q\d+z", "".join(texts(slide))))
        boxes = []
        for shape in slide.shapes:
            left, top, width, height = shape.left, shape.top, shape.width, shape.height
            assert left >= page.margin_left * POINT - 2
            assert top >= page.margin_top * POINT - 2
            assert left + width <= (page.width - page.margin_right) * POINT + 2
            assert top + height <= (page.height - page.margin_bottom) * POINT + 2
            if shape.name == "Table":
                rows, columns = shape.table.rows, list(shape.table.columns)
                assert sum(row.height for row in rows) == pytest.approx(height, abs=50)
                for row in rows:
                    for cell, column in zip(row.cells, columns, strict=True):
                        assert least_height(cell.text_frame, column.width, 1) <= row.height
            elif shape.name in ("Title", "Text", "Code", "Quote"):
                assert least_height(shape.text_frame, width, 14) <= height
            if shape.name != "Stripe":
                boxes.append((left, top, left + width - 2, top + height - 2))
        for a, b in combinations(boxes, 2):
            assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    assert shown == set(marks)


@pytest.mark.parametrize("opening", ["## Spring\nBy the bakery\n\n---", "## Spring"])
def test_a_heading_straight_under_the_title_is_the_covers_subtitle(opening):
    cover, slide = deck(f"# Plan\n{opening}\n## Bread\n- Rye").slides
    assert cover.placeholders[1].text.startswith("Spring")
    assert slide.shapes.title.text == "Bread"


@pytest.mark.parametrize(
    "notes", ["Notes: Hush.", "**Speaker notes:** Hush.\n---", "\n<!-- Notes: Hush. -->"]
)
def test_notes_straight_under_a_bullet_are_not_shown_to_the_audience(notes):
    first, _ = deck(f"## Bread\n- Rye\n  - Dark\n{notes}\n## Cake\n- Plum").slides
    assert first.notes_slide.notes_text_frame.text == "Hush."
    assert "Hush" not in "".join(shape.text_frame.text for shape in first.shapes)


def test_a_heading_is_never_under_a_title_of_its_own_level():
    titles = [
        title for _, title in outline("## A\n- a\n## B\n- a\n\n---\n### Pros\n- b\n### Cons\n- c")
    ]
    assert titles == ["A", "B", "Pros", "Cons"]


def test_a_chart_does_not_repeat_the_title_of_its_slide():
    slides = deck(f"## Sales\n{CHART}\n## Spring\n{CHART}").slides
    assert [named(slide, "Chart")[0].chart.has_title for slide in slides] == [False, True]


def test_a_chart_starts_at_zero_and_shows_money_with_its_pence():
    slide = deck("```chart\nbar\nMonth,Tea\nMay,£210\nJune,£225.50\n```").slides[0]
    chart = next(shape.chart for shape in slide.shapes if getattr(shape, "has_chart", False))
    assert chart.value_axis.minimum_scale == 0
    assert chart.element.xpath("//c:val//c:formatCode")[0].text.endswith("0.00")
