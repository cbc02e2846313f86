"""Consolidate now, the questions that it leaves, and its settings."""

from datetime import time

import pytest
from PySide6.QtCore import QTime

from sidekin.schedule.routines import CONSOLIDATION
from tests.support.calendar_page import CalendarUser
from tests.support.memory_page import memory

OLD, NEW = "I drink my tea black", "I drink my tea with milk"


def will_propose(user, **change):
    user.agent.script({"changes": [{"message": 1, **change}]})


def consolidate(user, **change):
    will_propose(user, **change)
    user.open()
    user.click("Consolidate now")


def test_it_says_what_changed_or_why_it_could_not(user):
    user.chat("I keep bees in the garden")
    user.agent.script("No idea.")
    user.open()
    user.click("Consolidate now")
    user.sees("Consolidation did not finish")
    user.sees("kept for the next run")
    consolidate(user, action="add", fact="I keep bees")
    user.sees("Added: I keep bees")
    user.lists("I keep bees")
    user.click("Consolidate now")
    user.sees("Nothing new was worth keeping.")


def test_a_run_can_be_stopped_and_one_that_waits_can_be_cancelled(user, server):
    user.chat("I keep bees in the garden")
    server.reply("{", hold=True)
    user.open()
    user.click("Consolidate now")
    user.sees("Reading your recent chats")
    user.until(server.holding.is_set)
    user.click("Stop")
    user.sees("Consolidation did not finish")
    assert "I keep bees" in (user.agent.own / "EVENT_UNPROCESSED.md").read_text()

    server.reply("One moment", hold=True)
    user.click("Chat")
    user.app.say("Tell me a story")
    user.sees("One moment")
    user.open()
    user.click("Consolidate now")
    user.sees("when the model is free")
    user.click("Cancel")
    user.find("Consolidate now")
    assert "when the model is free" not in user.text()


@pytest.mark.parametrize(
    ("answer", "left"),
    [("Use the new", [NEW]), ("Keep the old", [OLD]), ("Both are true", [OLD, NEW])],
)
def test_a_contradiction_rings_and_is_settled_on_the_page(user, answer, left):
    user.write(memory(OLD))
    user.chat(f"Well, {NEW}")
    will_propose(user, action="conflict", fact=NEW, old=1)
    user.core(lambda assistant: assistant.calendar.run_now(CONSOLIDATION))
    user.until(lambda: user.find("Memory").text().endswith("1 for you"))
    user.click("Open")
    assert user.window.page_name == "Memory"
    user.sees(f"On Monday 4 January 2027 you said: “Well, {NEW}”")
    user.click(answer)
    user.until(lambda: user.find("Memory").text() == "Memory")
    assert ([each.text for each in user.stored()], "Which is" in user.text()) == (left, False)


def test_the_profile_changes_only_once_that_is_agreed_to(user):
    user.chat("We have moved to York")
    consolidate(user, action="profile", topic="Location", fact="York")
    user.sees("Change “Location” in your profile?")
    profile = user.agent.own / "USER.md"
    assert "York" not in profile.read_text()
    user.click("Change it")
    user.until(lambda: "York" in profile.read_text())


def test_a_fact_from_a_note_is_put_to_the_user(user):
    (daily := user.agent.own / "memory/daily").mkdir(parents=True, exist_ok=True)
    (daily / "2027-01-03.md").write_text("- The boiler was serviced in June\n")
    consolidate(user, action="add", fact="The boiler was serviced in June")
    user.sees("A note of Sunday 3 January 2027 says")
    assert user.stored() == []
    user.click("Remember it")
    user.lists("The boiler was serviced in June")


def test_the_calendar_explains_it_and_leads_to_its_settings(user, running):
    calendar = CalendarUser(running)
    calendar.open()
    user.click("Jobs")
    calendar.click_row("All jobs", "Memory consolidation")
    user.sees("Picks lasting facts")
    user.click("Open Settings")
    user.find("Memory consolidation: Time").setTime(QTime(4, 30))
    user.pick("Memory consolidation: Model", "Test")
    user.click("Memory consolidation")
    user.until(lambda: not running.session.settings.schedule.consolidation.enabled)
    chosen = running.session.settings.schedule.consolidation
    assert (chosen.at, chosen.profile) == (time(4, 30), "Test")
