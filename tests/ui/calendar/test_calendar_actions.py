"""Dragging, and all that the side panel does."""

from datetime import time

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sidekin.home.proactive.job import Timing
from sidekin.schedule.suggestions import RUBRIC, Suggestion
from tests.support.calendar_page import LEFT, january

BRIEF = ("Brief", "10:00", "upcoming")


def suggest(user, title, when):
    async def offer(assistant):
        scores = dict(zip(RUBRIC, (4, 5, 3, 1, 2), strict=True))
        assistant._schedule.suggestions.offer(Suggestion(title, f"Do {title}.", when, scores))

    user.core(offer)


def suggested(user):
    overview = user.core(lambda assistant: assistant.calendar.overview())
    return [each.title for each in overview.suggestions]


def drag_to_day(user, title, start, end, **options):
    user.drag(user.spot(start, title).area.center(), user.empty_part(end), **options)


def test_a_reminder_is_dragged_to_another_day_but_not_into_the_past(user):
    stretch = ("Stretch", "10:30", "upcoming")
    user.app.remind("Stretch", hours=1)
    user.open()
    drag_to_day(user, "Stretch", january(4), january(7), cancel=True)
    drag_to_day(user, "Stretch", january(4), january(2))
    user.sees("That time has passed.")
    user.shows(january(4), stretch)
    drag_to_day(user, "Stretch", january(4), january(13))
    user.shows(january(13), stretch)
    user.click("Undo")
    user.shows(january(4), stretch)


def test_dragging_a_run_asks_whether_to_move_it_alone_or_the_series(user):
    user.diary.write_job("brief", frequency="weekly", day="tuesday")
    before = user.text
    user.open()
    drag_to_day(user, "Brief", january(5), january(6))
    user.finish("Only this time")
    user.shows(january(6), BRIEF)
    assert (user.on(january(5)), user.on(january(12)), user.text) == ([], [BRIEF], before)

    user.show("Week")
    user.click("Next")
    start = user.spot(january(12), "Brief").area.center()
    across = user.spot(january(12), "Brief").area.width() * 2
    user.drag(
        start, start + QPoint(across, user.view.y_of(time(12, 20)) - user.view.y_of(time(10)))
    )
    user.finish("Every time")
    assert user.jobs()[0].timing == Timing("weekly", time(12, 15), 3)


def test_a_move_that_the_series_cannot_express_is_explained(user):
    user.diary.write_job("brief")
    user.open()
    drag_to_day(user, "Brief", january(5), january(6))
    user.click("Every time")
    user.sees("This job runs every day at 10:00")


@pytest.mark.parametrize("width", [1080, 1440])
def test_a_double_click_edits_even_if_the_panel_opens_under_the_pointer(user, width, request):
    QApplication.setDoubleClickInterval(60_000)
    request.addfinalizer(lambda: QApplication.setDoubleClickInterval(400))
    user.diary.write_job("brief")
    user.open(size=(width, 720))
    middle = user.spot(january(10), "Brief").area.center()
    pointer = user.view.mapTo(user.window, middle)
    user.click_at(middle)
    user.find("Run now")
    under = user.window.childAt(pointer)
    QTest.mouseDClick(under, LEFT, pos=under.mapFrom(user.window, pointer))
    assert user.find("Title").text() == "Brief"


def test_a_job_is_deleted_and_undo_brings_it_back_as_it_was_written(user):
    user.diary.write_job("brief", mine="kept  # with its remark")
    user.open()
    user.choose(january(5), "Brief")
    user.click("Delete")
    user.shows(january(5))
    assert not user.jobs()
    assert not user.app.visible("Run now")
    user.click("Undo")
    user.shows(january(5), BRIEF)
    assert "mine: kept  # with its remark" in user.text


def test_a_run_is_skipped_and_taken_back_and_a_job_is_paused_and_resumed(user):
    user.diary.write_job("brief")
    user.open()
    user.choose(january(5), "Brief")
    user.click("Skip once")
    user.shows(january(5), ("Brief", "10:00", "skipped"))
    assert user.on(january(6)) == [BRIEF]
    user.click("Don’t skip")
    user.shows(january(5), BRIEF)
    user.click("Pause")
    user.shows(january(6))
    user.click("Resume")
    user.shows(january(6), BRIEF)


def test_a_job_skips_its_next_run_and_then_names_the_one_after(user):
    user.diary.write_job("brief")
    user.open()
    user.click("Jobs")
    user.click_row("All jobs", "Brief")
    user.sees("Next: Today at 10:00")
    user.click("Skip the next run")
    user.find("Don’t skip")
    user.sees("Next: Tomorrow at 10:00")


def test_a_run_that_waits_for_approval_leads_to_its_card(user):
    user.diary.write_job("brief", permission_tier=2)
    user.diary.script_run()
    user.open()
    user.choose(january(5), "Brief")
    user.click("Run now")
    user.shows(january(4), ("Brief", "09:30", "waiting"), BRIEF)
    user.choose(january(4), "Brief")
    user.click("Answer it")
    user.click("Allow")
    user.click("Calendar")
    user.sees("All is well.")


def test_a_ringing_reminder_is_snoozed_and_finished(user):
    user.app.remind("Stretch")
    user.app.sleep(minutes=2)
    user.open()
    user.choose(january(4), "Stretch")
    user.sees("Waiting for you")
    user.click("Snooze")
    user.shows(january(4), ("Stretch", "09:42", "upcoming"))
    user.app.sleep(minutes=11)
    user.click("Done")
    user.shows(january(4), ("Stretch", "09:42", "done"))


