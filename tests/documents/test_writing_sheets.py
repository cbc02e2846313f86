"""Workbooks made from Markdown or CSV, opened again with openpyxl."""

import io
import random
import zipfile
from datetime import datetime, time

import openpyxl
import pytest

from sidekin.core.errors import SidekinError
from sidekin.documents.writing.sheets import cells
from tests.support.rendered import picture_bytes, rendered
from tests.support.style_files import PROSE_FORMAT

TABLE = "| Shop | Sales |\n|---|---|\n| Quay | £1,200 |\n| Mill, upper | £950 |\n"
CSV = 'Shop,Sales\nQuay,"£1,200"\n"Mill, upper",£950\n'


def book(markdown, format_file=""):
    data = rendered(markdown, "xlsx", format_file, {"a.png": picture_bytes((1600, 400))})
    return openpyxl.load_workbook(io.BytesIO(data))


def column(name, texts, format_file=""):
    rows = "".join(f"| x | {text} |\n" for text in texts)
    return book(f"| Label | {name} |\n|-|-|\n{rows}", format_file).active["B"][1:]


def when(*parts):
    return datetime(*parts)  # noqa: DTZ001 (A cell has no time zone.)


def described(sheet):
    return [
        [(cell.value, cell.number_format, cell.font.b, cell.alignment.horizontal) for cell in row]
        for row in sheet
    ]


def written(sheet):
    return [cell.value for row in sheet for cell in row if cell.value is not None]


def test_a_table_has_a_styled_frozen_header_with_filters():
    made = book(f"## Sales\n\n{TABLE}", "## global\n- Highlight: #AA1155\n- Font family: Georgia")
    (sheet,) = made
    assert (sheet.title, sheet.freeze_panes, sheet.auto_filter.ref) == ("Sales", "A2", "A1:B3")
    assert (sheet["A1"].font.b, sheet["A1"].fill.fgColor.rgb) == (True, "FF1B2A29")
    assert {cell.font.name for row in sheet for cell in row} == {"Georgia"}
    assert sheet.sheet_properties.tabColor.rgb == sheet["A1"].border.bottom.color.rgb == "FFAA1155"


def test_sheet_names_are_valid_and_unique():
    long = "Quarterly figures for the northern region"
    headings = [
        "Q1/Q2: [draft]?",
        "Sales",
        "SALES",
        "History",
        "'?'",
        long,
        long,
        "😀" * 20,
        "Notes",
    ]
    made = book("".join(f"## {heading}\n\n{TABLE}\n" for heading in headings) + "Words")
    assert made.sheetnames == [
        "Q1 Q2 draft",
        "Sales",
        "SALES (2)",
        "History (2)",
        "Table",
        "Quarterly figures for the",
        "Quarterly figures for the (2)",
        "😀" * 15,
        "Notes",
        "Notes (2)",
    ]


