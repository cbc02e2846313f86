"""Cards, the Tasks page and the Permissions settings, as a user meets them."""

import json
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from sidekin.home.settings import SettingsFile
from sidekin.ui.cards import approval
from sidekin.ui.clipboard import WindowClipboard
from sidekin.ui.opening import open_button
from tests.support.scratch_home import use_scratch_home

PLAN = ("task_plan", {"requirements": ["Names a price"], "steps": ["Look it up", "Write it"]})


@pytest.fixture
def home(tmp_path, monkeypatch, window, screen):
    screen.session.wanted.connect(window.go_to)
    return use_scratch_home(tmp_path / "user", monkeypatch).path


def test_a_move_is_shown_approved_and_undone_and_a_reopened_chat_shows_the_same(
    screen, window, server, home
):
    (home / "a.txt").write_text("mine")
    server.reply(calls=[("move_files", {"paths": ["~/a.txt"], "destination": "~/<b>Old"})])
    server.reply("Moved it.")
    screen.say("Move it")
    screen.sees("Move 1 item to ~/<b>Old")
    assert screen.find("Details").toPlainText() == "From your home folder to ~/<b>Old:\n• a.txt"
    screen.until(lambda: screen.session.approvals)
    screen.say("yes")
    screen.sees("Answer the card above first")
    chat = window.chat.conversation_id
    window.chat.new_chat()
    screen.click("Show me")
    screen.click("Allow")
    screen.sees("Moved it.")
    assert "No action taken" not in screen.text()
    assert (home / "<b>Old/a.txt").exists()

    window.chat.new_chat()
    screen.until(lambda: not screen.visible("Undo"))
    window.chat.open(chat)
    screen.find("Allowed: Move 1 item to ~/<b>Old")
    (home / "a.txt").write_text("another")
    screen.click("Undo")
    screen.until(lambda: [w for w in screen.visible() if w.property("kind") == "error"])
    (home / "a.txt").unlink()
    screen.click("Undo")
    screen.sees("Undone")
    assert (home / "a.txt").read_text() == "mine"


def test_one_action_on_several_things_is_asked_as_one_list(screen, server, home, paths):
    (paths.workspace / "notes.txt").write_text("Call Jo, pay the rent")
    to_dos = [("add_todo", {"title": title}) for title in ("Call Jo", "Pay rent")]
    server.script(("read_file", {"path": "notes.txt"}), to_dos)
    screen.say("Make to-dos of notes.txt")
    screen.sees("Save a to-do (2 in all)")
    assert screen.find("Details").toPlainText() == "• Call Jo\n• Pay rent"
    screen.sees("It has read notes.txt")


def test_an_empty_promise_and_a_failed_step_are_visible(screen, server, home):
    server.reply("Je vous le rappellerai à 17 h.")
    screen.ask("Rappelle-moi", "17 h")
    screen.sees("No action taken")
    server.reply(calls=[("read_file", {"path": "gone.txt"})])
    server.reply("Sorry.")
    screen.ask("Read it", "Sorry.")
    screen.sees("gone.txt does not exist.")


def test_a_grant_is_listed_and_revoked_and_limits_are_saved(screen, window, server, home, paths):
    (home / "Documents").mkdir()
    server.reply(calls=[("list_files", {"folder": "~/Documents"})])
    server.reply("Empty.")
    screen.say("Look")
    screen.click("Always allow")
    screen.sees("Empty.")
    screen.click("Settings")
    screen.click("Permissions")
    screen.click("Revoke: Read ~/Documents")
    screen.sees("Nothing yet")
    screen.find("Steps").setValue(7)
    screen.until(lambda: SettingsFile(paths).read().agent.most_steps == 7)
    address = screen.find("Your own SearXNG server")
    screen.qtbot.keyClicks(address, "http://localhost:8080")
    screen.qtbot.keyClick(address, Qt.Key.Key_Return)
    screen.until(lambda: SettingsFile(paths).read().agent.search_address == "http://localhost:8080")


