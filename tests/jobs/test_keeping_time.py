import asyncio
import difflib
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta

import pytest

from sidekin.assistant import Assistant
from sidekin.core.errors import SidekinError
from sidekin.core.events import AlertRang
from sidekin.home.proactive.job import Job, Timing
from sidekin.schedule.permits import Permit
from tests.support.waiting import soon


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


async def test_seven_idle_days_make_no_model_call(diary):
    diary.set_user(proactivity="high")
    await diary.stay_awake(days=7)
    assert diary.server.all_requests == []
    assert diary.rung() == []


async def test_with_nothing_scheduled_there_is_no_timer(diary):
    assert await diary.assistant.scheduler.step() is None


async def test_a_reminders_exact_text_arrives_on_time_with_no_model(start, clock):
    user = await start()
    await user.assistant.reminders.save("Drink water <b>now</b>", clock.now + timedelta(minutes=20))
    clock.now = await user.assistant.scheduler.step()
    assert clock.now.replace(microsecond=0) == at("2027-01-04T09:50")
    assert not user.seen(AlertRang)
    await user.assistant.scheduler.run_due()
    (rang,) = user.seen(AlertRang)
    assert (rang.alert.title, rang.alert.late) == ("Drink water <b>now</b>", False)


async def test_the_real_timer_rings(paths):
    held = [datetime.now(UTC)]  # Or the time could pass before the reminder is saved.
    assistant = Assistant(paths, clock=lambda: held[0] if held else datetime.now(UTC))
    rang = asyncio.Event()
    assistant.listen(lambda event: isinstance(event, AlertRang) and rang.set())
    await assistant.take_charge()
    await assistant.reminders.save("Stretch", held[0] + timedelta(seconds=0.3))
    held.clear()
    await asyncio.wait_for(rang.wait(), 20)
    await assistant.close()


async def test_a_snoozed_reminder_rings_again_and_a_finished_one_does_not(diary):
    reminders = diary.assistant.reminders
    reminder = await reminders.save("Stretch", at("2027-01-04T10:00"))
    await diary.wake_at("2027-01-04T10:00")
    assert await diary.statuses() == ["waiting"]
    await reminders.snooze(reminder.id)
    assert await reminders.ringing() == []
    await diary.stay_awake(minutes=11)
    await reminders.finish(reminder.id)
    await diary.stay_awake(days=2)
    assert diary.titles() == ["Stretch"] * 2
    assert await diary.statuses() == ["done"]


async def test_a_daily_half_past_two_fires_once_on_both_change_days(diary):
    diary.set_user(timezone="Europe/Berlin")
    for eve, expected in [
        ("2027-03-27", "2027-03-28T03:00+02:00"),
        ("2027-10-30", "2027-10-31T02:30+02:00"),
    ]:
        diary.clock.now, diary.user.events[:] = at(f"{eve}T12:00"), []
        job = Job("", "Night", "Night", Timing("daily", time(2, 30)), action="injection")
        job = await diary.calendar.save(None, job, Permit())
        await diary.stay_awake(days=1)
        (rang,) = diary.rung()
        assert rang.at == datetime.fromisoformat(expected)
        await diary.calendar.delete(job.id)


async def test_after_three_days_asleep_each_thing_comes_once_or_is_listed_as_missed(diary):
    await diary.assistant.reminders.save("Call the vet", at("2027-01-05T12:00"))
    diary.write_job("brief")
    diary.write_job("prices", if_missed="skip")
    diary.script_run(summary="Your brief.")
    await diary.wake_at("2027-01-07T09:30")

    assert [(each.title, each.late) for each in diary.rung()] == [
        ("Call the vet", True),
        ("Brief", True),
    ]
    entries = await diary.entries(days=3)
    assert [e.status for e in entries if e.id == "brief"] == ["missed", "missed", "done"]
    assert [e.status for e in entries if e.id == "prices"] == ["missed"] * 3
    assert (await diary.job("brief")).run_count == 1


async def test_a_flight_west_does_not_repeat_the_evenings_reminder(diary):
    diary.write_job("tablets", "Take tablets", time="20:00", action="injection")
    await diary.stay_awake(hours=11)
    diary.set_user(timezone="America/New_York")
    await diary.stay_awake(hours=20)
    assert diary.titles() == ["Take tablets"]
    await diary.stay_awake(hours=12)
    assert diary.rung()[-1].at == at("2027-01-06T01:00")


