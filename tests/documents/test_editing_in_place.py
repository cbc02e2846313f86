"""Edits of Word, PowerPoint and Excel files, read back by libraries that had no part in them."""

import io
from datetime import date, datetime

import docx
import openpyxl
import pptx
import pytest
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from sidekin.core.errors import SidekinError
from sidekin.documents.editing.edits import edit_document
from sidekin.documents.editing.references import is_indirect, with_row_added
from tests.support.documents import make_xlsx, make_zip, saved, unzip
from tests.support.rendered import rendered

BILLS = [["Bill", "Cost"], ["Gas", "40"], ["Power", "140"]]


def edit(data, old, new):
    return edit_document("file", data, old, new)


def changed_parts(before, after):
    old, new = unzip(before), unzip(after)
    return {name for name in {*old, *new} if old.get(name) != new.get(name)}


def fill(table):
    for row, texts in zip(table.rows, BILLS, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text


def word_with(markup):
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{markup}</w:p>"))
    return saved(document)


def sheet_of(data, **options):
    return openpyxl.load_workbook(io.BytesIO(data), **options).worksheets[0]


@pytest.fixture(scope="module")
def party():
    document = docx.Document()
    section = document.sections[0]
    section.different_first_page_header_footer = True
    for header in (section.header, section.first_page_header):
        header.paragraphs[0].text = "Draft one"
    document.add_heading("Ann’s party", 1)
    paragraph = document.add_paragraph("Come on ")
    paragraph.add_run("5 ").bold = True
    paragraph.add_run("May")
    paragraph.add_run(" at noon").italic = True
    fill(document.add_table(3, 2))
    for item in ("Cake", "Hats"):
        document.add_paragraph(item, "List Bullet")
    return saved(document)


@pytest.fixture(scope="module")
def deck():
    presentation = pptx.Presentation()
    first, second = (presentation.slides.add_slide(presentation.slide_layouts[n]) for n in (5, 1))
    fill(first.shapes.add_table(3, 2, 0, 0, 10**6, 10**6).table)
    first.shapes.title.text = second.shapes.title.text = "Plan"
    second.placeholders[1].text = "Hire a hall\nBook\va band"
    second.notes_slide.notes_text_frame.text = "Speak slowly"
    return saved(presentation)


@pytest.fixture(scope="module")
def bills():
    with xlsxwriter.Workbook(output := io.BytesIO(), {"in_memory": True}) as book:
        sheet, other = book.add_worksheet("My bills"), book.add_worksheet("Year")
        money, day = (book.add_format({"num_format": each}) for each in ("£0.00", "d mmm yyyy"))
        sheet.write_row(0, 0, ["Bill", "Cost", "Due", "Twice"])
        for row, (name, cost) in enumerate(BILLS[1:], 1):
            sheet.write(row, 0, name)
            sheet.write(row, 1, int(cost), money)
            sheet.write(row, 2, date(2026, 3, row), day)
            sheet.write_formula(row, 3, f"=B{row + 1}*2", None, int(cost) * 2)
        sheet.write("A4", "Total")
        sheet.write_formula("B4", "=SUM(B2:B3)", money, 180)
        sheet.write_comment("A2", "Ask about this")
        other.write("A1", "Gas")
        other.write_formula("B1", "='My bills'!B4*12", None, 2160)
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "='My bills'!$B$2:$B$3"})
        sheet.insert_chart("A6", chart)
    return make_zip(unzip(output.getvalue()) | {"xl/vbaProject.bin": b"macros"})


