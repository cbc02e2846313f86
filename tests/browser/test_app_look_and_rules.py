"""GLOBAL_LIVING_UI.md in an open app: each preference shows, and each optional rule is a switch."""

import pytest
from playwright.async_api import expect

from sidekin.home.formats.style import contrast
from tests.support.app_page import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")

TASKS = [{"task": "Apples", "notes": "From the café"}, {"task": "Bread"}, {"task": "Cheese"}]

# The colour of each piece of text, and of what is behind it once the layers are painted.
TEXT_COLORS = """() => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
  const paint = (color) => {
    pen.fillStyle = color;
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
    return "#" + ((red << 16) | (green << 8) | blue).toString(16).padStart(6, "0");
  };
  const behind = (element) =>
    element && (behind(element.parentElement), paint(getComputedStyle(element).backgroundColor));
  const isText = (node) => node.nodeType === Node.TEXT_NODE && node.data.trim();
  return [...document.body.querySelectorAll("*")]
    .filter((each) => each.checkVisibility() && [...each.childNodes].some(isText))
    .map((each) => [each.textContent, behind(each), paint(getComputedStyle(each).color)]);
}"""


async def test_each_preference_restyles_the_open_app(open_app):
    app = await open_app("todo", *TASKS)
    line, font = "rgb(255, 170, 0) 0px -2px 0px 0px inset", '"Noto Serif", system-ui, sans-serif'
    shows_in = [
        ("Primary Color", "#7C3AED", "header .primary", "background-color", "rgb(124, 58, 237)"),
        ("Secondary Color", "#102030", ".mark", "background-color", "rgb(16, 32, 48)"),
        ("Accent Color", "#FFAA00", "[role=tab]", "box-shadow", line),
        ("Theme Mode", "Dark", ".table", "background-color", "rgb(31, 34, 37)"),
        # The dark page, with 8% of the primary colour.
        ("Background Style", "Tinted", "body", "background-color", "rgb(28, 25, 41)"),
        ("Font Family", "Noto Serif", ".rows .title", "font-family", font),
        ("Border Radius", "Square", "header .primary", "border-top-left-radius", "0px"),
        ("Spacing", "Spacious", ".rows .row", "height", "56px"),
    ]
    for preference, value, selector, name, wanted in shows_in:
        assert await app.style(selector, name) != wanted
        app.prefer(preference, value)
    for _, _, selector, name, wanted in shows_in:
        await expect(app.page.locator(selector).first).to_have_css(name, wanted)


async def test_the_theme_follows_the_system_unless_the_app_has_its_own(open_app):
    app = await open_app("todo", *TASKS)
    table = app.page.locator(".table")
    await app.page.emulate_media(color_scheme="dark")
    await expect(table).to_have_css("background-color", "rgb(31, 34, 37)")
    app.edit_spec(lambda written: written.update(design={"theme_mode": "Light"}))
    await expect(table).to_have_css("background-color", "rgb(255, 255, 255)")


@pytest.mark.parametrize(("color", "theme"), [("#FFFF99", "Light"), ("#000022", "Dark")])
async def test_text_is_readable_in_the_worst_colours(open_app, color, theme):
    app = await open_app("kanban", {"title": "Pack", "due": "2027-01-04", "priority": "High"})
    design = {f"{name}_color": color for name in ("primary", "secondary", "accent")}
    design |= {"theme_mode": theme, "background_style": "Tinted"}
    app.edit_spec(lambda written: written.update(design=design))
    await expect(app.page.locator("html")).to_have_css("--primary", color)
    for view in ("Board", "List", "Calendar"):
        await app.tab(view)
        await app.page.get_by_label("Select Pack").check()
        found = await app.page.evaluate(TEXT_COLORS)
        assert len(found) > 15
        assert [each for each in found if contrast(*each[1:]) < 4.5] == []


async def test_reordering_by_mouse_and_keyboard_is_a_switch(open_app):
    app = await open_app("todo", *TASKS)
    await app.drag(app.row("Cheese").locator(".grip"), app.row("Apples"), down=0.1)
    await expect(app.titles).to_have_text(["Cheese", "Apples", "Bread"])
    await app.cell("Apples", "task").press("Alt+ArrowDown")
    await expect(app.titles).to_have_text(["Cheese", "Bread", "Apples"])
    await expect(app.cell("Apples", "task")).to_be_focused()

    app.prefer("Drag to reorder items", "off")
    await expect(app.page.locator(".grip")).to_have_count(0)
    await app.page.keyboard.press("Alt+ArrowUp")
    await app.tab("By priority")
    await app.drag(app.card("Bread"), app.region("High"))
    await app.add(task="Dates")
    assert app.stored("task") == ["Cheese", "Bread", "Apples", "Dates"]
    assert app.stored("priority") == ["Normal"] * 4


