"""Lists, tables and whole sections change without a byte of the rest changing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidekin.core.errors import SidekinError
from sidekin.home.markdown import Markdown
from tests.support.style_files import variants_of

NOTES = """\
# Notes

Some words first.

## Rules
- Be brief <!-- mostly -->
- A rule that
  wraps
- [ ] Maybe
- [X] Surely

## Sizes
| Role | Size |
|---|:-:|
| Body | 11pt |
| A \\| B |  |

## Last
- **Colour:** red
"""
WORDS = st.lists(st.sampled_from([*"aé東 \n|#*:\\`", "- ", "[x] ", "<!--", "-->"]), max_size=8).map(
    "".join
)
SCRAPS = st.lists(
    st.sampled_from(
        [
            *("# T", "## A", "### B", "A", "---", "===", "- x", "- [ ] y", "  more", "- **K:** v"),
            *("| a | b |", "|-|-|", "a|b", "|", "```", "<!--", "-->", "", " ", "-", "k: v", "\0"),
        ]
    ),
    max_size=14,
).flatmap(lambda lines: st.sampled_from(["\n", "\r\n", "\r"]).map(lambda end: end.join(lines)))


def test_items_have_their_text_checkbox_and_line():
    document = Markdown(NOTES)
    items = [(i.text, i.checked, document.line_number(i.passage)) for i in document.items("rules")]
    assert items == [
        ("Be brief", None, 6),
        ("A rule that wraps", None, 7),
        ("Maybe", False, 9),
        ("Surely", True, 10),
    ]


def test_a_comment_outlives_the_text_beside_it():
    document = Markdown(NOTES)
    first = document.items("Rules")[0]
    assert document.with_item(first, "Be kind").text == NOTES.replace("brief", "kind")
    assert document.without_item(first).text == NOTES.replace("- Be brief ", "")
    inside = Markdown("- **Job:** head <!-- since May --> baker\n")
    assert inside.with_value("Job", "pilot").text == "- **Job:** pilot <!-- since May -->\n"


def test_a_new_item_follows_the_numbering():
    document = Markdown("## Steps\n1. Mix\n   - well\n\n---\n")
    assert (
        document.with_new_item("Bake", "Steps").text
        == "## Steps\n1. Mix\n   - well\n2. Bake\n\n---\n"
    )


def test_an_item_from_an_older_reading_is_refused():
    old = Markdown(NOTES).items("Rules")[0]
    with pytest.raises(SidekinError, match="has changed"):
        Markdown(f"Top\n{NOTES}").without_item(old)


@pytest.mark.parametrize("row", ["| Body |", "Body |", "| Body | |", "|Body||", "Body | 9pt"])
def test_a_cell_is_set_however_short_its_row(row):
    document = Markdown(f"Role | Size | Color\n---|---|---\n{row}\n")
    changed = document.with_cell(document.tables()[0].rows[0], 2, "red").tables()[0].rows[0]
    assert (changed.text(0), changed.text(2)) == ("Body", "red")
    assert changed.text(1) == ("9pt" if "9pt" in row else "")


@given(variants_of(NOTES))
def test_ordinary_variants_read_the_same(text):
    document = Markdown(text)
    assert [item.checked for item in document.items("Rules")][-2:] == [False, True]
    assert document.value("color", "Last") == "red"
    (table,) = document.tables("Sizes")
    assert [(row.text(0), row.text(1)) for row in table.rows] == [("Body", "11pt"), ("A | B", "")]


@given(variants_of(NOTES), WORDS)
def test_each_edit_reads_back_and_undoing_it_restores_every_byte(text, words):
    document, wanted = Markdown(text), " ".join(words.split())
    table = document.tables()[0]
    try:
        added = document.with_new_item(words, "Last", checked=True)
        reworded = document.with_item(document.items("Rules")[-1], words)
        cell = document.with_cell(table.rows[0], 1, words)
        longer = document.with_row(table, ["New", words])
    except SidekinError:
        assert not wanted or any(mark in words for mark in ("<!--", "\\"))
        return
    assert added.items("Last")[-1].text == wanted
    assert added.without_item(added.items("Last")[-1]).text == text
    assert reworded.with_item(reworded.items("Rules")[-1], "Surely").text == text
    assert cell.tables()[0].rows[0].text(1) == wanted
    assert cell.with_cell(cell.tables()[0].rows[0], 1, "11pt").text == text
    assert longer.without_row(longer.tables()[0].rows[-1]).text == text


@given(variants_of(NOTES))
def test_a_tick_changes_one_character(text):
    document = Markdown(text)
    assert document.with_checked(document.items("Rules")[-2], True).text == text.replace(
        "[ ]", "[x]"
    )


@given(SCRAPS)
def test_any_text_survives_having_its_own_values_written_back(text):
    document = Markdown(text)
    saved = [document.with_introduction(document.introduction())]
    saved += [document.with_section(document.section(h), h) for h in document.headings()]
    saved += [document.with_item(item, item.text) for item in document.items() if item.text]
    saved += [document.with_value(v.label, document.value(v.label)) for v in document.labelled()]
    for row in (row for table in document.tables() for row in table.rows):
        saved.append(document.with_cell(row, 0, row.text(0)))
    assert {each.text for each in saved} == {text}


@given(SCRAPS)
def test_an_addition_to_any_text_is_refused_or_loses_no_line(text):
    document = Markdown(text)
    for add in (
        lambda: document.with_new_item("new", "A"),
        lambda: document.with_value("New", "1", "A", "C"),
        lambda: document.with_new_section("Z", "z"),
    ):
        try:
            lines = iter(add().text.splitlines())
        except SidekinError:
            assert any(mark in text for mark in ("```", "# T", "==="))
            continue
        assert all(line in lines for line in text.splitlines())


def test_sections_are_listed_added_renamed_and_removed():
    document = Markdown(NOTES)
    assert [heading.title for heading in document.sections()] == ["Rules", "Sizes", "Last"]
    assert document.introduction() == "Some words first."
    assert document.with_introduction("Hi").text == NOTES.replace("Some words first.", "Hi")
    assert document.with_title(document.sections()[0], "Laws").text == NOTES.replace(
        "Rules", "Laws"
    )
    added = document.with_new_section("Pets", "- Cat")
    assert added.text == f"{NOTES}\n## Pets\n\n- Cat\n"
    assert added.without_section(added.sections()[-1]).text == NOTES
    for name in ("sizes", " ", "a <!-- b -->"):
        with pytest.raises(SidekinError):
            document.with_title(document.sections()[0], name)


def test_two_sections_of_one_name_are_told_apart():
    document = Markdown("## A\none\n## A\ntwo\n")
    assert document.with_section("2", document.sections()[1]).text == "## A\none\n## A\n2\n"


def test_untouched_lines_of_a_section_keep_their_own_ends_and_spaces():
    document = Markdown("## A\n  one\r\ntwo\nthree  \r\n")
    changed = document.with_section(document.section("A").replace("two", "2"), "A")
    assert changed.text == "## A\n  one\r\n2\nthree  \r\n"


@pytest.mark.parametrize("line", ["## H\n", "- **a:** b\n", " x\n", "a|b\n-|-\n", "<!-- ", "```\n"])
def test_a_megabyte_does_not_hang(line):
    document = Markdown("## Top\n" + line * (2**20 // len(line) // 4) + "w" * (3 * 2**18))
    assert document.items() or document.unclosed_code
    assert document.section(document.sections()[-1]).endswith("w")
    assert document.with_value("New", "1", document.sections()[0]).value("New") == "1"
