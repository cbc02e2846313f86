"""Tasks: their modes, their tools, messages in mid-task, and their limits."""

import asyncio

import pytest

from sidekin.agent.drafts import Draft
from sidekin.agent.tasks.contract import read_ending
from sidekin.core.actions import Effect
from sidekin.core.cards import Task
from sidekin.core.errors import SidekinError
from sidekin.core.events import RunFinished
from sidekin.core.tools import tool
from tests.support.driver import assert_only_grows
from tests.support.waiting import soon

PLAN = ("task_plan", {"requirements": ["Names a price"], "steps": ["Look", "Write"]})
WRITE = ("write_file", {"path": "report.md", "content": "42"})


def system_prompt(server, request=-1):
    return server.requests[request].body["messages"][0]["content"]


def history(agent):
    return (agent.own / "TASK_HISTORY.md").read_text()


async def test_one_call_picks_the_skill_and_sets_and_the_report_reaches_the_chat(agent, server):
    choice = '```json\n{"skill": "research-brief", "action_sets": ["shell", "invented"]}\n```'
    agent.script(("task_start", {"instruction": "Research kettles"}), choice, WRITE, "It costs 42.")
    report = await agent.user.ask("Find me a kettle under 50")
    assert (report.role, report.text) == ("relayed", "It costs 42.")
    assert len(server.requests) == 4

    skill = agent.assistant.skills.find("research-brief")
    assert skill.name in str(server.requests[0].body["tools"])
    assert skill.description in system_prompt(server, 1)
    assert skill.body[:40] not in str(server.requests[0].body) + str(server.requests[1].body)
    brief = server.requests[2].body["messages"][1]["content"]
    assert skill.body.strip()[:40] in brief
    assert "under 50" in brief
    assert {"run_command", "web_search"} < set(agent.offered())
    assert not {"task_start", "task_plan", "read_clipboard"} & set(agent.offered())
    assert_only_grows(server.requests[2:])
    task = await agent.task()
    assert task.usage.input_tokens == 60
    assert [file.text for file in await agent.assistant.tasks.files_made(task.id)] == [
        "Created report.md"
    ]
    for line in (
        "### Task: Research kettles",
        "**Status:** completed",
        "**Skills:** research-brief",
    ):
        assert line in history(agent)
    assert len(await agent.assistant.conversations.search()) == 1
    assert "[user]: Research kettles" not in (agent.own / "CONVERSATION_HISTORY.md").read_text()

    await agent.chat(say="Thanks")
    assert "It costs 42." in server.requests[-1].body["messages"][-1]["content"]
    assert_only_grows([server.requests[0], server.requests[-1]])


@pytest.mark.parametrize("choice", ["I am not sure.", '{"skill": [1], "action_sets": "web"', "{}"])
async def test_a_muddled_choice_gives_the_usual_tools(agent, choice):
    agent.script(("task_start", {"instruction": "Do it"}), choice, "Done.")
    await agent.user.ask("Go")
    task = await agent.task()
    assert (task.status, task.skill, task.action_sets) == (
        "completed",
        "",
        ("files", "data", "web"),
    )


async def test_a_complex_task_plans_first_checks_itself_and_ends_only_when_accepted(agent, server):
    tasks = agent.assistant.tasks
    agent.script(WRITE, PLAN, ("list_files", {}), ("task_progress", {"done": [1]}), WRITE)
    agent.script("Written.", "Checked: it is 42.")
    await agent.start_task(mode="complex")
    await agent.user.chat.wait()
    assert "Call task_plan first" in str(server.requests[1].body["messages"][-1])
    assert "Names a price" in server.requests[-1].body["messages"][-1]["content"]
    task = await agent.task()
    assert (task.status, task.summary) == ("review", "Checked: it is 42.")
    assert [step.done for step in task.steps] == [True, False]
    assert task.id not in history(agent)
    draft = agent.put(f"tmp/{task.id[:8]}/draft.txt")

    agent.script("Now in euros.", "Checked again.")
    await tasks.tell(task.id, "Use euros")
    await agent.user.chat.wait()
    assert server.requests[-2].body["messages"][-1]["content"].endswith("Use euros")
    assert (await agent.task()).status == "review"
    assert_only_grows(server.requests)

    calls = len(server.requests)
    await agent.user.ask("Looks good, thanks!")
    assert len(server.requests) == calls
    assert (await agent.task()).status == "completed"
    assert history(agent).count(task.id) == 1
    assert not draft.parent.exists()
    cards = (getattr(event, "card", None) for event in agent.user.events)
    assert [*dict.fromkeys(card.phase for card in cards if isinstance(card, Task))] == [
        *("requirements", "acknowledge", "collect", "execute", "verify", "confirm", "clean up")
    ]