def test_a_passage_across_runs_takes_the_first_ones_look_and_the_rest_keep_theirs(party):
    edited = edit(party, "Come on 5 May at noon", "Come on 6 June at noon").data
    runs = docx.Document(io.BytesIO(edited)).paragraphs[1].runs
    looks = [(run.text, run.bold, run.italic) for run in runs if run.text]
    assert looks == [("Come on ", None, None), ("6 June", True, None), (" at noon", None, True)]
    assert changed_parts(party, edited) == {"word/document.xml"}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("ann's party", "Bo’s party", "# Bo’s party\n"),
        ("# Ann’s party", "# Our party", "\n# Our party\n"),
        ("Header: Draft one", "Header: Final", "Header: Final\n# Ann"),
        ("40", "45", "Gas | 45\nPower | 140"),
        ("| Gas | 40 |", "| Gas | 45 |", "Gas | 45\nPower | 140"),
        ("Gas | 40", "Gas | 40\nOil | 9", "Gas | 40\nOil | 9\nPower"),
        ("Gas | 40\nPower | 140", "Power | 150", "Cost\nPower | 150\n- Cake"),
        ("Gas | 40", "", "Cost\nPower"),
        ("- Cake", "", "140\n- Hats"),
        ("- Cake\n- Hats", "- Pie\n- Cake\n- Hats", "- Pie\n- Cake\n- Hats"),
        ("Cake", "Cake\nJelly", "- Cake\n- Jelly\n- Hats"),
        ("5 May", "5 May\nor later", "5 May\nor later at noon"),
        ("", "Games", "- Hats\n- Games"),
        ("", "| Water | 31 |", "140\nWater | 31\n"),
        ("", "## Travel\nTake the **bus**.", "- Hats\n## Travel\nTake the bus."),
    ],
)
def test_word_is_edited_as_it_was_read(party, old, new, expected):
    assert expected in edit(party, old, new).after


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("a hall", "a barn", "Hire a barn\n"),
        ("Book\na band", "Book a DJ", "hall\nBook a DJ\n"),
        ("a hall", "a hall\nPay", "hall\nPay\nBook"),
        ("Hire", "Find\nand hire", "Find\nand hire a hall"),
        ("[Slide 2]\n# Plan", "[Slide 2]\n# Steps", "[Slide 2]\n# Steps"),
        ("Notes: Speak slowly", "Notes: Smile", "\nNotes: Smile"),
        ("Gas | 40", "Gas | 45", "Gas | 45"),
        ("", "Water | 31", "140\nWater | 31\n"),
        ("", "- Send cards", "a band\nSend cards\n"),
        ("", "[Slide 1]\nWater, 31", "140\nWater | 31\n"),
    ],
)
def test_slides_are_edited_as_they_were_read(deck, old, new, expected):
    edited = edit(deck, old, new)
    assert expected in edited.after
    assert len(changed_parts(deck, edited.data)) == 1


def test_only_the_cells_that_differ_change_and_keep_their_type(bills):
    edited = edit(bills, "| Gas | 40 | 2026-03-01 |", "| Gas | £45.5 | 9 April |")
    sheet = sheet_of(edited.data)
    assert [cell.value for cell in sheet[2]] == ["Gas", 45.5, datetime(2026, 4, 9), "=B2*2"]  # noqa: DTZ001
    assert sheet["B2"].number_format == "£0.00"
    assert changed_parts(bills, edited.data) == {f"xl/worksheets/sheet{n}.xml" for n in (1, 2)}


def test_outdated_results_are_cleared_and_the_others_stay(bills):
    edited = edit(bills, "40", "45")
    sheet = sheet_of(edited.data, data_only=True)
    assert [sheet[name].value for name in ("D2", "D3", "B4")] == [None, 280, None]
    assert "2160" not in edited.after
    assert b'fullCalcOnLoad="1"' in unzip(edited.data)["xl/workbook.xml"]


def test_a_value_is_found_as_people_say_it(bills):
    assert "Power | 140.00 £ | 2026-06-09" in edit(bills, "2 March", "June 9, 2026").after
    with pytest.raises(SidekinError, match="more than once"):
        edit(edit(bills, "Power", "Flat 40").data, "40", "45")


def test_a_shared_text_changes_in_one_cell_only(bills):
    after = edit(bills, "[Sheet: My bills]\nGas", "Oil").after
    assert "Oil | 40.00" in after
    assert "Gas | 2160" in after


