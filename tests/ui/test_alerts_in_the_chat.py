"""The strip that shows what rings, jobs' chats, and the card that asks which time is meant."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from PySide6.QtCore import QRect, Qt

from sidekin.agent.chat import AsTask
from sidekin.agent.drafts import Draft
from sidekin.core.events import RunSettled
from sidekin.ui.desktop.ringing import until_tomorrow
from tests.support.calendar_page import CalendarUser, january
from tests.support.site_server import SiteServer


def pick(running, button, words):
    menu = running.find(button).menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == words).trigger()


def run_job(running, job_id):
    def ends():
        return sum(isinstance(event, RunSettled) for event in running.events)

    before = ends()
    running.core(lambda assistant: assistant.calendar.run_now(job_id))
    running.until(lambda: ends() > before)
    running.sleep(seconds=1)


@pytest.mark.parametrize(
    ("words", "minutes"), [("", 10), ("For 1 hour", 60), ("Until this time tomorrow", 1440)]
)
def test_a_snoozed_reminder_comes_back_until_it_is_done(running, words, minutes):
    running.open()
    running.remind("Call <the> vet & co")
    running.sleep(minutes=1)
    running.sees("Call <the> vet & co")
    assert running.tray.state == "needs you"
    pick(running, "Snooze for longer", words) if words else running.click("Snooze")
    running.until(lambda: not running.visible("Done"))
    running.sleep(minutes=minutes - 1)
    assert (running.ringing, running.tray.state) == ([], "ready")
    running.sleep(minutes=1)
    running.find("Done").setFocus()
    running.qtbot.keyClick(running.find("Done"), Qt.Key.Key_Return)
    running.until(lambda: not running.visible("Done"))
    assert running.find("Message").hasFocus()
    running.sleep(days=2)
    assert running.ringing == []


def test_tomorrow_keeps_the_time_on_the_wall_when_the_clocks_change():
    eve = datetime(2027, 3, 27, 9, tzinfo=ZoneInfo("Europe/Berlin"))
    assert until_tomorrow(eve) == timedelta(hours=23)


def test_several_are_shown_in_turn_and_a_double_click_finishes_only_one(running, qtbot):
    for number, text in enumerate(["Oldest " + "word " * 390 + "end", "Middle", "Newest"], 1):
        running.remind(text, hours=number)
    running.sleep(days=1)
    popup = running.stage.popup
    popup.show_by(QRect(0, 0, 10, 10))
    running.sees("Was due Monday 4 January 2027 at 12:30")
    pick(running, "and 2 more", "Middle")
    running.find("Reminder: Middle")
    done = running.find("Done")
    qtbot.mouseClick(done, Qt.MouseButton.LeftButton)
    running.find("Reminder: Newest")
    qtbot.mouseDClick(done, Qt.MouseButton.LeftButton)
    qtbot.mouseRelease(done, Qt.MouseButton.LeftButton)
    running.settle()
    assert len(running.ringing) == 2
    running.click("Done")
    running.click("Show all")
    assert running.find("Show all").parent().text.endswith("word end")
    running.settle()
    assert popup.minimumSizeHint().width() <= 420


def test_news_rings_until_its_chat_is_seen_dismissed_or_deleted(running):
    running.open()
    running.diary.write_job("brief", permission_tier=1)
    running.diary.script_run(summary="It will **rain**.")
    run_job(running, "brief")
    running.sees("It will rain.")
    running.click("Open")
    running.sees("From: Brief")
    running.until(lambda: not running.ringing)

    running.diary.script_run(chooses=False)
    run_job(running, "brief")
    assert running.ringing == ["Brief"]
    assert running.stage.window.chat.title == "Brief"  # Though the new run took its place.
    running.click("Dismiss")
    running.until(lambda: not running.ringing)

    running.diary.script_run(chooses=False)
    run_job(running, "brief")
    (alert,) = running.session.ringing.alerts
    running.core(lambda assistant: assistant.conversations.delete(alert.chat_id))
    running.until(lambda: not running.ringing)


def test_a_notice_opens_the_calendar(running):
    running.open()
    wanted = []
    running.session.ringing.wanted.connect(wanted.append)
    running.choose("schedule", local_tokens_a_day=10)
    running.diary.write_job("brief")
    running.core(lambda assistant: assistant.calendar.run_now("brief"))
    running.sees("Background work is paused for today")
    running.click("Open")
    running.until(lambda: not running.ringing)
    assert wanted == ["calendar"]


def test_a_hidden_run_joins_the_list_when_its_chat_is_opened(running, server):
    running.diary.write_job("quiet", permission_tier=0)
    server.reply("{}", hold=True)
    running.core(lambda assistant: assistant.calendar.run_now("quiet"))
    (task_id,) = running.until(lambda: running.session.tasks)
    assert not running.core(lambda assistant: assistant.conversations.search())
    running.open(f"task:{task_id}")
    running.click("Open its chat")
    running.until(lambda: [c.title for c in running.session.conversations.values()] == ["Quiet"])


def test_a_job_that_asks_is_pointed_to_once(running):
    running.open()
    running.diary.write_job("careful", permission_tier=2)
    run_job(running, "careful")
    running.sees("Approval needed: Careful")
    assert "Another chat" not in running.text()
    running.click("Dismiss")
    running.sees("Another chat is waiting for your approval.")


def test_a_task_that_asks_which_time_is_not_said_to_need_approval(running, server):
    running.open()
    server.reply(calls=[("remind", {"text": "Tablets", "when": "every day at 8"})])
    draft = Draft(running.stage.window.chat.conversation_id, "Remind me every day at 8")
    task = AsTask("simple", "", ("schedule",))
    running.core(lambda assistant: assistant.chat.send(draft, task=task))
    running.sees("Has a question")
    assert "Needs approval" not in running.text()


@pytest.mark.parametrize("picks", [True, False])
def test_a_card_asks_which_time_is_meant(running, server, picks):
    window = running.open()
    server.reply(calls=[("remind", {"text": "Tablets", "when": "every day at 8"})])
    server.reply("As you wish.")
    running.say("Remind me every day at 8")
    running.sees("When should I remind you? “Tablets”")
    assert not running.visible("Allow")
    window.chat.new_chat()
    running.sees("Another chat is waiting for your answer.")
    running.click("Show me")
    evening = "Every day at 20:00. Next: Today, Monday 4 January 2027, at 20:00"
    running.click(evening if picks else "None of these")
    running.find(f"You chose: {evening}" if picks else "You chose none of these")
    running.sees("As you wish.")
    assert ("20:00" in running.diary.file.read_text()) is picks
    if picks:
        running.sees(f"Reminder set: Tablets. {evening}")
        running.click("Undo")
        running.until(lambda: "Tablets" not in running.diary.file.read_text())


def see_a_change(running, **keys):
    with SiteServer() as site:
        running.diary.write_job("shop", "Look!", watch=site.page("/p", "<p>40</p>"), **keys)
        running.core(lambda assistant: assistant.scheduler.run_due())
        site.page("/p", "<p>35 [sale]</p>")
        running.clock.advance(minutes=30)
        running.core(lambda assistant: assistant.scheduler.run_due())


def test_a_watch_with_fixed_text_shows_what_changed(running):
    running.open()
    see_a_change(running, action="injection")
    running.sees("New · 35 [sale] · Gone · 40")


def test_the_calendar_shows_a_change_without_its_markup(running, server):
    server.script({"summary": "It fell."})
    see_a_change(running)
    user = CalendarUser(running)
    user.open()
    spots = (each for each in user.view.spots if each.entry and each.day == january(4))
    user.click_at(next(each for each in spots if each.entry.at.hour == 10).area.center())
    running.sees("It fell.\nNew\n35 [sale]")
