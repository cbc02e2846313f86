"""The app keeps the index fresh, and fetches the model for search by meaning."""

import hashlib
from dataclasses import replace

import pytest

from sidekin.core.events import MemoryChanged
from sidekin.memory.tables import INDEX_FILE
from sidekin.models.embeddings import install
from sidekin.models.local.catalogue import RemoteFile
from sidekin.ui.memory.download import DOWNLOAD_SIZE
from tests.support.hub_server import running_hub
from tests.support.memory_page import memory

DOWNLOAD = f"Download ({DOWNLOAD_SIZE})"


@pytest.fixture
def hub(monkeypatch):
    data = bytes(4_000_000)
    source = RemoteFile("weights", len(data), hashlib.sha256(data).hexdigest())
    monkeypatch.setattr(install, "MODEL", replace(install.MODEL, sources=(source,)))
    monkeypatch.setattr("sidekin.models.local.progress.SECONDS_BETWEEN_REPORTS", 0)
    with running_hub(monkeypatch) as hub:
        hub.files["weights"], hub.stall_after = data, len(data) // 2
        yield hub


def finish_the_wizard(user):
    user.app.shell.request("setup")
    user.find("Your name").setText("Ada")
    for _ in range(5):
        user.click("Next")
    told = user.text()
    user.click("Finish")
    user.until(lambda: not user.app.visible("Finish"))
    return told


def test_the_index_is_left_alone_until_there_is_something_to_index(user, paths, qtbot):
    def announced():
        return any(isinstance(each, MemoryChanged) for each in user.app.events)

    user.app.stop()
    user.app.start()
    qtbot.wait(500)
    assert not (paths.cache / INDEX_FILE).exists()
    user.write(memory("Bees swarm in May"), name="memory/bees.md")
    user.until(announced)
    user.app.stop()
    user.write(memory("I take my tea black"))
    user.app.start()
    user.until(announced)


def test_the_wizard_begins_the_download_and_the_page_can_cancel_it(user, hub):
    assert f"search model ({DOWNLOAD_SIZE})" in finish_the_wizard(user)
    user.until(lambda: hub.ranges)
    user.open()
    user.sees("Downloading the model")
    user.until(lambda: any(0 < bar.value() < 1000 for bar in user.app.visible("Progress")))
    user.click("Cancel the download")
    user.click(DOWNLOAD)
    user.until(lambda: len(hub.ranges) == 2)


def test_a_failed_download_is_told_only_on_the_page(user, hub):
    hub.statuses = [403]
    finish_the_wizard(user)
    user.until(lambda: user.core(lambda a: a.index.status()).model == "failed")
    assert "refused" not in user.text()
    user.open()
    user.sees("The download of the search model was refused.")
    user.click("Try again")
    user.until(lambda: hub.ranges)


def test_with_search_by_meaning_off_nothing_is_fetched_or_offered(user, hub):
    user.open()
    user.click("Memory settings")
    user.click("Search by meaning as well as by keyword")
    user.until(lambda: not user.app.session.settings.memory.search_by_meaning)
    assert "search model" not in finish_the_wizard(user)
    user.open()
    user.sees("Search by meaning is off.")
    assert (hub.requests, user.app.visible(DOWNLOAD)) == ([], [])


def test_the_offline_editions_wizard_fetches_nothing(user, hub, monkeypatch, tmp_path):
    monkeypatch.setattr("sidekin.ui.wizard.wizard.included_models_folder", lambda: tmp_path)
    assert "search model" not in finish_the_wizard(user)
    user.open()
    user.find(DOWNLOAD)
    assert hub.requests == []
