"""What is announced while a chat is out of sight, and when it is withdrawn, on a real server."""

import pytest
from PySide6.QtWidgets import QWidget

from sidekin.agent.chat import AsTask
from sidekin.agent.drafts import Draft
from sidekin.core.messages import new_conversation_id
from sidekin.home.settings import DesktopOptions
from sidekin.ui.desktop.announcer import Announcer
from sidekin.ui.desktop.notification import Notification
from sidekin.ui.desktop.notifier import Notifier
from sidekin.ui.desktop.stage import Stage
from sidekin.ui.tray import Tray
from sidekin.upkeep.profiles import ModelChoice

PLAN = ("task_plan", {"requirements": ["Names a price"], "steps": ["Write it"]})
CHAT = new_conversation_id()


@pytest.fixture
def notifier(screen, dunst, server):
    screen.core(lambda assistant: assistant.profiles.save(ModelChoice(server.profile())))
    notifier = Notifier(screen.session, Tray(screen.session))
    yield notifier
    notifier.close()


@pytest.fixture
def stage(screen, notifier, paths):
    stage = Stage(screen.session, Tray(screen.session), paths.home / "window.ini")
    screen.session.wanted.connect(stage.show)
    Announcer(screen.session, stage, notifier)
    return stage


def send(screen, text, task=None):
    screen.core(lambda assistant: assistant.chat.send(Draft(CHAT, text), task=task))


def finish(screen):
    screen.core(lambda assistant: assistant.chat.wait())
    screen.core(lambda assistant: assistant.settings())  # The reply's chat is looked up first.


def choose(screen, **changes):
    update = {"desktop": DesktopOptions(**changes)}
    screen.core(lambda a: a.change_settings(lambda settings: settings.model_copy(update=update)))
    screen.until(lambda: screen.session.settings.desktop == update["desktop"])


def everything_so_far(screen, notifier, dunst):
    """Notifications arrive in order, so one more shows that no other is on its way."""
    notifier.show(Notification("last", "Last", "", print, discreet_title="Last"))
    screen.until(lambda: dunst.received and dunst.received[-1][0] == "Last")
    return dunst.received[:-1]


def test_a_key_replaces_its_notification_and_each_button_has_its_action(screen, notifier, dunst):
    done = []
    actions = {"Snooze": lambda: done.append("snooze"), "Done": lambda: done.append("done")}
    notifier.show(Notification("vet", "Old", "", print))
    screen.until(lambda: dunst.received)
    notifier.show(Notification("vet", "Call\nthe\0 vet\ud800", "word " * 10**6, print, actions))
    screen.until(lambda: len(dunst.received) == 2 and dunst.on_screen == 1)
    title, body, buttons = dunst.received[1]
    assert (title, body[-5:], len(body), buttons) == ("Call the vet", "word…", 240, {*actions})
    dunst.press("Done")
    screen.until(lambda: done and dunst.on_screen == 0)
    assert done == ["done"]
    notifier.show(Notification("vet", "Again", "", print))
    # It can be taken down only once the server's answer, with its number, has been read.
    screen.until(lambda: dunst.on_screen == 1 and notifier._server._shown["vet"].number)
    notifier.close()
    screen.until(lambda: dunst.on_screen == 0)


def test_a_reply_is_announced_only_out_of_sight_and_until_seen(
    screen, stage, notifier, dunst, server
):
    screen.show(stage.show(f"chat:{CHAT}"))
    server.reply("In sight")
    screen.ask("Hello", "In sight")
    finish(screen)
    other = screen.show(QWidget())
    server.reply("Buried")
    send(screen, "Again")
    screen.until(lambda: dunst.on_screen == 1)
    other.hide()
    screen.show(stage.window)
    screen.until(lambda: dunst.on_screen == 0)
    stage.window.hide()
    server.fail(400, "No such thing")
    send(screen, "Once more")
    finish(screen)
    buried, failed = everything_so_far(screen, notifier, dunst)
    assert (buried, failed[0]) == (("Hello", "Buried", set()), "A reply has failed")


def test_a_task_asks_and_is_accepted_from_its_notification(screen, stage, notifier, dunst, server):
    server.reply(calls=[PLAN])
    server.reply(calls=[("ask_user", {"question": "Which kettle?"})])
    send(screen, "Price a kettle", AsTask("complex", "", ("files",)))
    screen.until(lambda: dunst.received)
    assert dunst.received == [("Question: Price a kettle", "Which kettle?", {"Open"})]
    (task_id,) = screen.session.tasks
    server.reply("Draft.", hold=True)
    server.reply("It is 42.")
    screen.core(lambda assistant: assistant.tasks.tell(task_id, "The red one"))
    screen.until(lambda: dunst.on_screen == 0)
    server.release()
    screen.until(lambda: dunst.on_screen == 1)
    dunst.press("Accept")
    screen.until(lambda: screen.session.tasks[task_id].status == "completed")
    ready = ("Ready for you: Price a kettle", "It is 42.", {"Open", "Accept"})
    assert everything_so_far(screen, notifier, dunst)[1:] == [ready]


def test_silent_and_stopped_work_says_nothing(screen, stage, notifier, dunst, server):
    server.reply("STATUS: silent\nSUMMARY: Nothing new.")
    send(screen, "Check the news", AsTask("background", "", ("files",)))
    finish(screen)
    assert [task.status for task in screen.session.tasks.values()] == ["silent"]
    server.reply("Half a", hold=True)
    send(screen, "Hello")
    screen.until(server.holding.is_set)
    screen.core(lambda assistant: assistant.stop_everything())
    assert everything_so_far(screen, notifier, dunst) == []


def test_a_card_that_no_longer_waits_is_withdrawn(screen, stage, dunst, server):
    server.reply(calls=[("read_file", {"path": "~/notes.txt"})])
    send(screen, "Read my notes")
    screen.until(lambda: dunst.on_screen == 1)
    screen.core(lambda assistant: assistant.stop_everything())
    screen.until(lambda: dunst.on_screen == 0)


def test_the_switches_leave_out_the_content_or_everything(screen, stage, notifier, dunst, server):
    server.otherwise = "A private answer"
    for options in ({"notifications": False}, {"notification_content": False}):
        choose(screen, **options)
        send(screen, "A private question")
        finish(screen)
    assert everything_so_far(screen, notifier, dunst) == [("A reply is ready", "", set())]


def test_a_choice_of_times_is_a_question_that_cannot_be_refused_unseen(
    screen, stage, dunst, server
):
    server.reply(calls=[("remind", {"text": "Tablets", "when": "every day at 8"})])
    send(screen, "Remind me every day at 8")
    question = ("Sidekin has a question", "When should I remind you? “Tablets”", {"Open"})
    assert screen.until(lambda: dunst.received) == [question]
