"""Tables as they are really exported give the right sum, or say what is unclear."""

import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidekin.core.errors import SidekinError
from sidekin.documents.tables import query_table

HEADER = "Date,Details,Amount\n"
BODY = "2026-03-01,Shop,-10.50\n2026-03-02,Total,-40.00\n2026-03-20,New Balance,-1000.25\n"


def ask(text, encoding="utf-8", **query):
    return query_table("bank.csv", text.encode(encoding), **{"total": "Amount"} | query)


def total(text, **query):
    return Decimal(re.search(r"Total: (-?[\d.]+)", ask(text, **query))[1])


def amounts(*cells):
    return "Item;Amount\n" + "".join(f"thing;{cell}\n" for cell in cells)


def dates(*cells):
    return "Date;Amount\n" + "".join(f"{cell};1\n" for cell in cells)


LAYOUTS = {
    "semicolons": (HEADER + BODY).replace(",", ";").replace(".", ","),
    "tabs": (HEADER + BODY).replace(",", "\t"),
    "declared separator": "sep=~\r\n" + (HEADER + BODY).replace(",", "~"),
    "blank lines": (HEADER + BODY).replace("\n", "\r\r\n"),
    "trailing commas": HEADER + BODY.replace("\n", ",\n"),
    "padded quotes": HEADER + BODY.replace("Shop", ' "Shop, big" '),
    "line end in a cell": HEADER + BODY.replace("Shop", '"Shop\nin town"'),
    "Excel's text wrapper": HEADER + BODY.replace("-10.50", '="-10.50"'),
    "account lines": f"My Bank\nAccount:,123\nPeriod,2026-03-01,2026-03-31\n,,\n{HEADER}{BODY}",
    "summary block": f"Account,Type,Currency\n123,Current,GBP\n\n{HEADER}{BODY}",
    "header in two lines": f"When,What,\n{HEADER}{BODY}",
    "commas in the title": "March, 2026\nA, B\n" + (HEADER + BODY).replace(",", ";"),
    "units row": f"{HEADER},,GBP\n{BODY}",
    "row of dashes for units": f"{HEADER},,-\n{BODY}",
    "repeated header": HEADER + BODY.replace("25\n", f"25\n{HEADER}"),
    "header on each page": HEADER + BODY.replace("50\n", f"50\n\n{HEADER}"),
    "total": f"{HEADER}{BODY}\nTotal,,-1050.75\n",
    "dated total": f"{HEADER}{BODY}2026-03-31,Total,-1050.75\n",
    "unlabelled total": f"{HEADER}{BODY},,-1050.75\n",
    "several totals": f"{HEADER}{BODY},Total debits,1050.75\n,Total credits,0\n",
    "balances": f"{HEADER}2026-03-01,Opening balance,5\n{BODY}2026-03-31,CLOSING BALANCE,-9\n",
    "footer": f"{HEADER}{BODY}\nTransactions,3\nPrinted on 1 April\n",
    "code fence": f"```csv\n{HEADER}{BODY}```\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_entries(layout):
    assert "\n2026-03 | -1050.75 | 3 |" in ask(LAYOUTS[layout], group_by="month")
    assert ask(LAYOUTS[layout], total="").startswith("3 rows.\nline | Date | Details | Amount\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_byte_order_marks_are_no_part_of_the_header(encoding):
    assert total(HEADER + BODY, encoding=encoding, where=["Date = 2026-03-01"]) == Decimal("-10.5")


def test_rows_that_are_left_out_are_named():
    assert ask(f"Statement\n{HEADER}{BODY}Total,,-1050.75").split("\n")[3:] == [
        "Lines above line 2 are left out.",
        'Left out as totals, balances or remarks: line 6 "Total -1050.75".',
    ]


def test_subtotals_are_not_counted_twice_and_a_doubtful_one_is_named():
    budget = "Item,Amount\nMilk,2\nEggs,3\nFood total,5\nBus,4\nTravel total,4\nTotal Fitness,30\n"
    assert total(f"{budget}Grand Total,39") == 39
    assert 'Kept, though named like a total: line 7 "Total Fitness 30".' in ask(budget)


@pytest.mark.parametrize(
    ("text", "start"),
    [
        (BODY, "3 rows.\nline | Column 1 | Column 2 | Column 3\n"),
        ("Name,Town\nA,York\nB,Hull,\nC", "3 rows.\nline | Name | Town\n"),
        ("Item,2025,2026\nRent,900,950", "1 row.\nline | Item | 2025 | 2026\n"),
        ("Item,2026-01-01\nRent,900", "1 row.\nline | Item | 2026-01-01\n"),
        (",Fee,Fee\n0,1,2", "1 row.\nline | Column 1 | Fee | Fee 2\n"),
        ("Amount\n1,50\n2,25", "2 rows.\nline | Amount\n2 | 1,50"),
        (HEADER, "0 rows.\nColumns: Date, Details, Amount."),
    ],
)
def test_unusual_headers_are_found(text, start):
    assert ask(text, total="").startswith(start)


@pytest.mark.parametrize(
    "written",
    [
        *("-1,234.50", "-1.234,50", "-1 234,50", "-1\u202f234,5", "-1'234.50", "−1234.5"),
        *("(1,234.50)", "1234.50-", "-£1,234.50", "£-1,234.50", "($1,234.50)", "$ (1,234.50)"),
        *("-1.234,50 €", "EUR -1234,50", "-1 234,50 zł", "Fr. -1’234.50", "1,234.50 DR"),
        *("1234.50Dr", "'-1234.50", "-1.2345E+3", "－１２３４．５"),
    ],
)
def test_amounts_are_read_however_they_are_written(written):
    assert total(amounts(written)) == Decimal("-1234.5")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234", "5,50"], "1239.5"),
        (["1.234", "5.50"], "6.734"),
        (["1,234", "1,000,000"], "1001234"),
        (["0.125", "1.234"], "1.359"),
        (["£1,200", "£950"], "2150"),
        (["Rs.1,23,456.00", ".50"], "123456.5"),
        (["12,-", "-", ""], "12"),
        (["10.00 DR", "25.00 CR"], "15"),
        (["10.00", "25.00 CR"], "-15"),
        (["€1", "2 EUR"], "3"),
    ],
)
def test_a_column_settles_what_one_cell_cannot(cells, expected):
    assert total(amounts(*cells)) == Decimal(expected)


