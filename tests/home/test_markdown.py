import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidekin.core.errors import SidekinError
from sidekin.home.markdown import Markdown

DOCUMENT = """---
Colour: front matter
---
# Title
<!-- - **Colour:** a comment -->

## global
```
- **Colour:** code
## docx
```
- **Colour:** red  <!-- keep me -->
- **Size:** 11

## docx
### Page
- **Colour:** blue

## Notes

Some words.

## Last
no final newline"""


def test_front_matter_comments_and_code_are_not_content():
    document = Markdown(DOCUMENT)
    assert document.value("Colour") == "red"
    assert document.value("Colour", "docx") == document.value("Colour", "docx", "Page") == "blue"
    assert document.value("Size", "docx") is None


@pytest.mark.parametrize(
    "line",
    [
        "- **Full Name:** Ada King",
        "* **Full Name**: Ada King",
        "+ __full name:__   Ada King  ",
        "1. **FULL NAME** : Ada King",
        "Full name: Ada King",
        "\t• Full-Name：Ada\u00a0King",
        "- **Full Name:**Ada King",
        "- **Full Name:** Ada\n  King",
    ],
)
def test_labels_are_read_and_changed_as_people_type_them(line):
    document = Markdown(f"{line}\n- **Job:** none\n")
    assert document.value("Full Name") == "Ada King"
    changed = document.with_value("Full Name", "Bo")
    assert (changed.value("Full Name"), changed.value("Job")) == ("Bo", "none")
    assert changed.text.startswith(line[: line.index("Ada")])


@pytest.mark.parametrize(
    "heading", ["## Life Goals", "##life goals:", "### **Life Goals** ##", "Life Goals\n---"]
)
def test_headings_are_read_as_people_type_them(heading):
    assert Markdown(f"{heading}\nSail.\n\n## Next\n").section("Life Goals") == "Sail."


def test_a_hashtag_is_no_heading_and_an_address_is_no_label():
    document = Markdown("## Goals\n#travel more\n- **Job:** writer\n  at https://example.org\n")
    assert document.value("Job", "Goals") == "writer at https://example.org"


def test_nested_bullets_are_the_value():
    document = Markdown("- **Ask:**\n  - mail\n  - money\n- **Job:** x\n")
    assert document.value("Ask") == "mail, money"
    assert document.with_value("Ask", "all").text == "- **Ask:** all\n- **Job:** x\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_an_edit_changes_only_its_value(ending):
    text = DOCUMENT.replace("\n", ending)
    document = Markdown(text)
    assert document.with_value("Colour", "red").text == text
    assert document.with_value("Colour", "teal").text == text.replace(" red ", " teal ")
    rewritten = document.with_section("New\nlines.", "Notes").text
    assert rewritten == text.replace("Some words.", f"New{ending}lines.")


def test_a_missing_label_joins_its_list_in_the_same_style():
    document = Markdown("## A\r\n* **One:** 1\r\n\r\nProse.\r\n## B\r\n")
    expected = "## A\r\n* **One:** 1\r\n* **Two:** 2\r\n\r\nProse.\r\n## B\r\n"
    assert document.with_value("Two", "2", "A").text == expected


def test_missing_sections_are_added():
    changed = Markdown("No newline").with_value("Font", "Serif", "pdf", "Type")
    assert changed.text == "No newline\n\n## pdf\n\n### Type\n- **Font:** Serif"


def test_a_heading_in_a_sections_text_stays_text():
    changed = Markdown(DOCUMENT).with_section("One\n## Last\nTwo", "Notes")
    assert changed.section("Notes") == "One\n## Last\nTwo"
    assert changed.section("Last") == "no final newline"


TEXT = st.lists(
    st.sampled_from(["a", "é", " ", "\n", "#", "## ", "- ", "**", ":", "```", "<!--", "-->", "---"])
).map("".join)


@given(TEXT)
def test_any_value_reads_back_or_is_refused_and_spares_the_rest(value):
    try:
        changed = Markdown(DOCUMENT).with_value("Size", value)
    except SidekinError:
        assert "<!--" in value
        return
    assert changed.value("Size") == " ".join(value.split())
    assert changed.with_value("Size", "11").text == DOCUMENT


@given(TEXT)
def test_any_section_text_spares_the_other_sections(body):
    original = Markdown(DOCUMENT)
    try:
        changed = original.with_section(body, "Notes")
    except SidekinError:
        assert "```" in body or "<!--" in body
        return
    assert changed.section("Notes") == body.strip()
    for name in ("global", "docx", "Last"):
        assert changed.section(name) == original.section(name)