async def test_a_finger_drags_a_row_by_its_grip(open_app):
    app = await open_app("todo", *TASKS, **PHONE)
    grip = await app.row("Apples").locator(".grip").bounding_box()
    screen = await app.page.context.new_cdp_session(app.page)
    for kind, rows_down in (("touchStart", 0.5), ("touchMove", 1), ("touchMove", 2)):
        point = {"x": grip["x"] + 20, "y": grip["y"] + grip["height"] * rows_down}
        await screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    await screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    await expect(app.titles).to_have_text(["Bread", "Apples", "Cheese"])


async def test_search_is_a_switch(open_app):
    app = await open_app("todo", *TASKS)
    search = app.page.get_by_role("searchbox", name="Search tasks")
    await search.fill("nowhere")
    await app.button("Clear the search").click()
    await expect(app.titles).to_have_count(3)
    await search.fill("CAFE app")
    await expect(app.titles).to_have_text(["Apples"])

    app.prefer("Search box above each list", "off")
    await expect(search).to_be_hidden()
    await expect(app.titles).to_have_count(3)


async def test_bulk_actions_are_a_switch(open_app):
    app = await open_app("todo", *TASKS)
    bar = app.page.get_by_role("toolbar", name="Selection")
    await app.page.get_by_label("Select Apples").click()
    await app.page.get_by_label("Select Cheese").click(modifiers=["Shift"])
    await app.button("Change…").click()
    await app.dialog.get_by_label("Priority", exact=True).select_option("Low")
    await app.button("Change").click()
    await app.comes_to_store("priority", ["Low"] * 3)
    await app.page.get_by_label("Select Bread").click()
    await app.button("Delete", bar).click()
    await expect(app.question).to_contain_text("Delete 2 tasks?")
    await app.button("Delete", app.question).click()
    await expect(app.titles).to_have_text(["Bread"])

    await app.page.get_by_label("Select all").click()
    await expect(bar).to_contain_text("1 selected")
    app.prefer("Bulk actions on selected items", "off")
    await expect(bar).to_be_hidden()
    await expect(app.page.get_by_role("checkbox", name="Select")).to_have_count(0)


async def test_shortcuts_are_a_switch_with_a_sheet_that_lists_them(open_app):
    app = await open_app("todo", *TASKS)
    press = app.page.keyboard.press
    await press("?")
    await expect(app.dialog).to_contain_text("Add an itemN")
    await press("Escape")
    await expect(app.page.locator("dialog")).to_have_count(0)
    await press("n")
    await app.page.keyboard.type("no 2?\n")
    await expect(app.titles).to_have_text(["Apples", "Bread", "Cheese", "no 2?"])
    await app.cell("Bread", "task").press("Delete")
    await app.button("Delete", app.question).click()
    await expect(app.cell("Cheese", "task")).to_be_focused()
    await press("ControlOrMeta+z")
    await expect(app.titles).to_have_count(4)
    await press("2")
    await expect(app.region("Normal")).to_be_visible()
    await press("/")
    await expect(app.page.get_by_role("searchbox")).to_be_focused()

    app.prefer("Keyboard shortcuts", "off")
    await expect(app.button("Keyboard shortcuts")).to_be_hidden()
    await app.button("Bread").press("n")
    assert await app.page.locator("dialog").count() == 0


async def test_counts_and_timestamps_are_switches(open_app):
    app = await open_app("todo", *TASKS)
    await expect(app.page.get_by_role("tab").first).to_have_text("To do3")
    await expect(app.page.get_by_text("3 tasks")).to_be_visible()
    await expect(app.page.locator(".stamp")).to_have_count(0)

    app.prefer("Counts beside lists and columns", "off")
    app.prefer("Timestamps on each item", "on")
    await expect(app.row("Bread")).to_contain_text("Today, 9:30 AM")
    await expect(app.page.get_by_text("3 tasks")).to_be_hidden()
    await app.tab("By priority")
    await expect(app.card("Bread")).to_contain_text("Today, 9:30 AM")
    await expect(app.page.locator(".count")).to_have_count(0)


async def test_undo_is_a_switch_and_says_when_it_cannot(open_app):
    app = await open_app("todo", *TASKS)
    app.expected_errors = ["409"]
    await app.add(task="Dates")
    await app.page.get_by_label("Done: Bread").click()
    await expect(app.row("Bread")).to_be_hidden()
    await app.button("Undo").click()
    await expect(app.titles).to_have_text(["Apples", "Bread", "Cheese", "Dates"])
    await app.write(lambda writing: writing.update(4, {"task": "Figs"}))
    await app.button("Undo the last change").click()
    await expect(app.page.locator(".toast.failed")).to_contain_text("It has been edited since")

    app.prefer("Undo after a change", "off")
    await expect(app.button("Undo the last change")).to_be_hidden()
    await app.add(task="Grapes")
    await expect(app.page.get_by_role("status")).to_contain_text("Grapes")
    await expect(app.button("Undo")).to_be_hidden()
