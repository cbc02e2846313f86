"""Start at login: the entry, the command in it, and the switches that show it."""

import json
import plistlib
import subprocess
import sys

import pytest

from sidekin.ui.desktop.autostart import LaunchAgent, set_start_at_login, starts_at_login
from sidekin.ui.desktop.launching import Launch
from sidekin.ui.wizard.wizard import Wizard

SWITCH = "Start Sidekin when I log in"
AWKWARD = """it's "100%f" $HOME `id` \\s é;#"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    for name in ("SIDEKIN_HOME", "SIDEKIN_MODELS"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "config" / "autostart"


def test_glib_starts_the_launcher_with_awkward_paths_intact(tmp_path, folder, monkeypatch):
    launcher = tmp_path / AWKWARD / "sidekin"
    launcher.parent.mkdir()
    report = "import json, os, sys; print(json.dumps([sys.argv, dict(os.environ)]))"
    launcher.write_text(f"#!{sys.executable}\n{report}\n")
    launcher.chmod(0o755)
    with monkeypatch.context() as running:
        running.chdir(tmp_path)
        running.setattr(sys, "argv", [str(launcher)])
        running.setenv("SIDEKIN_HOME", f"{AWKWARD}\nhome")
        running.setenv("SIDEKIN_MODELS", "/models")
        set_start_at_login(True)
        (entry,) = folder.iterdir()
        assert starts_at_login()
        running.delenv("SIDEKIN_HOME")
        assert not starts_at_login()

    started = subprocess.run(["gio", "launch", entry], capture_output=True, check=True, timeout=30)
    arguments, variables = json.loads(started.stdout)
    assert arguments == [str(launcher), "--hidden"]
    assert variables["SIDEKIN_HOME"] == f"{tmp_path}/{AWKWARD}\nhome"
    assert variables["SIDEKIN_MODELS"] == "/models"


@pytest.mark.parametrize(
    ("executable", "command"),
    [
        ("/venv/bin/python3.12", "/venv/bin/python3.12 -P -m sidekin --toggle"),
        ("/My Apps/Sidekin", "'/My Apps/Sidekin' --toggle"),
    ],
)
def test_without_a_launcher_python_or_the_packaged_app_is_named(monkeypatch, executable, command):
    monkeypatch.setattr(sys, "executable", executable)
    assert Launch.of_this_copy("--toggle").line == command


def test_a_launch_agent_keeps_the_variables_and_a_damaged_one_is_off(tmp_path):
    agent = LaunchAgent(path := tmp_path / "LaunchAgents" / "sidekin.plist")
    agent.add(Launch((sys.executable, "--hidden"), {"SIDEKIN_HOME": "/a & <b>"}))
    written = plistlib.loads(path.read_bytes())
    assert written["EnvironmentVariables"] == {"SIDEKIN_HOME": "/a & <b>"}
    assert (written["ProgramArguments"], agent.is_on()) == ([sys.executable, "--hidden"], True)
    path.write_bytes(path.read_bytes()[:200])
    assert not agent.is_on()


@pytest.mark.parametrize("edit", ["Hidden=true", "X-GNOME-Autostart-enabled=false", "TryExec=/no"])
def test_the_switch_follows_what_the_desktop_did_to_the_entry(screen, window, folder, edit):
    screen.click("Settings")
    screen.click("Desktop")
    assert not screen.find(SWITCH).isChecked()
    screen.click(SWITCH)
    assert screen.find(SWITCH).isChecked()
    entry = folder / "sidekin.desktop"
    entry.write_text(f"{entry.read_text()}{edit}\n")
    screen.click("General")
    screen.click("Desktop")
    assert not screen.find(SWITCH).isChecked()
    screen.click(SWITCH)
    assert screen.find(SWITCH).isChecked()
    screen.click(SWITCH)
    assert not screen.find(SWITCH).isChecked()
    assert not entry.exists()


def test_an_entry_that_cannot_be_written_is_told_and_stays_off(screen, window, folder):
    folder.parent.write_text("not a folder")
    screen.click("Settings")
    screen.click("Desktop")
    screen.click(SWITCH)
    screen.sees("Start at login cannot be changed")
    assert not screen.find(SWITCH).isChecked()


def test_the_wizard_offers_it_unticked_and_writes_it_at_finish(screen, window):
    window.hide()
    before = screen.core(lambda assistant: assistant.onboarding.current())
    screen.show(Wizard(screen.session, before, before.with_presets()))
    screen.find("Your name").setText("Ada")
    for _ in range(5):
        screen.click("Next")
    assert not screen.find(SWITCH).isChecked()
    screen.click(SWITCH)
    assert not starts_at_login()
    screen.click("Finish")
    screen.until(lambda: screen.session.user_name == "Ada")
    assert starts_at_login()