def test_a_row_goes_above_the_total_and_all_that_points_there_follows(bills):
    edited = edit(bills, "", "Water, 31, 2026-04-01").data
    sheet, parts = sheet_of(edited), unzip(edited)
    assert [cell.value for cell in sheet[4]] == ["Water", 31, datetime(2026, 4, 1), "=B4*2"]  # noqa: DTZ001
    assert (sheet["B4"].number_format, sheet["B5"].value) == ("£0.00", "=SUM(B2:B4)")
    assert sheet.parent["Year"]["B1"].value == "='My bills'!B5*12"
    assert b"$B$2:$B$4" in parts["xl/charts/chart1.xml"]
    assert (sheet["A2"].comment.text, parts["xl/vbaProject.bin"]) == ("Ask about this", b"macros")


@pytest.mark.parametrize("new", ["Water 31", "Water,31", "Water: 31", "| Water | 31 |", "Water;31"])
def test_a_row_is_understood_however_it_is_typed(new):
    data = make_xlsx({"Bills": [["Bill", "Cost"], ["Gas", 40]]})
    assert [cell.value for cell in sheet_of(edit(data, "", new).data)[3]] == ["Water", 31]


@pytest.mark.parametrize("new", ["Water 31", "| | Water | | 31 |"])
def test_a_new_row_leaves_unused_columns_empty(new):
    data = make_xlsx({"Bills": [[None, "Bill", None, "Cost"], [None, "Gas", None, 40]]})
    assert [cell.value for cell in sheet_of(edit(data, "", new).data)[3]] == [
        None,
        "Water",
        None,
        31,
    ]


def test_both_copies_of_a_text_box_change():
    box = "<w:txbxContent><w:p><w:r><w:t>5 May</w:t></w:r></w:p></w:txbxContent>"
    markup = (
        '<w:r><AlternateContent xmlns="http://schemas.openxmlformats.org/markup-compatibility/2006">'
        f"<Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent></w:r>"
    )
    assert unzip(edit(word_with(markup), "5", "6").data)["word/document.xml"].count(b"6 May") == 2


def test_a_signed_or_protected_file_is_left_alone(deck):
    with pytest.raises(SidekinError, match="signed"):
        edit(make_zip(unzip(deck) | {"_xmlsignatures/sig1.xml": b"<a/>"}), "hall", "barn")
    book = openpyxl.Workbook()
    book.active["A1"], book.active.protection.sheet = "Gas", True
    with pytest.raises(SidekinError, match="protected"):
        edit(saved(book), "Gas", "Oil")


def test_an_excel_table_grows_and_follows_its_headings():
    with xlsxwriter.Workbook(output := io.BytesIO(), {"in_memory": True}) as book:
        columns = [{"header": "Name"}, {"header": "Phone"}]
        book.add_worksheet().add_table("B2:C3", {"columns": columns, "data": [["Al", "0123"]]})
    sheet = sheet_of(edit(edit(output.getvalue(), "", "Bo | 456").data, "Phone", "Mobile").data)
    (table,) = sheet.tables.values()
    assert (table.ref, table.autoFilter.ref, table.column_names[1]) == ("B2:C4", "B2:C4", "Mobile")
    assert sheet["C4"].value == "456"


def test_references_move_as_a_spreadsheet_moves_them():
    formula = 'SUM(B2:B3,A3:C3,$B$4,Other!B4,B:B,4:5)&"B4"&LOG10(B9)&[1]S!B4'
    moved = 'SUM(B2:B4,A3:C3,$B$5,Other!B4,B:B,5:6)&"B4"&LOG10(B10)&[1]S!B4'
    assert with_row_added(formula, "S", "S", 3, grows=True) == moved
    assert all(map(is_indirect, ["Rate*2", "SUM(T[Cost])", 'INDIRECT("A1")', "SUM(A:C!B2)"]))
    assert not is_indirect("IF(A1>2,SUM('a b'!B2:B3),FALSE)")


