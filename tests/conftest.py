"""Fixtures that every test can use."""

import asyncio
import gc
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import platformdirs
import pytest
from hypothesis import settings

from sidekin.assistant import Assistant
from sidekin.home.files import AgentFiles
from sidekin.home.paths import Paths
from sidekin.home.secrets import Secrets
from sidekin.models.local.catalogue import find_entry
from sidekin.models.local.install import install_model
from sidekin.upkeep.profiles import ModelChoice
from tests.support.driver import Driver
from tests.support.fakes import FakeClock, MemoryKeyring
from tests.support.mail_servers import MailServers
from tests.support.obedient import Obedient
from tests.support.provider_server import ProviderServer
from tests.support.scratch_home import use_scratch_home
from tests.support.site_server import SiteServer

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# No test may reach the desktop, or the keyring, of whoever runs it.
for variable in ("DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"):
    os.environ.pop(variable, None)
# Or each of the many programs that the tests start would compile Sidekin again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Tests run side by side, and llama.cpp's threads would spin while they wait for a core.
os.environ["OMP_WAIT_POLICY"] = "passive"
# A shell's background jobs ignore Ctrl+C, and the programs that tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_runtest_logfinish():
    """Once a window has existed, only Qt's loop collects garbage, and most tests never run it."""
    if not gc.isenabled():
        from sidekin.ui.garbage import collect_if_due

        collect_if_due()


@pytest.fixture
def paths(tmp_path):
    paths = Paths(tmp_path / "home", tmp_path / "models")
    paths.create()
    return paths


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def files(paths, clock):
    files = AgentFiles(paths, clock)
    files.seed()
    return files


@pytest.fixture
def server():
    with ProviderServer() as server:
        yield server


@pytest.fixture
async def start(paths, clock):
    """Starts an assistant on the test's home. Starting another is a restart, or a second copy."""
    started = []
    keyring = MemoryKeyring()

    async def start(profile=None, **options):
        options.setdefault("secrets", Secrets(lambda: keyring))
        driver = Driver(Assistant(paths, clock=clock, **options), keyring)
        started.append(driver)
        if profile:
            await driver.assistant.profiles.save(ModelChoice(profile))
        return driver

    yield start
    for driver in started:
        await driver.assistant.close()


@pytest.fixture
async def agent(start, server, tmp_path, monkeypatch):
    """An assistant whose model does whatever the test says, and a user with a home of their own."""
    home = use_scratch_home(tmp_path / "user", monkeypatch)
    return Obedient(await start(server.profile()), server, home)


@pytest.fixture(scope="session")
def mail_servers():
    with MailServers() as servers:
        yield servers


@pytest.fixture
def box(mail_servers, monkeypatch):
    """An empty mailbox, on servers whose certificates are trusted."""
    monkeypatch.setenv("SSL_CERT_FILE", str(mail_servers.authority))
    return mail_servers.new_box()


@pytest.fixture(scope="session")
def small_model():
    """SmolLM2-135M, fetched and converted as a user's would be, and kept between runs."""
    folder = platformdirs.user_cache_path("sidekin-test-models")
    installing = install_model(find_entry("smollm2-135m"), folder, lambda waiting: None)
    with ThreadPoolExecutor() as elsewhere:  # This thread's event loop is pytest's to manage.
        return elsewhere.submit(asyncio.run, installing).result()


@pytest.fixture
def site():
    with SiteServer() as site:
        yield site
