"""Cards, tasks, reminders and jobs on the phone."""

from datetime import timedelta

from sidekin.agent.chat import AsTask
from sidekin.agent.drafts import Draft
from sidekin.telegram.buttons import STALE
from sidekin.upkeep.brief.layout import lay_out
from tests.support.telegram_server import STRANGER, labels
from tests.support.waiting import soon

WRITE = ("write_file", {"path": "~/note.txt", "content": "Buy milk"})
READ = ("read_file", {"path": "~/Notes/a.txt"})


async def ring(diary, text):
    await diary.assistant.reminders.save(text, diary.clock.now + timedelta(minutes=1))
    await diary.stay_awake(minutes=2)


async def test_only_the_owner_allows_and_undoes_and_only_once(phone, telegram):
    note = phone.agent.home / "note.txt"
    phone.agent.script(WRITE, "Written.", "What for?")
    telegram.write("Write a note")
    card = await phone.gets("Buy milk")
    as_it_was = dict(card)
    telegram.press(card, "Allow", STRANGER)
    telegram.write("Yes")
    await phone.gets("Answer it with its buttons")
    assert not note.exists()

    telegram.press(card, "Allow")
    receipt = await phone.gets("✓ Created")
    await phone.gets("What for?")
    assert note.read_text() == "Buy milk"
    assert (card["text"][-9:], labels(card)) == ("→ Allowed", [])
    await soon(lambda: telegram.toasts)
    telegram.press(as_it_was, "Don’t allow")
    await soon(lambda: telegram.toasts == ["Allowed", STALE])

    await phone.restart()
    telegram.press(receipt, "Undo")
    await soon(lambda: receipt["text"].endswith("→ Undone"))
    assert not note.exists()


async def test_a_card_that_is_answered_in_the_window_loses_its_buttons(phone, telegram):
    phone.agent.put("~/Notes/a.txt", "words")
    phone.agent.script(READ, "Read.")
    telegram.write("Read it")
    card = await phone.gets("Approval needed")
    assert labels(card) == ["Allow", "Don’t allow", "Allow in chat", "Always allow"]
    await phone.assistant.approvals.answer(phone.agent.user.asked[0].id, "allowed")
    await phone.gets("Read.")
    await soon(lambda: not labels(card))


async def test_a_question_is_answered_by_its_options(phone, telegram):
    phone.agent.script(("remind", {"text": "Pills", "when": "every day at 8"}), "Set.")
    telegram.write("Remind me of my pills every day at 8")
    card = await phone.gets("20:00")
    assert labels(card)[-1] == "None of these"
    telegram.press(card, next(label for label in labels(card) if "20:00" in label))
    assert "20:00" in (await phone.gets("✓ Reminder set"))["text"]


async def test_a_task_from_the_phone_reports_back_and_takes_changes(phone, telegram):
    plan = ("task_plan", {"requirements": ["Names a price"], "steps": ["Look"]})
    start = ("task_start", {"instruction": "Find the price", "mode": "complex"})
    choice = {"skill": "", "action_sets": ["files"]}
    phone.agent.script(start, choice, plan, WRITE, "Looked.", "It is 42.")
    telegram.write("Find the price")
    telegram.press(await phone.gets("The task “Find the price” asks"), "Allow")
    await phone.gets("✓ Created")
    report = await phone.gets("It is 42.")
    await phone.assistant.chat.wait()

    await phone.restart()
    phone.agent.script("Converted.", "It is 40 euros.")
    telegram.write("In euros", reply_to_message=report)
    second = await phone.gets("It is 40 euros.")
    assert "In euros" in phone.agent.sent()
    assert labels(report) == []
    telegram.press(second, "Accept")
    await soon(lambda: "Accepted" in telegram.toasts)
    assert (await phone.agent.task()).status == "completed"
    assert sum("It is 4" in text for text in await phone.catch_up()) == 2


async def test_stop_ends_a_task_from_the_phone(phone, telegram, server):
    phone.agent.script(("task_start", {"instruction": "Think"}), {"action_sets": ["files"]})
    server.reply("Thinking", hold=True)
    telegram.write("Think")
    await soon(server.holding.is_set)
    telegram.write("/stop")
    await phone.gets("Stopped: Think")


