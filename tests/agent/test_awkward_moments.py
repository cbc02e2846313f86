"""Tasks and chats that get in each other's way."""

import pytest

from sidekin.agent.attachments import make_attachment
from sidekin.agent.chat import AsTask
from sidekin.agent.drafts import Draft
from sidekin.core.cards import Approval
from sidekin.core.events import RunFinished
from sidekin.upkeep.profiles import ModelChoice
from tests.support.driver import assert_only_grows
from tests.support.waiting import soon

OUTSIDE = ("read_file", {"path": "~/a.txt"})


async def waiting_task(agent):
    agent.user.answer = None
    agent.script(OUTSIDE)
    await agent.start_task("Compare kettles")
    return (await soon(lambda: agent.user.asked))[0]


async def reports(agent):
    return [text for role, text in await agent.user.said() if role == "relayed"]


async def test_an_online_task_cannot_read_what_a_local_chat_was_given_later(agent, server):
    online = server.profile(name="Online", model="big:cloud")
    await agent.assistant.profiles.save(ModelChoice(online))
    server.fail(400)
    await agent.user.chat.send(
        Draft(agent.user.id, "Go", profile="Online"), task=AsTask("simple", "", ["files"])
    )
    await agent.user.chat.wait()
    await agent.user.chat.switch_profile(agent.user.id, "Test")
    server.reply("I see.")
    await agent.user.ask("Private", make_attachment("diagnosis.txt", b"marker words"))
    server.requests.clear()
    agent.script(("read_file", {"path": "diagnosis.txt"}), "Done.")
    await agent.assistant.tasks.resume((await agent.task()).id)
    await agent.user.chat.wait()
    assert "diagnosis" not in str(server.requests[0].body)
    assert "marker words" not in agent.sent()


async def test_a_report_waits_for_the_end_of_the_chats_turn_and_outlasts_a_summary(agent, server):
    first = await waiting_task(agent)
    agent.script({"task": 0}, OUTSIDE)
    await agent.user.send("What is in a.txt?")
    await soon(lambda: len(agent.user.asked) == 2)
    agent.script("The steel one.")
    await agent.assistant.approvals.answer(first.id, "declined")
    await soon(
        lambda: any(each.conversation_id == first.task_id for each in agent.user.seen(RunFinished))
    )
    agent.script("I may not look.")
    await agent.assistant.approvals.answer(agent.user.asked[1].id, "declined")
    await agent.user.chat.wait()
    assert server.requests[-1].body["messages"][-1]["role"] == "tool"
    assert_only_grows([server.requests[-3], server.requests[-1]])

    agent.script("A summary.")
    await agent.user.chat.compact(agent.user.id)
    await agent.user.chat.wait()
    await agent.chat(say="Which one?")
    assert str(server.requests[-1].body).count("The steel one.") == 1


async def test_a_word_during_its_last_reply_does_not_swallow_the_report(agent, server):
    server.reply("It costs 42 dollars.", hold=True)
    await agent.start_task()
    await soon(server.holding.is_set)
    await agent.assistant.tasks.tell((await agent.task()).id, "Use euros")
    server.reply("That is 39 euros.")
    server.release()
    await agent.user.chat.wait()
    assert await reports(agent) == ["It costs 42 dollars.", "That is 39 euros."]


async def test_routing_does_not_restart_a_task_that_was_just_stopped(agent, server):
    card = await waiting_task(agent)
    server.reply('{"task": 1}', hold=True)
    server.reply("As you wish.")
    await agent.user.send("No, not that")
    await soon(server.holding.is_set)
    await agent.assistant.tasks.stop(card.task_id)
    server.release()
    await agent.user.chat.wait()
    assert (await agent.task()).status == "stopped"


async def test_an_edit_leaves_a_tasks_card_to_be_answered(agent):
    card = await waiting_task(agent)
    agent.script({"task": 0}, "Hello.")
    await agent.user.send("Hi", replacing=(await agent.user.messages())[0].id)
    assert [m.card.id for m in await agent.user.messages() if isinstance(m.card, Approval)] == [
        card.id
    ]


async def test_retry_routes_the_message_again(agent, server):
    agent.script(("ask_user", {"question": "Which colour?"}))
    await agent.start_task(mode="complex")
    await agent.user.chat.wait()
    server.fail(400)
    await agent.user.ask("Blue")
    agent.script({"task": 1}, "Blue it is.")
    await agent.user.chat.regenerate(agent.user.id)
    await agent.user.chat.wait()
    assert await reports(agent) == ["Which colour?", "Blue it is."]


@pytest.mark.parametrize("is_resumed", [True, False])
async def test_a_stopped_tasks_drafts_leave_the_workspace_and_return_with_it(
    agent, paths, is_resumed
):
    card = await waiting_task(agent)
    draft = agent.put(f"tmp/{card.task_id[:8]}/draft.md", "half done")
    await agent.assistant.stop_everything()
    assert not draft.parent.exists()
    if is_resumed:
        await agent.assistant.tasks.resume(card.task_id)
        assert draft.read_text() == "half done"
    else:
        await agent.assistant.conversations.delete(agent.user.id)
        assert not any(paths.home.rglob("draft.md"))


async def test_a_task_is_shown_the_requests_images(agent, server):
    picture = make_attachment("board.png", b"\x89PNG....")
    server.reply("Done.")
    await agent.user.ask("/meeting-notes from this", picture)
    assert "data:image/png" in agent.sent()