async def test_a_clock_that_was_wrong_neither_repeats_nor_blocks_a_job(diary):
    diary.write_job("water", "Drink", action="injection")
    await diary.wake_at("2027-01-04T10:00")
    await diary.wake_at("2027-01-04T09:00")
    await diary.stay_awake(hours=3)
    assert len(diary.rung()) == 1
    await diary.wake_at("2028-01-04T09:00")
    await diary.wake_at("2027-01-04T12:00")
    diary.user.events.clear()
    await diary.stay_awake(days=1)
    assert [alert.at for alert in diary.rung()] == [at("2027-01-05T10:00")]


async def test_a_run_changes_only_its_own_counters_and_leaves_no_revision(diary):
    diary.write_job("brief", colour="teal  # kept", run_count=4, outcome_history="[]")
    diary.write_job("later", time="18:00")
    before = diary.file.read_text()
    diary.script_run()
    await diary.wake_at("2027-01-04T10:00")
    changes = difflib.ndiff(before.splitlines(), diary.file.read_text().splitlines())
    gone = [line[2:] for line in changes if line.startswith("- ")]
    assert gone == ["last_updated: null", "run_count: 4", "outcome_history: []"]
    job = await diary.job("brief")
    assert (job.run_count, job.outcome_history[-1].result) == (5, "All is well.")
    assert diary.assistant.files.history("PROACTIVE.md") == []


async def test_a_task_with_broken_yaml_stays_and_the_others_run(diary):
    diary.write_job("broken", time="[10:00")
    diary.write_job("water", "Drink", action="injection")
    await diary.wake_at("2027-01-04T10:00")
    assert diary.titles() == ["Drink"]
    assert "time: [10:00\ninstruction: Write the brief.\n" in diary.file.read_text()
    (broken,) = (await diary.calendar.overview()).written.broken
    assert broken.title == "Broken"


async def test_a_file_that_cannot_be_read_holds_up_no_reminder(diary):
    diary.file.write_bytes(b"caf\xe9")
    await diary.assistant.take_charge()
    await diary.assistant.reminders.save("Stretch", at("2027-01-04T09:31"))
    diary.clock.advance(minutes=2)
    diary.assistant.scheduler.look_again()
    await soon(diary.rung)


async def test_an_edit_by_hand_takes_effect_and_a_pause_leaves_nothing_to_catch_up(diary):
    diary.write_job("water", "Drink", action="injection")
    assert await diary.assistant.scheduler.step() == at("2027-01-04T10:00")
    diary.edit("time: 10:00", "time: 11:15")
    assert await diary.assistant.scheduler.step() == at("2027-01-04T11:15")
    await diary.calendar.set_enabled("water", False)
    await diary.wake_at("2027-01-06T12:00")
    await diary.calendar.set_enabled("water", True)
    await diary.look()
    assert diary.rung() == []


async def test_jobs_run_one_at_a_time_by_priority_and_waiting_in_line_misses_none(diary):
    diary.write_job("low", priority=90, if_missed="skip")
    diary.write_job("high", priority=10)
    diary.agent.script({"action_sets": ["files"]})
    diary.server.reply("SUMMARY: First.", hold=True)
    diary.script_run()
    waking = asyncio.create_task(diary.wake_at("2027-01-04T10:00"))
    await soon(diary.server.holding.is_set)
    assert sorted(await diary.statuses()) == ["running", "upcoming"]
    diary.clock.advance(minutes=20)
    diary.server.release()
    await waking
    assert diary.titles() == ["High", "Low"]


async def test_a_job_waits_while_a_chat_is_being_answered(diary):
    diary.write_job("brief")
    diary.server.reply("Hello", hold=True)
    diary.script_run()
    await diary.user.send("hi")
    await soon(diary.server.holding.is_set)
    await diary.wake_at("2027-01-04T10:00")
    assert len(diary.server.requests) == 1
    diary.server.release()
    await diary.user.chat.wait()
    await diary.look()
    assert diary.titles() == ["Brief"]


async def test_a_weekday_job_is_not_caught_up_on_at_the_weekend(diary):
    diary.write_job("brief", conditions="[weekdays_only]")
    await diary.wake_at("2027-01-09T11:00")
    assert await diary.statuses(days=7) == ["missed"] * 5
    assert diary.server.requests == []


