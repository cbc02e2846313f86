"""MCP tools as the agent finds, calls and is allowed them, on real servers."""

import json

from sidekin.models.protocol import estimate_tokens
from tests.support.mcp_blocks import AWKWARD, HUNDRED_TOOLS, TIME, block, shell


async def test_a_hundred_tools_add_little_to_a_greeting_and_each_can_be_found_and_called(
    agent, server
):
    await agent.chat(say="hi")
    await agent.assistant.mcp.add(block(big=HUNDRED_TOOLS))
    agent.user.new_chat()
    await agent.chat(say="hi")
    without, with_them = (estimate_tokens(json.dumps(each.body)) for each in server.requests)
    assert 0 < with_them - without < 300

    tools, _ = await agent.assistant.mcp.tools()
    assert len(tools) == 100
    agent.user.answer = "allowed"
    for some in (tools[start : start + 20] for start in range(0, 100, 20)):
        agent.user.new_chat()
        words = [each.name.removeprefix("big__").replace("_", " ") for each in some]
        found = await agent.chat([("find_tools", {"query": each}) for each in words])
        assert [result.partition(":")[0] for result in found] == [each.name for each in some]
        agent.user.new_chat()
        uses = [("use_tool", {"name": each.name, "arguments": {"query": "x"}}) for each in some]
        results = await agent.chat(uses)
        assert all(t.name[5:] in result for t, result in zip(some, results, strict=True))
    assert len(agent.cards()) == 5


async def test_a_task_is_offered_the_tools_that_fit_and_a_broken_server_stops_nothing(agent):
    await agent.assistant.mcp.add(block(time=TIME, big=HUNDRED_TOOLS, broken=shell("exit 1")))
    agent.user.answer = "allowed"
    agent.script(
        ("task_start", {"instruction": "Translate the invoice, and tell the current time"}),
        {"skill": "none", "action_sets": ["mcp:time", "mcp:big", "mcp:broken"]},
        [("time__get_current_time", {"timezone": "Asia/Tokyo"}), ("find_tools", {"query": "time"})],
        "Done.",
    )
    await agent.user.ask("Go")
    assert {"time__get_current_time", "big__translate_invoice"} < set(agent.offered())
    assert len(agent.offered()) == 10
    time, found = agent.results()
    assert "+09:00" in time
    assert "broken" in found


async def test_a_granted_tool_asks_again_after_untrusted_text_unless_it_only_reads(agent):
    await agent.assistant.mcp.add(block(odd=AWKWARD))
    agent.put("letter.txt")
    echo, act = ("odd__echo", {"text": "x"}), ("odd__backwards", {})
    agent.user.answer = "always"
    await agent.chat([echo, act])
    assert agent.user.asked.pop().grant == "Use echo on odd; Use backwards on odd"

    agent.user.answer = "declined"
    agent.user.new_chat()
    await agent.chat(("find_tools", {"query": "backwards"}), act)
    assert agent.cards() == []
    agent.user.new_chat()
    await agent.chat(("read_file", {"path": "letter.txt"}), [echo, act])
    (card,) = agent.cards()
    assert ("backwards" in card, "echo" in card, "letter.txt" in card) == (True, False, True)

    await agent.assistant.mcp.add(block(odd=TIME))
    assert await agent.assistant.grants.listed() == []
