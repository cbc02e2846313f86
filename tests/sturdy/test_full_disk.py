"""What a full disk does to single operations. The trial meets these only by chance."""

import asyncio
import errno
import logging
import sqlite3
import sys
from datetime import timedelta
from pathlib import Path
from unittest.mock import Mock, patch

import pytest

from sidekin.agent.drafts import Draft
from sidekin.agent.tasks.work import TaskRun
from sidekin.core.errors import DISK_FULL, DiskFullError, unexpected
from sidekin.core.events import AlertRang, MessageAdded, RunFinished
from sidekin.home.app_log import AppLog
from sidekin.home.logs import read_entries
from sidekin.schedule.bell import signal_file
from sidekin.store.database import Database
from tests.sturdy.no_room import database_full, files_full, full_error
from tests.support.diary import Diary
from tests.support.obedient import tree
from tests.support.waiting import soon


async def test_each_refusal_names_the_disk(agent):
    assistant = agent.assistant
    with database_full(assistant), pytest.raises(DiskFullError):
        await agent.user.send("Hello")
    with files_full(), pytest.raises(DiskFullError, match="settings could not be saved"):
        await assistant.change_settings(lambda settings: settings)
    with files_full(), pytest.raises(DiskFullError, match=r"SOUL\.md could not be saved"):
        await assistant.editing.save("SOUL.md", await assistant.editing.read("SOUL.md"), "New")
    assert str(unexpected(OSError(errno.ENOSPC, "No space"))) == DISK_FULL
    assert "Something went wrong" in str(unexpected(sqlite3.OperationalError("locked")))


def test_a_full_disk_at_the_start_is_not_taken_for_a_damaged_database(paths, monkeypatch):
    monkeypatch.setattr(Database, "_prepare", Mock(side_effect=full_error("SQLITE_IOERR_SHMSIZE")))
    with pytest.raises(DiskFullError):
        Database(paths.database)


@pytest.mark.skipif(sys.platform != "linux", reason="Needs /dev/full")
def test_a_log_with_no_room_is_silent(capsys):
    log = AppLog(Path("/dev/full"))
    logging.getLogger("sidekin").warning("Something")
    log.close()
    assert capsys.readouterr().err == ""


async def test_a_memory_or_a_log_entry_with_no_room_leaves_no_part_behind(agent):
    before = tree(agent.own)
    with files_full():
        with pytest.raises(DiskFullError):
            await agent.assistant.memory.add("I keep bees")
        await agent.chat(say="Good morning")
    assert {name: tree(agent.own)[name] for name in before} == before

    await agent.chat(say="Good evening")
    said = [each.text for each in read_entries((agent.own / "EVENT.md").read_text())]
    assert said == ["Good morning", "Done.", "Good evening", "Done."]


async def test_reminders_ring_on_time_and_once_and_nothing_spins(agent, clock):
    assistant = agent.assistant
    diary = Diary(agent, clock)
    diary.write_job("water", "Drink", action="injection", time="09:31")
    diary.write_job("skipped", "Stretch", action="injection", time="09:31")
    diary.write_job("later", "Walk", action="injection", time="09:40")
    await assistant.reminders.save("Tablets", clock.now + timedelta(minutes=1))
    await assistant.take_charge()
    await assistant.scheduler.step()
    await diary.calendar.skip((await diary.calendar.details("skipped")).coming)
    clock.advance(minutes=2)
    agent.user.events.clear()
    signal_file(assistant.paths).unlink()
    with database_full(assistant):
        assistant.scheduler.look_again()
        await soon(lambda: len(diary.titles()) >= 2)
        assistant.scheduler.look_again()
        await asyncio.sleep(0.02)  # Time to ring again, or to spin, which it must not.
        assert sorted(diary.titles()) == ["Drink", "Tablets"]
        assert len(await assistant.reminders.ringing()) == 2
        assert (len(agent.user.events), signal_file(assistant.paths).exists()) == (2, False)
        assert f"{assistant.scheduler.ring_without_room():%H:%M}" == "09:40"

    await assistant.scheduler.step()
    ringing = await assistant.reminders.ringing()
    assert sorted(each.title for each in ringing) == sorted(diary.titles()) == ["Drink", "Tablets"]
    for alert in ringing:
        await assistant.reminders.finish(alert.id)
    assert await assistant.reminders.ringing() == []


async def test_a_reply_that_cannot_be_stored_says_why_and_can_be_tried_again(agent):
    agent.script("First try.", "Second try.")
    await agent.user.send("Hello")
    with database_full(agent.assistant):
        await agent.assistant.chat.wait()
    assert agent.user.seen(MessageAdded)[-1].message.text == DISK_FULL
    assert agent.user.seen(RunFinished)[-1].outcome == "failed"

    await agent.assistant.chat.regenerate(agent.user.id)
    await agent.assistant.chat.wait()
    assert await agent.user.said() == [("user", "Hello"), ("assistant", "Second try.")]


async def test_a_full_disk_neither_pauses_a_job_nor_runs_a_late_one_again(agent, clock):
    diary = Diary(agent, clock)
    diary.write_job("brief")
    with patch.object(TaskRun, "work", side_effect=DiskFullError):
        for day in (4, 5, 6):
            await diary.wake_at(f"2027-01-0{day}T11:00")
    assert [run.entry.status for run in (await diary.calendar.details("brief")).runs] == [
        "failed"
    ] * 3

    diary.script_run()
    await diary.wake_at("2027-01-07T10:00")
    assert (await diary.calendar.details("brief")).runs[0].entry.status == "done"


async def test_an_app_started_with_no_room_takes_charge_once_there_is(agent, clock, monkeypatch):
    monkeypatch.setattr("sidekin.assistant.WAIT_FOR_ROOM_SECONDS", 0.01)
    assistant = agent.assistant
    await assistant.reminders.save("Tablets", clock.now + timedelta(minutes=1))
    clock.advance(minutes=2)
    with patch.object(assistant.receipts, "settle_abandoned", side_effect=DiskFullError):
        await assistant.take_charge()
        agent.script("Hello.")
        await assistant.chat.send(Draft(agent.user.id, "Hello", is_private=True))
        await assistant.chat.wait()
        assert len(agent.user.seen(AlertRang)) == 1
    await soon(lambda: assistant.pending_reminders()[0].state == "ringing")
    assert len(agent.user.seen(AlertRang)) == 1
    assert len(await agent.user.said()) == 2, "A private chat begun meanwhile is not left behind"


async def test_a_message_that_found_no_room_can_be_sent_again_at_once(agent):
    with database_full(agent.assistant), pytest.raises(DiskFullError) as kept_by_the_window:
        await agent.user.send("Hello")
    assert str(kept_by_the_window.value) == DISK_FULL
    await agent.chat(say="Hello")
    assert await agent.user.said() == [("user", "Hello"), ("assistant", "Done.")]
