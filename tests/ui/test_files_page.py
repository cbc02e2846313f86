"""The Files page: saving, history, outside edits, files in trouble, and the logs."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QScrollArea

from sidekin.assistant import Assistant
from sidekin.home.formats.catalogue import CATALOGUE, FileKind
from sidekin.home.paths import bundled
from sidekin.ui.bridge import Bridge
from sidekin.ui.session import Session
from sidekin.upkeep.editing import LARGEST_LOG_PAGE
from tests.support.editors import Editors
from tests.support.screen import Screen

TEXT = "Text of the file"
NOTES = "one\r\ntwo\r\nthree\r\nfour\r\nfive"


@pytest.fixture
def editors(screen, paths):
    return Editors(screen, paths)


def test_every_file_opens_from_the_sidebar_and_fits_the_smallest_window(screen, window, paths):
    before = {path: path.read_bytes() for path in paths.agent_files.glob("*.*")}
    window.resize(window.minimumSize())
    screen.click("Files")
    screen.until(lambda: any(each.width() < 450 for each in screen.visible("About you")))
    for file in CATALOGUE:
        screen.click(file.title)
        screen.sees(file.when_read[1:])
        if file.kind is not FileKind.LOG:
            screen.until(lambda: screen.visible(TEXT) or window.files.findChildren(QScrollArea)[1:])
            screen.core(lambda assistant: assistant.editing.read("SOUL.md"))
            assert not screen.visible("Discard")
        assert window.files.minimumSizeHint().width() <= window.files.width()
        for widget in filter(window.files.isAncestorOf, screen.visible()):
            if isinstance(widget, QScrollArea):
                assert widget.widget().width() <= widget.viewport().width(), file.name
            if isinstance(widget, QAbstractButton) and widget.focusPolicy():
                assert widget.accessibleName(), file.name
        screen.click("All files")
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_ctrl_s_saves_what_was_typed_and_not_a_byte_more(screen, editors, encoding):
    text = "# Notes\r\n\r\nA\xa0b\u2028c\u2029d  \rlast"
    editors.open("HANDOFF.md", text.encode(encoding))
    editors.append(TEXT, " word")
    editors.press(Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    screen.sees("Saved")
    assert (editors.folder / "HANDOFF.md").read_bytes() == f"{text} word".encode(encoding)


def test_unsaved_edits_outlast_leaving_the_file_and_quitting(qtbot, screen, editors, paths):
    editors.open("HANDOFF.md", "Notes")
    editors.append(TEXT, " so far")
    editors.open("FORMAT.md")
    editors.fill("Highlight", "#12")
    screen.session.bridge.close()
    editors.page.close()
    assert editors.read("HANDOFF.md") == "Notes"

    bridge = Bridge(lambda: Assistant(paths))
    try:
        again = Editors(Screen(qtbot, Session(bridge)), paths)
        again.screen.until(lambda: again.screen.text().count("Not saved") == 2)
        again.open("FORMAT.md")
        again.shows("Highlight", "#12")
        again.open("HANDOFF.md")
        again.shows(TEXT, "Notes so far")
        again.save()
        assert again.read("HANDOFF.md") == "Notes so far"
        again.screen.click("All files")
        again.screen.until(lambda: again.screen.text().count("Not saved") == 1)
    finally:
        bridge.close()


def test_discarding_can_be_undone(screen, editors):
    editors.open("HANDOFF.md", "Notes")
    editors.append(TEXT, " so far")
    screen.click("Discard")
    assert (editors.value(TEXT), editors.has_edits) == ("Notes", False)
    screen.click("Undo")
    editors.shows(TEXT, "Notes so far")


def test_an_outside_edit_appears_even_if_saved_by_renaming(screen, editors):
    editors.open("SOUL.md")
    for name in ("Basil", "Juniper"):
        editors.write("draft", f"## Personality\n- **Name:** {name}\n")
        (editors.folder / "draft").replace(editors.folder / "SOUL.md")
        editors.shows("Its name", name)
    assert not editors.has_edits


def test_edits_to_different_lines_are_both_kept_and_wait_to_be_saved(screen, editors):
    editors.open("HANDOFF.md", NOTES)
    editors.append(TEXT, "!")
    editors.write("HANDOFF.md", theirs := NOTES.replace("one", "ONE"))
    editors.shows(TEXT, f"{theirs}!")
    assert editors.read("HANDOFF.md") == theirs
    editors.save()
    assert editors.read("HANDOFF.md") == f"{theirs}!"


def test_a_save_that_clashes_overwrites_nothing_and_asks_about_each_place(screen, editors):
    editors.open("HANDOFF.md", NOTES)
    editors.append(TEXT, "!")
    editors.press(Qt.Key.Key_Home, Qt.KeyboardModifier.ControlModifier)
    editors.press("?")
    editors.write("HANDOFF.md", theirs := NOTES.replace("one", "ONE").replace("five", "FIVE"))
    screen.click("Save")  # Sooner than the change is noticed.
    screen.sees("1 of 2")
    assert screen.find("Your version").toPlainText() == "?one"
    assert screen.find("The other version").toPlainText() == "ONE"
    screen.click("Keep mine")
    screen.click("Back")
    screen.click("Keep the other")
    screen.click("Keep both")
    assert editors.read("HANDOFF.md") == theirs
    editors.save()
    assert editors.read("HANDOFF.md") == "ONE\r\ntwo\r\nthree\r\nfour\r\nfive!\r\nFIVE"


def test_a_clash_with_an_edit_made_while_away_is_found_on_return(screen, editors):
    editors.open("SOUL.md")
    editors.fill("Its name", "Juniper")
    editors.open("SOUL.md", editors.read("SOUL.md").replace("Sidekin", "Basil"))
    screen.click("Compare and choose")
    screen.click("Keep mine")
    editors.save()
    screen.until(lambda: screen.session.agent_name == "Juniper")


def test_history_shows_the_difference_and_restores_and_reset_can_be_taken_back(screen, editors):
    editors.open("HANDOFF.md", original := NOTES.encode("utf-16"))
    editors.append(TEXT, "!")
    screen.click("Reset to template")
    screen.click("Reset")
    screen.sees("Save or discard your changes first")
    editors.save()
    screen.click("History")
    screen.sees("− five!\n+ five")
    assert "one" not in screen.find("Differences").toPlainText()
    screen.click("Restore this version")
    screen.sees("− five\n+ five!")
    assert (editors.folder / "HANDOFF.md").read_bytes() == original

    screen.click("Reset to template")
    screen.click("Reset")
    screen.sees("+ three")
    assert editors.read("HANDOFF.md") == (bundled("templates") / "HANDOFF.md").read_text("utf-8")
    screen.click("Restore this version")
    screen.until(lambda: (editors.folder / "HANDOFF.md").read_bytes() == original)


def test_a_problem_leads_to_its_line_and_goes_when_mended(screen, editors):
    editors.open("tasks.json", '{\n"tasks": [\n}')
    screen.click("Line 3")
    assert screen.find(TEXT).textCursor().blockNumber() == 2
    editors.press("]")
    screen.until(lambda: not screen.visible("Line 3"))


def test_the_token_cost_follows_the_text_of_files_that_are_sent_whole(screen, editors):
    editors.open("TASKS.md", "x" * 350)
    screen.sees("about 100 tokens")
    editors.append(TEXT, "y" * 7)
    screen.sees("about 102 tokens")


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"ok\ncaf\xe9", "not Unicode text (see line 2)"), (b"x\n" * 2**20, "too large to edit")],
    ids=["not Unicode", "too large"],
)
def test_a_file_that_cannot_be_edited_says_why_and_can_be_reset(
    screen, editors, paths, content, message
):
    editors.open("AGENTS.md", content)
    screen.sees(message)
    assert not editors.has_edits
    screen.click("Reset to template")
    screen.click("Reset")
    editors.shows("Section 1 title", "Communication Rules")
    assert [path.read_bytes() for path in (paths.revisions / "AGENTS.md").iterdir()] == [content]


def test_a_missing_file_can_start_again_and_unsaved_edits_outlive_it(screen, editors):
    (editors.folder / "HANDOFF.md").unlink()
    editors.open("HANDOFF.md")
    screen.click("Start from the template")
    editors.fill(TEXT, "Mine")
    (editors.folder / "HANDOFF.md").unlink()
    screen.sees("HANDOFF.md is missing")
    editors.save()
    assert editors.read("HANDOFF.md") == "Mine"
    assert "is missing" not in screen.text()


def test_a_save_that_fails_says_so_and_keeps_the_edits(screen, editors, paths):
    (paths.revisions / "HANDOFF.md").write_text("In the way of its history")
    editors.open("HANDOFF.md", "Notes")
    editors.append(TEXT, "!")
    screen.click("Save")
    screen.sees("could not be saved")
    assert (editors.value(TEXT), editors.read("HANDOFF.md")) == ("Notes!", "Notes")


@pytest.mark.parametrize("length", [100, 50_000])
def test_a_10_mib_log_is_shown_a_page_at_a_time_and_searched_whole(screen, editors, length):
    def entries():
        return screen.find("Entries").toPlainText()

    last = 10 * 2**20 // length
    stamp = "[2027/01/04 09:30:00] [action]:"
    lines = (f"{stamp} number {n}.".ljust(length, "x") for n in range(last + 1))
    editors.open("EVENT.md", "\n".join(lines))
    screen.until(lambda: entries().startswith(f"{stamp} number {last}."))
    assert len(entries()) < LARGEST_LOG_PAGE * 1.1
    assert screen.find("Entries").isReadOnly()
    following = last - entries().count(stamp)
    screen.click("Older")
    screen.until(lambda: entries().startswith(f"{stamp} number {following}."))
    editors.fill("Search this record", "NUMBER 7.")
    screen.until(lambda: entries().startswith(f"{stamp} number 7."))
    with (editors.folder / "EVENT.md").open("a") as log:
        log.write(f"\n{stamp} again number 7.\n")
    screen.until(lambda: entries().startswith(f"{stamp} again"))


def test_the_keyboard_opens_a_file_passes_through_it_and_comes_back(screen, editors):
    screen.find("App style").setFocus()
    editors.press(Qt.Key.Key_Return)
    screen.find("Primary")
    screen.find("All files").setFocus()
    passed = []
    for _ in range(150):
        editors.press(Qt.Key.Key_Tab)
        passed.append(QApplication.focusWidget().accessibleName())
        if passed[-1] == "All files":
            break
    wanted = ["Form", "Pick Primary", "Primary", "Font", "Optional rule 1 applies"]
    wanted += ["Optional rule 8", "Custom rule 1", "Enforced rule 1", "All files"]
    assert [name for name in passed if name in wanted] == wanted
    editors.press(Qt.Key.Key_Return)
    assert QApplication.focusWidget().accessibleName() == "App style"
    assert not screen.visible("Discard")


def test_the_file_of_jobs_leads_to_the_calendar(qtbot, screen, editors):
    editors.open("PROACTIVE.md")
    with qtbot.waitSignal(screen.session.wanted) as asked:
        screen.click("Edit in Calendar")
    assert asked.args == ["calendar"]
