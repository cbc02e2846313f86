"""The starters, and every type of view and field, as they are used in a browser."""

import re

import pytest
from playwright.async_api import expect

from tests.support.app_page import PHONE, spec

pytestmark = pytest.mark.asyncio(loop_scope="module")

NAME = {"name": "name", "type": "text", "required": True}
EVERY_TYPE = [
    NAME,
    {"name": "story", "type": "long_text"},
    {"name": "weight", "type": "number", "min": 1, "max": 9, "unit": "kg"},
    {"name": "price", "type": "money", "currency": "EUR"},
    {"name": "owned", "type": "yes_no"},
    {"name": "bought", "type": "date"},
    {"name": "seen", "type": "date_time"},
    {"name": "size", "type": "choice", "choices": ["Small", "Large"]},
    {"name": "liking", "type": "rating"},
    {"name": "shop", "type": "link"},
    {"name": "part_of", "type": "reference", "to": "things"},
]


async def test_a_task_is_added_to_an_empty_list_and_ticked_off(open_app):
    app = await open_app("todo")
    await app.button("Add the first task").click()
    await app.fill(app.dialog, task="Water the plants", due="2027-01-03")
    await app.page.keyboard.press("Enter")
    await expect(app.row("Water the plants")).to_contain_text("YesterdayNormal")
    await expect(app.page.locator(".figures > div")).to_have_text(["Due today0", "Overdue1"])

    await app.page.get_by_label("Done: Water the plants").click()
    await expect(app.page.get_by_text("No tasks here")).to_be_visible()
    await app.tab("Done")
    await app.page.reload()
    await expect(app.titles).to_have_text(["Water the plants"])
    assert app.stored("done") == [True]


async def test_a_card_moves_across_the_board_and_the_calendar(open_app):
    app = await open_app("kanban", {"title": "Paint", "status": "Doing"})
    await app.button("Add to Waiting").click()
    await app.fill(app.dialog, title="Pack", due="2027-01-06")
    await app.button("Add", app.dialog).click()
    await expect(app.region("Waiting")).to_contain_text("Pack")
    await app.drag(app.card("Pack"), app.card("Paint"), down=0.1)
    await expect(app.region("Doing").locator(".card-title")).to_have_text(["Pack", "Paint"])
    await app.button("Pack").focus()
    await app.page.keyboard.press("Alt+ArrowLeft")
    await expect(app.button("Pack", app.region("To do"))).to_be_focused()

    await app.tab("Calendar")
    await expect(app.region("Without a date")).to_contain_text("Paint")
    await app.drag(app.page.locator(".day .tag"), app.button("Friday, January 15, 0 cards"))
    await app.comes_to_store("due", ["2027-01-15", None])
    await app.tab("Progress")
    await expect(app.page.locator(".key li")).to_have_text(["To do150%", "Doing150%"])


async def test_check_ins_refer_to_a_habit_add_up_and_go_with_it(open_app):
    app = await open_app("habits")
    await app.tab("Calendar")
    await app.button("Add on this day").click()
    await app.button("New habit").click()
    await app.fill(app.dialog, habit="Walk")
    await app.button("Add", app.dialog).click()
    await expect(app.dialog.locator("option:checked")).to_have_text("Walk")
    await app.button("Add", app.dialog).click()
    await expect(app.button("Monday, January 4, 1 check-in")).to_contain_text("Walk")
    await app.add(habit="Walk", day="2027-01-03")

    await app.tab("Progress")
    await expect(app.page.locator("tbody tr > *")).to_have_text(["Walk", "1", "1", "2", "2"])
    await app.tab("Habits")
    await app.button("Open Walk").click()
    await app.button("Delete", app.dialog).click()
    await expect(app.question).to_contain_text("This also deletes 2 check-ins.")
    await app.button("Cancel", app.question).click()
    assert app.stored("habit") == ["Walk"]
    await app.button("Delete", app.dialog).click()
    await app.button("Delete", app.question).click()
    await expect(app.page.get_by_text("No habits yet")).to_be_visible()