async def test_the_user_chats_on_and_only_a_message_for_the_task_is_routed_to_it(agent, server):
    agent.user.answer = None
    agent.script(("read_file", {"path": "~/prices.txt"}))
    await agent.start_task("Compare kettles")
    (card,) = await soon(lambda: agent.user.asked)

    async def say(text, *steps):
        agent.script(*steps)
        ended = len(agent.user.seen(RunFinished))
        await agent.user.send(text)
        await soon(lambda: len(agent.user.seen(RunFinished)) > ended)
        return (await agent.user.messages())[-1].text

    assert await say("Capital of Peru?", {"task": 0}, "Lima.") == "Lima."
    assert "Compare kettles" in server.requests[-2].body["messages"][1]["content"]
    assert await say("And of Chile?", "Hard to say", "Santiago.") == "Santiago."
    assert "passed that on" in await say("Only steel kettles", {"task": 1})
    agent.script("The steel one.")
    await agent.assistant.approvals.answer(card.id, "declined")
    await agent.user.chat.wait()
    last = str(server.requests[-1].body["messages"])
    assert "Only steel kettles" in last
    assert "Peru" not in last

    calls = len(server.requests)
    assert await say("Thanks", "Welcome.") == "Welcome."
    assert len(server.requests) == calls + 1


async def test_background_work_has_its_own_guidelines_and_a_question_outlives_a_restart(
    agent, server, start
):
    (agent.own / "TASKS.md").write_text("Prefer trains.")
    agent.script("STATUS: question\nSUMMARY: Which day?")
    await agent.start_task(mode="background")
    await agent.user.chat.wait()
    assert "Prefer trains." in system_prompt(server)
    assert "Give the answer first" not in system_prompt(server)
    await agent.assistant.close()

    restarted = await start()
    await restarted.assistant.take_charge()
    (task,) = await restarted.assistant.tasks.listed()
    assert (task.status, task.summary, len(server.requests)) == ("question", "Which day?", 1)
    (agent.own / "TASKS.md").write_text(" \n")
    agent.script("STATUS: silent\nSUMMARY: Nothing new.")
    await restarted.assistant.tasks.tell(task.id, "Friday")
    await restarted.chat.wait()
    assert "guidelines" not in system_prompt(server)
    restarted.id = agent.user.id
    assert [text for role, text in await restarted.said() if role == "relayed"] == ["Which day?"]
    assert "**Status:** silent" in history(agent)


@pytest.mark.parametrize(
    ("reply", "ending"),
    [
        ("Thinking.\nSTATUS: failed\nSUMMARY: No train.\nNone.", ("failed", "No train.\nNone.")),
        ("**Status:** Completed\n**Summary:** - one", ("completed", "- one")),
        ("SUMMARY: Which day?\nSTATUS: question", ("question", "Which day?")),
        ("STATUS: silent", ("silent", "")),
        ("STATUS: completed SUMMARY: -5 degrees", ("completed", "-5 degrees")),
        ("The status: failed orders are 3.", ("completed", "The status: failed orders are 3.")),
    ],
)
def test_the_contract_is_read_as_models_write_it(reply, ending):
    assert read_ending(reply) == ending


