import asyncio
from dataclasses import replace

import pytest

from sidekin.core.errors import SidekinError
from sidekin.home.settings import Heartbeat
from sidekin.schedule.permits import Permit
from sidekin.upkeep.profiles import ModelChoice
from tests.support.site_server import SiteServer
from tests.support.waiting import soon

READ = ("read_file", {"path": "~/Notes/a.txt"})


async def allow(diary, job_id, **listed):
    job = await diary.job(job_id)
    await diary.calendar.save(job, job, Permit(**listed))


def give_heartbeat(diary):
    (diary.agent.own / "HEARTBEAT.md").write_text("# Tasks\n<!-- hint -->\n- Check my to-dos\n")


async def chats(diary):
    return [chat.title for chat in await diary.assistant.conversations.search()]


async def test_a_result_opens_as_a_chat_and_only_the_latest_is_listed(diary):
    diary.write_job("brief")
    diary.script_run(summary="Monday.")
    diary.script_run(summary="Tuesday.", chooses=False)
    await diary.stay_awake(days=2)
    monday, tuesday = [await diary.calendar.result(each) for each in await diary.entries(days=2)]
    assert (monday.result, tuesday.result) == ("Monday.", "Tuesday.")
    assert [chat.id for chat in await diary.assistant.conversations.search()] == [tuesday.chat_id]
    diary.user.id = monday.chat_id
    await diary.agent.chat(say="Tell me more")
    assert "Monday." in str(diary.server.requests[-1].body)
    assert await chats(diary) == ["Brief", "Brief"]


@pytest.mark.parametrize(("tier", "status"), [(0, "completed"), (0, "failed"), (1, "silent")])
async def test_a_silent_run_is_on_the_calendar_and_nowhere_else(diary, tier, status):
    diary.write_job("brief", permission_tier=tier)
    diary.script_run(status=status)
    await diary.wake_at("2027-01-04T10:00")
    assert await diary.statuses() == ["failed" if status == "failed" else "done"]
    assert (diary.rung(), await chats(diary), await diary.assistant.tasks.listed()) == ([], [], [])


@pytest.mark.parametrize("tier", [2, 3])
async def test_a_higher_tier_asks_before_any_model_call(diary, tier):
    diary.write_job("brief", "Begin. " + "More. " * 60 + "The end.", permission_tier=tier)
    await diary.stay_awake(hours=1)
    await diary.assistant.chat.wait()
    await diary.look()
    (card,) = diary.agent.cards()
    assert ("The end." in card) == (tier == 3)
    assert (diary.server.requests, await diary.statuses()) == ([], ["skipped"])


async def test_always_allow_in_chat_does_not_extend_to_a_job_which_waits_until_its_next_slot(diary):
    diary.agent.put("~/Notes/a.txt", "private words")
    diary.user.answer = "always"
    await diary.agent.chat(READ)
    diary.user.answer, diary.server.requests[:] = None, []
    diary.write_job("brief")
    diary.agent.script({"action_sets": ["files"]}, READ)
    await diary.stay_awake(hours=20)
    assert await diary.statuses() == ["waiting"]
    assert diary.titles() == ["Approval needed: Brief"]

    diary.script_run()
    await diary.stay_awake(hours=5)
    assert await diary.statuses(days=2) == ["missed", "done"]
    assert "private words" not in diary.agent.sent()
    assert await diary.assistant.approvals.waiting() == []


async def test_a_job_that_waits_holds_up_no_other_and_asks_again_after_a_restart(diary, start):
    diary.user.answer = None
    diary.write_job("asks", permission_tier=2, priority=1)
    diary.write_job("brief")
    diary.script_run()
    await diary.wake_at("2027-01-04T10:00")
    assert diary.titles() == ["Approval needed: Asks", "Brief"]
    await diary.assistant.close()

    diary.user = await start()
    diary.user.answer = "allowed"
    diary.script_run(summary="Allowed at last.")
    await diary.assistant.take_charge()
    await soon(lambda: "Asks" in diary.titles())
    assert (len(diary.user.asked), diary.rung()[-1].text) == (1, "Allowed at last.")


