import asyncio
import base64
import json
import subprocess
import sys

import pytest

from sidekin.core.messages import Message, ToolCall
from sidekin.core.usage import Usage
from sidekin.models.protocol import Completed, ReasoningChunk, TextChunk
from tests.models.remote.talking import HELLO, PICTURE, ask, request, text_of, weather
from tests.support.provider_server import delta


async def test_reasoning_text_and_usage_arrive_in_order(server, connect, provider):
    server.reply("Good day", reasoning="Greet them.", usage=(100, 7, 60))
    *chunks, completed = await ask(connect(provider))
    assert chunks == [ReasoningChunk("Greet them."), TextChunk("Good"), TextChunk(" day")]
    assert completed.usage == Usage(100, 7, 60)
    assert not completed.hit_length_limit


async def test_a_server_that_counts_nothing_gives_no_usage(server, connect, provider):
    server.reply("Hi", usage=None)
    assert (await ask(connect(provider)))[-1] == Completed(usage=None)


@pytest.mark.parametrize(
    ("last", "usage"),
    [
        ({"choices": []}, None),
        ({"choices": None, "usage": {"prompt_tokens": 0, "completion_tokens": 0}}, None),
        ({"usage": {"prompt_tokens": 9, "prompt_cache_hit_tokens": 4}}, Usage(9, 0, 4)),
        ({"x_groq": {"usage": {"prompt_tokens": 9, "completion_tokens": 2}}}, Usage(9, 2)),
        ({"usage": {"prompt_tokens": 9, "completion_tokens": 2, "total_tokens": 50}}, Usage(9, 41)),
    ],
)
async def test_a_last_chunk_without_choices_is_read(server, connect, last, usage):
    server.events(delta(content="Hi"), delta("stop"), last)
    assert await ask(connect()) == [TextChunk("Hi"), Completed(usage)]


async def test_other_spellings_of_reasoning_are_understood(server, connect):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "two"}]}
    parts = [thinking, {"type": "text", "text": "Hi"}]
    server.events(delta(reasoning="one "), delta("stop", content=parts))
    chunks = await ask(connect())
    assert (text_of(chunks, ReasoningChunk), text_of(chunks)) == ("one two", "Hi")
    assert chunks[-1].echo is None


async def test_the_inspector_shows_the_body_that_is_sent(server, connect, provider):
    model = connect(provider)
    asked = Message("assistant", tool_calls=(ToolCall("c:1", "weather", '{"city": "Zürich"}'),))
    history = (PICTURE, asked, Message("tool", "Rain", answers_call="c:1"))
    shown = await model.render(request(*history, tools=(weather,)))
    server.reply("Hi")
    await ask(model, *history, tools=(weather,))

    image = base64.b64encode(b"pixels").decode()
    assert image not in shown
    assert "Zürich" in shown
    assert json.loads(shown.replace("[6 bytes of image data]", image)) == server.requests[0].body


async def test_preparing_and_rendering_send_nothing_and_read_no_key(server, connect, provider):
    model = connect(provider, key=lambda: pytest.fail("The key was read."))
    await model.prepare(request(), "paused")
    await model.render(request())
    assert await model.count_tokens(["", "seven.."]) == [0, 2]
    assert server.all_requests == []


async def test_images_and_tools_are_written_in_the_openai_format(server, connect):
    server.reply("Hi")
    await ask(connect(), PICTURE, tools=(weather,))
    body = server.requests[0].body
    assert body["messages"][0] == {"role": "system", "content": "Be brief."}
    assert body["messages"][1]["content"] == [
        {"type": "text", "text": "What is it?"},
        {"type": "image_url", "image_url": {"url": "data:image/png;base64,cGl4ZWxz"}},
    ]
    assert body["tools"][0]["function"]["parameters"] == weather.parameters


async def test_anthropic_caches_tools_system_and_up_to_the_last_message(server, connect):
    server.reply("Hi")
    await ask(connect("anthropic"), HELLO, Message("assistant", "Hi"), PICTURE, tools=(weather,))
    body, mark = server.requests[0].body, {"cache_control": {"type": "ephemeral"}}
    source = {"type": "base64", "media_type": "image/png", "data": "cGl4ZWxz"}
    assert body["system"] == [{"type": "text", "text": "Be brief.", **mark}]
    assert body["tools"][0].items() >= {"input_schema": weather.parameters, **mark}.items()
    assert body["messages"][-1]["content"] == [
        {"type": "image", "source": source},
        {"type": "text", "text": "What is it?", **mark},
    ]
    assert "cache_control" not in json.dumps(body["messages"][:-1])


async def test_half_an_emoji_does_not_stop_a_message(server, connect, provider):
    server.reply("Hi")
    assert text_of(await ask(connect(provider), Message("user", "Look \ud83d"))) == "Hi"


@pytest.mark.parametrize("text", ["", "Once"])
async def test_cancelling_hangs_up(server, connect, provider, text):
    server.reply(text, hold=True)
    task = asyncio.create_task(ask(connect(provider)))
    assert await asyncio.to_thread(server.holding.wait, 60)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert server.client_left.wait(20)  # Blocking, so that no later clean-up can take the credit.


async def test_closing_the_stream_hangs_up(server, connect, provider):
    server.reply("Once upon", hold=True)
    stream = connect(provider).stream(request())
    assert await anext(stream) == TextChunk("Once")
    assert await asyncio.to_thread(server.holding.wait, 60)
    await stream.aclose()
    assert server.client_left.wait(20)


def test_no_sdk_is_loaded_until_a_model_is_used():
    code = (
        "import sys, sidekin.models.remote.connect;"
        "print(*{'openai', 'anthropic', 'httpx2'} & set(sys.modules), end='')"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == ""