@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=8),
    st.sampled_from([",.", ".,", " ,", "'."]),
)
def test_any_amounts_in_any_style_add_up_exactly(pennies, marks):
    values = [Decimal(count).scaleb(-2) for count in pennies]
    cells = [f"{value:,.2f}".translate(str.maketrans(",.", marks)) for value in values]
    assert total(amounts(*cells)) == sum(values)


def test_numbers_that_could_be_read_two_ways_need_the_decimal_mark():
    text = amounts("12", "1.234")
    with pytest.raises(SidekinError, match=r'Line 3: "1.234" in Amount could be 1.234 or 1234\.'):
        ask(text)
    assert total(text, decimal=",") == 1246
    assert total(text, decimal=".") == Decimal("13.234")


@pytest.mark.parametrize(
    "cell", ["n/a", "NaN", "#DIV/0!", "about 5", "5k", "1.2.3", "1-2", "INV 7"]
)
def test_a_cell_that_is_no_number_stops_the_sum_until_it_is_left_out(cell):
    text = amounts("1", cell, "2")
    with pytest.raises(SidekinError, match=f'Line 3: "{cell}" in Amount is not a number'):
        ask(text)
    assert total(text, where=["Amount > 0", f"Amount != {cell}"]) == 3


def test_empty_cells_are_counted_aloud():
    assert ask(amounts("1", "", "3")).endswith(
        "average 2.00, min 1, max 3.\nTotal: 4\nAmount is empty in 1 row."
    )