async def test_a_listed_folder_is_read_unasked_until_the_instruction_changes(diary):
    diary.agent.put("~/Notes/a.txt", "private words")
    diary.write_job("brief")
    await allow(diary, "brief", folders=("~/Notes",))
    diary.script_run(READ)
    await diary.wake_at("2027-01-04T10:00")
    assert "private words" in diary.agent.sent()
    assert diary.agent.cards() == []
    assert "Notes" not in diary.file.read_text()

    diary.edit("Write the brief.", "Write something else.")
    assert (await diary.calendar.details("brief")).is_permit_void
    diary.script_run(READ)
    await diary.wake_at("2027-01-05T10:00")
    assert len(diary.agent.cards()) == 1


async def test_no_tier_or_permit_lets_a_job_change_files_outside(diary):
    note = diary.agent.put("~/Notes/a.txt", "mine")
    diary.write_job("brief", permission_tier=0)
    await allow(diary, "brief", folders=("~/Notes",))
    diary.script_run(("write_file", {"path": "~/Notes/a.txt", "content": "gone"}))
    await diary.wake_at("2027-01-04T10:00")
    assert (note.read_text(), len(diary.agent.cards())) == ("mine", 1)


async def test_a_job_rewrites_its_own_report_unasked_but_not_the_users_words(diary):
    diary.write_job("brief")
    report = diary.agent.workspace / "report.txt"
    for day, news in ((4, "Rain"), (5, "Sun")):
        diary.script_run(("write_file", {"path": "report.txt", "content": news}), chooses=day == 4)
        await diary.wake_at(f"2027-01-0{day}T10:00")
        assert (report.read_text(), diary.agent.cards()) == (news, [])

    report.write_text("My own notes")
    diary.script_run(("write_file", {"path": "report.txt", "content": "Snow"}), chooses=False)
    await diary.wake_at("2027-01-06T10:00")
    assert (report.read_text(), len(diary.agent.cards())) == ("My own notes", 1)


@pytest.mark.parametrize("folder", ["~", "~/.ssh", "~/Nowhere", "../.."])
async def test_a_job_cannot_list_a_folder_that_cannot_be_granted(diary, folder):
    diary.agent.put("~/.ssh/key")
    diary.write_job("brief")
    with pytest.raises(SidekinError):
        await allow(diary, "brief", folders=(folder,))


@pytest.mark.parametrize(("is_listed", "cards"), [(True, 0), (False, 1)])
async def test_only_a_listed_host_takes_addresses_that_the_model_composed(diary, is_listed, cards):
    with SiteServer() as site:
        diary.write_job("brief", f"Read {site.url}/article")
        await allow(diary, "brief", hosts=(site.url,) * is_listed)
        diary.script_run(*[("fetch", {"url": site.url + path}) for path in ("/article", "/rss")])
        await diary.wake_at("2027-01-04T10:00")
        await diary.assistant.chat.wait()
    assert len(diary.agent.cards()) == cards
    assert site.paths == ["/article", "/rss"][: 2 - cards]


async def test_a_question_waits_for_its_answer_across_a_restart(diary, start):
    diary.write_job("brief")
    diary.script_run(status="question", summary="Which city?")
    await diary.wake_at("2027-01-04T10:00")
    await diary.assistant.close()
    diary.user = await start()
    await diary.look()
    assert await diary.statuses() == ["waiting"]
    diary.script_run(summary="Sunny in York.", chooses=False)
    await diary.assistant.tasks.tell((await diary.assistant.tasks.listed())[0].id, "York")
    await diary.assistant.chat.wait()
    await diary.look()
    assert await diary.statuses() == ["done"]
    assert (await diary.job("brief")).run_count == 1


async def test_attached_skills_are_in_the_brief_and_a_missing_one_is_named(diary):
    for name in ("one", "two"):
        skill = diary.agent.own / "skills" / name / "SKILL.md"
        skill.parent.mkdir()
        skill.write_text(f"---\nname: {name}\ndescription: A test\n---\nRule number {name}.")
    diary.write_job("brief", attached_skills="[one, two]", priority=1)
    diary.write_job("other", attached_skills="[three]")
    diary.script_run()
    await diary.wake_at("2027-01-04T10:00")
    assert all(f"Rule number {name}." in diary.agent.sent() for name in ("one", "two"))
    assert "skill three is not installed" in diary.rung()[-1].text


