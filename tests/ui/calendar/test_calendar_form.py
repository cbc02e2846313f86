"""Making and changing reminders, jobs and watches in the form."""

from datetime import time

import pytest
from PySide6.QtCore import QDate, QPoint

from sidekin.home.proactive.job import Job, Timing
from sidekin.schedule.permits import Permit
from tests.support.calendar_page import january
from tests.support.diary import END
from tests.support.mcp_blocks import TIME, block
from tests.support.site_server import SiteServer
from tests.support.skill_files import skill_text


def tick_in_menu(user, name, choice):
    user.click(name)
    menu = user.find(name).choices
    user.until(lambda: [each for each in menu.actions() if each.text() == choice])[0].trigger()
    menu.close()


def test_a_job_made_in_the_form_runs_records_its_outcome_and_opens_its_result(user):
    user.open("Week")
    user.click_at(QPoint(80, user.view.y_of(time(10, 40))))
    user.click("Job")
    user.fill("Title", "News")
    user.fill("Instruction", "Sum up the news.")
    user.sees("Every day at 10:30")
    user.sees("Thursday 7 January 2027 at 10:30\nFriday 8 January 2027 at 10:30")
    user.sees("Runs on Test.")
    assert "9 January" not in user.app.text()
    user.finish()
    user.shows(january(4), ("News", "10:30", "upcoming"))

    user.diary.script_run(summary="<b>All</b> is quiet.")
    user.app.sleep(minutes=61)
    user.shows(january(4), ("News", "10:30", "done"))
    user.until(lambda: user.jobs()[0].run_count == 1)
    assert user.jobs()[0].outcome_history[0].result == "<b>All</b> is quiet."
    user.choose(january(5), "News")
    user.click_row("Past runs", "Today at 10:30, Done")
    user.sees("<b>All</b> is quiet.")
    user.click("Open its chat")
    user.until(lambda: user.window.page_name == "Chat" and user.window.chat.title == "News")


def test_a_reminder_is_made_on_the_clicked_day_changed_and_made_to_repeat(user):
    user.open()
    user.click_at(user.empty_part(january(7)))
    user.fill("Remind me to", "Water the plants")
    user.fill("Time", "6pm")
    user.finish()
    user.choose(january(7), "Water the plants")
    user.click("Edit")
    user.find("Date").setDate(QDate(2027, 1, 14))
    user.finish()
    user.shows(january(7))
    user.click("Edit")
    user.pick("Repeat", "Weekly")
    user.sees("Uses no model.")
    user.finish()
    (job,) = user.jobs()
    assert (job.action, job.timing) == ("injection", Timing("weekly", time(18), 3))
    user.shows(january(7), ("Water the plants", "18:00", "upcoming"))
    user.shows(january(14), ("Water the plants", "18:00", "upcoming"))


def test_every_field_reaches_the_file_and_the_permit(user):
    notes = user.diary.agent.put("~/Notes/a.txt").parent
    skill = user.diary.assistant.skills.folder / "tidy" / "SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text(skill_text("tidy"))
    user.core(lambda assistant: assistant.mcp.add(block(clock=TIME)))
    user.until(lambda: "tidy" in user.app.session.skills)
    user.open()
    user.click("Morning brief")
    user.pick("Repeat", "Monthly")
    user.pick("Day of the month", "Last")
    user.click("More options")
    user.click("Make it a brief of my day, gathered from what is connected")
    for name in ("Switched on", "Wait until I am at the computer"):
        user.click(name)
    user.pick("If its time is missed", "Leave that run out")
    user.pick("When it is due", "Ask me before each run")
    user.find("Priority (1 goes first)").setValue(7)
    user.fill("Instruction", "Read my notes.")
    user.fill("Folders to read", "~/Notes")
    user.fill("Websites to open", "https://Example.com/news, example.org")
    tick_in_menu(user, "Skills to follow", "tidy")
    tick_in_menu(user, "Connected tools that only read", "clock__get_current_time")
    user.click("More options")
    user.sees("Saving approves:\nMay read: ~/Notes")
    user.finish()
    details = user.core(lambda assistant: assistant.calendar.details("morning_brief"))
    timing = Timing("monthly", time(7, 30), 31, "", ("weekdays_only", "user_available"))
    assert details.job == Job(
        *("morning_brief", "Morning brief", details.job.instruction, timing),
        *(False, 7, 2, "task", ("tidy",), "", "skip"),
    )
    assert details.job.instruction.strip() == "Read my notes."
    hosts = ("example.com", "example.org")
    assert details.permit == Permit((str(notes),), hosts, ("clock__get_current_time",))