async def test_reminders_come_only_if_preferred_and_can_be_snoozed(phone, telegram, diary):
    await ring(diary, "Drink *water*")
    first = await phone.gets("Drink *water*")
    as_it_was = dict(first)
    telegram.press(first, "Snooze 10 min")
    await soon(lambda: telegram.toasts)
    await diary.stay_awake(minutes=11)
    second = await phone.gets("Drink *water*")
    telegram.press(as_it_was, "Done")
    await soon(lambda: STALE in telegram.toasts)
    assert len(await phone.assistant.reminders.ringing()) == 1
    telegram.press(second, "Done")
    await soon(lambda: "Done" in telegram.toasts)
    assert await phone.assistant.reminders.ringing() == []

    diary.set_user(messaging_platform="This computer, not Telegram")
    await ring(diary, "At the desk")
    assert len(await phone.catch_up()) == 2
    assert diary.server.requests == []


async def test_a_notice_outlasts_an_outage_and_a_restart_and_comes_once(phone, telegram, diary):
    telegram.is_down = True
    await ring(diary, "Call the vet")
    await ring(diary, "Dealt with at the desk")
    await soon(lambda: "cannot be reached" in phone.status().trouble)
    assert diary.titles() == ["Call the vet", "Dealt with at the desk"]
    await phone.assistant.reminders.finish(diary.rung()[1].id)
    await phone.restart()
    await soon(lambda: "cannot be reached" in phone.status().trouble)
    telegram.is_down = False
    await phone.gets("Call the vet")
    await phone.restart()
    assert len(await phone.catch_up()) == 1


async def test_a_job_asks_and_reports_on_the_phone(phone, telegram, diary):
    diary.write_job("digest", "Collect the news.", permission_tier=3)
    diary.script_run(status="question", summary="Which town?")
    await diary.wake_at("2027-01-04T10:00")
    await phone.assistant.scheduler.start()
    telegram.press(await phone.gets("Collect the news."), "Allow")
    question = await phone.gets("Which town?")
    diary.script_run(summary="York is **dry**.", chooses=False)
    telegram.write("York", reply_to_message=question)
    telegram.press(await phone.gets("Digest\n\nYork is dry."), "Dismiss")
    await soon(lambda: "Dismissed" in telegram.toasts)
    assert await phone.assistant.reminders.ringing() == []
    assert len(await phone.catch_up()) == 4


async def test_background_tasks_reach_the_phone_but_never_from_a_private_chat(phone, diary):
    background = AsTask("background", "", ("files",))
    for name in ("private", "ordinary"):
        diary.script_run(WRITE, summary=f"The {name} result", chooses=False)
        draft = Draft(name, f"The {name} errand", is_private=name == "private")
        await phone.assistant.chat.send(draft, task=background)
        card = (await soon(lambda: diary.user.asked)).pop()
        await phone.catch_up()
        await phone.assistant.approvals.answer(card.id, "declined")
        await phone.assistant.chat.wait()
    await phone.gets("The ordinary result")
    told = "\n".join(await phone.catch_up())
    assert "The task “The ordinary errand” asks" in told
    assert "private" not in told


async def test_what_is_set_in_a_private_chat_rings_only_on_the_computer(phone, diary):
    diary.write_job("pills", "Pills", action="injection", time="10:00")
    calls = [
        ("remind", {"text": "Secret once", "when": "in 5 minutes"}),
        ("remind", {"text": "Secret daily", "when": "every day at 9:45am"}),
        ("recurring_update", {"job": "pills", "instruction": "Secret pills"}),
    ]
    diary.user.answer = "allowed"
    phone.agent.script(*(("use_tool", {"name": n, "arguments": a}) for n, a in calls), "Set.")
    await phone.assistant.chat.send(Draft("private", "Remind me", is_private=True))
    await phone.assistant.chat.wait()
    await phone.assistant.conversations.delete("private")
    brief = lay_out(await phone.assistant.brief.facts())
    assert (brief.count("A private reminder"), "Secret" in brief) == (3, False)

    await diary.stay_awake(minutes=31)
    await ring(diary, "Call the vet")
    await phone.gets("Call the vet")
    assert {*diary.titles()} == {"Call the vet", "Secret daily", "Secret once", "Secret pills"}
    assert len(await phone.catch_up()) == 1
