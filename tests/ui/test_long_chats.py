"""A chat is drawn in slices, and nothing is seen of that."""

from functools import partial
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QTimer
from PySide6.QtTest import QSignalSpy
from PySide6.QtWidgets import QWidget
from shiboken6 import delete

from sidekin.core import events
from sidekin.core.messages import Message
from sidekin.ui import slices
from sidekin.ui.chat import gaps, row_column
from sidekin.ui.chat.message_list import MessageList
from sidekin.ui.chat.rows import ReplyRow
from sidekin.ui.chat.text import TextView
from sidekin.ui.slices import Slices


def page(first, count=6):
    roles = ("assistant", "user")
    return [
        Message(roles[number % 2], f"Message {number}\n\n```python\nx = 1\n```", id=number)
        for number in range(first, first + count)
    ]


class Paintings(QObject):
    """What was in view each time that the list was painted: its texts, and how far down."""

    def __init__(self, chat):
        super().__init__(chat)
        self.chat, self.seen = chat, []
        chat.widget().installEventFilter(self)

    def now(self):
        tops = {
            each.toPlainText().split("\n")[0].strip(): each.mapTo(self.chat, QPoint()).y()
            for each in self.chat.findChildren(TextView)
            if each.isVisible() and not each.visibleRegion().isEmpty()
        }
        return {text: top for text, top in tops.items() if text.startswith("Message")}

    def eventFilter(self, watched, event):  # noqa: N802
        if event.type() == QEvent.Type.Paint:
            self.seen.append(self.now())
        return False


@pytest.fixture
def chat(screen, monkeypatch):
    monkeypatch.setattr(slices, "SLICE_SECONDS", 0)  # A step to each slice.
    monkeypatch.setattr(row_column, "GROUP_ROWS", 4)
    chat = MessageList(screen.session)
    chat.resize(600, 200)
    screen.show(chat).show_messages(page(101))
    finish(screen, chat)
    return chat


def finish(screen, chat):
    screen.until(lambda: not chat._work.is_busy)
    screen.qtbot.wait(20)


def test_another_chat_takes_the_place_of_the_last_all_at_once(screen, chat):
    paintings = Paintings(chat)
    before = paintings.now()
    chat.show_messages(page(201))
    chat.show_messages(page(301))
    finish(screen, chat)
    after = paintings.now()
    assert "Message 106" in before
    assert "Message 306" in after
    screen.until(lambda: after in paintings.seen)
    assert all(each in (before, after) for each in paintings.seen)
    screen.until(lambda: len(chat.findChildren(ReplyRow)) == 3)


def test_earlier_pages_and_a_reply_do_not_move_what_is_being_read(screen, chat):
    bar = chat.verticalScrollBar()
    bar.triggerAction(bar.SliderAction.SliderToMinimum)
    paintings = Paintings(chat)
    before = paintings.now()
    for first in (95, 89):
        chat.prepend(page(first))
        while chat._work.is_busy:
            chat.handle(events.TextDelta("", "More.\n\n" * (len(paintings.seen) % 2)))
            chat.widget().update()
            screen.qtbot.wait(1)
    finish(screen, chat)
    assert "Message 101" in before
    assert [each for each in (*paintings.seen, paintings.now()) if each != before] == []
    rows = [widget.mapTo(chat, QPoint()).y() for _, widget in chat.rows]
    assert len(rows) == 18
    assert rows == sorted(set(rows))


def test_events_count_while_a_chat_is_still_being_opened(screen, chat):
    chat.show_messages(page(201))
    chat.handle(events.MessagesRemoved("", (201, 205, 206)))
    chat.handle(events.MessageAdded("", page(207)[0]))
    chat.handle(events.TextDelta("", "Message 208"))
    finish(screen, chat)
    chat.resize(600, 1500)
    paintings = Paintings(chat)
    tops = screen.until(lambda: len(paintings.now()) == 5 and paintings.now())
    assert sorted(tops, key=tops.get) == [f"Message {n}" for n in (202, 203, 204, 207, 208)]


def test_a_growing_chat_lets_go_of_its_oldest_rows_and_fetches_them_again(
    screen, chat, monkeypatch
):
    monkeypatch.setattr(gaps, "MOST_KEPT", 12)
    wanted, bar = [], chat.verticalScrollBar()
    chat.earlier_wanted.connect(wanted.append)
    for message in page(107, 14):
        chat.handle(events.MessageAdded("", message))
        finish(screen, chat)
    assert [each.id for each in chat.messages] == [*range(109, 121)]
    assert bar.value() == bar.maximum()
    bar.triggerAction(bar.SliderAction.SliderToMinimum)
    assert wanted == [109]
    chat.prepend(page(103))
    finish(screen, chat)
    chat.handle(events.MessageAdded("", page(122)[0]))
    assert len(chat.messages) == 19  # They are being read.


