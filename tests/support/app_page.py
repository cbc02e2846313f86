"""An app that is open in Chromium, and what a user and the agent do to it."""

import asyncio

import yaml
from playwright.async_api import expect

from sidekin.home.disk import write_atomically
from sidekin.home.formats.living_ui import LIVING_UI_FILE
from sidekin.living_ui.look import global_choices
from tests.support.waiting import soon

PHONE = {"viewport": {"width": 360, "height": 720}, "has_touch": True, "is_mobile": True}


def spec(fields, *views, **more):
    """An app with one collection, `things`. Each view is of that, and is named after its type."""
    shown = [{"name": view["type"], "collection": "things"} | view for view in views]
    things = {"name": "things", "item": "thing", "fields": fields}
    tables = shown or [{"name": "table", "type": "table", "collection": "things"}]
    return {"title": "Things", "collections": [things], "views": tables} | more


class AppPage:
    def __init__(self, page, app, address, files):
        self.page, self.app, self.address, self._files = page, app, address, files
        self.errors, self.requests = [], []
        self.expected_errors = ()
        """Parts of the console errors that the test brings about on purpose."""
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.context.on("request", lambda request: self.requests.append(request.url))
        self.dialog = page.get_by_role("dialog").last
        self.question = page.get_by_role("alertdialog")
        self.titles = page.locator(".rows .title")

    def assert_clean(self):
        assert [
            text for text in self.errors if not any(map(text.count, self.expected_errors))
        ] == []
        origin = self.address.rsplit("/", 2)[0]
        assert [url for url in self.requests if not url.startswith(f"{origin}/")] == []

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def row(self, text):
        return self.page.locator(".rows").get_by_role("row").filter(has_text=text)

    def cell(self, text, field):
        return self.row(text).locator(f"[data-field={field}]")

    def card(self, text):
        return self.page.locator(".card").filter(has_text=text)

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    async def tab(self, name):
        await self.page.get_by_role("tab", name=name).click()

    async def fill(self, within, **values):
        for name, value in values.items():
            control = within.get_by_label(name.replace("_", " ")).first
            is_list = await control.evaluate("(control) => control.matches('select')")
            await (control.select_option(label=value) if is_list else control.fill(value))

    async def add(self, **values):
        """Through the page's Add button and its dialog."""
        await self.page.locator("header .primary").click()
        await self.fill(self.dialog, **values)
        await self.button("Add", self.dialog).click()
        await expect(self.dialog).to_be_hidden()

    async def drag(self, source, target, *, down=0.5):
        """With the mouse, to that share of the way down the target."""
        await source.hover()
        await self.page.mouse.down()
        box = await target.bounding_box()
        await self.page.mouse.move(box["x"] + 20, box["y"] + box["height"] * down, steps=2)
        await self.page.mouse.up()

    async def style(self, selector, name):
        read = "(element, name) => getComputedStyle(element).getPropertyValue(name)"
        return await self.page.locator(selector).first.evaluate(read, name)

    def stored(self, field=None):
        with self.app.reading() as (spec, store):
            records = store.records(spec.collections[0].name)
        return [record.values.get(field) if field else record.values for record in records]

    async def comes_to_store(self, field, values):
        await soon(lambda: self.stored(field) == values)

    async def write(self, work):
        """As the agent's tools do, or another process."""

        def in_one_change():
            with self.app.writing("agent") as writing:
                work(writing)

        await asyncio.to_thread(in_one_change)

    def edit_spec(self, change):
        """As a user would by hand. `change` alters the parsed file in place."""
        path = self.app.folder / "app.yaml"
        written = yaml.safe_load(path.read_text("utf-8"))
        change(written)
        write_atomically(path, yaml.safe_dump(written).encode())

    def prefer(self, key, value):
        """Sets a preference or a rule in GLOBAL_LIVING_UI.md."""
        text = global_choices(self._files).with_value(key, value).text
        write_atomically(self._files.path(LIVING_UI_FILE), text.encode())
