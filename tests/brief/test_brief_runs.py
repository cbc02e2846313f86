"""A brief as a job: what is told, what the model is asked, and what happens when a part fails."""

import asyncio
import zipfile
from datetime import timedelta

import pytest

from sidekin.agent.drafts import Draft
from sidekin.assistant import Assistant
from sidekin.connectors.calendars.presets import new_account
from sidekin.core.errors import SidekinError
from sidekin.home.accounts.brief import BriefOptions
from sidekin.home.secrets import Secrets
from sidekin.home.settings import AgentOptions
from sidekin.upkeep.brief.layout import NOTHING
from tests.support.driver import files_holding
from tests.support.fakes import MemoryKeyring
from tests.support.imports import told
from tests.support.site_server import Reply
from tests.support.weather_server import BERLIN


async def test_the_facts_are_laid_out_by_code_after_one_call_without_tools(reader, web):
    await reader.use(web, place=BERLIN, feeds=(f"{web.url}/rss",))
    await reader.assistant.reminders.save("Call Mum", reader.clock.now + timedelta(hours=3))
    await reader.assistant.reminders.save("Not today", reader.clock.now + timedelta(days=1))
    reader.write_job("pills", "Take the pills", action="injection", time="20:00")
    reader.agent.script({"summary": "Pay the rent first."})
    await reader.wake_at("2027-01-04T10:00")
    assert reader.told().split("\n\n") == [
        "Pay the rent first.",
        "**Reminders**\n- 12:30 Call Mum\n- 20:00 Pills",
        "**To-dos**\n- Pay the rent",
        "**Weather**\n- Berlin: Light rain, 0 to 7 °C, 80% chance of rain, wind up to 24 km/h",
        f"**News: Harbour news**\n- [New ferry](<{web.url}/ferry>)\n"
        "- [Quay closed](<https://harbour.example/quay>)",
        "[Weather data by Open-Meteo.com, CC BY 4.0](<https://open-meteo.com/>)",
    ]
    (request,) = reader.server.requests
    system, notes = (message["content"] for message in request.body["messages"])
    assert "tools" not in request.body
    assert "I care most about money." in system
    assert len(system) < 500
    assert "- 12:30 Call Mum" in notes
    assert "Mail" not in notes + reader.told()
    job = await reader.job("brief")
    assert (job.run_count, job.outcome_history[0].result) == (1, "Gave you the brief")
    (task,) = await reader.assistant.tasks.listed()
    assert (task.status, task.summary) == ("completed", reader.told())
    assert task.usage.output_tokens


async def test_a_source_that_fails_is_named_and_holds_back_no_other(reader, web, monkeypatch):
    slow = web.reply("/slow", Reply(b"<rss>", stalls=True)) + "?key=secret"
    web.is_over_limit = True
    await reader.use(web, place=BERLIN, feeds=(f"{web.url}/gone", "no address"))
    (reader.agent.own / "tasks.json").write_text("{")
    await reader.assistant.reminders.save("Call Mum", reader.clock.now + timedelta(hours=3))
    facts, missing = (await reader.brief("Ring her.")).split("**Missing from this brief**\n")
    assert "12:30 Call Mum" in facts
    assert "Weather" not in facts
    assert [line.split(" could not be read. ")[0] for line in missing.splitlines()] == [
        *("- Your to-do list", "- The weather", f"- The feed from {web.host}", "- Feed 2")
    ]
    assert "too many requests" in missing
    assert "Could not be read: Your to-do list, The weather" in reader.agent.sent()

    monkeypatch.setattr("sidekin.upkeep.brief.gathering.DEADLINE_SECONDS", 0.05)
    await reader.use(web, feeds=(slow,))
    reader.clock.advance(minutes=1)
    text = await reader.brief()
    assert "did not answer in time" in text
    assert "12:30 Call Mum" in text
    assert "secret" not in text


async def test_the_facts_come_when_the_model_fails_and_once_it_is_paused(reader):
    for day in range(4, 8):
        reader.server.fail(401, "Bad key")
        await reader.wake_at(f"2027-01-0{day}T10:00")
        assert "- Pay the rent\n\n**Missing from this brief**\n- No summary. " in reader.told()
    assert (len(reader.news()), len(reader.server.requests)) == (4, 3)
    assert "Background work is paused" in reader.titles()


async def test_the_facts_come_when_the_cap_is_reached(reader):
    await reader.set_options(local_tokens_a_day=50)
    reader.write_job("later", action="brief", time="11:00")
    await reader.wake_at("2027-01-04T10:00")
    await reader.wake_at("2027-01-04T11:00")
    briefs = [alert.text for alert in reader.rung() if alert.id.endswith(":news")]
    assert len(briefs) == 2
    assert all("Pay the rent" in text and "cap of 50" in text for text in briefs)
    assert not reader.server.requests


async def test_a_brief_needs_no_model_and_an_empty_day_asks_none(reader):
    (todo,) = await reader.assistant.agenda.todos()
    await reader.assistant.agenda.set_status(todo.id, "done")
    assert await reader.brief("") == NOTHING
    await reader.assistant.agenda.set_status(todo.id, "waiting")
    await reader.assistant.change_settings(lambda s: s.model_copy(update={"profiles": ()}))
    reader.clock.advance(minutes=1)
    assert await reader.brief("") == "**To-dos**\n- Pay the rent (waiting)"
    assert not reader.server.requests


