"""The global hotkey, on a real X server and through a stand-in for Wayland's portal."""

import time
from contextlib import closing

from Xlib import XK, X
from Xlib.display import Display

from sidekin.home.settings import SettingsFile
from tests.end_to_end.services import Portal
from tests.support.desktop import POPUP, WINDOW, App
from tests.support.waiting import until


def open_the_desktop_tab(app):
    app.click("Settings")
    app.click("Desktop")


def record(app, keys):
    app.click("Hotkey")
    app.sees("Press the keys")
    app.press(keys)


def focus_another_program(display):
    window = display.screen().root.create_window(0, 300, 200, 200, 0, X.CopyFromParent)
    window.map()
    until(lambda: display.get_input_focus().focus == window, "the other program's focus")


def test_it_toggles_the_popup_and_takes_the_keyboard_whatever_locks_are_on(desktop):
    display = desktop.enter_context(closing(Display(desktop.environment["DISPLAY"])))
    app = App(desktop)
    open_the_desktop_tab(app)
    app.sees("Ctrl+Alt+Space is ready")
    app.press("ctrl+w")
    until(lambda: not app.windows)
    focus_another_program(display)
    for lock in ("Shift_L", "Caps_Lock", "Num_Lock", "Caps_Lock"):
        app.press(lock, "ctrl+alt+space")
        app.wait_for_focus("Message")
        assert app.windows == {POPUP}
        app.press("ctrl+alt+space")
        until(lambda: not app.windows, "the popup to hide")

    desktop.run("xdotool", "keydown", "ctrl+alt+space", check=True)
    app.find("Message")
    for _ in range(25):  # Long enough for the held key to repeat.
        time.sleep(0.04)
        assert app.windows == {POPUP}
    desktop.run("xdotool", "keyup", "ctrl+alt+space", check=True)

    focus_another_program(display)
    until(lambda: not app.all(name="Message", focused=True))
    app.press("ctrl+alt+space")
    app.wait_for_focus("Message")
    app.type("hello")
    app.sees("hello")
    app.quit()


def test_taken_keys_offer_a_command_that_works_and_others_can_be_recorded(desktop, paths):
    display = desktop.enter_context(closing(Display(desktop.environment["DISPLAY"])))
    space, held = display.keysym_to_keycode(XK.XK_space), X.ControlMask | X.Mod1Mask
    display.screen().root.grab_key(space, held, False, X.GrabModeAsync, X.GrabModeAsync)
    display.sync()
    app = App(desktop)
    open_the_desktop_tab(app)
    app.sees("Another program already uses Ctrl+Alt+Space")
    (command,) = (each["text"] for each in app.all() if each["text"].endswith("--toggle"))

    record(app, "ctrl+q")
    app.sees("Other programs need Ctrl+Q")
    app.press("super+shift+k")
    app.sees("Meta+Shift+K is ready")
    until(lambda: SettingsFile(paths).read().desktop.hotkey == "Meta+Shift+K")
    record(app, "Escape")
    app.sees("Meta+Shift+K is ready")
    app.press("super+shift+k")
    until(lambda: app.windows == {POPUP, WINDOW})
    desktop.run("env", "-u", "SIDEKIN_HOME", "sh", "-c", command, check=True)
    until(lambda: app.windows == {WINDOW})

    app.click("Turn off")
    app.sees("Click to choose keys")
    app.press("super+shift+k")
    app.click("General")
    app.sees("Appearance")
    assert app.windows == {WINDOW}
    app.quit()


def test_on_wayland_the_portal_is_asked_and_its_absence_or_refusal_is_told(desktop):
    desktop.environment |= {"WAYLAND_DISPLAY": "stand-in", "QT_QPA_PLATFORM": "xcb"}
    app = App(desktop)
    open_the_desktop_tab(app)
    app.sees("does not let programs have a hotkey")
    app.find("Copy the command")

    portal = Portal(desktop)
    portal.allows = False
    record(app, "ctrl+shift+F9")
    app.sees("did not allow the hotkey")
    portal.allows = True
    app.click("Use Ctrl+Alt+Space")
    app.sees("Super+J is ready")
    assert (portal.app_id, portal.suggested) == ("sidekin", "CTRL+ALT+space")
    portal.press()
    app.wait_for_focus("Message")
    portal.press()
    until(lambda: app.windows == {WINDOW})
    app.quit()
