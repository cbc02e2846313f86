from contextlib import closing

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QGuiApplication, QImage, QInputMethodEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit

from sidekin.core.clock import system_clock
from sidekin.core.messages import Message
from sidekin.store.conversations import ConversationStore
from sidekin.store.database import Database
from sidekin.ui.chat.view import ChatView
from sidekin.ui.window import MainWindow
from sidekin.upkeep.profiles import ModelChoice


def said(window):
    return [message.text for message in window.chat.messages.messages]


def test_send_regenerate_copy_and_edit(screen, window, server):
    for reply in ("First **answer**", "Second answer", "Third answer"):
        server.reply(reply)
    screen.ask("<i>hi</i>", "First answer")
    screen.sees("<i>hi</i>")
    screen.click("Copy reply")
    assert QGuiApplication.clipboard().text() == "First **answer**"
    screen.click("Regenerate")
    screen.until(lambda: said(window) == ["<i>hi</i>", "Second answer"] and screen.visible("Send"))
    screen.click("Edit and resend")
    assert window.chat.composer.text == "<i>hi</i>"
    screen.ask("hello", "Third answer")
    assert said(window) == ["hello", "Third answer"]


def test_reasoning_and_tool_calls_are_folded_away(screen, window, server):
    server.reply("secret plan</think>Looking.", calls=[("look_up", {"word": "cat"})])
    server.reply("Done.")
    screen.ask("hi", "Done.")
    assert "secret plan" not in screen.text()
    screen.click("Thinking")
    assert "secret plan" in [
        w.toPlainText() for w in screen.visible("Thinking") if hasattr(w, "toPlainText")
    ]
    screen.find("Look up · cat")
    screen.sees("a tool that it does not have")


def test_enter_that_confirms_composed_text_sends_nothing(screen, window, server, qtbot):
    editor = screen.find("Message")
    editor.setPlainText("今日は")
    QApplication.sendEvent(editor, QInputMethodEvent("にほん", []))
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    commit = QInputMethodEvent()
    commit.setCommitString("日本")
    QApplication.sendEvent(editor, commit)
    qtbot.keyClick(editor, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    assert editor.toPlainText() == "日本\n今日は"
    server.reply("はい")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    screen.until(lambda: said(window) == ["日本\n今日は", "はい"])


def test_5000_messages_and_a_100_kb_paste_leave_stop_and_scrolling_working(
    screen, window, server, paths, qtbot
):
    with closing(Database(paths.database)) as database, database.transaction():
        store = ConversationStore(database, system_clock)
        store.create("long", "Long", "Big")
        for number in range(5000):
            store.put("long", Message(("user", "assistant")[number % 2], f"Message {number}"))
    big = server.profile(name="Big", context_tokens=500_000)
    screen.core(lambda assistant: assistant.profiles.save(ModelChoice(big)))
    window.open_conversation("long")
    screen.sees("Message 4999")
    QGuiApplication.clipboard().setText("0123456789" * 10_000)
    screen.find("Message").paste()
    screen.sees("Pasted text")
    server.reply("Streaming\n\n" * 60, hold=True)
    screen.say("Read this")
    screen.sees("Streaming")

    bar = window.chat.messages.verticalScrollBar()
    screen.until(lambda: 0 < bar.value() == bar.maximum())
    screen.until(
        lambda: (
            bar.triggerAction(bar.SliderAction.SliderToMinimum) or "Message 4960" in said(window)
        )
    )
    listed = window.chat.messages
    screen.until(lambda: not (listed._is_fetching or listed._work.is_busy))
    screen.until(lambda: bar.value() >= listed.height())  # So no further page is fetched.
    position = bar.value()
    screen.click("Stop")
    screen.sees("Stopped")
    qtbot.wait(100)
    assert 0 < bar.value() == position < bar.maximum()
    assert len(said(window)) < 100


def test_files_and_images_can_be_dropped_or_pasted(screen, window, server, tmp_path):
    (tmp_path / "notes.txt").write_text("milk")
    dropped, picture = QMimeData(), QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(tmp_path / "notes.txt"), QUrl.fromLocalFile(tmp_path)])
    image = QImage(4, 4, QImage.Format.Format_RGB32)
    image.fill(0)
    picture.setImageData(image)
    for source in (dropped, picture):
        window.chat.composer.editor.insertFromMimeData(source)
    screen.sees("is not a file")
    screen.until(lambda: len(window.chat.composer.attachments) == 2)
    server.reply("Seen.")
    screen.ask("", "Seen.")
    assert "milk" in str(server.requests[0].body)
    assert "data:image/png" in str(server.requests[0].body)