def test_a_task_is_started_changed_and_accepted_on_the_tasks_page(screen, server, home):
    server.reply("{}")
    server.reply(reasoning="First a plan.", calls=[PLAN])
    server.reply(calls=[("write_file", {"path": "price.md", "content": "42"})])
    server.reply(calls=[("read_file", {"path": "~/prices.txt"})])
    screen.click("Tasks")
    screen.find("New task").setText("Price a kettle")
    screen.click("Start")
    screen.sees("Needs approval")
    screen.click("Details of Price a kettle")
    for words in ("Look it up", "Names a price", "price.md", "4 of 7: Execute", "100 tokens"):
        screen.sees(words)
    for text in ("Draft.", "It is 42.", "Draft.", "It is 49 euros."):
        server.reply(text)
    screen.click("Don’t allow")
    screen.click("Request changes")
    screen.find("What should change?").setText("In euros")
    screen.click("Reply")
    screen.sees("49 euros")
    screen.click("Accept")
    screen.find("Save as a skill")
    screen.click("Steps")
    screen.sees("In euros")
    assert not screen.visible("Regenerate")


def test_a_skill_is_suggested_and_its_task_can_be_stopped_from_the_chat(
    screen, window, server, home
):
    screen.until(lambda: window.chat.composer.skills)
    screen.say("/tidy")
    assert window.chat.composer.text == "/tidy-folder "
    server.reply("Looking", hold=True)
    screen.say("/tidy-folder my desk")
    screen.click("Stop task")
    screen.sees("Stopped")


def test_the_todo_list_follows_the_file_and_a_mission_can_be_added(screen, home, paths):
    file = paths.agent_files / "tasks.json"
    screen.click("Tasks")
    screen.click("To-dos")
    screen.find("New to-do").setText("Call the vet")
    screen.click("Add")
    screen.click("Done: Call the vet")
    screen.find("Remove Call the vet")
    assert json.loads(file.read_text())["tasks"][0]["status"] == "done"
    file.write_text(file.read_text().replace("the vet", "the bank"))
    screen.sees("Call the bank")
    screen.click("Missions")
    screen.find("New mission").setText("Find a flat")
    screen.click("Add")
    screen.find("Work on it")
    assert (paths.workspace / "missions/find-a-flat/INDEX.md").exists()


def test_a_request_is_reworded_and_can_be_put_back(screen, window, server):
    server.reply("List five quick dinners.")
    window.chat.composer.fill("dinner?")
    screen.click("Improve my request")
    screen.until(lambda: window.chat.composer.text == "List five quick dinners.")
    screen.click("Put mine back")
    assert window.chat.composer.text == "dinner?"


def test_the_clipboard_is_read_and_written_once_allowed(screen, server, home):
    clipboard = WindowClipboard(screen.session.bridge)
    screen.core(lambda assistant: assistant.take_charge(clipboard))
    QGuiApplication.clipboard().setText("copied words")
    server.reply(calls=[("task_start", {"instruction": "Shout it"})])
    server.reply('{"action_sets": ["clipboard"]}')
    server.reply(calls=[("read_clipboard", {}), ("write_clipboard", {"text": "COPIED"})])
    server.reply("Shouted.")
    screen.say("Shout what I copied")
    screen.click("Allow")
    screen.sees("Shouted.")
    assert "copied words" in str(server.requests[-1].body)
    assert QGuiApplication.clipboard().text() == "COPIED"


@pytest.mark.parametrize("name", ["run.sh", "a.desktop", "a.exe", "page.html", "Makefile"])
def test_a_file_that_could_run_is_only_shown_in_its_folder(qapp, name):
    assert open_button(name).text() == "Show in folder"
    assert open_button("notes.TXT").text() == "Open"


def test_a_long_command_shows_whole_and_a_fresh_card_cannot_be_allowed(
    screen, window, server, home, monkeypatch
):
    timers = []
    held = SimpleNamespace(singleShot=lambda pause, owner, arm: timers.append((pause, owner, arm)))
    monkeypatch.setattr(approval, "QTimer", held)
    command = "echo checking the prices && " * 12 + "rm -r reports"
    server.reply(calls=[("task_start", {"instruction": "Check"})])
    server.reply("{}")
    server.reply(calls=[("run_command", {"command": command})])
    screen.say("Check")
    allow = screen.until(lambda: screen.visible("Allow"))[0]
    assert not allow.isEnabled()
    ((pause, arm),) = ((pause, arm) for pause, owner, arm in timers if owner is allow)
    assert pause > QApplication.doubleClickInterval()
    arm()
    screen.find("Allow")
    (box,) = (each for each in screen.visible("Details") if hasattr(each, "toPlainText"))
    assert box.verticalScrollBar().maximum() == 0
    screen.sees("Needs approval")

    server.reply("Not checked.")
    screen.qtbot.keyClick(window.chat, Qt.Key.Key_J, Qt.KeyboardModifier.ControlModifier)
    screen.qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Return)
    screen.sees("Not checked.")
    assert window.focusWidget() is window.chat.composer.editor
