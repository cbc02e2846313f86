"""Filtering, grouping, sorting and adding up a table."""

from datetime import date

import pytest

from sidekin.core.errors import SidekinError
from sidekin.documents import read_csv
from sidekin.documents.tables import query_table
from tests.support.documents import make_pdf, make_xls, make_xlsx

BANK = """Date,Description,Category,Amount (GBP),Ref
2026-03-01,TESCO Stores,Food,-42.15,007
2026-03-02,"Café, Soho",food,-3.80,7
2026-03-15,Salary,Income,2500.00,12
2026-04-03,Marks and Spencer,,-60.00,13
2025-12-17,Tesco Express,Food,-7.25,14
"""


def ask(text=BANK, **query):
    return query_table("bank.csv", text.encode(), **query)


def test_a_total_is_exact():
    assert ask("Amount\n0.10\n0.20\n99999999999999999999999999999.01", total="amount") == (
        "3 rows.\nAmount: count 3, "
        "average 33333333333333333333333333333.10, min 0.10, max 99999999999999999999999999999.01."
        "\nTotal: 99999999999999999999999999999.31"
    )


def test_without_a_total_the_columns_and_first_rows_are_listed():
    assert ask(limit=1).split("\n") == [
        "5 rows.",
        "line | Date | Description | Category | Amount (GBP) | Ref",
        "2 | 2026-03-01 | TESCO Stores | Food | -42.15 | 007",
        "The first 1 are shown.",
    ]


def listed_lines(answer):
    return [int(line.split(" | ")[0]) for line in answer.split("\n")[2:] if " | " in line]


@pytest.mark.parametrize(
    ("where", "lines"),
    [
        (["Amount < 0"], [2, 3, 5, 6]),
        (["amount<=-42.15", "Category = FOOD"], [2]),
        (["Amount > 1,000"], [4]),
        (["Amount = -3.8"], [3]),
        (["Description contains 'tesco'"], [2, 6]),
        (["Description contains cafe"], [3]),
        (["Descripton does not contain tesco and Amount < 0"], [3, 5]),
        (["Description = Marks and Spencer"], [5]),
        (["Description starts with s"], [4]),
        (["Category != Food"], [4, 5]),
        (["Category ="], [5]),
        (["Category is Income"], [4]),
        (["Ref = 007"], [2]),
        (["Date >= 2026-03-02", "Date < 2026-04-03"], [3, 4]),
        (["Date = 2026-03"], [2, 3, 4]),
        (["Date <= 2026-03"], [2, 3, 4, 6]),
        (["Date is after 15 March 2026"], [5]),
        (["year = 2025"], [6]),
    ],
)
def test_conditions_choose_rows(where, lines):
    assert listed_lines(ask(where=where)) == lines


def test_rows_are_sorted_by_value():
    assert listed_lines(ask(sort="-Amount")) == [4, 3, 6, 2, 5]
    assert listed_lines(ask(sort="date", limit=2)) == [6, 2]
    assert listed_lines(ask(sort="Category desc")) == [4, 2, 3, 6, 5]


def test_groups_come_largest_first_with_an_overall_total():
    assert ask(where=["Amount (GBP) < 0"], group_by="category", total="amount gbp").split("\n") == [
        "Matching: 4 of 5 rows.",
        "Category | sum of Amount (GBP) | count | average | min | max",
        "(empty) | -60.00 | 1 | -60.00 | -60.00 | -60.00",
        "Food | -53.20 | 3 | -17.73 | -42.15 | -3.80",
        "Overall Amount (GBP): count 4, average -28.30, min -60.00, max -3.80.",
        "Total: -113.20",
    ]


def test_months_come_in_order_and_groups_can_be_combined():
    assert ask(group_by="month").endswith("count\n2025-12 | 1\n2026-03 | 3\n2026-04 | 1")
    assert "\n2026 | Food | 2\n" in ask(group_by="year of Date, Category")
    assert ask(group_by="Ref", limit=2).endswith("The first 2 of 5 groups are shown.")


def test_one_label_typed_in_different_ways_is_one_group():
    assert ask("Shop\nCafé\nCafe\u0301\nＣａｆé\nCAFÉ.", group_by="Shop").endswith("\nCafé | 4")


@pytest.mark.parametrize(
    ("named", "numbered"),
    [
        ("month = March", "month = 2026-03"),
        ("Date = dec", "Date = 2025-12"),
        ("Date is April 2026", "Date = 2026-04"),
        ("Date before March", "Date < 2026-03"),
    ],
)
def test_a_month_can_be_named(named, numbered):
    assert ask(where=[named]) == ask(where=[numbered])


def test_a_month_that_is_in_two_years_needs_its_year():
    table = "Date,Amount\n2025-03-04,1\n2026-03-04,2"
    assert ask(table, where=["Date = March 2026"], total="Amount").endswith("Total: 2")
    with pytest.raises(SidekinError, match="not a clear date"):
        ask(table, where=["Date = March"])


