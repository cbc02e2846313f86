"""Searching, browsing, adding and correcting on the Memory page."""

from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel

from sidekin.ui.chat.text import LongText
from sidekin.ui.editors.log_view import LogView
from tests.support.memory_page import memory


def test_an_empty_page_offers_the_first_step_and_refuses_in_place(user):
    user.open()
    user.sees("Nothing is remembered yet")
    user.click("Add the first memory")
    for text, refusal in (("  ", "Say what to"), ("My password is hunter2!x", "never remembered")):
        user.enter("What to remember", text)
        user.sees(refusal)
        assert user.find("What to remember").toPlainText() == text
    user.enter("What to remember", "I like <b>bold</b> & tea")
    user.lists("I like <b>bold</b> & tea")
    user.sees("Mon 4 Jan · From you, directly · Observed")
    shown = (each for each in user.app.visible() if isinstance(each, QLabel))
    assert [e.textFormat() for e in shown if "<b>" in e.text()] == [Qt.TextFormat.PlainText]

    user.click("Add a memory")
    user.enter("What to remember", "i like <b>bold</b> & tea")
    user.sees("That is remembered already.")
    user.find("Topic").setCurrentText("Vegetable garden")
    user.enter("What to remember", "Beans go by the wall")
    user.pick("Show", "Vegetable garden (1)")
    user.lists("Beans go by the wall")
    assert len(user.stored("memory/vegetable-garden.md")) == len(user.stored()) == 1


def test_a_result_says_where_it_came_from_and_opens_its_source(user, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()))
    about = {"origin": "you, in chat", "inferred": True, "replaces": "I live in Leeds"}
    user.write(memory("I moved to York", 10, **about))
    note = user.write(memory("Hidden \u202e turn " + "long " * 100 + "end"), name="memory/bees.md")
    user.open()
    for words in ("Replaces: I live in Leeds", "Fri 25 Dec 2026 · From you, in chat", "Inferred"):
        user.sees(words)
    assert ("Observed" in user.text(), "Hidden \\u202e turn" in user.text()) == (False, True)
    user.click("Show all")
    assert any(e.toPlainText().endswith("end") for e in user.window.findChildren(LongText))
    user.click("Open memory/bees.md")
    assert [*map(Path, opened)] == [note]
    user.click("Open MEMORY.md")
    assert user.window.page_name == "Files"
    user.until(lambda: user.window.files.findChild(LogView))


def test_search_covers_every_kind_until_it_is_narrowed(user):
    user.write(memory("My kayak is red"), memory("I take my tea black"))
    user.chat("Where can I rent a kayak?")
    user.open()
    user.search("kayak")
    user.until(lambda: {"My kayak is red", "Where can I rent a kayak?"} <= {*user.listed()})
    user.pick("Search in", "All memories")
    user.lists("My kayak is red")
    user.search('"zeppelin* (NEAR')
    user.sees("Try other words, or search in everything.")
    user.search("")
    user.lists("I take my tea black", "My kayak is red")


def test_browsing_goes_by_topic_and_month_a_page_at_a_time(user):
    facts = [f"Fact {days}" for days in range(1, 46)]
    user.write(*(memory(fact, days) for days, fact in enumerate(facts, 1)))
    user.write(memory("Bees swarm in May", 100), name="memory/bees.md")
    user.open()
    user.lists(*facts[:20])
    user.click("Next")
    user.lists(*facts[20:40])
    user.click("Next")
    user.lists(*facts[40:], "Bees swarm in May")
    assert not user.app.visible("Next")[0].isEnabled()
    user.pick("Month", "November 2026")
    user.lists(*facts[34:])
    user.pick("Show", "Bees (1)")
    user.lists("Bees swarm in May")
    user.write(memory("Hens lay daily"), name="memory/hens.md")
    user.until(lambda: user.find("Show").findText("Hens (1)", Qt.MatchFlag.MatchContains) >= 0)
    user.pick("Month", "January 2027")
    user.sees("Nothing from January 2027")
    (user.agent.own / "memory/bees.md").unlink()
    user.until(lambda: sorted(user.listed()) == [*facts[:3], "Hens lay daily"])


def test_outside_edits_show_at_once_and_spare_a_correction_in_progress(user):
    user.write(memory("I live in Leeds", 3))
    user.open()
    user.click("Correct: I live in Leeds")
    user.find("Corrected memory").setPlainText("I live in York")
    note = user.write(memory("Bees swarm in May"), name="memory/new/bees.md")
    user.lists("Bees swarm in May", "I live in Leeds")
    note.write_text(note.read_text().replace("May", "June"))
    user.lists("Bees swarm in June", "I live in Leeds")
    assert user.find("Corrected memory").hasFocus()
    user.click("Save")
    user.lists("I live in York", "Bees swarm in June")
    assert [(each.text, each.replaces) for each in user.stored()] == [
        ("I live in York", "I live in Leeds")
    ]


def test_a_correction_is_not_lost_when_its_memory_goes(user, qtbot):
    file = user.write(memory("I live in Leeds"))
    user.open()
    user.click("Correct: I live in Leeds")
    file.write_text(memory("Other").written())
    user.lists("I live in Leeds", "Other")
    user.enter("Corrected memory", "I live in York")
    user.sees("That memory no longer exists.")
    qtbot.keyClick(user.find("Corrected memory"), Qt.Key.Key_Escape)
    user.lists("Other")


def test_correcting_what_was_said_leaves_the_chat_as_it_was(user):
    user.chat("My kayak is red")
    user.open()
    user.pick("Show", "Past chats (2)")
    user.click("Correct: My kayak is red")
    user.sees("The original stays as it is.")
    user.enter("Corrected memory", "My kayak is blue")
    user.pick("Show", "All memories (1)")
    user.sees("Replaces: My kayak is red")
    assert "My kayak is red" in (user.agent.own / "CONVERSATION_HISTORY.md").read_text()


def test_tab_goes_down_the_page_whenever_its_parts_were_made(user, qtbot):
    user.write(memory("Older", 2))
    user.open()
    user.lists("Older")
    user.write(memory("Newer"))
    user.lists("Newer", "Older")
    qtbot.keyClick(user.window, Qt.Key.Key_F, Qt.KeyboardModifier.ControlModifier)
    names = []
    for _ in range(11):
        names.append(QApplication.focusWidget().accessibleName())
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
    assert names[:4] == ["Search memory", "Show", "Month", "Forget a phrase…"]
    assert names[4:10] == [
        *("Open MEMORY.md", "Correct: Newer", "Forget: Newer"),
        *("Open MEMORY.md", "Correct: Older", "Forget: Older"),
    ]
    assert names[10].startswith("Download")


def test_the_smallest_window_has_room_for_it_and_for_seven_pages(user):
    user.write(memory("x" * 900, origin="y" * 300), name=f"memory/{'z' * 200}.md")
    user.open()
    user.window.resize(user.window.minimumSize())
    user.click("Add a memory")
    user.until(user.listed)
    user.app.settle()
    assert user.window.centralWidget().minimumSizeHint().height() <= user.window.height()
    assert user.find("Chats").height() >= 64
    assert user.find("Settings").height() >= user.find("Settings").sizeHint().height()
    for each in user.app.visible():
        if isinstance(each, QAbstractButton | QComboBox):
            assert each.mapTo(user.window, QPoint(each.width(), 0)).x() <= user.window.width()