def test_repeated_failures_show_the_pause_and_resume_lifts_it(user):
    async def fail(assistant):
        for _ in range(3):
            assistant._schedule.holds.model_failed("The key was refused.")

    user.open()
    user.core(fail)
    user.sees("Background work is paused. The model failed 3 times in a row. The key was refused.")
    user.click("Resume")
    user.until(lambda: "is paused" not in user.app.text())
    assert not user.core(lambda assistant: assistant.calendar.overview()).pause


def test_a_broken_task_gives_its_line_and_leads_to_the_file(user):
    user.diary.write_job("brief", time="teatime")
    line = user.text.splitlines().index("time: teatime") + 1
    user.open(size=(760, 520))
    user.click("Show")
    user.click_row("All jobs", f"Brief, Line {line}: Its time must be")
    user.click("Open PROACTIVE.md")
    user.until(lambda: user.window.page_name == "Files")
    user.sees("PROACTIVE.md")


def test_a_routine_cannot_be_deleted_but_runs_now_and_leads_to_its_settings(user):
    (user.diary.agent.own / "HEARTBEAT.md").write_text("- Check my to-dos\n")
    user.diary.script_run(summary="Two are open.")
    user.open()
    user.click("Jobs")
    user.click_row("All jobs", "Heartbeat")
    user.click("Run now")
    user.shows(january(4), ("Heartbeat", "09:30", "done"))
    assert not user.app.visible("Delete")
    user.click("Open Settings")
    assert user.find("Schedule").isChecked()


def test_a_goal_being_typed_outlasts_a_refresh_and_is_saved_on_leaving(user):
    user.diary.write_job("brief")
    user.open()
    user.find("Current Focus").setFocus()
    QTest.keyClicks(user.find("Current Focus"), "tnp 123")  # The page's own keys.
    user.diary.edit("### Long-Term Goals\n", "### Long-Term Goals\n\nA flat\n")
    user.until(lambda: user.find("Long-Term Goals").toPlainText() == "A flat")
    assert user.find("Current Focus").toPlainText() == "tnp 123"
    user.click("Chat")
    user.until(lambda: "tnp 123" in user.text)
    assert "A flat" in user.text


def test_a_goal_that_was_also_changed_elsewhere_is_not_overwritten_unasked(user):
    user.diary.write_job("brief")
    user.open()
    user.find("Current Focus").setFocus()
    user.fill("Current Focus", "Mine")
    user.diary.edit("### Current Focus\n", "### Current Focus\n\nTheirs\n")
    user.until(lambda: "Theirs" in user.view.snapshot.overview.written.goals.values())
    user.view.setFocus()
    user.sees("was changed elsewhere")
    assert "Mine" not in user.text
    user.click("Keep mine")
    user.until(lambda: "Mine" in user.text and "Theirs" not in user.text)


def test_suggestions_show_their_scores_and_become_a_job_or_a_task_or_are_dismissed(user, server):
    for title, when in {"sums": "every Sunday at 6pm", "vague": "at times", "once": ""}.items():
        suggest(user, title, when)
    user.open()
    user.find("Impact 4, Low risk 5, Low cost 3, Urgency 1, Confidence 2")
    user.sees("15 of 25")
    user.click("Accept vague")
    user.sees("It was suggested for “at times”.")
    user.finish("Cancel")
    assert len(suggested(user)) == 3
    user.click("Dismiss vague")
    user.click("Accept sums")
    user.finish()
    assert user.jobs()[0].timing == Timing("weekly", time(18), 6)
    user.until(lambda: not user.app.visible("Accept sums"))

    user.diary.agent.script({"action_sets": ["files"]}, "Did it.")
    accept = user.find("Accept once")
    accept.click()
    accept.click()
    user.until(lambda: user.window.page_name == "Chat")
    user.sees("Do once.")
    assert suggested(user) == []
    assert len(user.core(lambda assistant: assistant.conversations.search())) == 1
    assert user.until(lambda: [*user.app.session.tasks.values()])[0].instruction == "Do once."


def test_export_writes_the_jobs_and_reminders_as_ics(user, tmp_path):
    user.diary.write_job("brief")
    user.app.remind("Stretch")
    user.open()
    user.click("Jobs")
    user.click("Export to ICS")
    user.until(user.dialogs)[0].fileSelected.emit(str(tmp_path / "out.ics"))
    user.sees("Saved out.ics.")
    text = (tmp_path / "out.ics").read_text()
    assert "SUMMARY:Brief" in text
    assert "SUMMARY:Stretch" in text


def test_a_click_survives_a_change_between_press_and_release(user):
    user.diary.write_job("water", "Drink", action="injection")
    user.open()
    user.choose(january(5), "Water")
    button = user.find("Run now")
    QTest.mousePress(button, LEFT)
    user.diary.edit("instruction: Drink", "instruction: Drink tea")
    user.app.session.bridge.call(button, lambda a: a.scheduler.notice_changes())
    user.app.qtbot.wait(400)
    QTest.mouseRelease(button, LEFT)
    user.until(lambda: user.core(lambda assistant: assistant.reminders.ringing()))
    user.sees("Drink tea")
