from dataclasses import replace
from functools import partial

import pytest
from PySide6.QtCore import Qt

from sidekin.home.markdown import Markdown
from sidekin.home.user import read_user
from sidekin.models.local import catalogue
from sidekin.models.remote import connect
from sidekin.models.remote.providers import PROVIDERS
from sidekin.ui.wizard.wizard import Wizard
from tests.support.driver import files_holding
from tests.support.hub_server import running_hub
from tests.support.provider_server import MODEL


@pytest.fixture
def begin(screen):
    def begin():
        before = screen.core(lambda assistant: assistant.onboarding.current())
        return screen.show(Wizard(screen.session, before, before.with_presets()))

    return begin


def to_the_model_page(screen):
    screen.find("Your name").setText("Ada")
    for _ in range(4):
        screen.click("Next")


def fill_in_server(screen, server, key=""):
    screen.click("Online or on a server")
    screen.find("Service").setCurrentText(PROVIDERS["openai-compatible"].label)
    screen.find("Address").setText(server.base_url)
    screen.find("Key").setText(key)
    screen.click("List models")
    screen.sees("1 model on offer")


def contents(paths):
    return {path: path.read_bytes() for path in paths.agent_files.glob("*.*")}


def test_answers_reach_the_files_and_a_second_run_changes_nothing(
    screen, begin, server, files, paths, qtbot
):
    server.otherwise = "OK"
    begin()
    screen.click("Next")
    screen.sees("Please give a name")
    qtbot.keyClicks(screen.find("Your name"), "Ada King")
    qtbot.keyClicks(screen.find("Where you live"), "Osaka")
    screen.until(lambda: screen.find("Time zone").currentText() == "Asia/Tokyo")
    qtbot.keyClicks(screen.find("What you are working towards"), "Sail")
    screen.click("Next")
    screen.find("Its name").setText("Pip")
    for name in ("Blunt", "Next", "Now and then", "Next", "Searching or reading the web", "Next"):
        screen.click(name)
    fill_in_server(screen, server)
    screen.click("Next")
    screen.click("Finish")
    screen.until(lambda: screen.session.agent_name == "Pip")
    user = read_user(Markdown(files.read("USER.md").text))
    assert (user.full_name, user.timezone, user.life_goals) == ("Ada King", "Asia/Tokyo", "Sail")
    assert (user.tone, user.proactivity, user.approval_required_for) == (
        "blunt",
        "medium",
        "web access",
    )

    text = (
        files.read("USER.md")
        .text.replace("medium", "mornings only")
        .replace("web access", "Money;Web Access")
    )
    files.path("USER.md").write_bytes(
        text.replace("- **", "* **").replace("\n", "\r\n").encode("utf-16")
    )
    edited = contents(paths)
    finished = []
    begin().accepted.connect(lambda: finished.append(True))
    for name in ["Next"] * 5 + ["Finish"]:
        screen.click(name)
    screen.until(lambda: finished)
    assert contents(paths) == edited


def test_cancelling_at_the_last_step_writes_nothing(screen, begin, server, paths, keyrings):
    server.reply("OK")
    begin()
    untouched = contents(paths)
    to_the_model_page(screen)
    fill_in_server(screen, server, "sk-marker")
    screen.click("Next")
    screen.find("Finish")
    screen.click("Not now")
    assert (contents(paths), paths.settings.exists(), keyrings[0].entries) == (untouched, False, {})


def test_a_wrong_key_and_a_missing_keyring_are_explained_in_place(
    screen, begin, server, paths, keyrings
):
    server.key, server.otherwise = "sk-marker", "OK"
    keyring = keyrings.pop()
    begin()
    to_the_model_page(screen)
    fill_in_server(screen, server, "sk-marker")
    screen.find("Key").setText("wrong")
    screen.click("Next")
    screen.find("Use it anyway")
    screen.find("Key").setText("sk-marker")
    screen.click("Retry")
    screen.click("Finish")
    screen.find("Keep the key until I quit")
    keyrings.append(keyring)
    screen.click("Retry")
    screen.until(lambda: screen.session.settings.profiles)
    assert (list(keyring.entries.values()), files_holding(paths.home, "sk-marker")) == (
        ["sk-marker"],
        [],
    )


def test_a_running_server_is_found_only_when_asked(screen, begin, server, monkeypatch):
    nearby = [replace(PROVIDERS["lm-studio"], base_url=server.base_url)]
    monkeypatch.setattr(
        connect, "find_running_servers", partial(connect.find_running_servers, nearby)
    )
    begin()
    to_the_model_page(screen)
    screen.click("Online or on a server")
    assert server.all_requests == []
    screen.click("Look for Ollama or LM Studio")
    screen.sees("Found LM Studio")
    assert (screen.find("Address").text(), screen.find("Model").currentText()) == (
        server.base_url,
        MODEL,
    )


def test_a_refused_download_offers_the_next_model_in_one_click(
    screen, begin, paths, small_model, monkeypatch
):
    refused, offered = catalogue.find_entry("smollm2-360m"), catalogue.find_entry("smollm2-135m")
    paths.models.mkdir()
    offered.path_in(paths.models).symlink_to(small_model)
    with running_hub(monkeypatch) as hub:
        hub.statuses = [403] * 5
        begin()
        to_the_model_page(screen)
        screen.click(refused.label)
        screen.click("Download 726 MB")
        screen.click(
            f"Get {offered.label} instead ({catalogue.describe_size(offered.download_bytes)})"
        )
        screen.sees(f"{offered.label}, on this computer")


def test_enter_presses_the_focused_button_and_escape_discards_nothing(screen, begin, qtbot):
    wizard = begin()
    to_the_model_page(screen)
    screen.until(lambda: any(w.accessibleName().startswith("Download ") for w in screen.visible()))
    qtbot.keyClick(screen.find("Back"), Qt.Key.Key_Return)
    qtbot.keyClick(wizard, Qt.Key.Key_Escape)
    screen.sees("What needs your approval?")