@pytest.mark.parametrize(
    ("name", "texts", "values", "code"),
    [
        ("Count", ["1,200", "-35", "n/a", "0"], [1200, -35, "n/a", 0], "#,##0"),
        ("Mass", ["1.5", "0.0625", "2"], [1.5, 0.0625, 2], "#,##0.0000"),
        ("Mass", ["1.200", "3,5"], [1200, 3.5], "#,##0.00"),
        ("Mass", ["1.25E+03", "3e-7"], [1250, 3e-7], "0.00E+00"),
        ("Share", ["12%", "+0.5%"], [0.12, 0.005], "0.0%"),
        ("Share", ["3.125 %"], [0.03125], "0.000%"),
        ("Cost", ["$1,200", "($40)"], [1200, -40], '"$"#,##0'),
        ("Cost", ["1.234,50 €", "3 €"], [1234.5, 3], '#,##0.00" €"'),
        ("Cost", ["CHF 1'200.05"], [1200.05], '"CHF "#,##0.00'),
        ("Cost", ["100円"], [100], '#,##0"円"'),
        ("Phone", ["£30", "£12"], [30, 12], '"£"#,##0'),
        ("Phone calls", ["3000", "12"], [3000, 12], "#,##0"),
        ("Salary", ["52000", "61500"], [52000, 61500], "#,##0"),
        ("Founded", ["1998", "2024"], [1998, 2024], "0"),
        ("Gemeinde", ["10115", "80331"], [10115, 80331], "0"),
        ("Due", ["2026-03-04", "5 May 2026"], [when(2026, 3, 4), when(2026, 5, 5)], "yyyy-mm-dd"),
        ("Due", ["03/04/2026", "25/04/2026"], [when(2026, 4, 3), when(2026, 4, 25)], "yyyy-mm-dd"),
        ("Due", ["03/04/2026", "04/25/2026"], [when(2026, 3, 4), when(2026, 4, 25)], "yyyy-mm-dd"),
        ("Sent", ["2026-03-04T09:05:07"], [when(2026, 3, 4, 9, 5, 7)], "yyyy-mm-dd hh:mm:ss"),
        ("Opens", ["9:30", "17:00"], [time(9, 30), time(17)], "h:mm"),
        ("Opens", ["12:15 am", "5 PM"], [time(0, 15), time(17)], "h:mm AM/PM"),
        ("Paid", ["TRUE", "false"], [True, False], "General"),
    ],
)
def test_columns_are_typed_without_losing_precision(name, texts, values, code):
    found = column(name, texts)
    assert [cell.value for cell in found] == values
    assert found[0].number_format == code


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("Area", ["90210", "01234"]),
        ("Postcode", ["90210", "10115"]),
        ("customerId", ["17", "18"]),
        ("Invoice no.", ["1001"]),
        ("Call", ["+4420794600"]),
        ("Call", ["612 345 678"]),
        ("Call", ["555-0100", "(555) 010-0199"]),
        ("Card", ["4111111111111111"]),
        ("Card", ["4111 1111 1111 1111"]),
        ("Ratio", ["0.12345678901234567"]),
        ("Python", ["3.9", "3.10"]),
        ("Version", ["1.2", "2.0"]),
        ("Build", ["1.2.10", "1.12.25"]),
        ("Part", ["R12", "R13"]),
        ("Part", ["CAD-102"]),
        ("Part", ["12E3"]),
        ("Gene", ["MARCH1", "SEPT2", "1-2", "3/4"]),
        ("Due", ["03/04/2026", "05/06/2026"]),
        ("Due", ["25/04/2026", "04/25/2026"]),
        ("Due", ["2026-02-30"]),
        ("Born", ["1850-01-02", "1950-01-02"]),
        ("Sent", ["2026-03-04T09:05:00+02:00"]),
        ("Sent", ["2026-03-04 09:05 to 11:00"]),
        ("Lap", ["25:10", "3:20"]),
        ("Cost", ["1.200 €"]),
        ("Cost", ["45.10 DR"]),
        ("Cost", ["12", "about 15"]),
        ("Paid", ["yes", "no"]),
        ("Text", ["=A1*B1*C1", "+A1", "-A1", "@SUM(A1)", "{=A1}", "#N/A", "<r>x</r>"]),
        ("Site", ["https://example.com/a", "me@example.com", "internal:Table!A1"]),
    ],
)
def test_codes_doubtful_values_and_formulas_stay_as_written(name, texts):
    found = column(name, texts)
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in found] == [
        (text, "s", None) for text in texts
    ]


def test_a_formula_stays_text_when_edited_and_leaves_its_column_typed():
    number, formula = column("Sum", ["12", "=SUM(B2:B2)"])
    assert (number.value, formula.data_type, formula.quotePrefix) == (12, "s", True)


def test_the_styles_number_formats_are_used():
    format_file = (
        "## xlsx\n- Date format: `d mmm yyyy`\n- Decimal format: `0.000;(0.000)`\n"
        "- Currency format: `$#,##0.00;[Red]-$#,##0.00`\n"
    )
    codes = [
        column("A", [text], format_file)[0].number_format
        for text in ("2026-01-02", "1.5", "1.23456", "€1.50")
    ]
    assert codes == [
        "d mmm yyyy",
        "0.000;(0.000)",
        "0.00000;(0.00000)",
        '"€"#,##0.00;[Red]-"€"#,##0.00',
    ]


