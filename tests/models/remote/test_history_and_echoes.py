import json
import re
from dataclasses import asdict

import pytest

from sidekin.core.messages import Echo, Message, ToolCall
from tests.models.remote.talking import HELLO, ask, request, text_of
from tests.support.provider_server import block, delta

CALL = {"id": "a", "function": {"name": "weather", "arguments": "{}"}}
SIGNED = {"google": {"thought_signature": "opaque"}}


async def stored_turn(model):
    """A reply and its results, as they are read back after a restart."""
    chunks = await ask(model)
    echo = Echo(**json.loads(json.dumps(asdict(chunks[-1].echo))))
    calls = chunks[-1].tool_calls
    results = [Message("tool", "Rain", answers_call=call.id) for call in calls]
    return [HELLO, Message("assistant", text_of(chunks), tool_calls=calls, echo=echo), *results]


async def sent(model, *history):
    return json.loads(await model.render(request(*history)))["messages"]


async def test_reasoning_content_goes_back_after_a_restart(server, connect):
    server.events(
        delta(reasoning_content="Need "),
        delta(reasoning_content="data."),
        delta("tool_calls", tool_calls=[CALL]),
    )
    history = await stored_turn(connect("deepseek"))
    assert (await sent(connect("deepseek"), *history))[2]["reasoning_content"] == "Need data."


async def test_reasoning_details_go_back_whole(server, connect):
    text = {"type": "reasoning.text", "index": 0}
    sealed = {"type": "reasoning.encrypted", "index": 0, "id": "a", "data": "opaque"}
    pieces = [{**text, "text": "Need "}, {**text, "text": "data."}, {**text, "signature": "s"}]
    server.events(*(delta(reasoning_details=[each]) for each in [*pieces, sealed]), delta("stop"))
    history = await stored_turn(connect("openrouter"))
    assert (await sent(connect("openrouter"), *history))[2]["reasoning_details"] == [
        {**text, "text": "Need data.", "signature": "s"},
        sealed,
    ]


async def test_a_thought_signature_goes_back_on_its_own_call(server, connect):
    server.events(
        delta("stop", tool_calls=[{**CALL, "extra_content": SIGNED}, {**CALL, "id": "b"}])
    )
    history = await stored_turn(connect("gemini"))
    calls = (await sent(connect("gemini"), *history))[2]["tool_calls"]
    assert [call.get("extra_content") for call in calls] == [SIGNED, None]


async def test_thinking_blocks_go_back_unchanged_and_in_order(server, connect):
    sealed = {"type": "redacted_thinking", "data": "opaque"}
    text = {"type": "text", "text": "Looking"}
    call = {"type": "tool_use", "id": "a", "name": "weather", "input": {}}
    server.events(
        *block(0, {"type": "thinking"}, {"thinking": "Hm"}, {"thinking": "m."}, {"signature": "s"}),
        *block(1, text),
        *block(2, sealed),
        *block(3, call),
        {"type": "message_delta", "delta": {"stop_reason": "tool_use"}},
    )
    history = await stored_turn(connect("anthropic"))
    thought = {"type": "thinking", "thinking": "Hmm.", "signature": "s"}
    reply = (await sent(connect("anthropic"), *history))[1]
    assert reply["content"] == [thought, text, sealed, call]


@pytest.mark.parametrize(
    "other", [{"provider": "groq"}, {"base_url": "http://127.0.0.1/other"}, {"model": "other"}]
)
async def test_an_echo_goes_to_nobody_else(server, connect, provider, other):
    server.reply(reasoning="private", calls=[("weather", {})])
    history = await stored_turn(connect(provider))
    assert "private" in await connect(provider).render(request(*history))
    assert "private" not in await connect(**{"provider": provider} | other).render(
        request(*history)
    )


async def test_a_refused_signature_is_left_out_but_newer_ones_are_sent(server, connect):
    model = connect("anthropic")
    server.reply(reasoning="older", calls=[("weather", {})])
    older = await stored_turn(model)
    server.fail(400, "messages.1.content.0: Invalid `signature` in `thinking` block")
    server.reply("Rain")
    assert text_of(await ask(model, *older)) == "Rain"

    server.reply(reasoning="newer", calls=[("weather", {})])
    shown = await model.render(request(*older, *await stored_turn(model)))
    assert "older" not in shown
    assert "newer" in shown


def foreign_turn(*ids, name="weather", arguments="{}"):
    calls = tuple(ToolCall(each, name, arguments) for each in ids)
    results = [Message("tool", "Rain", answers_call=each) for each in ids]
    return [HELLO, Message("assistant", tool_calls=calls), *results]


@pytest.mark.parametrize(
    ("target", "pattern"),
    [("mistral", "[A-Za-z0-9]{9}"), ("openai", ".{1,40}"), ("anthropic", "[A-Za-z0-9_-]+")],
)
async def test_foreign_call_ids_become_valid_unique_and_stable(connect, target, pattern):
    first = foreign_turn("functions.weather:0", "x" * 80, "call_0")
    shown = await connect(target).render(request(*first, *foreign_turn("call_0", "", "")))
    calls = re.findall(r'"id": "(.*)"', shown)
    assert len(set(calls)) == 6
    assert all(re.fullmatch(pattern, each) for each in calls)
    assert re.findall(r'"tool_(?:call|use)_id": "(.*)"', shown) == calls
    assert re.findall(r'"id": "(.*)"', await connect(target).render(request(*first))) == calls[:3]


async def test_a_malformed_call_in_the_history_does_not_spoil_the_chat(connect):
    history = foreign_turn("a", name="get weather!", arguments='{"city": ')
    function = (await sent(connect(), *history))[2]["tool_calls"][0]["function"]
    assert function == {"name": "get_weather_", "arguments": "{}"}
    assert (await sent(connect("anthropic"), *history))[1]["content"][0]["input"] == {}


async def test_gemini_is_told_that_a_foreign_call_has_no_signature(connect):
    call = (await sent(connect("gemini"), *foreign_turn("a")))[2]["tool_calls"][0]
    assert call["extra_content"]["google"]["thought_signature"].startswith("skip_")


async def test_a_server_that_demands_reasoning_accepts_a_foreign_reply(server, connect):
    server.fail(400, "The `reasoning_content` in the thinking mode must be passed back to the API.")
    server.reply("Rain")
    await ask(connect("deepseek"), *foreign_turn("a"))
    assert server.requests[1].body["messages"][2]["reasoning_content"] == ""


@pytest.mark.parametrize(
    ("target", "roles"),
    [
        ("openai", "system user assistant tool tool user"),
        ("mistral", "system user assistant tool tool assistant user"),
        ("anthropic", "user assistant user"),
    ],
)
async def test_turns_left_by_stopped_replies_come_in_an_accepted_order(connect, target, roles):
    history = [*foreign_turn("a", "b"), Message("user", "First"), Message("user", "Second")]
    messages = await sent(connect(target), *history)
    assert [message["role"] for message in messages] == roles.split()
    assert re.search("First.*Second", json.dumps(messages[-1]))
