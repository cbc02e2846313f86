"""Markdown as people and models write it, and what is refused."""

import io

import pytest
from PIL import Image

from sidekin.core.errors import SidekinError
from sidekin.documents.writing import blocks
from sidekin.documents.writing.blocks import Span, plain
from sidekin.documents.writing.parsing import parse, picture_names
from tests.support.rendered import picture_bytes, rendered


def only(markdown, **pictures):
    (block,) = parse(markdown, pictures.__getitem__).blocks
    return block


@pytest.mark.parametrize(
    "text",
    [
        "=A1*B1*C1 and 2**3**4",
        "<script>alert(1)</script> <b>x</b>",
        "[a](javascript:alert(1))",
        "notes.md costs $5 or $6",
        "Kind regards,\nThe bakery",
    ],
)
def test_text_that_looks_like_something_else_stays_text(text):
    assert only(text).text == (Span(text),)


def test_pasted_hard_spaces_and_terminal_colours_do_not_spoil_a_heading():
    assert only("\x1b[31m#\xa0Plan\x1b[0m") == blocks.Heading(1, (Span("Plan"),))


def test_wrapped_lines_flow_and_labelled_ones_do_not():
    long = "word " * 14 + "end"
    assert plain(only(f"{long}\nmore\n**To:** you").text) == f"{long} more\nTo: you"


@pytest.mark.parametrize(
    "text",
    [
        f"From:\n{'Garden ' * 10}Limited\n12 High Street\nLeeds",
        f"✅ {'done ' * 14}today\n❌ {'left ' * 14}over",
        f"{'A long thought. ' * 10}Indeed.\nAnother one.",
    ],
)
def test_one_long_line_does_not_run_an_address_or_a_checklist_together(text):
    assert plain(only(text).text) == text


def test_pasted_bullets_and_callouts_are_understood_but_not_in_code():
    assert [plain(item.blocks[0].text) for item in only("• Rye\n• Oats").items] == ["Rye", "Oats"]
    assert plain(only("> [!TIP]\n> Sow early.").blocks[0].text) == "Tip:\nSow early."
    assert only("```\n• Rye\n> [!TIP]\n```").text == "• Rye\n> [!TIP]"


def test_three_dashes_under_a_line_are_a_rule_where_headings_have_hashes():
    assert parse("# A\nText\n---\nMore", None).blocks[1:3] == (
        blocks.Paragraph((Span("Text"),)),
        blocks.Rule(),
    )
    assert only("Text\n---") == blocks.Heading(2, (Span("Text"),))


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ("Rye<br>oats<br/><br/>Spelt <BR> Wheat", "Rye\noats\nSpelt\nWheat"),
        ("<br>", "<br>"),
        ("use <br> here", "use <br> here"),
        ("`a<br>b` c\\<br>d", "a<br>b c<br>d"),
    ],
)
def test_br_breaks_a_line_in_a_cell_unless_it_is_spoken_of(cell, shown):
    assert plain(only(f"|A|\n|-|\n|{cell}|").rows[0][0]) == shown


def test_an_invoice_keeps_its_prices_right_and_the_line_under_it_outside():
    table, line = parse(
        "|Item|Price|Sum|\n|-|-|-|\n|Rye|£2|$4k|\n||**Total**|$4k|\nThank you.", None
    ).blocks
    assert (len(table.rows), table.alignments) == (2, ("left", "right", "right"))
    assert plain(line.text) == "Thank you."


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (("$3.1M", "$900k"), (3_100_000, 900_000), "$"),
        (("£2m", "~£1.5 billion"), (2_000_000, 1_500_000_000), "£"),
        (("12 m", "7.5m"), (12, 7.5), "m"),
        (("21°C", "-3°C"), (21, -3), "°C"),
        (("1 hour", "2 hours"), (1, 2), ""),
    ],
)
def test_a_chart_takes_figures_with_a_scale_or_a_unit(cells, values, unit):
    chart = only("```chart\nbar\nA|B\nMay|{}\nJune|{}\n```".format(*cells))
    assert (chart.series[0].values, chart.unit) == (values, unit)