def test_totals_stay_bold_typed_and_out_of_the_filter():
    sheet = book("| Day | Sum |\n|-|-|\n| 2026-01-02 | 4 |\n| **Both** | **4** |").active
    assert [(cell.value, cell.font.b) for cell in sheet[3]] == [("Both", True), (4, True)]
    assert (sheet["A2"].value, sheet.auto_filter.ref) == (when(2026, 1, 2), "A1:B2")


def test_written_links_are_links_and_no_address_is_lost(monkeypatch):
    monkeypatch.setattr(cells, "MOST_LINKS", 2)
    long = "https://example.com/" + "a" * 3000
    texts = ["[a](https://a.example) or [b](https://b.example)", f"[c]({long})"]
    texts += ["<https://d.example>", "[e](https://e.example)"]
    assert [(c.value, c.hyperlink and c.hyperlink.target) for c in column("Site", texts)] == [
        ("a or b (https://b.example)", "https://a.example"),
        (f"c ({long})", None),
        ("https://d.example", "https://d.example"),
        ("e (https://e.example)", None),
    ]


def test_columns_fit_their_figures_and_long_text_wraps():
    sheet = book(f"| A | B | C |\n|-|-|-|\n| x | $1,234,567,890.25 | {'word ' * 60} |").active
    narrow, figures, prose = (sheet.column_dimensions[name].width for name in "ABC")
    assert narrow < len("$1,234,567,890.25") < figures < prose < 70
    assert sheet["C2"].alignment.wrap_text
    assert sheet.row_dimensions[2].height > 3 * sheet.row_dimensions[1].height


def test_prose_and_pictures_go_to_a_sheet_of_notes():
    markdown = f"# Shops\n\nBefore **tax**.\n\n## Sales\n\n{TABLE}\n1. =Check\n\n![Front](a.png)"
    sales, notes = book(markdown)
    assert sales["A1"].value == "Shop"
    assert written(notes) == ["Shops", "Before tax.", "Sales", "→ Sales", "1. =Check", "Front"]
    assert notes["A4"].hyperlink.location == "Sales!A1"
    (picture,) = notes._images
    start, end = picture.anchor._from, picture.anchor.to
    assert (start.col, start.row) == (end.col, end.row)
    assert end.colOff / (end.rowOff - start.rowOff) == pytest.approx(4, rel=0.01)


def test_headings_alone_are_printed_and_make_no_notes():
    (sheet,) = book(f"# R&G\n\n## Sales\n\n{TABLE}")
    assert sheet.oddHeader.left.text.endswith("G · Sales")


def test_a_chart_draws_on_the_table_above_or_gets_a_sheet():
    same = "```chart\nbar: Sales!Q1\nShop,Sales\nQuay,1200\n```\n"
    other = "```chart\npie: Bob's share\nKind,Share\n=Tea,60%\nCake,40%\n```"
    data = rendered(f"## Sales\n\n{TABLE}\n{same}\n{other}", "xlsx")
    sales, share = openpyxl.load_workbook(io.BytesIO(data))
    assert sales._charts[0].series[0].val.numRef.f == "Sales!$B$2"
    assert sales._charts[0].title.tx.rich.p[0].r[0].t.startswith("Sales")
    assert share._charts[0].series[0].val.numRef.f == "'Bob''s share'!$B$2:$B$3"
    assert (written(share), share["A2"].data_type) == (
        ["Kind", "Share", "=Tea", 0.6, "Cake", 0.4],
        "s",
    )


def test_the_highlight_colours_a_chart():
    chart = "```chart\nline\nDay,Sum\nMon,1\nTue,2\n```"
    with zipfile.ZipFile(
        io.BytesIO(rendered(chart, "xlsx", "## global\n- Highlight: #AA1155"))
    ) as z:
        assert b'<a:srgbClr val="AA1155"/>' in z.read("xl/charts/chart1.xml")


def test_printing_follows_the_style():
    sheet = book(TABLE).active
    assert (sheet.page_setup.paperSize, sheet.page_setup.orientation) == (9, "landscape")
    assert (sheet.sheet_properties.pageSetUpPr.fitToPage, sheet.page_setup.fitToHeight) == (True, 0)
    assert (sheet.print_title_rows, sheet.oddFooter.center.text) == ("$1:$1", "&P")
    changed = "## xlsx\n- Page size: Legal\n- Orientation: Portrait\n- Margins: 1 in\n"
    sheet = book(TABLE, changed + "- Page numbers: Top right").active
    assert (sheet.page_setup.paperSize, sheet.page_setup.orientation) == (5, "portrait")
    assert (sheet.page_margins.left, sheet.oddHeader.right.text) == (1, "&P")