async def test_a_complex_task_can_ask_and_wait(agent):
    agent.script(("ask_user", {"question": "Which city?"}))
    await agent.start_task(mode="complex")
    await agent.user.chat.wait()
    task = await agent.task()
    assert (task.status, task.summary) == ("question", "Which city?")
    with pytest.raises(SidekinError, match="no result"):
        await agent.assistant.tasks.accept(task.id)
    await agent.assistant.tasks.stop(task.id)
    assert "**Status:** cancelled" in history(agent)


async def test_a_sub_agent_gets_one_question_cannot_write_and_cannot_nest(agent, server):
    agent.put("price.txt", "42")
    nested = ("ask_sub_agent", {"question": "Again"})
    tries = [
        WRITE,
        nested,
        ("use_tool", {"name": "write_file"}),
        ("read_file", {"path": "price.txt"}),
    ]
    question = ("ask_sub_agent", {"question": "What is the price?"})
    results = await agent.work(question, tries, "It is 42.", say="My plan", mode="background")
    assert results == ["It is 42."]
    inner = server.requests[2].body["messages"]
    assert ["no tool named" in each["content"] for each in inner[-4:]] == [True, True, True, False]
    assert "My plan" not in str(inner)
    assert not (agent.workspace / "report.md").exists()
    assert (await agent.task()).usage.input_tokens == 80


async def test_independent_calls_run_together_and_a_change_waits_its_turn(start, server):
    both, order = asyncio.Barrier(2), []

    @tool(Effect.READS)
    async def look(side: str) -> str:
        await both.wait()
        order.append("look")
        return side

    @tool(Effect.UNDOABLE)
    async def change() -> str:
        order.append("change")
        return "changed"

    user = await start(server.profile(), tools=(look, change))
    server.reply(calls=[("look", {"side": "a"}), ("look", {"side": "b"}), ("change", {})])
    server.reply("Done.")
    await user.ask("Go")
    assert order == ["look", "look", "change"]


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ({"most_steps": 2}, "2 steps"),
        ({"most_tokens": 1000}, "1,000 tokens"),
        ({"most_minutes": 1}, "1 minute,"),
    ],
)
async def test_every_run_has_a_budget(agent, server, clock, limit, words):
    await agent.assistant.change_settings(
        lambda s: s.model_copy(update={"agent": s.agent.model_copy(update=limit)})
    )
    agent.assistant.listen(lambda event: hasattr(event, "failed") and clock.advance(seconds=40))
    for number in range(5):
        server.reply(calls=[("calculate", {"expression": str(number)})], usage=(900, 5, 400))
    assert words in (await agent.user.ask("Count")).text
    assert len(server.requests) == 2


async def test_a_failed_task_says_why_and_can_be_tried_again(agent, server):
    server.fail(401)
    await agent.start_task()
    await agent.user.chat.wait()
    task = await agent.task()
    assert task.status == "failed"
    assert "key" in task.summary
    agent.script("Done now.")
    await agent.assistant.tasks.resume(task.id)
    await agent.user.chat.wait()
    assert (await agent.task()).summary == "Done now."


async def test_quitting_pauses_a_task_and_deleting_its_chat_ends_it(agent, server, start):
    server.reply("Half a", hold=True)
    await agent.start_task()
    await soon(lambda: any(getattr(event, "text", "") == " a" for event in agent.user.events))
    await agent.assistant.close()
    restarted = (await start()).assistant
    server.reply("Again", hold=True)
    await restarted.take_charge()
    await soon(lambda: len(server.requests) == 2)
    assert "interrupted" in server.requests[1].body["messages"][-1]["content"]
    await restarted.conversations.delete(agent.user.id)
    await restarted.chat.wait()
    assert await restarted.tasks.listed() == []


async def test_enhancing_rewords_a_draft_and_stores_nothing(agent, server):
    server.reply('Request: "List five quick dinners."')
    assert (
        await agent.user.chat.enhance(Draft(agent.user.id, "dinner?")) == "List five quick dinners."
    )
    assert await agent.assistant.conversations.search() == []
    server.reply("Cut of", hit_length_limit=True)
    with pytest.raises(SidekinError, match="as it was"):
        await agent.user.chat.enhance(Draft(agent.user.id, "dinner?"))
