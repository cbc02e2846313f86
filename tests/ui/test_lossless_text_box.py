"""The text box under every editor changes nothing but what is typed."""

import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QTextCursor

from sidekin.ui.editors.source import SourceEdit

ODD = "a #*\t\0\x0b\x0c\x85\xa0\u2028\ufeff\ufffc\ufffe\u200d😀"
ENDS = ["\n", "\r\n", "\r", "\u2029", "\ufdd0"]
texts = st.text(ODD + "".join(ENDS), max_size=40) | st.text(max_size=40)
files = st.lists(st.tuples(st.text(ODD, max_size=4), st.sampled_from(ENDS)), min_size=3, max_size=9)
one_box = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def box(qtbot, theme):
    qtbot.addWidget(box := SourceEdit())
    return box


def load(box, text):
    box.show_text("something else")
    box.show_text(text)


def select(box, first, last=None):
    """From the start of one line to the start of another."""
    cursor = QTextCursor(box.document().findBlockByNumber(first))
    if last is not None:
        end = box.document().findBlockByNumber(last).position()
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
    box.setTextCursor(cursor)


@one_box
@given(text=texts)
def test_typing_at_the_end_adds_just_that_and_undo_takes_it_back(qtbot, box, text):
    load(box, text)
    box.moveCursor(QTextCursor.MoveOperation.End)
    qtbot.keyClicks(box, "z")
    assert box.text() == text + "z"
    box.undo()
    assert box.text() == text


@one_box
@given(lines=files, data=st.data())
def test_untouched_lines_keep_every_character_through_several_edits(qtbot, box, lines, data):
    lines = [f"{text}{number}{end}" for number, (text, end) in enumerate(lines)]
    original = "".join(lines)
    newline = next(iter(re.findall(r"\r\n|\r|\n", original)), "\n")
    load(box, original)
    for step in range(3):
        at = data.draw(st.integers(0, len(lines) - 1))
        action = data.draw(st.sampled_from(["type", "paste", "delete"]))
        select(box, at, at + 1 if action == "delete" else None)
        if action == "type":
            qtbot.keyClicks(box, "z")
            lines[at] = "z" + lines[at]
        elif action == "paste":
            pasted = QMimeData()
            pasted.setText(f"new {step}\r\n")
            box.insertFromMimeData(pasted)
            lines.insert(at, f"new {step}{newline}")
        else:
            qtbot.keyClick(box, Qt.Key.Key_Delete)
            del lines[at]
        assert box.text() == "".join(lines)
    for _ in range(3):
        box.undo()
    assert box.text() == original


def test_of_several_blank_lines_the_one_that_was_deleted_goes(qtbot, box):
    load(box, "a\n\r\n\n\r\nb")
    select(box, 1, 2)
    qtbot.keyClick(box, Qt.Key.Key_Delete)
    assert box.text() == "a\n\n\r\nb"


def test_dragging_a_line_leaves_those_that_it_passes_alone(box):
    load(box, "a\nb\r\nc\rd\n")
    select(box, 0, 1)
    cursor = box.textCursor()
    cursor.beginEditBlock()
    cursor.removeSelectedText()
    cursor.movePosition(QTextCursor.MoveOperation.End)
    cursor.insertText("a\n")
    cursor.endEditBlock()
    assert box.text() == "b\r\nc\rd\na\n"


def test_showing_text_is_not_an_edit(qtbot, box):
    with qtbot.assertNotEmitted(box.edited, wait=20):
        box.show_text("# Title\r\n\xa0")