async def test_a_job_for_an_available_user_waits_until_they_are_there(diary):
    diary.write_job("brief", conditions="[{type: user_available}]")
    diary.script_run()
    await diary.stay_awake(hours=3)
    assert diary.server.requests == []
    diary.assistant.scheduler.saw_user()
    await diary.look()
    assert diary.titles() == ["Brief"]


async def test_only_a_time_that_the_user_chose_speaks_in_quiet_hours(diary):
    diary.write_job("early", time="06:00")
    diary.write_job("often", cron='"0 */12 * * *"')
    diary.script_run()
    diary.script_run(chooses=False, summary="At midnight.")
    diary.script_run()
    await diary.stay_awake(hours=22)
    assert diary.titles() == ["Often", "Early"]
    await diary.stay_awake(hours=1)
    assert diary.rung()[-1].text.startswith("At midnight.")
    assert diary.rung()[-1].at == at("2027-01-05T08:00")


async def test_pausing_sidekin_holds_jobs_but_not_reminders(diary):
    diary.write_job("brief")
    diary.write_job("water", "Drink", action="injection")
    diary.script_run()
    await diary.assistant.set_paused(True)
    await diary.wake_at("2027-01-04T10:00")
    assert diary.titles() == ["Drink"]
    await diary.assistant.set_paused(False)
    await diary.look()
    assert diary.titles() == ["Drink", "Brief"]


async def test_one_run_can_be_skipped_or_moved_and_the_rest_stay(diary):
    diary.write_job("water", "Drink", action="injection")
    await diary.look()
    monday, tuesday, wednesday = await diary.entries(days=3)
    await diary.calendar.skip(monday)
    await diary.calendar.move(tuesday, at("2027-01-05T15:00"))
    await diary.calendar.skip(wednesday)
    await diary.calendar.skip(wednesday, skipped=False)
    assert await diary.statuses(days=3) == ["skipped", "upcoming", "upcoming"]
    expected = [at("2027-01-05T15:00"), at("2027-01-06T10:00")]
    listed = await diary.calendar.occurrences(diary.clock.now, at("2027-01-07T00:00"))
    assert [moment for _, _, moment in listed] == expected
    await diary.stay_awake(days=3)
    assert [alert.at for alert in diary.rung()] == expected
    with pytest.raises(SidekinError, match="no longer to come"):
        await diary.calendar.skip(wednesday)


async def test_moving_every_run_rewrites_the_time(diary):
    diary.write_job("water", "Drink", action="injection")
    (entry,) = await diary.entries()
    await diary.calendar.move(entry, at("2027-01-04T16:30"), every_time=True)
    assert (await diary.job("water")).timing.time == time(16, 30)


async def test_undo_brings_a_deleted_job_back_whole(diary):
    diary.write_job("brief", colour="teal", run_count=7)
    folder = diary.agent.put("~/Notes/a.txt").parent
    job = await diary.job("brief")
    await diary.calendar.save(job, job, Permit(folders=("~/Notes",)))
    reversal = await diary.calendar.delete("brief")
    assert await diary.entries() == []
    await diary.calendar.undo(reversal)
    details = await diary.calendar.details("brief")
    assert (details.job, details.permit.folders) == (job, (str(folder),))
    assert "colour: teal" in diary.file.read_text()


async def test_the_form_keeps_an_edit_made_meanwhile(diary):
    diary.write_job("brief")
    opened = await diary.job("brief")
    diary.edit("time: 10:00", "time: 11:00")
    saved = await diary.calendar.save(opened, replace(opened, priority=5), Permit())
    assert (saved.priority, saved.timing.time) == (5, time(11))


async def test_an_hourly_job_is_one_entry_a_day_and_reminders_are_never_crowded_out(diary):
    diary.write_job("often", frequency="hourly")
    for number in range(6):
        diary.write_job(f"job{number}", time=f"1{number}:00")
    await diary.assistant.reminders.save("Dentist", at("2027-01-05T22:00"))
    tuesday = at("2027-01-05T00:00").date()
    (whole,) = await diary.calendar.days(tuesday, tuesday, 20)
    assert [entry.count for entry in whole.entries if entry.id == "often"] == [24]
    assert len(await diary.calendar.runs_on("often", tuesday)) == 24
    (day,) = await diary.calendar.days(tuesday, tuesday, 3)
    assert ([each.title for each in day.entries], day.total) == (["Job0", "Job1", "Dentist"], 8)