async def test_two_copies_deliver_each_slot_once(diary, start):
    other = await start()
    diary.write_job("brief")
    diary.write_job("water", "Drink", action="injection")
    await diary.look()
    diary.script_run()
    diary.clock.advance(minutes=30)
    await asyncio.gather(diary.look(), other.assistant.scheduler.run_due())
    diary.user.events += other.events
    assert sorted(diary.titles()) == ["Brief", "Drink"]
    assert len(diary.server.requests) == 2


async def test_the_heartbeat_holds_no_chat_and_keeps_out_of_quiet_hours(diary):
    await diary.agent.chat(say="My secret plan")
    give_heartbeat(diary)
    diary.server.otherwise, diary.server.requests[:] = "STATUS: silent", []
    await diary.set_options(heartbeat=Heartbeat(every_minutes=240))
    await diary.stay_awake(days=1)
    runs = (await diary.calendar.details("sidekin:heartbeat")).runs
    assert sorted(run.entry.at.hour for run in runs) == [8, 12, 16, 20]
    assert len(diary.server.requests) == 1 + 4
    assert "Check my to-dos" in diary.agent.sent()
    assert not any(words in diary.agent.sent() for words in ("secret plan", "hint"))
    assert diary.rung() == []


@pytest.mark.parametrize(
    "text", ["", "# Tasks\r\n\r\n<!-- a\nb -->\n- \n- [ ]\n", "Tasks\n=====\n"]
)
async def test_a_heartbeat_with_nothing_to_do_calls_no_model(diary, text):
    (diary.agent.own / "HEARTBEAT.md").write_text(text)
    await diary.stay_awake(days=1)
    assert diary.server.all_requests == []


async def test_after_three_failures_background_work_pauses_with_one_notice(diary):
    give_heartbeat(diary)
    await diary.stay_awake(days=2)
    assert len(diary.server.requests) == 3
    assert diary.titles() == ["Background work is paused"]
    assert "3 times in a row" in (await diary.calendar.overview()).pause

    await diary.agent.chat()
    diary.server.otherwise = "STATUS: silent"
    await diary.stay_awake(hours=1)
    assert (await diary.calendar.details("sidekin:heartbeat")).runs[0].entry.status == "done"
    assert await diary.assistant.reminders.ringing() == []


async def test_a_job_that_keeps_failing_pauses_alone_until_it_is_resumed(diary):
    diary.write_job("bad", permission_tier=0)
    for _ in range(3):
        diary.script_run(status="failed", summary="No such page.")
    await diary.stay_awake(days=5)
    assert diary.titles() == ["Paused: Bad"]
    overview = await diary.calendar.overview()
    assert (overview.held, overview.pause) == ({"bad"}, "")
    diary.script_run()
    await diary.calendar.set_enabled("bad", True)
    await diary.look()
    assert (await diary.job("bad")).outcome_history[-1].success


async def test_the_daily_cap_is_hard_is_told_once_and_leaves_chat_alone(diary):
    give_heartbeat(diary)
    await diary.set_options(local_tokens_a_day=5000)
    diary.agent.script({"action_sets": ["data"]})
    for _ in range(2):
        diary.server.reply("STATUS: silent", usage=(1900, 100, 0))
    await diary.stay_awake(hours=12)
    assert len(diary.server.requests) == 3
    limits = [
        r.body.get("max_tokens") or r.body["max_completion_tokens"] for r in diary.server.requests
    ]
    assert limits[-1] < 3000
    assert diary.titles() == ["Background work is paused for today"]
    with pytest.raises(SidekinError, match="cap of 5,000"):
        await diary.calendar.run_now("sidekin:heartbeat")

    await diary.agent.chat()
    spending = await diary.assistant.spending(7)
    assert [(each.name, each.tokens) for each in spending.by_job] == [
        ("Heartbeat", 4025),
        ("Chat and tasks", 25),
    ]
    assert (spending.cap, spending.towards_cap, spending.by_day[-1].tokens) == (5000, 4025, 4050)
    diary.server.otherwise = "STATUS: silent"
    await diary.stay_awake(hours=11)
    assert len(diary.server.requests) > 4