def test_work_that_a_step_starts_ends_first_and_none_outlives_its_owner(screen, monkeypatch):
    monkeypatch.setattr(slices, "SLICE_SECONDS", 0)
    done, owner, doomed = [], QWidget(), QWidget()

    def count(name, inner=None):
        for number in range(2):
            done.append(f"{name}{number}")
            if inner and not number:
                Slices(owner).start(inner)
            yield

    work = Slices(owner)
    work.start(count("replaced"))
    work.start(count("outer", count("inner")))
    Slices(doomed).start(count("doomed"))
    delete(doomed)
    screen.until(lambda: not work.is_busy)
    assert done == ["replaced0", "outer0", "doomed0", "inner0", "inner1", "outer1"]


def test_work_that_starts_on_the_heels_of_a_slice_gets_only_what_that_left(screen, monkeypatch):
    done, owner = [], QWidget()
    monkeypatch.setattr(slices, "time", SimpleNamespace(perf_counter=lambda: len(done)))
    monkeypatch.setattr(slices, "SLICE_SECONDS", 5)
    for name in ("_deadline", "_rested_at"):
        monkeypatch.setattr(slices, name, 0)

    def steps(name, count):
        for _ in range(count):
            done.append(name)
            yield

    Slices(owner).start(steps("first", 3))
    Slices(owner).start(steps("second", 9))
    assert done == ["first"] * 3 + ["second"] * 2
    screen.until(lambda: len(done) == 12)


@pytest.mark.parametrize("does_reply_begin", [True, False])
def test_drawing_gives_way_to_a_request_only_briefly(screen, does_reply_begin):
    bridge, heard = screen.session.bridge, []
    bridge.happened.connect(heard.append)
    bridge._right_of_way.setInterval(60_000)
    posted = [events.MessageAdded("chat", page(1)[0]), events.RunStarted("chat", "")]
    bridge.give_way()
    for event in posted:
        bridge.post(event)
    assert not QSignalSpy(bridge.happened).wait(10)
    if does_reply_begin:
        posted.append(events.TextDelta("chat", "Hello"))
        bridge.post(posted[-1])
    else:
        bridge._right_of_way.setInterval(1)
    screen.until(lambda: heard == posted)


def test_the_window_answers_in_the_middle_of_a_backlog(screen, monkeypatch):
    monkeypatch.setattr(slices, "SLICE_SECONDS", 0)
    done = []
    screen.session.bridge.post(lambda: QTimer.singleShot(0, lambda: done.append("a click")))
    for number in range(5):
        screen.session.bridge.post(partial(done.append, number))
    screen.until(lambda: len(done) == 6)
    assert done == ["a click", *range(5)]


def test_two_conversations_that_write_at_once_share_a_frame(screen):
    bridge, heard = screen.session.bridge, []
    bridge.happened.connect(heard.append)
    for text in "abc":
        bridge.post(events.TextDelta("chat", text))
        bridge.post((events.TextDelta if text == "c" else events.ReasoningDelta)("job", text))
    assert screen.until(lambda: heard) == [
        events.TextDelta("chat", "abc"),
        events.ReasoningDelta("job", "ab"),
        events.TextDelta("job", "c"),
    ]


def test_rows_far_from_the_view_leave_gaps_and_come_back_unseen(screen, chat, monkeypatch):
    monkeypatch.setattr(gaps, "MOST_KEPT", 12)
    monkeypatch.setattr(gaps, "_SCREENS_KEPT", 1)
    bar, paintings = chat.verticalScrollBar(), Paintings(chat)
    at_end = paintings.now()
    chat.prepend(page(77, 24))
    finish(screen, chat)
    height = bar.maximum()
    bar.triggerAction(bar.SliderAction.SliderToMinimum)
    screen.until(lambda: "Message 77" in paintings.now() and len(chat.findChildren(ReplyRow)) < 6)
    assert isinstance(chat.rows[-1][1], gaps.Gap)
    assert (bar.value(), bar.maximum()) == (0, height)
    bar.triggerAction(bar.SliderAction.SliderToMaximum)
    screen.until(lambda: paintings.now() == at_end)


@pytest.fixture
def long_chat(screen, chat, monkeypatch):
    monkeypatch.setattr(gaps, "MOST_KEPT", 12)
    monkeypatch.setattr(gaps, "_SCREENS_KEPT", 1)
    chat.prepend(page(77, 24))
    finish(screen, chat)
    return chat


def scroll_to_top(screen, chat):
    bar = chat.verticalScrollBar()
    bar.triggerAction(bar.SliderAction.SliderToMinimum)
    screen.until(lambda: not chat._gaps.is_busy)


def test_a_row_with_the_focus_or_a_selection_stays_however_far_it_is(screen, long_chat):
    selected, focused = (long_chat.rows[index][1].findChild(TextView) for index in (-3, -1))
    selected.selectAll()
    focused.setFocus()
    scroll_to_top(screen, long_chat)
    assert isinstance(long_chat.rows[-2][1], gaps.Gap)
    assert long_chat.verticalScrollBar().value() == 0
    assert focused.hasFocus()
    assert selected.textCursor().hasSelection()


def test_gaps_are_filled_when_a_taller_window_brings_them_into_view(screen, long_chat):
    scroll_to_top(screen, long_chat)
    assert isinstance(long_chat.rows[8][1], gaps.Gap)
    long_chat.resize(600, 1500)
    paintings = Paintings(long_chat)
    screen.until(lambda: "Message 85" in paintings.now())
