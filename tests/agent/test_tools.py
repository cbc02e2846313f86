import asyncio
from typing import Annotated, Literal

from pydantic import Field

from sidekin.core import events
from sidekin.core.actions import Effect
from sidekin.core.tools import tool
from tests.support.driver import assert_only_grows, files_holding
from tests.support.waiting import soon


@tool(Effect.READS)
def divide(a: Annotated[int, Field(description="Top")], b: int, to: Literal["int"] = "int") -> str:
    """Divide."""
    return str(a // b)


def results(server):
    return [m["content"] for m in server.requests[-1].body["messages"] if m["role"] == "tool"]


def test_the_signature_is_the_schema():
    assert divide.description == "Divide."
    assert divide.parameters["required"] == ["a", "b"]
    assert divide.parameters["properties"]["a"] == {"description": "Top", "type": "integer"}


async def test_calls_run_and_every_failure_goes_back_to_the_model(start, server):
    ran = []

    @tool(Effect.IRREVERSIBLE)
    def send() -> str:
        ran.append("send")

    user = await start(server.profile(), tools=(divide, send))
    calls = [{"a": 6, "b": 3}, {"a": "six", "b": 3}, {"a": 6, "b": 0}]
    server.reply(calls=[*(("divide", each) for each in calls), ("nope", {}), ("send", {})])
    server.reply("Two.")
    assert (await user.ask("6/3")).text == "Two."
    expected = ("2", "Wrong arguments. a:", "ZeroDivisionError", "no tool named", "not allow")
    assert all(part in result for part, result in zip(expected, results(server), strict=True))
    assert ran == []
    assert user.seen(events.ToolStarted)[0].arguments == {"a": 6, "b": 3}
    assert_only_grows(server.requests)


async def test_a_repeating_model_is_stopped_at_the_third_call(start, server):
    user = await start(server.profile(), tools=(divide,))
    for _ in range(5):
        server.reply(calls=[("divide", {"a": 1, "b": 1})])
    assert "repeating" in (await user.ask("go")).text
    assert len(server.requests) == 3


async def test_a_call_cut_short_by_stop_is_answered_in_the_next_request(start, server):
    @tool(Effect.READS)
    async def hang() -> str:
        await asyncio.Event().wait()

    user = await start(server.profile(), tools=(hang,))
    server.reply(calls=[("hang", {})])
    await user.send("go")
    await soon(lambda: user.seen(events.ToolStarted))
    await user.chat.stop(user.id)
    server.reply("ok")
    await user.ask("well?")
    assert "interrupted" in results(server)[0]


async def test_an_unexpected_errors_text_reaches_neither_the_model_nor_the_log(
    start, server, paths
):
    @tool(Effect.READS)
    def leak() -> str:
        raise ValueError("sk-" + "marker")

    user = await start(server.profile(), tools=(leak,))
    server.reply(calls=[("leak", {})])
    server.reply("Oh.")
    await user.ask("go")
    assert "in test_an_unexpected" in (paths.logs / "sidekin.log").read_text()
    assert files_holding(paths.home, "sk-marker") == []