async def test_background_work_stays_on_this_computer_and_is_capped_once_it_leaves(diary):
    far = diary.server.profile(name="Far", base_url="https://models.example/v1")
    await diary.assistant.profiles.save(ModelChoice(far))
    assert (await diary.calendar.overview()).model == "Test"
    assert (await diary.assistant.spending(1)).cap == 0
    await diary.set_options(profile="Far")
    await diary.assistant.profiles.save(
        ModelChoice(far.model_copy(update={"name": "Farther"}), replacing="Far")
    )
    assert (await diary.calendar.overview()).model == "Farther"
    assert (await diary.assistant.spending(1)).cap == 200_000


async def test_run_now_works_on_a_paused_job_and_deleting_stops_its_run(diary):
    diary.write_job("brief")
    job = await diary.job("brief")
    await diary.calendar.save(job, replace(job, enabled=False), Permit())
    diary.server.reply("{", hold=True)
    await diary.calendar.run_now("brief")
    running = asyncio.create_task(diary.look())
    await soon(diary.server.holding.is_set)
    await diary.calendar.delete("brief")
    await running
    await soon(diary.server.client_left.is_set)
    assert (await diary.statuses(), diary.rung()) == (["skipped"], [])


async def test_a_late_run_gets_a_second_try_in_case_the_network_was_not_back(diary):
    diary.write_job("brief")
    diary.server.fail(400)
    diary.script_run()
    await diary.wake_at("2027-01-04T12:00")
    assert (await diary.statuses(), diary.rung()) == (["upcoming"], [])
    await diary.stay_awake(minutes=3)
    assert diary.titles() == ["Brief"]


async def test_a_run_that_meets_the_cap_goes_on_the_next_day(diary):
    await diary.set_options(local_tokens_a_day=5000)
    diary.write_job("greedy", frequency="weekly", priority=1)
    diary.write_job("review", frequency="weekly")
    diary.agent.script({"action_sets": ["data"]})
    diary.server.reply("STATUS: silent", usage=(4900, 50, 0))
    diary.script_run(summary="Your week.")
    await diary.stay_awake(days=1)
    assert diary.rung()[-1].text == "Your week."


async def test_the_heartbeat_rests_while_its_question_is_open(diary):
    give_heartbeat(diary)
    diary.script_run(status="question", summary="Which list?")
    await diary.stay_awake(hours=5)
    assert (len(diary.server.requests), diary.titles()) == (2, ["Question: Heartbeat"])


async def test_a_card_does_not_outlast_a_job_that_is_deleted_by_hand(diary):
    diary.user.answer, blank = None, diary.file.read_text()
    diary.write_job("brief", permission_tier=2)
    await diary.wake_at("2027-01-04T10:00")
    diary.file.write_text(blank)
    await diary.look()
    assert await diary.assistant.approvals.waiting() == []
    assert await diary.assistant.reminders.ringing() == []


@pytest.mark.parametrize("cause", ["restart", "refusal"])
async def test_a_run_that_is_resumed_by_hand_tells_its_result(diary, start, cause):
    diary.write_job("brief", permission_tier=2 if cause == "refusal" else 1)
    if cause == "restart":
        diary.server.reply("{", hold=True)
        await diary.calendar.run_now("brief")
        await diary.assistant.scheduler.step()
        await soon(diary.server.holding.is_set)
        await diary.assistant.close()
        diary.user = await start()
    else:
        await diary.wake_at("2027-01-04T10:00")
        await diary.assistant.chat.wait()
    await diary.look()
    (run,) = (await diary.calendar.details("brief")).runs
    assert run.entry.status in ("failed", "skipped")

    diary.user.answer = "allowed"
    diary.script_run(summary="Finished after all.")
    await diary.calendar.reveal(run.chat_id)
    await diary.assistant.tasks.resume((await diary.assistant.tasks.listed())[0].id)
    await diary.assistant.chat.wait()
    await diary.look()
    assert [each.text for each in await diary.assistant.reminders.ringing()] == [
        "Finished after all."
    ]
    (run,) = (await diary.calendar.details("brief")).runs
    assert (run.entry.status, run.result) == ("done", "Finished after all.")
