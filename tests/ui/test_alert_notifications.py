"""Reminders and jobs' news as notifications, on a real server."""

from datetime import time

from sidekin.core.events import RunSettled
from sidekin.ui.desktop.notification import Notification

BUTTONS = {"Snooze", "Done"}


def all_received(running, dunst):
    """Notifications arrive in order, so one more shows that no other is on its way."""
    running.settle()
    running.shell.notifier.show(Notification("last", "Last", "", print, discreet_title="Last"))
    running.until(lambda: dunst.received and dunst.received[-1][0] == "Last")
    running.shell.notifier.withdraw("last")
    return [each for each in dunst.received if each[0] != "Last"]


def until_settled(running, count):
    running.until(lambda: sum(isinstance(each, RunSettled) for each in running.events) == count)
    running.sleep(seconds=1)


def test_a_reminder_says_its_words_and_when_it_was_due_and_is_withdrawn(dunst, running):
    running.diary.set_user(timezone="Asia/Kolkata")
    first = running.remind("Buy *2* <b>eggs</b>")
    running.remind(long := "Ask about the boiler. " * 6 + "Today!", hours=1)
    running.sleep(minutes=2)
    running.sleep(days=3)
    assert all_received(running, dunst) == [
        ("Buy *2* <b>eggs</b>", "", BUTTONS),
        ("Reminder. Was due Monday 4 January 2027 at 16:00", long, BUTTONS),
    ]
    running.until(lambda: dunst.on_screen == 2)
    running.core(lambda assistant: assistant.reminders.finish(first.id))
    running.until(lambda: dunst.on_screen == 1)


def test_many_at_once_are_summed_up_and_a_restart_repeats_none(dunst, running):
    for number in range(1, 21):
        running.remind(f"Task {number}", hours=number)
    running.sleep(days=1)
    titles = ["Task 20", "Task 19", "Task 18", "17 more are waiting for you"]
    assert [title for title, _, _ in all_received(running, dunst)] == titles
    running.remind("On time")
    running.sleep(minutes=1)
    running.until(lambda: dunst.on_screen == 5)

    running.stop()
    running.start()
    running.open()
    running.find("and 20 more")
    assert running.tray.state == "needs you"
    assert [title for title, _, _ in all_received(running, dunst)] == [*titles, "On time"]


def test_the_switches_hold_also_for_what_rings_as_the_app_starts(dunst, running):
    running.remind("Secret")
    running.choose("desktop", notifications=False)
    running.stop()
    running.clock.advance(hours=1)
    running.start()
    running.until(lambda: running.ringing)
    running.settle()
    running.choose("desktop", notifications=True, notification_content=False)
    running.remind("Private")
    running.sleep(hours=1)
    assert all_received(running, dunst) == [("You have a reminder", "", {"Snooze"})]


def test_news_is_told_once_and_its_notification_opens_the_chat(dunst, running):
    running.diary.write_job("brief", permission_tier=1)
    running.diary.script_run(summary="It will **rain**.")
    running.sleep(minutes=30)
    until_settled(running, 1)
    assert all_received(running, dunst) == [("Brief", "It will rain.", {"Open"})]
    running.until(lambda: dunst.on_screen == 1)
    dunst.press("Open")
    running.sees("From: Brief")
    running.show(running.stage.window)
    running.until(lambda: not running.ringing)
    assert running.tray.state == "ready"


def test_only_alerts_speak_for_jobs_and_planners(dunst, running, server):
    diary = running.diary
    diary.write_job("quiet", permission_tier=0)
    diary.script_run()
    running.sleep(minutes=30)
    until_settled(running, 1)
    diary.set_user(timezone="UTC", proactivity="high")
    server.fail(400, "No such thing")
    running.core(lambda assistant: assistant.calendar.run_now("sidekin:day_planner"))
    until_settled(running, 2)

    running.choose("schedule", quiet_from=time(10), quiet_until=time(12))
    diary.write_job("careful", permission_tier=2, time="10:10")
    running.sleep(minutes=30)
    until_settled(running, 3)
    assert running.session.approvals
    assert all_received(running, dunst) == []
    running.sleep(hours=2)
    told = ("Approval needed: Careful", "Run “Careful” now", {"Open"})
    assert all_received(running, dunst) == [told]
    running.core(lambda assistant: assistant.stop_everything())
    running.until(lambda: dunst.on_screen == 0)