async def test_a_laptop_that_has_just_woken_tries_once_more(reader, web):
    await reader.use(web, place=BERLIN)
    web.is_over_limit = True
    await reader.wake_at("2027-01-04T12:00")
    assert not reader.news()
    reader.agent.script({"summary": "Pay it."})
    await reader.stay_awake(minutes=3)
    (alert,) = reader.news()
    assert alert.late
    assert "The weather could not be read" in alert.text
    assert (len(web.requests), len(reader.server.requests)) == (2, 1)


async def test_a_late_brief_keeps_quiet_hours_and_comes_once(reader):
    reader.agent.script({"summary": "Pay it."})
    await reader.wake_at("2027-01-07T02:00")
    assert not reader.news()
    await reader.stay_awake(hours=7)
    assert (len(reader.news()), len(reader.server.requests)) == (1, 1)


@pytest.mark.parametrize(("answer", "status"), [("allowed", "done"), ("declined", "skipped")])
async def test_a_brief_that_asks_first_gathers_nothing_until_then(reader, web, answer, status):
    await reader.use(web, place=BERLIN)
    reader.edit("action: brief", "action: brief\npermission_tier: 2")
    reader.user.answer = None
    reader.agent.script({"summary": "Pay it."})
    await reader.wake_at("2027-01-04T10:00")
    assert (await reader.statuses(), reader.titles()) == (["waiting"], ["Approval needed: Brief"])
    assert not web.requests
    await asyncio.create_task(reader.assistant.approvals.answer(reader.user.asked[0].id, answer))
    await reader.look()
    assert await reader.statuses() == [status]
    assert len(reader.news()) == len(web.requests) == (status == "done")


async def test_a_brief_asked_for_in_a_chat_takes_one_approval(reader):
    reader.user.answer = "allowed"
    when = "every weekday at 7:30"
    asked = {
        "Weekday brief": "Tell me about my day",
        "Morning briefing at 7:30am": "Calendar, mail and the weather",
        "Morning brief": "Search the web for news about tides",
        "AI news brief": "Sum up the news",
    }
    for title, instruction in asked.items():
        call = ("recurring_add", {"title": title, "instruction": instruction, "when": when})
        await reader.agent.work(call, say=f"A brief {when}")
    cards = reader.agent.cards()
    assert ["Gathers today’s events" in card for card in cards] == [True, True, False, False]
    jobs = (await reader.calendar.overview()).written.jobs[1:]
    assert [job.action for job in jobs] == ["brief", "brief", "task", "task"]


async def test_an_import_brings_no_address_to_contact(reader, web, tmp_path, paths):
    await reader.use(web, place=BERLIN, units="imperial", feeds=(f"{web.url}/rss",))
    searching = {"agent": AgentOptions(search_address=web.url)}
    await reader.assistant.change_settings(lambda s: s.model_copy(update=searching))
    await reader.assistant.transfer.export(tmp_path / "home.zip")
    other = Assistant(type(paths)(tmp_path / "other", paths.models), clock=reader.clock)
    try:
        report = await other.transfer.bring_in(tmp_path / "home.zip")
        settings = await other.settings()
    finally:
        await other.close()
    assert settings.brief == BriefOptions(units="imperial")
    assert not settings.agent.search_address
    assert "place and feeds" in str(told(report, "Left out"))


async def test_a_to_do_from_a_private_chat_reaches_no_unattended_work(reader):
    agent = reader.agent
    agent.script(("add_todo", {"title": "See the urologist"}), "Done.")
    await reader.assistant.chat.send(Draft(reader.user.id, "Note these", is_private=True))
    await reader.assistant.chat.wait()
    reader.user.new_chat()
    (listed,) = await agent.chat(("list_todos", {}))
    assert "urologist" in listed

    reader.server.requests.clear()
    assert "- Pay the rent\n- A private to-do" in await reader.brief()
    reader.write_job("check", time="11:00")
    reader.script_run(("list_todos", {}))
    await reader.calendar.run_now("check")
    await reader.look()
    assert "Pay the rent" in agent.results()[0]
    assert "urologist" not in agent.sent() + reader.told()


async def test_a_secret_address_is_in_the_keyring_alone(reader, web, start, tmp_path):
    assistant, keyring = reader.assistant, reader.user.keyring
    feeds = (f"{web.url}/rss?key=first-key", f"{web.url}/rss", f"{web.url}/rss?key=second-key")
    await reader.use(web, feeds=feeds)
    await assistant.calendars.save(*new_account("Club", "ics", f"{web.url}/third-key.ics"))
    assert await assistant.brief.feeds() == feeds
    assert "Club could not be read" in await reader.brief()
    assert {"/rss?key=first-key", "/rss?key=second-key"} <= {*web.paths}
    with zipfile.ZipFile((await assistant.transfer.export(tmp_path / "home.zip")).path) as zip:
        zip.extractall(tmp_path / "exported")
    for key in ("first-key", "second-key", "third-key"):
        assert not files_holding(tmp_path, key)

    locked = (await start(secrets=Secrets(MemoryKeyring))).assistant
    saved = (await locked.settings()).brief
    assert str((await locked.brief.facts()).problems).count("Its address is not in the system") == 2
    await locked.brief.save(saved.model_copy(update={"units": "imperial"}))
    with pytest.raises(SidekinError, match="cannot be saved"):
        await locked.brief.save(saved.model_copy(update={"feeds": saved.feeds[:2]}))
    assert await assistant.brief.feeds() == feeds
    await reader.use(web, feeds=feeds[1:2])
    assert "first-key" not in str(keyring.entries)