@pytest.mark.parametrize(
    ("file", "old", "new", "reason"),
    [
        ("party", "July", "June", "not in file"),
        ("party", "Cake", "Cake", "change nothing"),
        ("party", "Cake", "a\x07", "control character"),
        ("party", "", "a | b | c", "3 cells for a table of 2"),
        ("deck", "Plan", "Aim", "more than once"),
        ("deck", "", "## More", "new slide cannot"),
        ("bills", "180", "200", "B4 is a formula"),
        ("bills", "40", "1,200", "write 1200 or 1.2"),
        ("bills", "40", "€5", "is in £"),
        ("bills", "40", "=A1", "formula cannot"),
        ("bills", "2026-03-01", "03/04/2026", "two ways"),
        ("bills", "2026-03-01", "31 February", "not a date"),
        ("bills", "", "[Sheet: Nope]\na | 1", "which sheet"),
    ],
)
def test_what_is_in_doubt_is_refused(request, file, old, new, reason):
    with pytest.raises(SidekinError, match=reason):
        edit(request.getfixturevalue(file), old, new)


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        ('<w:fldSimple w:instr="DATE">{}</w:fldSimple>', "automatically"),
        ('<w:ins w:id="1" w:author="Al">{}</w:ins>', "tracked change"),
    ],
)
def test_words_that_are_not_simply_typed_are_left_alone(markup, reason):
    with pytest.raises(SidekinError, match=reason):
        edit(word_with(markup.format("<w:r><w:t>5 May</w:t></w:r>")), "5 May", "6 May")


PAID = [["Bill", "Cost", "Paid"], ["Gas", 40, "yes"], ["Rent", 60, "no"], ["Total", "=SUM(B2:B3)"]]


def rows_after(rows, old, new):
    return [*sheet_of(edit(make_xlsx({"Bills": rows}), old, new).data).values]


def test_a_share_of_a_fixed_range_takes_in_the_new_row_in_every_row():
    rows = [["Bill", "Cost", "Share", "So far"]]
    rows += [["Gas", 4, f"=B{n}/SUM($B$2:$B$3)", f"=SUM($B$2:B{n})"] for n in (2, 3)]
    assert [row[2:] for row in rows_after(rows, "", "Water | 30")[1:]] == [
        (f"=B{n}/SUM($B$2:$B$4)", f"=SUM($B$2:B{n})") for n in (2, 3, 4)
    ]


@pytest.mark.parametrize(
    ("old", "new", "at"),
    [
        ("Rent | 60", "Water | 30\nRent | 60", 2),
        ("Gas | 40", "Water | 30\nGas | 40", 1),
        ("Total", "Water | 30\nTotal", 3),
        ("Bill | Cost | Paid", "Bill | Cost | Paid\nWater | 30", 1),
    ],
)
def test_a_row_that_is_put_among_others_takes_none_of_their_cells_and_is_counted(old, new, at):
    rows = rows_after(PAID, old, new)
    assert rows.pop(at) == ("Water", 30, None)
    assert rows == [*map(tuple, PAID[:3]), ("Total", "=SUM(B2:B4)", None)]


def test_a_row_goes_above_a_total_that_tax_follows():
    data = make_xlsx({"Bills": [*PAID, ["VAT", "=B4*0.2"], ["Total due", "=B4+B5"]]})
    edited = edit(data, "", "Water | 30")
    costs = [cell.value for cell in sheet_of(edited.data)["B"][3:]]
    assert costs == [30, "=SUM(B2:B4)", "=B5*0.2", "=B5+B6"]
    assert "correct" not in edited.remark


def test_a_row_that_a_running_balance_would_skip_is_refused():
    rows = [["Day", "In", "Left"], ["Mon", 4, 4], ["Tue", 6, "=C2+B3"], ["Thu", 5, "=C3+B4"]]
    with pytest.raises(SidekinError, match="would skip"):
        edit(make_xlsx({"Cash": rows}), "Tue | 6", "Tue | 6\nWed | 7")
    assert rows_after(rows, "", "Fri | 7")[-1] == ("Fri", 7, "=C4+B5")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# Ann’s party", "# Ann’s party\nBring a hat"),
        ("# Ann’s party", "Dear all,\n# Ann’s party"),
        ("- Hats", "- Hats\n# Costs\nThey are low."),
        ("- Cake", "- Tea\n- Cake"),
        ("Gas | 40", "Oil | 3\nGas | 40"),
    ],
)
def test_a_line_that_is_added_in_word_is_of_the_kind_that_was_typed(party, old, new):
    assert f"\n{new}\n" in edit(party, old, new).after + "\n"