def test_moving_online_asks_in_the_chat(screen, window, server):
    server.otherwise = "Fine."
    screen.ask("private", "Fine.")
    online = server.profile(name="Online", model="big-cloud")
    screen.core(lambda assistant: assistant.profiles.save(ModelChoice(online, make_default=False)))
    screen.until(lambda: len(screen.session.settings.profiles) == 2)
    screen.say("/model onl")
    screen.click("Keep it here")
    assert screen.find("Model").text() == "Test"
    screen.say("/model onl")
    screen.click("Send it online")
    screen.until(lambda: screen.find("Model").text() == "Online")


def test_a_refused_key_can_be_entered_again_with_no_keyring(screen, window, server, keyrings):
    server.key = "right"
    server.reply("Welcome.")
    keyrings.clear()
    screen.say("hi")
    screen.click("Enter key")
    screen.find("Key").setText("right")
    screen.click("Save")
    screen.click("Keep the key until I quit")
    screen.sees("Welcome.")


def test_a_chat_opened_in_mid_reply_catches_up_and_drafts_stay_with_their_chat(
    screen, window, server
):
    server.reply("So far", hold=True)
    screen.say("hi")
    screen.sees("So far")
    first = window.chat.conversation_id
    window.chat.composer.fill("half typed")
    screen.click("New chat")
    screen.sees("Ask me anything")
    assert window.chat.composer.text == ""
    window.open_conversation(first)
    screen.find("Stop")
    server.release()
    screen.find("Regenerate")
    assert screen.text().count("So far") == 1
    assert window.chat.composer.text == "half typed"


def test_slash_commands_and_the_list_of_chats(screen, window, server, qtbot, tmp_path):
    server.otherwise = "Fine."
    screen.say("/nonsense")
    screen.sees("no command /nonsense")
    screen.ask("/etc/hosts is what?", "Fine.")
    screen.say("/rename Hosts & more")
    screen.until(lambda: window.chat.title == "Hosts & more")
    screen.say("/exp")
    dialog = screen.until(lambda: window.findChild(QFileDialog))
    dialog.findChild(QLineEdit).setText(str(tmp_path / "out"))
    dialog.accept()
    screen.sees("Saved as")
    assert "Fine." in (tmp_path / "out.md").read_text()
    screen.say("/prompt")
    screen.sees("tokens")
    sections = screen.find("Sections")
    assert screen.until(lambda: sections.findItems("USER.md", Qt.MatchFlag.MatchExactly))
    sections.window().close()

    chats = screen.find("Chats")
    screen.find("Search chats").setText("nothing like it")
    screen.sees("No chat matches")
    screen.find("Search chats").setText("FINE")
    screen.until(lambda: chats.count() == 1)
    next(action for action in chats.actions() if action.text() == "Delete…").trigger()
    screen.click("Delete")
    screen.until(lambda: window.chat.title == "New chat" and not said(window))
    assert len(server.requests) == 1


def test_settings_are_saved_and_the_window_remembers(screen, window, server, paths, theme):
    screen.click("Settings")
    screen.click("Dark")
    screen.find("Processor threads").setValue(3)
    screen.until(lambda: screen.session.settings.local.threads == 3)
    assert screen.session.settings.theme == "dark"
    server.reply("OK")
    screen.click("Edit Test")
    screen.find("Name").setText("Work")
    screen.find("Context size in tokens").setText("12")
    screen.click("Save")
    screen.sees("A number from")
    screen.find("Context size in tokens").setText("16,000")
    screen.click("Save")
    screen.find("Edit Work")
    assert screen.session.settings.profile("Work").context_tokens == 16_000
    assert all(
        w.accessibleName() or w.text() for w in screen.visible() if isinstance(w, QAbstractButton)
    )

    window.resize(777, 555)
    window.close()
    again = screen.show(MainWindow(screen.session, paths.home / "window.ini"))
    assert (again.height(), again.settings.isVisible()) == (555, True)


def test_editing_shows_for_as_long_as_it_lasts_and_loses_no_draft(screen, window, server):
    server.otherwise = "Fine."
    composer = window.chat.composer
    screen.ask("one", "Fine.")
    first = window.chat.conversation_id
    composer.fill("set aside")
    screen.click("Edit and resend")
    screen.say("/model Test")
    screen.find("Cancel editing")
    screen.say("two")
    screen.until(lambda: said(window) == ["two", "Fine."])
    assert (composer.text, screen.visible("Cancel editing")) == ("set aside", [])

    screen.click("New chat")
    composer.fill("never sent")
    window.open_conversation(first)
    screen.click("New chat")
    assert composer.text == "never sent"


def test_drafts_for_one_chat_in_both_views_are_both_kept(screen, window):
    other = ChatView(screen.session)
    other.open(window.chat.conversation_id)
    other.composer.fill("from the popup")
    window.chat.composer.fill("from the window")
    other.hand_over()
    window.chat.open(other.conversation_id)
    assert window.chat.composer.text == "from the popup\nfrom the window"
