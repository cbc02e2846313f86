"""What reaches a user who is not looking: notifications on a real server, and errors."""

import signal

from tests.support.desktop import POPUP, App, Notifications
from tests.support.driver import files_holding
from tests.support.waiting import until

KEY = "sk-marker-91d2c7aa40"


def send_and_look_away(app, server, text):
    app.say(text)
    assert server.holding.wait(30)
    app.click("New chat")
    app.sees("Ask me anything")
    app.press("Escape")
    until(lambda: not app.windows)
    server.release()


def test_a_card_is_refused_from_its_notification_and_a_click_opens_the_chat(desktop, server):
    notifications, app = Notifications(desktop), App(desktop, "--toggle")
    server.reply("Looking", calls=[("read_file", {"path": "~/notes.txt"})], hold=True)
    server.reply("**Sorry**, not <b>allowed</b> & so on.")
    send_and_look_away(app, server, "Read my notes")
    ((title, body, buttons),) = until(lambda: notifications.received)
    assert "needs your approval" in title
    assert "notes.txt" in body
    assert buttons == {"Open", "Don’t allow"}

    notifications.press("Don’t allow")
    until(lambda: len(notifications.received) == 2 and notifications.on_screen == 1)
    escaped = "Sorry, not &lt;b&gt;allowed&lt;/b&gt; &amp; so on."
    assert notifications.received[1] == ("Read my notes", escaped, set())
    assert not app.windows
    notifications.click()
    app.sees("Not allowed: ")
    assert app.windows == {POPUP}
    until(lambda: notifications.on_screen == 0)
    app.quit()


def test_a_hung_server_holds_nothing_up_and_later_shows_no_old_news(desktop, server):
    notifications, app = Notifications(desktop), App(desktop, "--toggle")
    notifications.process.send_signal(signal.SIGSTOP)
    desktop.callback(notifications.process.send_signal, signal.SIGCONT)
    server.reply("First", hold=True)
    app.say("hi")
    assert server.holding.wait(30)
    app.press("Escape")
    until(lambda: not app.windows)
    server.release()
    until(lambda: app.look()["tray_tip"] == "Sidekin: needs you")
    app.click_tray()
    app.find("Regenerate")
    notifications.process.send_signal(signal.SIGCONT)
    assert notifications.on_screen == 0
    app.quit()
    assert not notifications.received


def test_with_no_server_the_tray_speaks_and_its_menu_asks_about_the_clipboard(desktop, server):
    app = App(desktop, "--toggle")
    server.reply("It is <b>ready</b>", hold=True)
    send_and_look_away(app, server, "hi")
    (message,) = until(lambda: app.all(text="It is <b>ready</b>"), "the tray's message")
    app.click_at(message["at"])
    app.find("Regenerate")

    app.fill("Message", "my draft")
    app.press("ctrl+a", "ctrl+c", "Escape")
    app.choose_in_tray_menu(4)
    app.sees("Pasted text")
    app.sees("Ask me anything")
    app.wait_for_focus("Message")
    assert len(server.requests) == 1
    app.quit()


def test_a_faulty_plug_in_is_reported_without_its_text(desktop, paths, tmp_path):
    (tmp_path / "faulty.py").write_text(f"raise ValueError('{KEY}')")
    (metadata := tmp_path / "faulty-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: faulty\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[sidekin.prompts]\nfaulty = faulty:prompts\n")
    desktop.environment["PYTHONPATH"] = str(tmp_path)
    app = App(desktop, "--toggle")
    app.click("Copy details")
    app.find("Copied")
    app.click("Message")
    app.wait_for_focus("Message")
    app.press("ctrl+v")
    app.sees("faulty:1 in <module>")
    assert KEY not in str(app.look()) + app.errors
    assert "faulty:1 in <module>" in (paths.logs / "sidekin.log").read_text()
    assert files_holding(paths.home, KEY) == []