def test_a_line_that_is_quoted_with_its_end_is_found_there():
    with pytest.raises(SidekinError, match="more than once"):
        edit(word_with("<w:r><w:t>Cake is late. Cake</w:t></w:r>"), "Cake\n", "")


def test_two_tables_stay_apart_when_the_words_between_them_go():
    document = docx.Document()
    for words in ("Between", "End"):
        fill(document.add_table(3, 2))
        document.add_paragraph(words)
    edited = docx.Document(io.BytesIO(edit(saved(document), "Between\n", "").data))
    assert edited.tables[0]._tbl.getnext().tag.endswith("}p")


def test_a_total_beside_the_last_row_grows_and_is_not_copied():
    rows = [["Bill", "Cost"], ["Gas", 40], ["Rent", 60, None, "Sum", "=SUM(B2:B3)"]]
    assert rows_after(rows, "", "Water | 30")[2:] == [
        ("Rent", 60, None, "Sum", "=SUM(B2:B4)"),
        ("Water", 30, None, None, None),
    ]


def test_a_row_joins_its_table_and_not_the_longer_panel_beside_it():
    rows = [["Shop", "Spent", None, "Budget", 500], ["Aldi", 20, None, "So far", "=SUM(B2:B3)"]]
    rows += [["Lidl", 30, None, "Left", "=E1-E2"], [None, None, None, "Half", "=E3/2"]]
    after = rows_after(rows, "", "Tesco | 50")
    assert after[3][:2] == ("Tesco", 50)
    assert [row[4] for row in after] == [500, "=SUM(B2:B4)", "=E1-E2", None, "=E3/2"]


def test_a_row_goes_above_a_total_that_a_typed_charge_follows():
    rows = [*PAID[:3], ["Subtotal", "=SUM(B2:B3)"], ["Post", 5], ["Total", "=B4+B5"]]
    costs = [row[1] for row in rows_after(rows, "", "Water | 30")[3:]]
    assert costs == [30, "=SUM(B2:B4)", 5, "=B5+B6"]


def test_a_row_whose_formulas_were_filled_in_ahead_is_used():
    rows = [["Day", "In", "Left"], ["Mon", (4, "0.00"), 4]]
    rows += [[None, None, f"=C{n - 1}+B{n}"] for n in (3, 4, 5)]
    sheet = sheet_of(edit(make_xlsx({"Cash": rows}), "", "Tue | 6\nWed | 7").data)
    assert [*sheet.values][2:] == [("Tue", 6, "=C2+B3"), ("Wed", 7, "=C3+B4"), tuple(rows[-1])]
    assert sheet["B4"].number_format == "0.00"


def test_a_new_row_is_merged_like_the_one_above():
    book = openpyxl.Workbook()
    for number, (name, cost) in enumerate(BILLS, 1):
        book.active.append([name, None, cost])
        book.active.merge_cells(f"A{number}:B{number}")
    assert "A4:B4" in sheet_of(edit(saved(book), "", "Water | 31").data).merged_cells


def test_a_cell_that_shows_its_address_leads_to_the_new_one():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "al@old.example", "Al"
    book.active["A1"].hyperlink = "mailto:al@old.example"
    edited = edit(saved(book), "al@old.example", "bo@new.example").data
    assert sheet_of(edited)["A1"].hyperlink.target == "mailto:bo@new.example"
    assert sheet_of(edit(edited, "bo@new.example", "").data)["A1"].hyperlink is None


