"""The user and the agent share an open app: changes arrive by themselves, and typing is kept."""

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")

TASKS = [{"task": "Apples"}, {"task": "Bread"}]


async def test_the_agent_and_the_user_see_each_others_rows_without_a_reload(open_app, agent):
    app = await open_app("todo")
    await agent.chat(("add_record", {"app": "todo", "values": {"task": "Call the plumber"}}))
    await expect(app.titles).to_have_text(["Call the plumber"])
    assert app.requests.count(app.address) == 1

    await app.add(task="Buy stamps", priority="High")
    (answer,) = await agent.chat(("query_app", {"app": "todo", "where": ["priority = High"]}))
    assert "Buy stamps" in answer
    assert "plumber" not in answer
    assert app.address.split("/")[-2] not in agent.sent()


async def test_changes_from_elsewhere_leave_a_cell_that_is_being_typed_in(open_app):
    app = await open_app("todo", *TASKS)
    await app.cell("Bread", "task").click()
    await app.page.keyboard.type(" and but")
    await app.write(lambda writing: (writing.delete([1]), writing.update(2, {"priority": "High"})))
    await expect(app.page.locator(".rows .row")).to_have_text(["BreadHigh"])
    await app.page.keyboard.type("ter\n")
    await expect(app.page.locator(".rows .row")).to_have_text(["Bread and butterHigh"])


async def test_the_editor_follows_the_record_and_the_spec_and_keeps_what_is_typed(open_app):
    app = await open_app("todo", *TASKS)
    await app.button("Open Bread").click()
    await app.dialog.get_by_label("Notes").fill("Whole")
    await app.write(lambda writing: writing.update(2, {"task": "Rolls", "notes": "White"}))
    await expect(app.dialog.get_by_label("Task")).to_have_value("Rolls")
    shop = {"name": "shop", "type": "text"}
    app.edit_spec(lambda written: written["collections"][0]["fields"].insert(1, shop))
    await expect(app.dialog.get_by_label("Shop")).to_be_visible()
    await app.page.keyboard.type("meal")
    await app.write(lambda writing: writing.delete([2]))
    await expect(app.dialog).to_contain_text("This task has been deleted.")
    await app.button("Save").click()
    await expect(app.titles).to_have_text(["Apples", "Rolls"])
    assert app.stored("notes") == [None, "Wholemeal"]


async def test_a_change_of_spec_applies_at_once_and_a_broken_one_is_reported(open_app):
    app = await open_app("expenses")
    await app.tab("Quick add")
    await app.page.get_by_label("What").fill("Half typed")
    app.edit_spec(lambda written: written.update(title="Spending", views=written["views"][:2]))
    await expect(app.page).to_have_title("Spending")
    await expect(app.page.get_by_role("tab")).to_have_count(2)
    await expect(app.page.get_by_label("What")).to_have_value("Half typed")
    await expect(app.page.get_by_label("What")).to_be_focused()

    app.edit_spec(lambda written: written["views"][0].update(sort="nothing"))
    await expect(app.page.locator(".banner")).to_contain_text("`sort` must be a field")
    app.edit_spec(lambda written: written["views"][0].update(sort="what"))
    await expect(app.page.locator(".banner")).to_be_hidden()


async def test_a_lost_connection_is_shown_and_what_was_missed_arrives_after_it(open_app):
    app = await open_app("todo", *TASKS)
    app.expected_errors = ["net::ERR_"]
    await app.page.route("**/api/**", lambda route: route.abort())
    await app.page.evaluate("stop()")  # Cuts the open stream, as a sleeping laptop would.
    await expect(app.page.locator(".banner")).to_contain_text("Not connected")
    await app.write(lambda writing: writing.create("tasks", {"task": "Cheese"}))
    await app.button("Add task").click()
    await app.page.keyboard.type("Dates\n")
    await expect(app.dialog).to_contain_text("Sidekin did not answer")

    await app.page.unroute("**/api/**")
    await expect(app.page.locator(".banner")).to_be_hidden()
    await app.button("Add", app.dialog).click()
    await expect(app.titles).to_have_text(["Apples", "Bread", "Cheese", "Dates"])


async def test_an_app_that_is_deleted_says_so_and_carries_on_if_it_is_put_back(open_app, tmp_path):
    app = await open_app("todo", *TASKS)
    app.app.folder.rename(tmp_path / "bin")
    await expect(app.page.locator(".banner")).to_contain_text("no longer exists")
    (tmp_path / "bin").rename(app.app.folder)
    await app.write(lambda writing: writing.delete([1]))
    await expect(app.titles).to_have_text(["Bread"])
    await expect(app.page.locator(".banner")).to_be_hidden()