def test_saving_an_untouched_form_changes_nothing(user):
    written = {
        "Bare": "frequency: weekly\ninstruction: '  Spaced\u00a0out.  '",
        "Hourly": "frequency: hourly\ntime: 14:20\ninstruction: |\n  One.\n\n  Two.\n",
        "Monthly": "frequency: monthly\nconditions: user_available, weekdays_only\ninstruction: a",
        "Cron": "cron: '*/20 9 * * 1-5'\nfrequency: weekly\ntime: 8am\ninstruction: a\nmine: 1",
        "Fixed": "frequency: daily\naction: injection\nwatch: a.test\nenabled: no\ninstruction: a",
    }
    for title, keys in written.items():
        user.diary.edit(END, f"### {title}\n```yaml\nid: {title}\n{keys}\n```\n\n{END}")
    before = user.text
    user.open()
    for title in written:
        user.edit(title)
        user.finish()
        user.click("Back")
        assert user.text == before


@pytest.mark.parametrize(
    ("name", "choice", "timing"),
    [
        ("Time", "7:15", Timing("weekly", time(7, 15))),
        ("Weekday", "Friday", Timing("weekly", None, 4)),
        ("Repeat", "Daily", Timing("daily")),
    ],
)
def test_changing_one_field_leaves_the_others_unwritten(user, name, choice, timing):
    user.diary.write_job("brief", frequency="weekly", time="")
    user.open()
    user.edit("Brief")
    (user.fill if name == "Time" else user.pick)(name, choice)
    user.finish()
    assert user.jobs()[0].timing == timing


def test_mistakes_are_named_in_place_and_nothing_is_saved_or_lost(user):
    def refuses(words):
        user.click("Save")
        user.until(
            lambda: [
                each
                for each in user.app.visible()
                if each.property("kind") == "error" and words in each.text()
            ]
        )

    before = user.text
    user.open()
    user.click("New reminder or job")
    refuses("Say what to remind you of.")
    user.fill("Remind me to", "Look")
    user.fill("Time", "25:00")
    refuses("Type a time like")
    user.fill("Time", "8:00")
    refuses("That time has passed.")
    user.click("Watch")
    refuses("not a web address")
    user.fill("Address", "a.test")
    user.fill("Title", "x" * 201)
    refuses("200 characters")
    user.fill("Title", "")
    user.click("More options")
    user.click("Only in market hours (weekdays, 09:30 to 16:00)")
    refuses("would never run")
    user.pick("Repeat", "Custom (cron)")
    user.fill("Cron", "61 * * * *")
    refuses("is not a cron schedule")
    user.fill("Cron", "0 10 * * *")
    user.fill("Folders to read", "~/Nowhere")
    user.click("More options")
    refuses("There is no folder")
    assert user.text == before
    assert user.find("Instruction").toPlainText() == "Look"


def test_the_watch_starter_needs_only_an_address(user):
    with SiteServer() as site:
        address = site.page("/flats", "<p>No flats</p>")
        user.open()
        user.click("Watch a page")
        user.fill("Address", address)
        user.finish()
        assert user.jobs()[0].watch == address
        user.until(lambda: "/flats" in site.paths)


def test_a_permit_made_void_by_an_outside_edit_says_so_and_saving_approves_it(user):
    def details():
        return user.core(lambda assistant: assistant.calendar.details("brief"))

    user.diary.write_job("brief")
    (job,) = user.jobs()
    user.core(lambda assistant: assistant.calendar.save(job, job, Permit(hosts=("a.test",))))
    user.diary.edit("Write the brief.", "Write something else.")
    user.open()
    user.edit("Brief")
    user.sees("Saving approves it again.")
    user.sees("May open: a.test")
    assert details().is_permit_void
    user.finish()
    assert (details().permit.hosts, details().is_permit_void) == (("a.test",), False)


def test_an_edit_made_elsewhere_while_the_form_is_open_is_kept(user):
    user.diary.write_job("brief")
    user.open()
    user.edit("Brief")
    user.fill("Title", "Digest")
    user.diary.edit("time: 10:00", "time: 11:00")
    user.shows(january(5), ("Brief", "11:00", "upcoming"))
    user.finish()
    user.shows(january(5), ("Digest", "11:00", "upcoming"))


def test_an_interval_is_made_in_the_form_and_shown_again(user):
    user.open()
    user.click_at(user.empty_part(january(5)))
    user.fill("Remind me to", "Bins")
    user.pick("Repeat", "Weekly")
    user.find("Every").setValue(2)
    user.find("Starting").setDate(QDate(2027, 1, 12))
    user.sees("Every other Tuesday at 09:00, from Tuesday 12 January 2027")
    user.finish()
    user.shows(january(26), ("Bins", "09:00", "upcoming"))
    assert user.on(january(5)) == user.on(january(19)) == []
    user.edit("Bins")
    assert user.find("Every").text() == "2 weeks"
    user.find("Every").setValue(3)
    user.finish()
    user.until(lambda: "every: 3 weeks" in user.text)
    assert user.jobs()[0].timing.starting == january(12)
