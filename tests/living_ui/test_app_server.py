"""An app's server, over real connections on loopback."""

import asyncio
import io
import json
import logging
from contextlib import asynccontextmanager

import httpx2
import pytest

from sidekin.home.formats.living_ui import LIVING_UI_FILE, LivingUi
from sidekin.living_ui.serving.routes import LARGEST_BODY
from sidekin.upkeep.apps import Apps
from tests.support.driver import files_holding
from tests.support.small_apps import BOOKS, WITH_SCRIPT, add, column, edit_by_hand

DUNE = {"create": [{"collection": "books", "values": {"title": "Dune"}}]}


@pytest.fixture
async def apps(library, books):
    apps = Apps(library)
    yield apps
    await apps.close()


@pytest.fixture
async def page(apps):
    address = await apps.address("books")
    async with httpx2.AsyncClient(base_url=address, trust_env=False, timeout=30) as client:
        yield client


@asynccontextmanager
async def listening(page, **options):
    async with page.stream("GET", "api/events", **options) as response:
        lines = response.aiter_lines()

        async def next_event(wanted):
            async for line in lines:
                if line == f"event: {wanted}":
                    while not (line := await anext(lines)).startswith("data: "):
                        pass
                    return json.loads(line.removeprefix("data: "))
            raise AssertionError(f"The stream ended with no {wanted} event")

        await next_event("app")
        yield next_event
        await lines.aclose()


async def test_the_address_opens_the_runtime_under_a_strict_policy(page):
    response = await page.get("")
    assert (response.status_code, page.base_url.host) == (200, "127.0.0.1")
    assert "<html" in response.text
    assert "default-src 'none'" in response.headers["content-security-policy"]
    assert "unsafe" not in response.headers["content-security-policy"]
    assert response.headers["referrer-policy"] == "no-referrer"


async def test_records_are_written_read_and_undone(page):
    made = (await page.post("api/write", json=DUNE)).json()
    assert (await page.get("api/records/books")).json() == {
        "change": made["change"],
        "records": made["saved"],
    }
    wrong = await page.post("api/write", json={"update": [{"id": 1, "values": {"rating": 9}}]})
    assert (wrong.status_code, [*wrong.json()["fields"]]) == (422, ["rating"])
    undone = await page.post("api/write", json={"undo": made["change"]})
    assert undone.json()["deleted"] == [{"id": 1, "collection": "books"}]
    assert (await page.post("api/write", json={"delete": [1]})).status_code == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": "elsewhere.invalid"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
async def test_a_request_from_another_origin_is_refused(page, books, headers):
    assert (await page.get("api/records/books", headers=headers)).status_code == 403
    assert (await page.post("api/write", json=DUNE, headers=headers)).status_code == 403
    assert column(books, "title") == []


async def test_only_the_apps_own_token_opens_it(page, apps, library):
    library.create("other", BOOKS)
    others = httpx2.URL(await apps.address("other")).path
    for path in ("/", "/api/app", "/é/api/app", f"{others}api/app", page.base_url.path[:-2]):
        assert (await page.get(page.base_url.copy_with(path=path))).status_code == 403


async def test_the_token_does_not_open_a_later_app_of_the_same_name(page, apps, library):
    async with listening(page) as next_event:
        await apps.delete("books")
        library.create("books", BOOKS)
        assert "no longer exists" in (await next_event("gone"))["error"]
    assert (await page.get("api/records/books")).status_code == 404
    assert await apps.address("books") != str(page.base_url)


async def test_the_token_is_in_no_file_and_no_log(page, paths, caplog, monkeypatch):
    # pytest also listens to loggers that are cut off, so only what reaches the root counts.
    log = io.StringIO()
    monkeypatch.setattr(logging.getLogger(), "handlers", [logging.StreamHandler(log)])
    caplog.set_level(logging.DEBUG, "uvicorn")
    await page.post("api/write", json=DUNE)
    await page.get("missing")
    token = page.base_url.path.strip("/")
    assert files_holding(paths.home, token) == []
    assert token not in log.getvalue()


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"{", 400),
        (b'{"delete": [1e30]}', 400),
        (b'{"create": [{"collection": "books", "values": {"title": "\\ud800"}}]}', 400),
        (b'{"create": [{"collection": "books", "values": {"title": "a", "price": NaN}}]}', 422),
        (b" " * (LARGEST_BODY + 1), 413),
    ],
    ids=range(5),
)
async def test_a_wrong_body_gets_words_and_changes_nothing(page, books, body, status):
    response = await page.post("api/write", content=body)
    assert (response.status_code, bool(response.json()["error"])) == (status, True)
    assert column(books, "title") == []


async def test_an_open_page_hears_of_records_style_and_spec_changed_elsewhere(page, books, files):
    async with listening(page) as next_event:
        add(books, title="Dune")
        assert (await next_event("records"))["saved"][0]["values"]["title"] == "Dune"
        files.edit({LIVING_UI_FILE: lambda d: LivingUi(d).with_value("Primary Color", "#7C3AED")})
        assert (await next_event("app"))["style"]["light"]["primary"] == "#7C3AED"
        (books.folder / "app.yaml").write_text(BOOKS.replace("title: Books", "title: Shelf"))
        assert (await next_event("app"))["spec"]["title"] == "Shelf"
        await next_event("reload")
        edit_by_hand(books, "type: rating", "type: stars")
        assert "rating > type" in (await next_event("app"))["problem"]


async def test_a_page_that_reconnects_is_told_what_it_missed(page, books):
    seen = (await page.get("api/records/books")).json()["change"]
    add(books, title="Dune")
    async with listening(page, headers={"Last-Event-ID": str(seen)}) as next_event:
        assert (await next_event("records"))["change"] == seen + 1


async def test_a_custom_view_is_served_sandboxed_and_without_the_token(page, books):
    (books.folder / "app.yaml").write_text(WITH_SCRIPT)
    frame = page.base_url.join((await page.get("api/app")).json()["spec"]["views"][-1]["frame"])
    response = await page.get(frame)
    assert response.text.endswith("<script>1</script>")
    policy = response.headers["content-security-policy"]
    assert policy.startswith("sandbox allow-scripts; default-src 'none'")
    assert page.base_url.path.strip("/") not in str(frame) + response.text
    assert (await page.get(frame.join("api/app"))).status_code == 404


async def test_the_server_stays_for_an_open_page_and_stops_when_idle(apps):
    address = await apps.address("books", idle_seconds=1)
    async with httpx2.AsyncClient(base_url=address, trust_env=False) as page:
        async with listening(page):
            await asyncio.sleep(1.5)
            assert (await page.get("api/app")).status_code == 200
        async with asyncio.timeout(30):
            while any(server.is_running for server in apps._servers.values()):
                await asyncio.sleep(0.05)
        with pytest.raises(httpx2.TransportError):
            await page.get("api/app")
        assert (await page.get(f"{await apps.address('books')}api/app")).status_code == 200
