import asyncio
import threading

import pytest

from sidekin.core.errors import Remedy
from sidekin.models.protocol import Completed, ContextOverflowError, TextChunk, Waiting
from sidekin.models.remote import connection
from tests.models.remote.talking import (
    PICTURE,
    ask,
    closed_address,
    failure_of,
    request,
    text_of,
    weather,
)
from tests.support.provider_server import delta


@pytest.mark.parametrize(
    ("status", "message", "remedy", "words"),
    [
        (401, "No", Remedy.ENTER_KEY, "valid key"),
        (400, "API key not valid. Please pass a valid API key.", Remedy.ENTER_KEY, "valid key"),
        (403, "Not in your region", Remedy.ENTER_KEY, "Not in your region"),
        (404, "model: test-model", Remedy.CHOOSE_MODEL, "no model called “test-model”"),
        (404, "Not found", Remedy.CHOOSE_MODEL, "wrong address"),
        (400, "test-model is not a valid model ID", Remedy.CHOOSE_MODEL, "no model called"),
        (402, "Pay", Remedy.RETRY, "out of credit"),
        (429, "insufficient_quota", Remedy.RETRY, "out of credit"),
        (413, "Request too large: tokens per minute", Remedy.CHOOSE_MODEL, "per minute"),
        (400, "Odd " * 5000, Remedy.CHOOSE_MODEL, "Odd …"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_lasting_refusal_is_explained_at_once(
    server, connect, provider, status, message, remedy, words
):
    server.fail(status, message)
    error, chunks = await failure_of(connect(provider))
    assert (error.remedy, len(server.requests), chunks) == (remedy, 1, [])
    assert words in str(error)
    assert not isinstance(error, ContextOverflowError)


@pytest.mark.parametrize("status", [429, 500, 529])
async def test_a_passing_failure_is_announced_and_tried_again(server, connect, provider, status):
    server.fail(status)
    server.reply("Hi")
    assert list(map(type, await ask(connect(provider)))) == [Waiting, TextChunk, Completed]


async def test_retries_end_after_three_tries(server, connect, provider):
    for _ in range(5):
        server.fail(502, body="<html>Bad gateway</html>")
    error, _ = await failure_of(connect(provider))
    assert (error.remedy, len(server.requests)) == (Remedy.RETRY, 3)
    assert "html" not in str(error)


async def test_the_pause_that_a_server_asks_for_is_kept_and_can_be_stopped(server, connect):
    server.fail(429, headers={"Retry-After": "25"})
    stream = connect().stream(request())
    assert "25 s" in (await anext(stream)).text
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(anext(stream), 0.2)
    assert len(server.requests) == 1


@pytest.mark.parametrize("wait", ["600", "Fri, 01 Jan 2100 00:00:00 GMT"])
async def test_a_long_pause_is_reported_instead_of_waited_for(server, connect, wait):
    server.fail(429, headers={"Retry-After": wait})
    error, chunks = await failure_of(connect())
    assert (error.remedy, chunks) == (Remedy.RETRY, [])
    assert "minutes" in str(error)


async def test_a_reply_that_has_begun_is_kept_and_not_repeated(server, connect, provider):
    server.reply("Once upon", drop=True)
    error, chunks = await failure_of(connect(provider))
    assert (error.remedy, text_of(chunks), len(server.requests)) == (Remedy.RETRY, "Once upon", 1)


async def test_a_connection_lost_after_the_finish_reason_loses_nothing(server, connect):
    server.events(delta("stop", content="Hi"), drop=True)
    assert await ask(connect()) == [TextChunk("Hi"), Completed()]


async def test_an_error_inside_the_stream_is_tried_again(server, connect, provider):
    server.events({"type": "error", "error": {"type": "overloaded_error", "message": "Busy"}})
    server.reply("Hi")
    assert text_of(await ask(connect(provider))) == "Hi"


async def test_a_server_that_is_not_running_is_reported_at_once(connect, provider):
    with closed_address() as address:
        error, chunks = await failure_of(connect(provider, base_url=address))
    assert (error.remedy, chunks) == (Remedy.RETRY, [])
    assert "server is running" in str(error)


async def test_a_server_that_falls_silent_is_given_up(server, connect, provider, monkeypatch):
    monkeypatch.setattr(connection, "SILENCE_SECONDS", 0.1)
    server.reply(hold=True)
    error, chunks = await failure_of(connect(provider))
    assert "did not answer in time" in str(error)
    assert chunks == []


async def test_https_to_a_plain_server_says_what_to_change(server, connect):
    error, _ = await failure_of(connect(base_url=server.base_url.replace("http", "https")))
    assert "should begin with http://" in str(error)


async def test_a_web_page_is_not_taken_for_a_model(server, connect, provider):
    server.fail(200, body="<html>Welcome</html>")
    assert "Check the address" in str((await failure_of(connect(provider)))[0])


@pytest.mark.parametrize("event", ["{broken", [1], {"choices": [{"delta": {"content": 5}}]}])
async def test_a_garbled_stream_gives_a_plain_error(server, connect, event):
    server.events(event)
    assert "like a model server" in str((await failure_of(connect()))[0])


@pytest.mark.parametrize("address", ["", "localhost", "http://[broken"])
async def test_a_damaged_address_in_the_settings_gives_a_plain_error(connect, address):
    assert "address is not valid" in str((await failure_of(connect(base_url=address)))[0])


async def test_a_filtered_reply_says_so(server, connect):
    server.events(delta("content_filter"))
    assert "declined" in str((await failure_of(connect()))[0])


@pytest.mark.parametrize(
    ("error", "size"),
    [
        ("This model's maximum context length is 8192 tokens. You requested 9000.", 8192),
        ("prompt is too long: 210000 tokens > 200000 maximum", 200000),
        ("input length and `max_tokens` exceed context limit: 199000 + 8192 > 200000", 200000),
        ("The input token count (99999) exceeds the maximum number of tokens allowed (8000)", 8000),
        ("Prompt has 40000 tokens, too large for model with 32768 maximum context length", 32768),
        ("Requested tokens (5000) exceed context window of 4096", 4096),
        ("'max_tokens' is too large: 900. This model's maximum context length is 4,096", 4096),
        ({"message": "the request exceeds the available context size", "n_ctx": 2048}, 2048),
        ({"message": "Please reduce the length.", "code": "context_length_exceeded"}, None),
    ],
)
async def test_an_overflow_is_recognised_with_its_size(server, connect, provider, error, size):
    server.fail(400, body={"error": error})
    raised, _ = await failure_of(connect(provider))
    assert isinstance(raised, ContextOverflowError)
    assert (raised.context_tokens, len(server.requests)) == (size, 1)


async def test_a_server_that_hangs_up_on_an_overflow_is_asked_why(server, connect):
    server.events(drop=True)
    server.fail(400, "This model's maximum context length is 2048 tokens.")
    error, _ = await failure_of(connect())
    assert error.context_tokens == 2048
    assert server.requests[1].body.items() >= {"stream": False, "max_tokens": 1}.items()


def extra_field(name):
    return {"detail": [{"loc": ["body", name], "msg": "Extra inputs are not permitted"}]}


@pytest.mark.parametrize(
    ("host", "refusal", "expected"),
    [
        (
            "openai-compatible",
            "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
            {"max_tokens": None, "max_completion_tokens": 1024},
        ),
        (
            "openai",
            "Unrecognized request argument supplied: max_completion_tokens",
            {"max_tokens": 1024, "max_completion_tokens": None},
        ),
        ("mistral", extra_field("stream_options"), {"stream_options": None}),
        (
            "groq",
            "`max_tokens` must be less than or equal to `512`, the maximum value for "
            "`max_tokens` is less than the `context_window` for this model",
            {"max_tokens": 512},
        ),
        ("anthropic", "max_tokens: 1024 > 512, which is the maximum allowed", {"max_tokens": 512}),
        ("ollama", "gemma:2b does not support tools", {"tools": None}),
    ],
)
async def test_a_refused_option_is_changed_and_remembered(server, connect, host, refusal, expected):
    model = connect(host)
    server.fail(400, refusal)
    for _ in range(2):
        server.reply("Hi")
        assert text_of(await ask(model, tools=(weather,))) == "Hi"
    refused, adapted, later = (each.body for each in server.requests)
    assert {name: adapted.get(name) for name in expected} == expected
    assert refused != adapted == later


async def test_two_requests_refused_together_both_adapt(server, connect):
    model = connect()
    both_arrived = threading.Barrier(2, timeout=60)

    def refuse(handler):
        both_arrived.wait()
        server.pages.clear()
        handler.send(422, extra_field("max_tokens"))

    server.pages["/v1/chat/completions"] = refuse
    server.reply("Hi")
    server.reply("Hi")
    assert list(map(text_of, await asyncio.gather(ask(model), ask(model)))) == ["Hi", "Hi"]


async def test_a_server_that_refuses_both_length_options_is_not_asked_for_ever(server, connect):
    for name in ("max_tokens", "max_completion_tokens") * 2:
        server.fail(422, body=extra_field(name))
    error, _ = await failure_of(connect())
    assert len(server.requests) == 2
    assert not isinstance(error, ContextOverflowError)


async def test_a_model_that_cannot_see_is_told_of_the_image(server, connect):
    model = connect(context_tokens=4096)
    server.fail(404, "No endpoints found that support image input")
    server.reply("I cannot see it")
    await ask(model, PICTURE)
    assert "a.png is left out" in server.requests[1].body["messages"][1]["content"]
    assert not (await model.limits()).sees_images
