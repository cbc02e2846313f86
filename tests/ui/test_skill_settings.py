"""The Skills section of Settings."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from sidekin.home.settings import SettingsFile
from sidekin.ui.settings.page import SettingsPage
from tests.support.skill_files import skill_text, write_tree, write_zip


@pytest.fixture
def page(screen):
    page = screen.show(SettingsPage(screen.session))
    screen.click("Skills")
    return page


def choose(screen, button, path):
    screen.click(button)
    (dialog,) = [each for each in screen.visible() if isinstance(each, QFileDialog)]
    dialog.fileSelected.emit(str(path))
    dialog.close()


def test_a_skill_is_installed_replaced_and_removed(screen, page, paths, tmp_path):
    installed = paths.agent_files / "skills/plan/SKILL.md"
    folder = write_tree(tmp_path / "plan", {"SKILL.md": skill_text("plan")})
    choose(screen, "Install from a folder", folder)
    screen.sees("About plan.")
    newer = write_zip(tmp_path / "a.zip", {"SKILL.md": skill_text("plan", "Newer")})
    choose(screen, "Install from a zip", newer)
    screen.sees("already a skill called plan")
    assert "Newer" not in installed.read_text()
    screen.click("Replace")
    screen.sees("Installed /plan")
    assert "Newer" in installed.read_text()
    screen.click("Remove plan")
    screen.click("Remove")
    screen.until(lambda: "About plan." not in screen.text())
    assert not installed.exists()


def test_the_switch_is_saved_and_follows_changes_from_elsewhere(screen, page, paths):
    switch = screen.find("Use tidy-folder")
    switch.click()
    screen.until(lambda: SettingsFile(paths).read().agent.disabled_skills == ("tidy-folder",))
    screen.core(lambda assistant: assistant.skills.set_enabled("tidy-folder", True))
    screen.until(switch.isChecked)
    assert not screen.visible("Remove tidy-folder")


def test_tab_goes_from_the_skills_to_the_install_buttons(screen, page):
    screen.find("Use tidy-folder").setFocus()
    for name in ("Open the folder of tidy-folder", "Install from a folder", "Install from a zip"):
        screen.qtbot.keyClick(page.focusWidget(), Qt.Key.Key_Tab)
        assert page.focusWidget().accessibleName() == name


def test_problems_are_shown_in_place(screen, page, paths, tmp_path):
    screen.sees("/tidy-folder")
    write_tree(paths.agent_files / "skills", {"bad/SKILL.md": "---\nname: bad\n---\n"})
    page.hide()
    page.show()
    screen.sees("needs a description")
    assert not screen.visible("Use bad")[0].isEnabled()
    choose(screen, "Install from a zip", write_zip(tmp_path / "a.zip", {"a.txt": ""}))
    screen.sees("Nothing was installed. There is no SKILL.md")
