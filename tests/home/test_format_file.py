"""FORMAT.md resolves to a style, and a form edit changes one value."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidekin.core.errors import SidekinError
from sidekin.home.formats.format_file import SECTIONS, FormatFile, resolve_style
from sidekin.home.formats.style import DocumentType, PageNumbers, contrast
from sidekin.home.markdown import Markdown
from tests.support.style_files import PROSE_FORMAT, changed_stretch, template, variants_of

BOTH = pytest.mark.parametrize("text", [template("FORMAT.md"), PROSE_FORMAT], ids=["ours", "prose"])
MM = 72 / 25.4


def read(text):
    return FormatFile(Markdown(text))


def style(text, kind):
    return resolve_style(Markdown(text), DocumentType(kind))


def field(file, key):
    section = key.split("/")[0] if "/" in key else "global"
    return next(each for each in file.fields(section) if each.key == key)


def margins(page):
    return page.margin_top, page.margin_right, page.margin_bottom, page.margin_left


def test_contrast_has_the_published_values():
    assert contrast("#000000", "#FFFFFF") == pytest.approx(21)
    assert contrast("#FFFFFF", "#767676") == pytest.approx(4.54, abs=0.01)


@pytest.mark.parametrize("kind", DocumentType)
def test_an_empty_file_is_styled_as_the_template(kind):
    assert style("", kind) == replace(style(template("FORMAT.md"), kind), rules=())


def test_a_types_section_wins_then_global_then_the_template():
    text = "## global\n- Highlight: #111111\n- Margins: 1 cm\n## docx\n- Highlight: #222222\n"
    assert style(text, "docx").h1.color == "#222222"
    assert style(text, "pdf").h1.color == "#111111"
    assert style(text, "pptx").page.margin_top == pytest.approx(10 * MM, abs=0.01)
    keys = ("docx/Highlight", "docx/Margins", "docx/Base")
    found = [field(read(text), key) for key in keys]
    assert [(each.inherited_from, each.line) for each in found] == [
        ("", 5),
        ("global", None),
        ("default", None),
    ]


def test_prose_and_remarks_in_tables_are_understood():
    word = style(PROSE_FORMAT, "docx")
    assert (word.font_family, word.code_font) == ("Lato", "Fira Code")
    assert word.font_fallbacks == ("Verdana", "sans-serif")
    assert (word.page.width, word.page.height, word.page.content_width) == (612, 1008, 432)
    assert margins(word.page) == (72, 54, 72, 54)
    assert word.page.page_numbers is PageNumbers.TOP_RIGHT
    assert (word.display.size, word.display.space_after, word.display.color) == (24, 15, "#202830")
    assert (word.h1.size, word.h1.line_height, word.h1.space_after) == (22, 1.15, 9)
    assert (word.h2.weight, word.h2.space_before, word.h2.space_after) == (600, 12, 3)
    assert (word.quote.italic, word.caption.weight, word.body.space_after) == (True, 300, 6)
    assert (word.table_header.color, word.table_header.background) == ("#FFFFFF", "#B3261E")


def test_slides_sheets_and_web_pages_have_their_own_words():
    slides, sheet, web = (style(PROSE_FORMAT, kind) for kind in ("pptx", "xlsx", "html"))
    assert (slides.page.width, slides.page.height, slides.page.margin_left) == (720, 540, 28.8)
    assert (slides.h1.size, slides.body.size, slides.body.color) == (30, 18, "#5A6470")
    assert slides.code.size == 14  # The 9pt meant for paper could not be read on a slide.
    assert (sheet.number_formats.currency, sheet.number_formats.date) == ("€#,##0.00", "DD/MM/YYYY")
    assert (sheet.table_cell.size, sheet.table_cell.background) == (9, None)
    assert (web.body.size, web.h1.size, web.h1.space_before, web.h1.space_after) == (
        13.5,
        30,
        24,
        6,
    )
    assert web.page.content_width == 480


def test_a_type_can_follow_another():
    pdf = style(PROSE_FORMAT, "pdf")
    assert (pdf.display.size, pdf.body.size, pdf.body.weight) == (24, 12, 400)
    assert (pdf.page.width, pdf.page.height) == pytest.approx((210 * MM, 148 * MM), abs=0.01)
    assert pdf.page.page_numbers is PageNumbers.BOTTOM_LEFT
    assert field(read(PROSE_FORMAT), "pdf/Display size").inherited_from == "docx"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2,54 cm", (72, 72, 72, 72)),
        ("1in 36pt 0", (72, 36, 0, 36)),
        ("top and bottom 1”, sides 3/4”", (72, 54, 72, 54)),
        ("Top: 1 inch, Left: 48px", (72, 70.87, 70.87, 36)),
    ],
)
def test_margins_are_read_as_people_write_them(written, expected):
    assert margins(style(f"## docx\n- Margins: {written}\n", "docx").page) == expected


def test_the_model_gets_the_prose_of_two_sections_and_no_values():
    shared = ("Never fill a large area with the highlight.", "Prefer short words. Cut the rest.")
    shared += ("Dates: spell out the month.",)
    assert style(PROSE_FORMAT, "docx").rules == (*shared, "Length: two pages at most.")
    mistake = "Avoid: Page size: using paper sizes for slides."
    assert style(PROSE_FORMAT, "pptx").rules == (*shared, mistake)


def test_rule_lists_are_edited_as_items_even_in_a_missing_section():
    file = read(PROSE_FORMAT)
    rules = file.rule_lists("md")[0]
    changed = file.document.with_new_item("No tables.", *rules.within)
    assert changed.text == f"{PROSE_FORMAT}\n## md\n\n### Structure rules\n- No tables.\n"
    assert resolve_style(changed, DocumentType.MD).rules[-1] == "No tables."


@BOTH
def test_a_global_change_reaches_every_type(text):
    for key, value in (("Highlight", "#123456"), ("Base", "#000033"), ("Font family", "Georgia")):
        text = read(text).with_value(key, value).text
    for each in (style(text, kind) for kind in DocumentType):
        assert (each.h1.color, each.font_family) == ("#123456", "Georgia")
    assert style(text, "xlsx").table_cell.color == style(text, "html").body.color == "#000033"


@pytest.mark.parametrize(
    ("key", "value", "old", "new"),
    [
        ("highlight", "#123456", "`#B3261E` (brick", "`#123456` (brick"),
        ("Font family", "Source Sans 3", "Lato (any", "Source Sans 3 (any"),
        ("Code font", "Menlo", "Fira Code", "Menlo"),
        ("H1 line height", "1.5", "1.15", "1.5"),
        ("docx/Page size", "A4", 'US Legal 8.5" × 14"', "A4"),
        ("DOCX/Page setup/margins", "2 cm", '1" top/bottom, 0.75" left/right', "2 cm"),
        ("docx/Table header colour", "light grey", "white on", "light grey on"),
        ("html/H1 size", "28", "2.5rem", "28pt"),
        ("xlsx/Dates", "d. m. yyyy", "DD/MM/YYYY", "d. m. yyyy"),
    ],
)
def test_an_edit_changes_only_its_own_words(key, value, old, new):
    assert read(PROSE_FORMAT).with_value(key, value).text == PROSE_FORMAT.replace(old, new)


@pytest.mark.parametrize(
    ("key", "value", "said"),
    [
        ("Highlight", "#12345", "colour code"),
        ("Highlight", "sunny", "colour code"),
        ("Body size", "900pt", "4 to 200"),
        ("Body size", "12 bananas", "4 to 200"),
        ("Font family", "x; } body {", "name of a font"),
        ("docx/Margins", "2", "units"),
        ("docx/Margins", "8 in", "no room"),
        ("docx/Page size", "A4 8.5 x 11 in", "A4, US Letter"),
        ("xlsx/Date format", "tomorrow", "yyyy-mm-dd"),
        ("Hilight", "#123456", "Did you mean: Highlight"),
        ("Slide size", "4:3", "pptx/Slide size"),
        ("doc/Margins", "2 cm", "Did you mean: docx"),
    ],
)
def test_a_bad_key_or_value_is_refused_with_advice(key, value, said):
    with pytest.raises(SidekinError, match=said):
        read(PROSE_FORMAT).with_value(key, value)


def test_a_bad_value_is_reported_by_line_inherited_meanwhile_and_can_be_mended():
    text = PROSE_FORMAT.replace("#5A6470", "#5A647").replace("10.5pt", "big")
    assert [(each.line, each.text[:9]) for each in read(text).problems()] == [
        (7, "Muted can"),
        (22, "Body size"),
    ]
    assert style(text, "docx").body.size == 11
    assert read(read(text).with_value("Body size", "10.5pt").text).problems()[1:] == []


@BOTH
def test_a_sound_file_has_nothing_to_report(text):
    assert read(text).problems() + read(text).warnings() == []


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("#5A6470", "#CCCCCC", 7, "hard to read: #CCCCCC on #FFFFFF has a contrast of 1.6"),
        ("- White:", "- Whitte:", 8, "Did you mean White?"),
        ("- White:", "- Base:", 8, "line 6 sets Base"),
        ("--color-highlight: #B3261E", "--color-highlight: #000000", 102, "Only a line"),
    ],
)
def test_what_is_probably_not_meant_is_a_warning(old, new, line, said):
    file = read(PROSE_FORMAT.replace(old, new))
    assert file.problems() == []
    assert [(each.line, said in each.text) for each in file.warnings()] == [(line, True)]


@BOTH
@settings(max_examples=25)
@given(data=st.data())
def test_ordinary_variants_give_the_same_styles(text, data):
    variant, clean = read(data.draw(variants_of(text))), read(text)
    assert variant.problems() == []
    for kind in DocumentType:
        one, other = variant.style(kind), clean.style(kind)
        assert replace(one, rules=()) == replace(other, rules=())
        assert [*map(str.lower, one.rules)] == [*map(str.lower, other.rules)]


VALUES = {"color": "#0A0B0C", "font": "PT Serif", "number": "1.7", "margins": "7 mm"}


@BOTH
@settings(max_examples=80)
@given(data=st.data())
def test_any_value_can_be_set_and_then_inherited_again_without_moving_another(text, data):
    file = read(data.draw(variants_of(text)))
    section = data.draw(st.sampled_from([name for name in SECTIONS if name != "md"]))
    fields = file.fields(section)
    own = [each for each in fields if not each.inherited_from]
    chosen = data.draw(st.sampled_from(data.draw(st.sampled_from([own or fields, fields]))))
    value = VALUES.get(chosen.control) or (chosen.choices or ("150pt",))[-1]
    value = chosen.value if chosen.control == "line" else value

    def others(each):
        values = {(s, k): v for s, said in each.values().items() for k, v in said.items()}
        return {key: v for key, v in values.items() if key[1] not in ("rules", chosen.label)}

    changed = FormatFile(file.with_value(chosen.key, value))
    now = field(changed, chosen.key)
    assert (now.value, now.inherited_from) == (value, "")
    assert changed_stretch(file.document.text, changed.document.text)[0] in chosen.value
    assert changed.with_value(chosen.key, value).text == changed.document.text

    removed = FormatFile(changed.without_value(chosen.key))
    assert field(removed, chosen.key).inherited_from
    assert others(removed) == others(changed) == others(file)
    assert removed.problems() == []


@pytest.mark.parametrize("key", ["docx/Margins", "pptx/H1 color", "pptx/Quote size", "pdf/Font"])
def test_removing_a_new_override_restores_every_byte(key):
    text = template("FORMAT.md")
    value = {"Margins": "1in", "H1 color": "muted", "Quote size": "9pt", "Font": "Lato"}
    changed = read(text).with_value(key, value[key.split("/")[1]])
    assert changed.text != text
    assert FormatFile(changed).without_value(key).text == text