async def test_expenses_from_the_form_are_summed_and_charted(open_app):
    app = await open_app("expenses", {"what": "Train", "amount": 1200.1, "date": "2026-11-30"})
    await app.tab("Quick add")
    for what, amount in (("Bread", "0.1"), ("Milk", "0.2")):
        await app.fill(app.page.locator("form"), what=what, amount=amount, category="Groceries")
        await app.button("Add").click()
        await expect(app.region("Added lately")).to_contain_text(what)
    await expect(app.page.get_by_label("What")).to_be_empty()

    await app.tab("By month")
    for said in ("Nov 2026: 1,200.10", "Dec 2026: 0.00", "Jan 2027: 0.30"):
        await expect(app.page.get_by_label(said)).to_be_attached()
    await app.tab("Totals")
    figures = ["This month0.30", "This year0.30", "In all1,200.40"]
    await expect(app.page.locator(".figures > div")).to_have_text(figures)


async def test_contacts_are_sorted_and_edited_in_place(open_app):
    people = [{"name": "Plumber", "group": "Services"}, {"name": "Aunt"}]
    app = await open_app("contacts", *people)
    await app.add(name="École", group="Work")
    await expect(app.titles).to_have_text(["Aunt", "École", "Plumber"])
    await app.button("Group").click()
    await expect(app.titles).to_have_text(["École", "Plumber", "Aunt"])
    await app.button("Group").click()
    await expect(app.titles).to_have_text(["Plumber", "École", "Aunt"])

    await app.cell("Aunt", "phone").click()
    await app.page.keyboard.type("555 0100")
    await app.cell("Aunt", "group").click(delay=100)
    await app.page.locator(".cell-editor select").select_option("Family")
    await expect(app.row("Aunt")).to_contain_text("Family555 0100")
    await app.cell("Aunt", "name").click()
    await app.page.keyboard.type(" by mistake")
    await app.page.keyboard.press("Escape")
    await expect(app.cell("Aunt", "name")).to_be_focused()
    for key in ("ArrowUp", "Enter", "!", "Enter"):
        await app.page.keyboard.press(key)
    await app.comes_to_store("name", ["Plumber", "Aunt", "École!"])


async def test_every_type_of_field_is_entered_stored_and_shown(open_app):
    app = await open_app(spec(EVERY_TYPE), {"name": "Bicycle"})
    await app.button("Add thing").click()
    typed = {"name": "Bell", "story": "Two\nlines", "bought": "2026-05-01", "size": "Small"}
    typed["seen"] = "2027-01-05T14:30"
    await app.fill(app.dialog, **typed, weight="1.5", price="12", part_of="Bicycle")
    await app.fill(app.dialog, shop="shop.example/bell")
    await app.dialog.get_by_label("Owned").check()
    await app.dialog.get_by_label("4 stars").check()
    await app.button("Add", app.dialog).click()

    shown = ["Bell", "Two lines", "1.5 kg", "€12.00", "", "May 1, 2026", "Tomorrow, 2:30 PM"]
    shown += ["Small", "", "shop.example/bell", "Bicycle"]
    await expect(app.row("Bell").locator("[data-field]")).to_have_text(shown)
    await expect(app.row("Bell").get_by_label("4 of 5 stars")).to_be_attached()
    others = {"weight": 1.5, "price": 12, "owned": True, "liking": 4, "part_of": 1}
    assert app.stored()[1] == typed | others | {"shop": "https://shop.example/bell"}
    await app.cell("Bell", "liking").click()
    await app.page.get_by_label("2 stars").click()
    await app.comes_to_store("liking", [None, 2])


async def test_wrong_entries_are_pointed_out_beside_their_fields(open_app):
    app = await open_app(spec(EVERY_TYPE), {"name": "Bicycle"})
    app.expected_errors = ["422"]
    await app.button("Add thing").click()
    await app.fill(app.dialog, weight="10", shop="javascript:alert(1)")
    await app.dialog.get_by_label("Price").press("e")
    await app.button("Add", app.dialog).click()
    complaints = {"Name": "Fill this in.", "Weight": "Enter 9 or less.", "Price": "Enter a number."}
    for label, complaint in (complaints | {"Shop": "Enter a web or mail address."}).items():
        await expect(app.dialog.get_by_label(label)).to_have_accessible_description(complaint)
    await expect(app.dialog.get_by_label("Name")).to_be_focused()
    await app.page.keyboard.press("Escape")
    await app.button("Discard", app.question).click()

    await app.cell("Bicycle", "name").click()
    editor = app.page.locator(".cell-editor input")
    await editor.fill("x" * 501)
    await editor.press("Enter")
    await expect(editor).to_have_accessible_description("Use at most 500 characters.")
    await expect(editor).to_have_value("x" * 501)
    assert app.stored() == [{"name": "Bicycle"}]


