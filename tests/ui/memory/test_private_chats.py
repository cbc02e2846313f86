"""Starting a private chat, how it is marked, and what it leaves behind."""

import pytest
from PySide6.QtCore import QRect, Qt

from sidekin.ui.tray import Tray
from sidekin.upkeep.profiles import ModelChoice
from tests.support.traces import MARKER, places_holding

PROMISE = "not logged, not remembered, deleted when you quit, and never moved online"


def stored(running):
    return [each.is_private for each in running.core(lambda a: a.conversations.search())]


def choose_in_the_tray(running, words):
    next(each for each in running.tray._menu.actions() if each.text() == words).trigger()


@pytest.mark.parametrize("way", ["button", "keys", "command", "tray"])
def test_it_is_marked_from_the_start_and_nothing_is_left_after_quitting(
    running, server, paths, way
):
    window = running.open()
    assert PROMISE not in running.text()
    if way == "button":
        running.click("New private chat")
    elif way == "keys":
        modifiers = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
        running.qtbot.keyClick(window, Qt.Key.Key_N, modifiers)
    elif way == "command":
        running.say("/private")
    else:
        choose_in_the_tray(running, "New private chat")
    running.sees(PROMISE)
    server.reply("Between us.")
    running.ask(f"About {MARKER}", "Between us.")
    running.click("New chat")
    assert PROMISE not in running.text()
    chats = running.find("Chats")
    listed = running.until(lambda: chats.item(0))
    assert listed.data(Qt.ItemDataRole.AccessibleTextRole) == f"Private: About {MARKER}"
    assert not listed.icon().isNull()
    chats.setCurrentRow(0)
    running.sees(PROMISE)
    running.stop()
    assert places_holding(paths.home) == []
    running.start()


def test_it_stays_private_from_the_tray_through_the_popup_to_the_window(
    running, server, monkeypatch
):
    monkeypatch.setattr(Tray, "is_available", staticmethod(lambda: True))
    choose_in_the_tray(running, "New private chat")
    assert running.stage.popup.isVisible()
    running.find("Message").setPlainText("A secret")
    running.click("Open in a window")
    running.until(lambda: running.stage.window_is_open)
    running.sees(PROMISE)
    server.reply("Between us.")
    running.click("Send")
    running.sees("Between us.")
    assert stored(running) == [True]


def test_a_draft_can_become_private_but_never_the_reverse(running, server):
    popup = running.stage.popup
    popup.show_by(QRect(0, 0, 10, 10))
    running.find("Message").setPlainText("A secret")
    running.click("New private chat")
    assert popup.chat.composer.text == "A secret"
    running.click("New chat")
    assert (popup.chat.composer.text, running.session.unsent) == ("", {})

    running.click("New private chat")
    server.reply("Between us.")
    running.ask("Hello", "Between us.")
    running.find("Message").setPlainText("Another secret")
    chat_id = popup.chat.conversation_id
    running.core(lambda assistant: assistant.conversations.delete(chat_id))
    running.until(lambda: not popup.chat.is_private)
    assert (popup.chat.composer.text, running.session.unsent) == ("", {})


def test_it_is_never_moved_online_and_says_so_if_it_begins_there(running, server):
    online = server.profile(name="Far", base_url="https://models.invalid/v1")
    running.core(lambda assistant: assistant.profiles.save(ModelChoice(online)))
    running.until(lambda: len(running.session.settings.profiles) == 2)
    running.open("private")
    running.say("/model Far")
    running.sees("But Far is online, and may keep a copy.")
    running.say("/model Test")
    server.reply("Between us.")
    running.ask("Hello", "Between us.")
    running.say("/model Far")
    running.sees("A private chat is never moved to a model online.")
    assert not running.visible("Send it online")


def test_its_notifications_hold_none_of_its_words(dunst, running, server):
    window = running.open("private")
    server.reply(f"About {MARKER}", hold=True)
    running.say(f"Tell me of {MARKER}")
    running.sees(f"About {MARKER}")
    window.show_page("Files")
    server.release()
    assert running.until(lambda: dunst.received) == [("A reply is ready", "", set())]


@pytest.mark.parametrize("page", ["Calendar", "Memory"])
def test_the_tray_menu_opens_the_page(running, page):
    choose_in_the_tray(running, page)
    assert (running.stage.window_is_open, running.stage.window.page_name) == (True, page)
