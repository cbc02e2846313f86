"""GLOBAL_LIVING_UI.md: its preferences, its rules, and the design tokens that they give."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidekin.core.errors import SidekinError
from sidekin.home.formats.design_tokens import BACKGROUNDS, Preferences
from sidekin.home.formats.living_ui import LivingUi
from sidekin.home.formats.style import contrast
from sidekin.home.markdown import Markdown
from tests.support.style_files import PROSE_LIVING_UI, template, variants_of

COLORS = st.binary(min_size=3, max_size=3).map(lambda channels: f"#{channels.hex()}")


def read(text):
    return LivingUi(Markdown(text))


@given(variants_of(PROSE_LIVING_UI))
def test_loose_wording_is_understood_in_any_variant(text):
    file = read(text)
    assert file.preferences == Preferences(
        "#5B3CC4", "#333333", "#DAA520", "Gradient", "System", ("System",), "Slight", "Compact"
    )
    rules = ["label every button", "note: save as the user types", "sort/filter above tables"]
    items = (item for each in file.rule_lists() for item in each.items)
    assert [item.text.lower() for item in items if item.checked is not False] == rules
    assert file.problems() + file.warnings() == []


@given(variants_of(PROSE_LIVING_UI))
def test_an_edit_changes_only_its_value(text):
    for key, value, old, new in (
        ("primary colour", "#123456", "#5B3CC4", "#123456"),
        ("Theme Mode", "Dark", "Match the system (light/dark)", "Dark"),
        ("Optional Rules/Confetti", "on", "[ ]", "[x]"),
        ("Sort/filter above tables", "false", "[x] Sort", "[ ] Sort"),
    ):
        assert read(text).with_value(key, value).text == text.replace(old, new)
    assert {read(text).with_value(f.key, f.value).text for f in read(text).fields()} == {text}


def test_every_choice_reads_back_as_itself():
    file = read(template("GLOBAL_LIVING_UI.md"))
    for number, field in enumerate(file.fields()):
        for choice in field.choices:
            assert LivingUi(file.with_value(field.key, choice)).fields()[number].meaning == choice


def test_missing_and_bad_values_fall_back_to_the_template():
    file = read("\n- Spacing: enormous\n- Border radius: 15px\n- Font family: 'PT Sans', serif\n")
    assert [(each.line, "Compact, Comfortable or" in each.text) for each in file.problems()] == [
        (2, True)
    ]
    tokens = file.tokens(dark=False)
    assert (tokens.primary, tokens.spacing, tokens.radius) == ("#0F766E", 8, 16)
    assert tokens.font_families == ("PT Sans", "serif")


@pytest.mark.parametrize(
    ("key", "value"),
    [("Primary Color", "#GG0000"), ("Spacing", ""), ("Font Family", "a;b"), ("Confetti", "maybe")],
)
def test_a_bad_value_is_refused(key, value):
    with pytest.raises(SidekinError, match="cannot be"):
        read(PROSE_LIVING_UI).with_value(key, value)


def test_a_custom_rule_is_added_below_the_comment():
    file = read(PROSE_LIVING_UI)
    changed = file.document.with_new_item("Big text", *file.rule_lists()[2].within, checked=True)
    assert changed.text == f"{PROSE_LIVING_UI}- [x] Big text\n"
    assert LivingUi(changed).values()["Custom Rules"] == {"Big text": True}


def test_a_fixed_theme_overrules_the_system():
    assert [read("").tokens(dark).dark for dark in (False, True)] == [False, True]
    assert read("Theme mode: always dark").tokens(dark=False).dark


def test_a_primary_colour_like_the_page_is_a_warning():
    assert [each.line for each in read("\nPrimary color: #FFFFEE").warnings()] == [2]


@given(COLORS, COLORS, st.sampled_from(list(BACKGROUNDS)), st.booleans())
def test_text_is_readable_whatever_the_colours(primary, accent, background, dark):
    text = f"Primary Color: {primary}\nAccent Color: {accent}\nBackground Style: {background}"
    tokens = read(text).tokens(dark)
    for color in (tokens.text, tokens.muted_text, tokens.primary_text):
        for behind in (tokens.background, tokens.background_end, tokens.surface):
            assert contrast(color, behind) >= 4.5
    assert contrast(tokens.on_primary, tokens.primary) >= 4.5
    assert contrast(tokens.on_accent, tokens.accent) >= 4.5