@pytest.fixture(scope="module")
def lease():
    text = "## 1. Rent\n\nMail al@old.org\n\nRead [the rules](https://old.org/a)\n\n"
    text += "- Keys\n\n## 2. Steps\n\n1. Sign\n2. Pay\n\n- [ ] Meter\n- [x] Bins\n\nEnd."
    return rendered(text, "docx")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("al@old.org", "bo@new.org", "Mail bo@new.org\n"),
        ("rules (https://old.org/a)", "rules (https://new.org)", "the rules (https://new.org)\n"),
        ("the rules", "the rules today", "the rules (https://old.org/a) today\n"),
        ("# 2. Steps", "# 3. Steps", "# 3. Steps\n"),
        ("2. Pay", "2. Pay now\n3. Move", "2. Pay now\n3. Move\n"),
        ("☑ Bins", "☑ Bins\nPost", "☑ Bins\n☐ Post\n"),
        ("- Keys", "- Keys\n- 1.5 kg of salt", "- Keys\n- 1.5 kg of salt\n"),
        ("", "# 3. More\n- Fob\n1. Call\n2. Go", "# 3. More\n- Fob\n1. Call\n2. Go\n"),
    ],
)
def test_links_numbers_and_bullets_come_out_as_typed(lease, old, new, expected):
    assert expected in edit(lease, old, new).after + "\n"


def test_a_clause_is_quoted_with_the_number_that_word_draws():
    document = docx.Document()
    level = '<w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/><w:lvlText w:val="4.%1"/></w:lvl>'
    for markup in (
        f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{level}</w:abstractNum>',
        f'<w:num {nsdecls("w")} w:numId="90"><w:abstractNumId w:val="90"/></w:num>',
    ):
        document.part.numbering_part.element.append(parse_xml(markup))
    document.add_paragraph(
        "No pets"
    )._p.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = 90
    new = "4.1 No dogs\n4.2 No parties"
    assert edit(saved(document), "4.1 No pets", new).after == new
    with pytest.raises(SidekinError, match="not in file"):
        edit(saved(document), "2.5 pets", "3.5 cats")


def test_a_heading_is_one_where_the_document_has_no_style_for_it():
    document = docx.Document()
    document.styles["Heading 2"].delete()
    assert edit(saved(document), "", "## Travel\nBy bus").after == "## Travel\nBy bus"


def test_new_text_is_like_the_body_and_not_like_the_signature():
    document = docx.Document()
    document.add_paragraph("The rent is due on the first.")
    document.add_paragraph().add_run("Ann").italic = True
    edited = docx.Document(io.BytesIO(edit(saved(document), "", "Pay by card.").data))
    assert not edited.paragraphs[-1].runs[0].italic


def test_a_slide_keeps_typed_numbers_and_its_links_follow():
    data = rendered("## Plan\n\nSee https://old.org/a", "pptx")
    assert edit(data, "old.org/a", "new.org").after.endswith("See https://new.org")
    assert edit(data, "", "3. Dance").after.endswith("\n3. Dance")


@pytest.mark.parametrize("kind", ["docx", "pptx"])
def test_a_typed_total_is_pointed_out(kind):
    data = rendered("## Bills\n\n|Bill|Cost|\n|-|-|\n|Gas|4|\n|Total|4|", kind)
    assert "correct it too" in edit(data, "", "Water | 3").remark


@pytest.mark.parametrize("kind", ["docx", "pptx"])
def test_a_page_number_is_neither_read_nor_matched(kind):
    edited = edit(rendered("## Plan\n\nRoom 1", kind), "1", "7")
    assert edited.after.endswith("# Plan\nRoom 7")


def test_a_row_goes_above_a_total_of_a_named_range():
    with xlsxwriter.Workbook(output := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Bills")
        for number, row in enumerate([*PAID[:3], ["All", "=SUM(Costs)"]]):
            sheet.write_row(number, 0, row)
        book.define_name("Costs", "=Bills!$B$2:$B$3")
    sheet = sheet_of(edit(output.getvalue(), "", "Water | 30").data)
    assert (sheet["B4"].value, sheet.parent.defined_names["Costs"].value) == (30, "Bills!$B$2:$B$4")


def test_a_tab_and_a_page_break_outlast_the_words_beside_them():
    data = word_with('<w:r><w:t>Town:</w:t><w:tab/><w:t>Hull</w:t><w:br w:type="page"/></w:r>')
    assert edit(data, "Town: Hull", "Town: York").after == "Town:\tYork"
    longer = edit(data, "", "End.").data
    assert b'w:type="page"' in unzip(edit(longer, "Town: Hull", "").data)["word/document.xml"]
