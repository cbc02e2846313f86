import json

import pytest

from sidekin.core.errors import Remedy
from sidekin.models.protocol import Completed
from tests.models.remote.talking import ask, failure_of
from tests.support.provider_server import delta

LEEDS, YORK = '{"city": "Leeds"}', '{"city": "York"}'


def piece(arguments, name=None, **fields):
    return delta(tool_calls=[{**fields, "function": {"name": name, "arguments": arguments}}])


def in_halves(arguments, id=None, **index):
    return [piece(arguments[:5], "weather", id=id, **index), piece(arguments[5:], **index)]


STYLES = {
    "numbered": [*in_halves(LEEDS, "a", index=0), *in_halves(YORK, "b", index=1)],
    "all at index 0": [*in_halves(LEEDS, "a", index=0), *in_halves(YORK, "b", index=0)],
    "no index": [*in_halves(LEEDS, "a"), *in_halves(YORK, "b")],
    "no index and no id": [*in_halves(LEEDS), *in_halves(YORK)],
    "one id for all": [*in_halves(LEEDS, "a", index=0), *in_halves(YORK, "a", index=0)],
    "interleaved": [
        each
        for pair in zip(in_halves(LEEDS, "a", index=0), in_halves(YORK, "b", index=1), strict=True)
        for each in pair
    ],
    "name and id in every piece": [
        piece(part, "weather", id=call_id, index=0)
        for call_id, arguments in (("a", LEEDS), ("b", YORK))
        for part in (*arguments, "")
    ],
    "a new id in every piece": [
        piece("", "weather", id="a", index=0),
        piece(LEEDS, id="b", index=0),
        piece(YORK, "weather", id="c", index=1),
    ],
    "arguments as an object": [piece(json.loads(each), "weather") for each in (LEEDS, YORK)],
}


@pytest.mark.parametrize("finish_reason", ["tool_calls", "stop"])
@pytest.mark.parametrize("style", STYLES)
async def test_every_style_gives_the_same_separate_calls(server, connect, style, finish_reason):
    server.events(*STYLES[style], delta(finish_reason))
    calls = (await ask(connect()))[-1].tool_calls
    assert [(call.name, call.arguments) for call in calls] == [
        ("weather", LEEDS),
        ("weather", YORK),
    ]
    assert len({call.id for call in calls} - {""}) == 2


async def test_calls_without_arguments_or_ids_stay_apart(server, connect):
    server.events(piece("", "time", index=0), piece("", "date", index=0), delta("stop"))
    calls = (await ask(connect()))[-1].tool_calls
    assert [(call.name, call.arguments) for call in calls] == [("time", "{}"), ("date", "{}")]


async def test_calls_follow_the_text(server, connect, provider):
    server.reply("Looking", calls=[("weather", {"city": "Leeds"}), ("time", {})])
    calls = (await ask(connect(provider)))[-1].tool_calls
    assert [(call.id, call.name, call.arguments) for call in calls] == [
        ("call_1", "weather", LEEDS),
        ("call_2", "time", "{}"),
    ]


@pytest.mark.parametrize("drop", [True, False])
async def test_a_stream_cut_inside_the_arguments_runs_nothing(server, connect, drop):
    for _ in range(3):
        server.events(piece(LEEDS, "weather", id="a"), piece('{"ci', "weather", id="b"), drop=drop)
    error, chunks = await failure_of(connect())
    assert error.remedy == Remedy.RETRY
    assert not any(isinstance(chunk, Completed) for chunk in chunks)


async def test_a_retry_starts_its_calls_afresh(server, connect, provider):
    server.reply(calls=[("weather", {"city": "Leeds"})], drop=True)
    server.reply(calls=[("weather", {"city": "York"})])
    assert [call.arguments for call in (await ask(connect(provider)))[-1].tool_calls] == [YORK]


async def test_calls_cut_by_the_length_limit_are_not_returned(server, connect, provider):
    server.reply("Looking", calls=[("weather", {"city": "Leeds"})], hit_length_limit=True)
    completed = (await ask(connect(provider)))[-1]
    assert (completed.hit_length_limit, completed.tool_calls) == (True, ())
