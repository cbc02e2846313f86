"""A private desktop on which Sidekin is already set up."""

import pytest

from tests.support.desktop import Desktop


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch):
    """The wizard fetches the search model. This is no address, so nothing is connected to."""
    monkeypatch.setenv("HF_ENDPOINT", "offline")


@pytest.fixture
def bare_desktop(paths, server):
    with Desktop(paths, tray=False, keyring=False) as desktop:
        desktop.set_up_sidekin(server)
        yield desktop


@pytest.fixture
def desktop(bare_desktop):
    bare_desktop.start_tray()
    return bare_desktop