async def test_bar_and_line_charts_draw_their_values_to_scale(open_app):
    measure = {"type": "chart", "measure": "average", "value": "price"}
    views = [
        measure | {"name": "bars", "group_by": "size"},
        measure | {"name": "line", "chart": "line", "group_by": "bought", "per": "year"},
    ]
    rows = [("Small", 10, "2025"), ("Small", 30, "2025"), ("Large", -40, "2026")]
    records = [{"name": "x", "size": s, "price": p, "bought": f"{y}-06-01"} for s, p, y in rows]
    app = await open_app(spec(EVERY_TYPE, *views), *records)
    small = await app.page.get_by_label("Small: €20.00").bounding_box()
    large = await app.page.get_by_label("Large: -€40.00").bounding_box()
    assert large["width"] == pytest.approx(2 * small["width"], abs=1)
    assert large["x"] + large["width"] == pytest.approx(small["x"], abs=1)
    await app.tab("Line")
    high = await app.page.get_by_label("2025: €20.00").bounding_box()
    low = await app.page.get_by_label("2026: -€40.00").bounding_box()
    assert high["x"] < low["x"]
    assert high["y"] < low["y"]


async def test_a_long_table_draws_only_the_rows_in_sight(open_app):
    app = await open_app(spec([NAME]), *({"name": f"Row {number}"} for number in range(2000)))
    await app.titles.first.focus()
    await app.page.keyboard.press("End")
    await expect(app.cell("Row 1999", "name")).to_be_focused()
    await expect(app.cell("Row 1999", "name")).to_be_in_viewport()
    await app.page.locator(".table .scrolls").evaluate("(area) => area.scrollTop = 44 * 1000")
    await expect(app.row("Row 1003")).to_be_in_viewport()
    assert await app.titles.count() < 40


async def test_every_view_fits_a_phone_where_a_tap_opens_a_row(open_app):
    views = [{"type": kind} for kind in ("table", "form")]
    views += [{"type": kind, "group_by": "size"} for kind in ("board", "chart")]
    views.append({"type": "calendar", "date": "bought"})
    record = {"name": "Long" * 100, "story": "word " * 200, "size": "Large", "bought": "2027-01-04"}
    app = await open_app(spec(EVERY_TYPE, *views), record, **PHONE)
    for view in reversed(views):
        await app.tab(view["type"])
        assert await app.page.evaluate("document.documentElement.scrollWidth") == 360
    await app.titles.tap()
    await expect(app.dialog.get_by_label("Name")).to_have_value(re.compile("^LongLong"))
    await expect(app.button("Save")).to_be_in_viewport()


async def test_a_phone_shows_selection_boxes_only_after_select_is_tapped(open_app):
    app = await open_app("todo", {"task": "Apples"}, **PHONE)
    box = app.page.get_by_label("Select Apples")
    for view, shown in (("To do", app.row), ("By priority", app.card)):
        await app.tab(view)
        await expect(shown("Apples")).to_be_visible()
        await expect(box).to_have_count(0)
        await app.button("Select").tap()
        await box.tap()
        await expect(app.page.get_by_text("1 selected")).to_be_visible()
        await app.button("Cancel").tap()
        await expect(box).to_have_count(0)
        await expect(app.page.get_by_role("toolbar", name="Selection")).to_be_hidden()


async def test_right_to_left_text_and_apps_run_from_the_right(open_app):
    app = await open_app(spec([NAME]), {"name": "שלום!"}, {"name": "Hello!"})
    await expect(app.page.locator(".rows .value:dir(rtl)")).to_have_text(["שלום!"])
    app.edit_spec(lambda written: written.update(title="مهام"))
    await expect(app.page.locator("html")).to_have_attribute("dir", "rtl")
    assert (await app.button("Add thing").bounding_box())["x"] < 100
