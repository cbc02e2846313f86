"""Import in the wizard, and import, export and reset in Settings."""

import json
import zipfile

import pytest
from PySide6.QtWidgets import QFileDialog

from sidekin.ui.settings.page import SettingsPage
from sidekin.ui.wizard.wizard import Wizard
from tests.support.imports import CLOTHO, CRAFTBOT
from tests.support.provider_server import MODEL
from tests.support.skill_files import write_tree


def choose(screen, button, path):
    screen.click(button)
    (dialog,) = screen.until(lambda: [w for w in screen.visible() if isinstance(w, QFileDialog)])
    dialog.fileSelected.emit(str(path))
    dialog.reject()


@pytest.fixture
def wizard(screen):
    before = screen.core(lambda assistant: assistant.onboarding.current())
    return screen.show(Wizard(screen.session, before, before.with_presets()))


def test_an_import_fills_in_the_next_pages_and_keeps_what_was_typed(screen, wizard, tmp_path):
    screen.find("Your work").setText("Navigator")
    screen.click("Import from another assistant…")
    choose(screen, "Choose a folder…", write_tree(tmp_path / "bot", CRAFTBOT))
    screen.sees("Ready to import from CraftBot")
    assert not screen.core(lambda assistant: assistant.onboarding.current()).user.name
    screen.click("Import")
    screen.sees("Imported from CraftBot")
    assert wizard.focusWidget() is screen.find("Next")
    screen.click("Next")
    screen.until(lambda: screen.find("Your name").text() == "Ada King")
    assert screen.find("Time zone").currentText() == "Atlantic/Azores"
    assert screen.find("Your work").text() == "Navigator"
    screen.click("Next")
    assert (screen.find("Its name").text(), screen.find("As it is").isChecked()) == ("Bosun", True)
    screen.click("Next"), screen.click("Next")
    assert screen.find("Anything else").text() == "file deletion"


def test_an_imported_model_is_used_once_it_is_set_up(screen, wizard, tmp_path, server, files):
    server.otherwise = "OK"
    model = {"provider": "openai", "model": MODEL, "base_url": server.base_url}
    profiles = {"profiles.json": json.dumps({"profiles": {"main": model}})}
    screen.click("Import from another assistant…")
    choose(screen, "Choose a folder…", write_tree(tmp_path / "bot", CLOTHO | profiles))
    screen.click("Import")
    screen.sees("Imported from Clotho")
    screen.click("Next")
    screen.until(lambda: screen.find("Your name").text())
    for _ in range(4):
        screen.click("Next")
    screen.click("Set up main")
    assert server.requests == []
    screen.click("Save")
    screen.until(lambda: screen.session.settings.default_profile == "main")
    finished = []
    wizard.accepted.connect(lambda: finished.append(True))
    screen.click("Next"), screen.click("Finish")
    screen.until(lambda: finished)
    assert files.read("SOUL.md").text == CLOTHO["workspace/PERSONALITY.md"]


def test_settings_imports_exports_and_resets(screen, tmp_path, files):
    page = screen.show(SettingsPage(screen.session))
    screen.click("Your data")
    (tmp_path / "empty").mkdir()
    choose(screen, "Choose a folder…", tmp_path / "empty")
    screen.sees("There is nothing to import in empty")
    source = write_tree(tmp_path / "bot", CLOTHO)
    choose(screen, "Choose a folder…", source)
    screen.click("Import")
    screen.click("Dismiss main")
    screen.until(lambda: not screen.visible("Set up main"))
    choose(screen, "Choose a folder…", source)
    screen.sees("nothing new to import")
    assert not screen.visible("Import")

    choose(screen, "Export…", tmp_path / "home.zip")
    screen.sees("Exported")
    with zipfile.ZipFile(tmp_path / "home.zip") as archive:
        assert b"biscuit" in archive.read("agent_file_system/SOUL.md")

    screen.click("General")
    page.ask_to_reset()
    screen.click("Back up and reset")
    screen.sees("What was there is in")
    assert "biscuit" not in files.read("SOUL.md").text