def test_no_match_shows_what_is_there():
    answer = ask(where=["Category = Groceries"], total="Amount (GBP)")
    assert answer == "Matching: 0 of 5 rows.\nCategory has: Food, food, Income."


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"total": "Price"}, 'no column "Price". Use one of: Date, Description, Category, Amount'),
        ({"total": "Description"}, 'Line 2: "TESCO Stores" in Description is not a number'),
        ({"where": ["cheap things"]}, "is not a condition"),
        ({"where": ["Ref = 7 or Ref = 12"]}, 'joined with "or"'),
        ({"where": ["Amount < lots"]}, "not a clear number"),
        ({"where": ["Date > 01/02/2026"]}, "not a clear date"),
        ({"where": ["month = Spring"]}, "not a clear date"),
        ({"limit": 0}, "from 1 to 500"),
        ({"date_order": "uk"}, "dmy"),
    ],
)
def test_a_wrong_query_says_how_to_ask(query, message):
    with pytest.raises(SidekinError, match=message):
        ask(**query)


def test_a_near_name_is_accepted_aloud_but_never_a_different_year_or_one_of_two():
    assert '"Amount" was taken to mean Amount (GBP).' in ask(total="Amount")
    with pytest.raises(SidekinError, match="no column"):
        ask("Shop,Sales 2025\nA,1", total="Sales 2026")
    with pytest.raises(SidekinError, match="Several columns"):
        ask("Net price,Gross price\n1,2", total="price")


def test_a_workbook_answers_from_the_sheet_that_has_the_column():
    spending = [["Day", "Cost"], [date(2026, 3, 1), 1.234], [date(2026, 4, 1), "2.50"]]
    data = make_xlsx({"Cover": [["Our budget"]], "Spending": spending, "Plan": [["Cost"], [9]]})
    answer = query_table("a.xlsx", data, total="Cost", group_by="month")
    assert "2026-03 | 1.234 | 1" in answer
    assert "Total: 3.734" in answer
    assert "only the sheet Spending. Others: Cover, Plan." in answer
    assert "Total: 9" in query_table("a.xlsx", data, sheet="plan", total="Cost")
    with pytest.raises(SidekinError, match="Use one of: Cover, Spending, Plan"):
        query_table("a.xlsx", data, sheet="May")


def test_a_workbook_is_summed_from_stored_values_and_never_from_an_uncalculated_formula():
    rows = [["Item", "Cost"], ["a", (0.004, "0.00")], ["b", (0.004, "0.00")]]
    with_sum = make_xlsx({"A": [*rows, [None, "=SUM(B2:B3)"]]})
    assert "Total: 0.008" in query_table("a.xlsx", with_sum, total="Cost")
    with pytest.raises(SidekinError, match="Line 4: Cost is a formula with no saved value"):
        query_table("a.xlsx", make_xlsx({"A": [*rows, ["c", "=B2*2"]]}), total="Cost")


@pytest.mark.parametrize(
    "data",
    [
        make_xls("A", [["Date", "Sum"], [(46082, 14), 1.5], [(46083, 14), "2,25"]]),
        b"<table><tr><th>Date<th>Sum<tr><td>1 Mar 2026<td>1.50<tr><td>2 Mar 2026<td>2.25</table>",
        b"Date\tSum\n2026-03-01\t1.50\n2026-03-02\t2.25",
    ],
    ids=["workbook", "web page", "tabs"],
)
def test_everything_that_banks_call_xls_is_a_table(data):
    assert "2026-03 | 3.75 | 2" in query_table("a.xls", data, group_by="month", total="Sum")


def test_what_is_no_table_or_too_large_is_refused():
    with pytest.raises(SidekinError, match="not a CSV file or a workbook"):
        query_table("a.pdf", make_pdf([["1,2"]]))
    with pytest.raises(SidekinError, match="has no rows"):
        ask("\n,,\n")
    with pytest.raises(SidekinError, match="limit of 4,000,000 cells"):
        ask("a,b\n" * (read_csv.MOST_CELLS // 2 + 1))
    with pytest.raises(SidekinError, match="too wide"):
        ask("a," * 600)


TRIPS = "Driver,Paid,Miles\nAda,yes,64\nLee,no,112\nAda,no,38"


@pytest.mark.parametrize("condition", ["Name = ada", "Ada = true"])
def test_a_guess_at_the_columns_is_mended_where_it_can_mean_one_thing(condition):
    answer = ask(TRIPS, where=[condition], total="Amount")
    assert answer.lower().startswith("matching driver = ada: 2 of 3 rows.\nmiles: ")
    assert answer.endswith("Total: 102")


@pytest.mark.parametrize(
    "query",
    [{"where": [each]} for each in ("Insured = yes", "Ada = no", "Name = Kim", "Name > Ada")]
    + [{"total": "Profit"}],
    ids=str,
)
def test_any_other_guess_is_refused(query):
    with pytest.raises(SidekinError, match="There is no column"):
        ask(TRIPS, **query)