def test_different_currencies_are_never_added():
    with pytest.raises(SidekinError, match=r"Line 3.* is in €, but line 2 is in £"):
        ask(amounts("£1", "€2"))
    assert total(amounts("£1", "€2"), where=["Amount contains €"]) == 2
    text = "Amount,Currency\n1,GBP\n2,EUR\n3,GBP"
    with pytest.raises(SidekinError, match="Group by Currency"):
        ask(text)
    answer = ask(text, group_by="Currency")
    assert "\nGBP | 4 GBP | 2" in answer
    assert "Overall" not in answer


@pytest.mark.parametrize("sign", ["", "-"])
@pytest.mark.parametrize("names", ["Debit,Credit", "Paid out (£),Paid in (£)"])
def test_debit_and_credit_columns_make_an_amount(names, sign):
    text = f"Details,{names}\nShop,{sign}10.50,\nPay,0.00,100\nRent,{sign}50,\nOdd,n/a,"
    readable = ["Details != Odd"]
    assert total(text, where=readable) == Decimal("39.5")
    assert total(text, where=[*readable, "Amount < 0"]) == Decimal("-60.5")


def test_a_row_of_units_is_left_out_even_over_a_column_with_few_numbers():
    assert ask("Details,Debit,Credit\n,,$\nShop,5,\nPay,,9").count("\nTotal: 4\n")


def test_unsigned_amounts_with_a_direction_column_come_with_a_warning():
    text = "Type,Amount\nDebit,5\nCredit,7"
    assert "Group by Type" in ask(text)
    assert "Group by Type" not in ask(text, where=["Type = Debit"])


@pytest.mark.parametrize(
    "cells",
    [
        ("01/03/2026", "25/03/2026"),
        ("3/1/26", "3/25/26 9:05 PM"),
        ("01.03.26", "25.03.26"),
        ("2026/3/1", "2026-03-25T23:30:00+01:00"),
        ("20260301", "2026年3月25日"),
        ("01-Mar-26", "Wednesday, March 25th, 2026"),
        ("1. März 2026", "25 de marzo de 2026"),
    ],
)
def test_dates_are_read_however_they_are_written(cells):
    answer = ask(dates(*cells), group_by="day", total="")
    assert "\n2026-03-01 | 1\n2026-03-25 | 1" in answer


def test_dates_that_could_be_either_order_need_the_order_but_only_when_used():
    text = dates("01/03/2026", "02/03/2026")
    assert total(text) == 2
    with pytest.raises(
        SidekinError, match=r"Line 2.*could be 2026-03-01 or 2026-01-03.*date_order"
    ):
        ask(text, group_by="month")
    assert "\n2026-03 | 2 |" in ask(text, group_by="month", date_order="dmy")
    assert total(text, where=["Date >= 2026-02-01"], date_order="mdy") == 1


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("03/27/2026", "is not day/month/year"),
        ("31/02/2026", "is not a date"),
        ("Pending", "is not a date"),
        ("46082", "day number"),
    ],
)
def test_a_date_that_does_not_fit_is_named(cell, message):
    with pytest.raises(SidekinError, match=f'Line 4: "{cell}" in Date .*{message}'):
        ask(dates("25/03/2026", "26/03/2026", cell), where=["Date > 2026-01-01"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Item,Amount\nA,5\nB,1,234.50", "Line 3 has 3 cells"),
        ("Item,Amount,Note\nA,5,\nB,1,234.50,\nC,6,", "Line 3 has 4 cells"),
        ('Item,Amount\n"A,5\nB,6', "Line 2 of bank.csv has a stray quotation mark"),
    ],
)
def test_broken_rows_are_never_summed(text, message):
    with pytest.raises(SidekinError, match=message):
        ask(text)