def test_a_cell_beyond_excels_limit_is_refused_but_prose_is_divided():
    with pytest.raises(SidekinError, match=r"Row 2, column 2 .* 32,767 characters"):
        column("Text", ["😀" * 17_000])
    words = [f"w{number}" for number in range(9000)]
    assert "".join(written(book(" ".join(words)).active)).split() == words


@pytest.mark.parametrize(
    "markdown",
    [
        CSV,
        CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\n\n"),
        f"Shops,,\n,,\n{CSV}",
        f"```csv\n{CSV}```",
        f"```\n{CSV}```",
        f"## Shops\n{CSV}",
        f"Sure, here it is:\n{CSV}\nAnything else?",
        'Shop, Sales\nQuay, "£1,200"\n"Mill, upper", £950',
        "Shop;Sales\nQuay;£1,200\nMill, upper;£950",
        "Shop\tSales\nQuay\t£1,200\nMill, upper\t£950",
        "| Shop | Sales |\n| Quay | £1,200 |\n| Mill, upper | £950 |",
    ],
)
def test_csv_gives_the_same_sheet_as_a_table(markdown):
    assert described(book(markdown).worksheets[0]) == described(book(TABLE).active)


def test_a_blank_line_ends_csv_only_before_another_header():
    assert written(book("a,b\nx,1\n\ny,2").active) == ["a", "b", "x", 1, "y", 2]
    first, second = book("a,b\nx,1\n\nc,d\ny,2")
    assert (written(first), written(second)) == (["a", "b", "x", 1], ["c", "d", "y", 2])


def test_csv_is_not_read_as_markdown():
    sheet = book('Name,Note\n_a_,"one\n\ntwo"\n- b,C:\\*x*\n1. c,&amp;').active
    assert written(sheet)[2:] == ["_a_", "one\n\ntwo", "- b", "C:\\*x*", "1. c", "&amp;"]


@pytest.mark.parametrize(
    "prose",
    [
        "Dear Sam,\nThanks, and goodbye",
        "First, we looked at the figures for all of the shops\nThen, we went home",
        "- red, green\n- blue, black\n- white, grey",
        "```python\na,b\n1,2\n```",
    ],
)
def test_prose_with_commas_is_not_a_table(prose):
    assert book(prose).sheetnames == ["Notes"]


@pytest.mark.parametrize("seed", range(10))
def test_no_text_is_lost_wherever_it_stands(seed):
    chance, marks = random.Random(seed), []
    shapes = [
        "# {}",
        "### {} *{}*",
        "{} **{}** `{}`",
        "- {}\n  1. {}",
        "> {}\n>\n> | {} |\n> |-|\n> | {} |",
        "```\n{}\n\n  {}\n```",
        "| {} | {} |\n|-|-|\n| ~~{}~~ 1 | [{}](https://example.com) |",
        "{},{}\n{},2",
        "![{}](a.png)",
        "```chart\nbar\n{},{}\n{},1\n```",
    ]
    parts = []
    for shape in chance.choices(shapes, k=chance.choice([2, 12])):
        new = [f"q{len(marks) + index}z" for index in range(shape.count("{}"))]
        marks += new
        parts.append(shape.format(*new))
    made = book("\n\n".join(parts), ["", PROSE_FORMAT][seed % 2])
    shown = str([(written(sheet), sheet.oddHeader.left.text) for sheet in made])
    assert [mark for mark in marks if mark not in shown] == []


def test_an_invoices_totals_leave_its_prices_numbers_and_stay_out_of_the_filter():
    items = "|Item|Price|Sum|\n|-|-|-|\n|Rye|£2|£4|\n|Oats|£3|£6|\n"
    sheet = book(f"{items}||Subtotal|£10|\n||VAT (20%)|£2|\n||Total due|£12|").active
    assert [cell.value for cell in sheet["B"][1:]] == [2, 3, "Subtotal", "VAT (20%)", "Total due"]
    assert sheet.auto_filter.ref == "A1:C3"
