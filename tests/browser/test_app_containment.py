"""What stays out of an app, and what stays in: other sites, markup in records, and custom views."""

import json

import pytest
from playwright.async_api import expect

from tests.support.app_page import spec
from tests.support.waiting import soon

pytestmark = pytest.mark.asyncio(loop_scope="module")

NAME = {"name": "name", "type": "text", "required": True}
LISTING = """<p id="names"></p><button onclick="sidekin.add({name: 'Cheese'})">More</button>
<script>sidekin.watch((all) => names.textContent = all.map((one) => one.values.name))</script>"""


async def open_custom(open_app, html):
    view = {"type": "custom", "html": html, "sort": "name"}
    app = await open_app(spec([NAME], view), {"name": "Bread"}, {"name": "Apples"})
    await expect(app.page.frame_locator("iframe").locator("#names")).to_have_text("Apples,Bread")
    return app, app.page.frames[1]


async def test_another_site_is_refused_even_with_the_token(open_app, other_site, browser):
    app = await open_app("todo", {"task": "Private"})
    async with await browser.new_context() as elsewhere:
        page = await elsewhere.new_page()
        await page.goto(other_site.page("/", "<p>Another site</p>"))
        post = "([to, body]) => fetch(to, {method: 'POST', mode: 'no-cors', body}).catch(String)"
        await page.evaluate(post, [f"{app.address}api/write", json.dumps({"delete": [1]})])
        read = "(from) => fetch(from).then((answer) => answer.text(), () => 'refused')"
        assert await page.evaluate(read, f"{app.address}api/records/tasks") == "refused"
        async with page.expect_response(app.address) as followed:
            await page.evaluate("(to) => { location = to; }", app.address)
        assert (await followed.value).status == 403
        await page.wait_for_url(app.address)

        without_token = app.address.rsplit("/", 2)[0]
        for path in ("/", "/api/records/tasks", "/wrong/api/records/tasks"):
            assert (await page.goto(without_token + path)).status == 403
    assert app.stored("task") == ["Private"]


async def test_markup_stays_text_in_every_view_and_only_web_and_mail_links_open(open_app):
    markup = "<img src=x onerror=alert(1)><em>hi</em>"
    kind = {"name": "kind", "label": markup, "type": "choice", "choices": [markup]}
    fields = [NAME, kind, {"name": "day", "type": "date"}, {"name": "link", "type": "link"}]
    views = [{"type": each, "group_by": "kind"} for each in ("board", "chart", "form")]
    views += [{"type": "totals", "group_by": "name", "totals": [{"label": markup}]}]
    views += [{"type": "calendar", "date": "day"}, {"type": "table"}]
    links = ["https://shop.example/a", "mailto:shop@example.org", "tel:5550100"]
    records = [{"name": markup, "kind": markup, "day": "2027-01-04", "link": to} for to in links]
    app = await open_app(spec(fields, *views, description=markup), *records)
    for view in views:
        await app.tab(view["type"])
        await expect(app.page.locator(".stage")).to_contain_text(markup)
        assert await app.page.locator("img, em").count() == 0
    opened = await app.page.get_by_role("link").evaluate_all("(all) => all.map((a) => a.href)")
    assert opened == links[:2]
    await app.titles.first.press("Delete")
    await expect(app.question).to_contain_text(markup)


async def test_a_custom_view_reads_changes_and_follows_its_data(open_app):
    app, frame = await open_custom(open_app, LISTING)
    await frame.get_by_role("button").click()
    await app.write(lambda writing: writing.update(1, {"name": "Rolls"}))
    await expect(frame.locator("#names")).to_have_text("Apples,Cheese,Rolls")
    await frame.evaluate("() => { sidekin.remove(2); }")
    await app.button("Delete", app.question).click()
    await expect(frame.locator("#names")).to_have_text("Cheese,Rolls")
    app.prefer("Theme Mode", "Dark")
    await expect(frame.locator("body")).to_have_css("background-color", "rgb(31, 34, 37)")

    app.expected_errors = ["undefinedThing"]
    app.edit_spec(
        lambda written: written["views"][0].update(html="<script>undefinedThing</script>")
    )
    await expect(app.page.locator(".toast.failed")).to_contain_text("Custom failed")


async def test_a_custom_view_reaches_nothing_but_its_own_data(open_app, other_site, assistant):
    await assistant.apps.create("Other", "contacts")
    app, frame = await open_custom(open_app, LISTING)
    app.expected_errors = ["Content Security Policy", "sandbox", "net::ERR_", "allowlist"]
    token = app.address.split("/")[-2]
    known = "JSON.stringify([location, document.referrer, document.baseURI, name, origin])"
    assert token not in await frame.evaluate(known) + await frame.content()

    refused = [
        "parent.location.href",
        "parent.document",
        "document.cookie",
        "localStorage",
        "sidekin.records('people')",
        "sidekin.update(99, {})",
        "fetch(site)",
        "fetch(api)",
        "import(site)",
        "new RTCPeerConnection()",
        "top.location = site",
        "open(site).closed",
    ]
    addresses = {"site": f"{other_site.url}/article", "api": f"{app.address}api/app"}
    for code in refused:
        attempt = (
            f"async ({{site, api}}) => {{ try {{ await ({code}); }} catch {{ return 'no'; }} }}"
        )
        assert (code, await frame.evaluate(attempt, addresses)) == (code, "no")

    embed = """(site) => document.body.insertAdjacentHTML("beforeend",
        `<img src="${site}"><iframe src="${site}"></iframe><link rel="prefetch" href="${site}">`)"""
    await frame.evaluate(embed, addresses["site"])
    await frame.evaluate("(site) => { location = site; }", addresses["site"])
    await soon(lambda: not frame.url.startswith("http"))
    assert other_site.requests == []
    # The browser lists even the requests that it blocks.
    app.requests[:] = [url for url in app.requests if url != addresses["site"]]
