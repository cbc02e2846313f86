"""Starting in the tray, closing to it, and resting in it."""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path

from tests.end_to_end.services import Panel
from tests.support.desktop import POPUP, SIDEKIN, WINDOW, App
from tests.support.waiting import until

SHORTER_WAIT = "from sidekin.ui import tray; tray.PANEL_SECONDS = 3"


def is_at_rest(app):
    """No thread wakes for longer than any polling would wait."""

    def wakings():
        threads = Path(f"/proc/{app.process.pid}/task").glob("*/status")
        return [line for each in threads for line in each.read_text().split("\n") if "ctxt" in line]

    with suppress(FileNotFoundError, ProcessLookupError):  # A thread has just ended.
        before = wakings()
        for _ in range(30):
            time.sleep(0.1)
            if wakings() != before:
                return False
        return True
    return False


def test_a_hidden_start_waits_for_a_late_panel_and_then_rests(bare_desktop, server):
    app = App(bare_desktop, "--hidden")
    assert not app.windows
    bare_desktop.start_tray()
    bare_desktop.run(SIDEKIN, "--hidden", check=True)
    until(lambda: is_at_rest(app), "every thread to sleep")
    assert not app.windows
    app.click_tray()
    app.wait_for_focus("Message")
    assert app.windows == {POPUP}
    server.reply("Hello there")
    app.say("hi")
    app.find("Regenerate")
    app.press("Escape")
    until(lambda: is_at_rest(app), "every thread to sleep again")
    app.quit()


def test_a_late_panel_on_the_session_bus_gets_the_icon_too(bare_desktop):
    app = App(bare_desktop, "--hidden")
    assert not app.windows
    panel = Panel(bare_desktop)
    until(lambda: panel.has_an_icon, "the icon")
    assert not app.windows
    app.quit()


def test_a_hidden_start_opens_the_window_if_no_tray_comes(bare_desktop, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SHORTER_WAIT)
    bare_desktop.environment["PYTHONPATH"] = str(tmp_path)
    app = App(bare_desktop, "--hidden")
    assert not app.windows
    until(lambda: app.windows == {WINDOW}, "the window")
    app.quit()


def test_the_two_switches_are_separate_and_the_login_entry_starts_this_home(desktop, paths):
    app = App(desktop)
    app.click("Settings")
    app.click("Desktop")
    app.click("Start Sidekin when I log in")
    (entry,) = until(lambda: [*desktop.folder.glob(".config/autostart/*.desktop")])
    app.click("Keep running in the tray when I close the window")
    until(lambda: '"close_to_tray": false' in paths.settings.read_text())
    app.click("General")
    app.sees("Appearance")
    app.press("ctrl+w")
    assert (app.process.wait(30), app.errors) == (0, "")

    login = {name: value for name, value in desktop.environment.items() if "SIDEKIN" not in name}
    (paths.agent_files / "SOUL.md").unlink()  # A start on this home puts it back.
    launcher = desktop.start("gio", "launch", entry, env=login, start_new_session=True)
    desktop.callback(os.killpg, launcher.pid, signal.SIGTERM)
    until((paths.agent_files / "SOUL.md").exists, "Sidekin to start")
    desktop.run(SIDEKIN, "--toggle", check=True)
    until(lambda: desktop.run("xdotool", "search", "--onlyvisible", "--name", POPUP).stdout)
    assert not desktop.run("xdotool", "search", "--onlyvisible", "--name", f"^{WINDOW}$").stdout


def test_a_closed_window_comes_back_where_it_was_with_its_draft(desktop):
    app = App(desktop)
    app.fill("Message", "half")
    desktop.run("xdotool", "getactivewindow", "windowsize", 900, 600, "windowmove", 60, 90)
    until(lambda: app.look()["windows"][WINDOW][2] == 900 and app.look()["windows"][WINDOW][0] < 70)
    place = app.look()["windows"]
    app.press("ctrl+w")
    until(lambda: not app.look()["windows"])
    desktop.run(SIDEKIN, check=True)
    until(lambda: app.look()["windows"] == place, "the window in its old place")
    app.sees("half")
    app.quit()
