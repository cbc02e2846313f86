"""Reading the calendar's days, and following one entry as it changes."""

import random
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from sidekin.core.errors import SidekinError
from sidekin.schedule.entries import Entries
from sidekin.schedule.ledger import Slot

STATES = ("done", "done", "done", "missed", "skipped", "moved", "failed", "waiting", "interrupted")


@pytest.mark.parametrize("most", [1, 4, 100])
async def test_past_days_read_quickly_are_the_same_as_read_in_full(diary, most):
    diary.set_user(timezone="America/Santiago")  # Its clocks skipped midnight on 6 September.
    schedule, chance = diary.assistant._schedule, random.Random(most)
    start = datetime(2026, 9, 3, tzinfo=UTC).timestamp()
    with schedule.ledger.transaction():
        for minute in chance.sample(range(6 * 24 * 60), 300):
            job_id = f"job, “{int(chance.expovariate(0.15))}”"
            schedule.ledger.add(
                Slot(job_id, str(minute), start + 60 * minute, job_id, chance.choice(STATES))
            )
    span = date(2026, 9, 1), date(2026, 9, 10)
    whole = Entries(schedule, diary.clock.now.astimezone(ZoneInfo("America/Santiago")))
    days = await diary.calendar.days(*span, most)
    assert days == whole.days(*span, most)
    assert max(day.total for day in days) > 10


async def test_the_result_of_an_entry_follows_it_and_is_none_once_it_has_moved(diary):
    diary.write_job("brief")
    (entry,) = await diary.entries()
    await diary.calendar.skip(entry)
    skipped = (await diary.calendar.result(entry)).entry
    assert skipped.status == "skipped"
    await diary.calendar.skip(skipped, skipped=False)
    assert (await diary.calendar.result(skipped)).entry == entry
    await diary.calendar.move(entry, entry.at + timedelta(hours=1))
    assert await diary.calendar.result(entry) is None
    assert [each.is_extra for each in await diary.entries()] == [True]


async def test_where_few_fit_a_repeating_reminder_is_kept_before_a_job_and_a_planner(diary):
    diary.set_user(timezone="UTC", proactivity="high")
    diary.write_job("brief")
    diary.write_job("tablets", time="20:00", action="injection")
    (day,) = await diary.calendar.days(date(2027, 1, 5), date(2027, 1, 5), 10)
    assert [entry.title for entry in day.ranked] == ["Tablets", "Brief", "Day planner"]


async def test_at_the_cap_run_now_goes_ahead_for_a_brief_alone(diary, monkeypatch):
    monkeypatch.setattr(diary.assistant._services.schedule.holds, "cap_reached", lambda *_: 50)
    diary.write_job("news")
    diary.write_job("day", action="brief")
    with pytest.raises(SidekinError, match="cap of 50"):
        await diary.calendar.run_now("news")
    await diary.assistant.agenda.add_todo("Pay the rent")
    await diary.calendar.run_now("day")
    await diary.look()
    assert any("Pay the rent" in alert.text for alert in diary.rung())
