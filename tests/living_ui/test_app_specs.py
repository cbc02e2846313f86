"""Reading a spec, sketching one, and the look that it gets."""

import json

import pytest
import yaml

from sidekin.core.errors import SidekinError
from sidekin.home.formats.living_ui import LIVING_UI_FILE, LivingUi
from sidekin.home.markdown import Markdown
from sidekin.living_ui.look import global_choices, look, rules_for_the_model
from sidekin.living_ui.sketch import spec_from_sketch
from sidekin.living_ui.spec import Design
from sidekin.living_ui.spec_file import STARTERS, parse_spec, spec_text, starter
from tests.support.small_apps import BOOKS, one_field


@pytest.mark.parametrize("name", STARTERS)
def test_a_starter_is_the_same_after_being_written_and_read(name):
    assert parse_spec(spec_text(starter(name))) == starter(name)


def test_json_is_a_spec_too():
    assert parse_spec(json.dumps(yaml.safe_load(BOOKS), indent=2)) == parse_spec(BOOKS)


def test_choices_that_yaml_would_take_for_other_things_stay_words():
    spec = parse_spec(
        BOOKS.replace("[Wanted, Reading, Read]", "[Wanted, Yes, No, 2027, 10:30, 007]")
    )
    choices = spec.collections[0].field("shelf").choices
    assert choices == ("Wanted", "Yes", "No", "2027", "10:30", "007")
    assert parse_spec(spec_text(spec)) == spec


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("type: rating", "type: stars", "collections > books > fields > rating > type"),
        ("required: true}", "required: true", "line 7"),
        ("to: authors", "to: writers", "writers, which is no collection"),
        ("group_by: shelf", "group_by: title", "`group_by` must be a field of type choice"),
        ("sort: rating", "sort: stars", "stars is not one"),
        ("default: Wanted", "default: Lost", "the default does not fit"),
        ("name: pages", "name: title", "two fields of books are named title"),
        ("item: book", "itme: book", "itme"),
        ("item: book", "item: book\n    item: volume", "item is given twice"),
        ("title: Books", "title: &a Books\ndescription: *a", "aliases"),
        ("sort: rating", "filter: [{field: shelf, value: Lost}]", "Choose one of"),
        ("title: Books", f"title: {'[' * 5000}", "cannot be read"),
    ],
    ids=range(12),
)
def test_a_wrong_spec_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(SidekinError, match=cause):
        parse_spec(BOOKS.replace(old, new, 1))


def test_a_rating_that_must_exceed_its_stars_is_refused():
    with pytest.raises(SidekinError, match="2 to 10 stars"):
        parse_spec(one_field(type="rating", max=100))


def sketched(*fields, starter="none"):
    listed = [dict(zip(("name", "type", "choices"), each, strict=False)) for each in fields]
    sketch = {"title": "films", "item": "Film", "fields": listed, "starter": starter}
    return spec_from_sketch(sketch, "my expenses at the cinema")


def test_a_sketch_gets_names_a_required_title_and_views_that_fit():
    spec = sketched(
        ("Seen on", "yes/no"),
        ("Título", "text"),
        ("When", "date"),
        ("Ticket", "money"),
        ("Kind", "choice", ["Drama", "drama", "Comedy"]),
        ("Mood", "choice"),
        ("título", "number"),
        ("?", "text"),
    )
    fields = spec.collections[0].fields
    assert [(each.name, each.type) for each in fields] == [
        ("título", "text"),
        ("seen_on", "yes_no"),
        ("when", "date"),
        ("ticket", "money"),
        ("kind", "choice"),
        ("mood", "text"),
    ]
    assert [each.name for each in fields if each.required] == ["título"]
    assert [view.type for view in spec.views] == ["table", "board", "calendar", "chart"]
    assert (spec.views[-1].measure, spec.views[-1].value) == ("sum", "ticket")


def test_a_field_that_is_named_after_a_type_has_it():
    spec = sketched(("Title", "text"), ("Rating", "number"), ("Date", "text"), ("Number", "text"))
    assert [field.type for field in spec.collections[0].fields] == [
        "text",
        "rating",
        "date",
        "text",
    ]


def test_a_starter_that_has_nothing_to_do_with_the_request_is_not_used():
    spec = sketched(("Title", "text"), starter="habits")
    assert [field.name for field in spec.collections[0].fields] == ["title"]


def test_a_sketch_from_a_starter_keeps_only_the_fields_that_are_new():
    spec = sketched(("Thing", "text"), ("Cost", "money"), ("Shop", "text"), starter="expenses")
    names = [field.name for field in spec.collections[0].fields]
    assert names == ["what", "amount", "date", "category", "notes", "shop"]
    assert "shop" in spec.views[0].fields


@pytest.mark.parametrize(
    "sketch", [{}, {"title": "A", "fields": "x"}, {"title": "A", "starter": []}]
)
def test_a_sketch_with_nothing_in_it_makes_no_app(sketch):
    with pytest.raises(SidekinError, match="No app could be designed"):
        spec_from_sketch(sketch, "")


def test_every_optional_rule_of_the_template_is_a_switch_of_its_own(files):
    choices = global_choices(files)
    usual, switched = look(choices, Design())["rules"], []
    for item in choices.rule_lists()[1].items:
        changed = LivingUi(choices.with_value(item.text, "off" if item.checked else "on"))
        rules = look(changed, Design())["rules"]
        switched += [rule for rule in rules if rules[rule] != usual[rule]]
    assert switched == [*usual]


def test_an_apps_own_choices_win_and_other_rules_go_to_the_model(files):
    text = files.read(LIVING_UI_FILE).text + "- [x] Label things in Welsh\n- [ ] Use no numbers\n"
    choices = LivingUi(Markdown(text))
    style = look(choices, Design(primary_color="#112233", theme_mode="Dark", rules={"undo": False}))
    assert (style["light"]["primary"], style["theme"]) == ("#112233", "dark")
    assert (style["rules"]["undo"], style["rules"]["search"]) == (False, True)
    assert style["light"]["accent"] == "#B45309"
    assert rules_for_the_model(choices) == ["Label things in Welsh"]
