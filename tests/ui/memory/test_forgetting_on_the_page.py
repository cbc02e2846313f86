"""Forgetting from the Memory page, and what open views show afterwards."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from sidekin.assistant import Assistant
from sidekin.home.secrets import Secrets
from tests.support.fakes import MemoryKeyring
from tests.support.memory_page import memory
from tests.support.traces import MARKER, places_holding

SAID, KEPT = f"My boat is called {MARKER}", "I take my tea black"


def test_a_phrase_is_shown_first_and_then_goes_from_the_home_and_the_open_chat(user, paths):
    user.write(memory(KEPT))
    user.chat(SAID, ("remember", {"fact": SAID}), reply=f"{MARKER} is a fine name.")
    user.agent.put("letter.txt", f"We sail on {MARKER}")
    user.open()
    user.search(MARKER)
    user.click("Forget these words…")
    for words in (
        "Will be removed from",
        "workspace/letter.txt",
        "Out of reach",
        "cannot be undone",
    ):
        user.sees(words)
    assert len(user.stored()) == 2
    user.click("Also from old chats and logs")
    user.click("Forget for good")
    user.sees("Removed from")
    user.click("Done")
    user.lists(KEPT)
    assert places_holding(paths.home) == ["agent_file_system/workspace/letter.txt"]
    assert not [each for each in user.window.findChildren(QLineEdit) if MARKER in each.text()]
    user.click("Chat")
    user.sees("[forgotten]")
    user.until(lambda: len(user.window.chat.messages.messages) == 5)
    assert MARKER not in user.text()


def test_one_result_is_forgotten_and_its_chat_stays_readable_unless_ticked(user, qtbot):
    user.write(memory(KEPT))
    user.chat(SAID, ("remember", {"fact": SAID}))
    user.open()
    user.lists(SAID, KEPT)
    user.click(f"Forget: {SAID}")
    user.click("Keep it")
    user.click(f"Forget: {SAID}")
    qtbot.keyClick(user.find("Back to Memory"), Qt.Key.Key_Escape)
    user.lists(SAID, KEPT)
    user.click(f"Forget: {SAID}")
    user.click("Forget for good")
    user.sees("Kept for your eyes only in")
    user.click("Done")
    user.lists(KEPT)
    user.search(MARKER)
    user.sees("Nothing matches")
    user.click("Chat")
    user.sees(SAID)
    assert "Remembered: My boat" not in user.text()


def test_only_a_phrase_whose_places_were_shown_can_be_forgotten(user, qtbot):
    user.write(memory(SAID))
    user.open()
    user.click("Forget a phrase…")
    box = user.find("Phrase to forget")
    for phrase, answer in (("the", "too common"), ("zeppelin", "not found anywhere")):
        box.setText(phrase)
        user.click("Find it")
        user.sees(answer)
        assert not user.app.visible("Forget for good")
    box.setText(MARKER)
    qtbot.keyClick(box, Qt.Key.Key_Return)
    user.find("Forget for good")
    qtbot.keyClicks(box, " tea")
    assert not user.app.visible("Forget for good")


def test_what_another_copy_forgets_leaves_the_open_chat(user, paths, clock):
    async def forget():
        other = Assistant(paths, clock=clock, secrets=Secrets(MemoryKeyring))
        await other.forgetting.forget(MARKER, everywhere=True)
        await other.close()

    user.chat(SAID)
    with ThreadPoolExecutor() as elsewhere:
        elsewhere.submit(asyncio.run, forget()).result()
    user.until(lambda: MARKER not in user.text())
    user.sees("Noted.")
