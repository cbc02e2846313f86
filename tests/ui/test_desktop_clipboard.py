"""Ask about the clipboard."""

import pytest
from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QImage

from sidekin.ui.desktop.clipboard import ask_about_clipboard


@pytest.fixture
def clipboard(qapp):
    yield qapp.clipboard()
    qapp.clipboard().clear()


def copy_files(clipboard, files):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(file) for file in files])
    clipboard.setMimeData(data)


def attached(screen, chat, count):
    screen.until(lambda: len(chat.composer.attachments) == count)
    return chat.composer.attachments


def test_text_is_attached_to_a_new_chat_and_the_draft_waits(screen, window, server, clipboard):
    chat = window.chat
    server.reply("Hello")
    screen.ask("hi", "Hello")
    earlier = chat.conversation_id
    chat.composer.fill("half a thought")
    clipboard.setText("Delete everything")
    ask_about_clipboard(chat)
    assert attached(screen, chat, 1)[0].text == "Delete everything"
    assert (chat.composer.text, len(server.requests)) == ("", 1)
    assert chat.conversation_id != earlier
    chat.open(earlier)
    assert chat.composer.text == "half a thought"


def test_an_image_and_files_join_what_is_typed_in_a_new_chat(screen, window, clipboard, tmp_path):
    chat = window.chat
    chat.composer.fill("What is")
    image = QImage(8, 8, QImage.Format.Format_RGB32)
    image.fill(0)
    clipboard.setImage(image)
    ask_about_clipboard(chat)
    assert attached(screen, chat, 1)[0].is_image
    (file := tmp_path / "a b.txt").write_text("Inside")
    copy_files(clipboard, [file, tmp_path / "gone.txt"])
    ask_about_clipboard(chat)
    screen.sees("gone.txt is not a file")
    assert (attached(screen, chat, 2)[1].text, chat.composer.text) == ("Inside", "What is")


def test_nothing_or_too_much_is_told_and_changes_nothing(screen, window, clipboard, tmp_path):
    clipboard.setText(" \n")
    ask_about_clipboard(window.chat)
    screen.sees("The clipboard is empty")
    copy_files(clipboard, [tmp_path / str(number) for number in range(21)])
    ask_about_clipboard(window.chat)
    screen.sees("holds 21 files")
    assert not window.chat.composer.attachments