def test_only_web_and_mail_links_are_links_and_a_web_picture_is_one():
    text = only("[a](https://a.example) [b](docs/b.md) ![c](https://c.example/c.png)").text
    assert plain(text) == "a b (docs/b.md) c"
    assert [span.link for span in text if span.link] == [
        "https://a.example",
        "https://c.example/c.png",
    ]


def test_no_cell_is_lost_and_columns_of_numbers_go_right():
    table = only("| Year | Sum | Note |\n|-|-|-|\n| 2026 | £1,200 | a | b |\n| 2027 | - |")
    assert [list(map(plain, row)) for row in table.rows] == [
        ["2026", "£1,200", "a | b"],
        ["2027", "-", ""],
    ]
    assert table.alignments == ("left", "right", "left")


def test_front_matter_and_definitions_that_nothing_uses_are_shown():
    text = (
        '---\ndate: May\ntitle: "Plan"\n---\nSee [it][1].\n\n[1]: https://a.example\n[Note]: urgent'
    )
    title, *rest = parse(text, None).blocks
    assert title == blocks.Heading(1, (Span("Plan"),))
    assert [plain(each.text) for each in rest] == ["Date: May", "See it.", "[Note]: urgent"]


@pytest.mark.parametrize(
    "fence",
    [
        "chart\nbar: Sales\n| Month | Sum |\n|---|---|\n| May | 1,200.5 |\n| June | |",
        'chart\ntype: bar\ntitle: Sales\n\nMonth, Sum\nMay, "1,200.5"\nJune,',
        "chart Bar chart: Sales\nMonth;Sum\nMay;1.200,5\nJune;-",
    ],
)
def test_a_chart_can_be_written_in_several_ways(fence):
    series = (blocks.Series("Sum", (1200.5, None)),)
    assert only(f"```{fence}\n```") == blocks.Chart(
        "bar", "Sales", ("May", "June"), series, "Month"
    )


def test_a_photograph_is_turned_upright_and_loses_its_details():
    details = Image.Exif()
    details.update({0x0112: 6, 0x010F: "Camera maker"})
    picture = only("![Me](photo)", photo=picture_bytes((5000, 2500), "JPEG", exif=details))
    assert (picture.width, picture.height, picture.caption) == (1200, 2400, "Me")
    assert b"Camera maker" not in picture.data
    assert picture_names("- ![](my%20a.png) ![](http://a.example/b.png)") == ["my a.png"]


def vast_picture():
    saved = io.BytesIO()
    Image.new("1", (9000, 9000)).save(saved, "PNG")
    return saved.getvalue()


@pytest.mark.parametrize(
    ("markdown", "words"),
    [
        (" \n", "no text"),
        ("x" * 4_000_001, "4,000,000 characters"),
        ("> " * 10 + "deep", "9 levels"),
        ("- " * 500 + "deep", "9 levels"),
        ("|a" * 400_001, "200,000 table cells"),
        ("![](broken)", "broken is damaged"),
        ("![](vast)", "64 megapixels"),
        ("![](small)\n\n" * 501, "500 pictures"),
        ("text\n\n```chart\nbar\nA,B\nMay,lots\n```", "line 3 has “lots”"),
        ("```chart\nbar\nA,B\nMay,2 kg\nJune,900 g\n```", "mixes g and kg"),
        ("```chart\nradar\nA,B\nMay,1\n```", "which kind"),
        ("```chart\npie\nA,B\nMay,-1\n```", "above zero"),
        ("```chart\nbar\nA,B\nMay,1,200\n```", "more cells"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_made_is_refused_with_the_reason(markdown, words):
    vast = vast_picture() if "vast" in markdown else b""
    pictures = {"broken": picture_bytes()[:50], "small": picture_bytes(), "vast": vast}
    with pytest.raises(SidekinError, match=words):
        rendered(markdown, "html", pictures=pictures)


def test_markdown_is_only_evened_out():
    untidy = "\n# A\r\nText  \r\nmore\n\n\n\n```\na\n\n\nb  \n```\n* x\n\n[1]: http://a.example\n\n"
    tidy = "# A\n\nText  \nmore\n\n```\na\n\n\nb  \n```\n\n* x\n\n[1]: http://a.example\n"
    assert rendered(untidy, "md").decode() == rendered(tidy, "md").decode() == tidy
