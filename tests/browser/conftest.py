"""One Chromium for each module. Its tests therefore share an event loop, and so must these."""

import shutil

import pytest
import pytest_asyncio
import yaml
from playwright.async_api import async_playwright, expect

from sidekin.assistant import Assistant
from sidekin.home.secrets import Secrets
from sidekin.upkeep.profiles import ModelChoice
from tests.support.app_page import AppPage
from tests.support.driver import Driver
from tests.support.fakes import MemoryKeyring
from tests.support.obedient import Obedient
from tests.support.scratch_home import use_scratch_home
from tests.support.site_server import SiteServer
from tests.support.waiting import PATIENCE_SECONDS

# No name can be looked up, so nothing that the browser does leaves this computer.
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
DESKTOP = {"viewport": {"width": 1100, "height": 700}}

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    chromium = shutil.which("chromium")
    assert chromium, "These tests need chromium on PATH. `make setup-tests` installs it."
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=[ONLY_LOOPBACK])
        yield browser
        await browser.close()


@pytest_asyncio.fixture(loop_scope="module")
async def assistant(paths, clock):
    keyring = MemoryKeyring()
    assistant = Assistant(paths, clock=clock, secrets=Secrets(lambda: keyring))
    yield assistant
    await assistant.close()


@pytest_asyncio.fixture(loop_scope="module")
async def agent(assistant, server, tmp_path, monkeypatch):
    await assistant.profiles.save(ModelChoice(server.profile()))
    home = use_scratch_home(tmp_path / "user", monkeypatch)
    return Obedient(Driver(assistant, None), server, home)


@pytest.fixture
def other_site():
    with SiteServer() as site:
        yield site


@pytest_asyncio.fixture(loop_scope="module")
async def open_app(browser, assistant, clock):
    """Makes an app from a starter or a spec, and opens it. Any console error fails a test."""
    opened = []

    async def open_app(source, *records, **device):
        apps = assistant.apps
        if isinstance(source, str):
            app = apps.library.app(await apps.create(source, source))
        else:
            app = apps.library.create(source["title"], yaml.safe_dump(source))
        with app.writing("user") as writing:
            for values in records:
                writing.create(writing.spec.collections[0].name, values)
        settings = DESKTOP | {"locale": "en-US", "timezone_id": "UTC", "reduced_motion": "reduce"}
        page = await browser.new_page(**settings | device)
        shown = AppPage(page, app, await apps.address(app.name), assistant.files)
        opened.append(shown)
        await page.clock.set_system_time(clock())
        await page.goto(shown.address)
        await page.wait_for_selector("[role=tab]")
        return shown

    yield open_app
    for shown in opened:
        await shown.page.close()
    for shown in opened:
        shown.assert_clean()
