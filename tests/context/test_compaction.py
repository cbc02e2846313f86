import json

from sidekin.core.actions import Effect
from sidekin.core.tools import tool
from sidekin.models.protocol import estimate_tokens
from sidekin.upkeep.profiles import ModelChoice


@tool(Effect.READS)
def dump(part: int) -> str:
    """A megabyte."""
    return f"start{part} " + "lorem ipsum " * 90_000 + "end"


def size(request):
    return sum(estimate_tokens(m["content"] or "") + 4 for m in request.body["messages"])


def assert_well_formed(request, context_tokens):
    messages = request.body["messages"]
    assert size(request) + request.body.get("max_tokens", 0) <= context_tokens
    assert messages[1]["role"] == "user"
    calls = [call["id"] for m in messages for call in m.get("tool_calls", [])]
    assert calls == [m["tool_call_id"] for m in messages if m["role"] == "tool"]


async def test_200_turns_and_megabyte_results_fit_in_4k(start, server):
    server.otherwise = "A reply of about a dozen words, which also serves as a summary."
    user = await start(server.profile(context_tokens=4096), tools=(dump,))
    for number in range(200):
        await user.ask(f"Question {number} about something or other")
    await user.chat.compact(user.id)
    await user.chat.wait()
    server.reply(calls=[("dump", {"part": 1}), ("dump", {"part": 2})])
    server.reply(calls=[("dump", {"part": 3})])
    assert (await user.ask("Read it all")).text == server.otherwise

    for request in server.requests:
        assert_well_formed(request, 4096)
    assert len(server.requests) < 215  # Compaction is rare.
    last = json.dumps(server.requests[-1].body)
    for kept in ("in summary", "Read it all", "start3", "All of it is in tmp/"):
        assert kept in last
    notices = " ".join(await user.notices())
    assert "summarised" in notices

    assert sum(role == "user" for role, _ in await user.said()) == 201


async def test_the_summary_request_extends_the_cached_chat(start, server):
    server.otherwise = "Noted."
    user = await start(server.profile())
    await user.ask("My code is 4417")
    server.reply("<think>hm</think>The code is 4417.")
    await user.chat.compact(user.id)
    await user.chat.wait()
    await user.ask("Next")
    first, summary, after = (request.body["messages"] for request in server.requests)
    assert summary[: len(first)] == first
    assert len(after) == 2
    assert "summary:\nThe code is 4417." in after[1]["content"]


async def test_editing_before_a_summary_drops_the_summary(start, server):
    server.otherwise = "About cats."
    user = await start(server.profile())
    await user.ask("cats")
    await user.chat.compact(user.id)
    await user.chat.wait()
    await user.ask("dogs", replacing=(await user.messages())[0].id)
    assert "cats" not in json.dumps(server.requests[-1].body)


async def test_a_move_to_a_smaller_model_fits_and_says_what_was_lost(start, server):
    server.otherwise = "Noted."
    user = await start(server.profile(context_tokens=100_000))
    for number in range(20):
        await user.ask(f"{number} " + "word " * 400)
    await user.assistant.profiles.save(
        ModelChoice(server.profile(name="Small", context_tokens=2048))
    )
    await user.chat.switch_profile(user.id, "Small")
    assert (await user.ask("And now?")).text == "Noted."
    for request in server.requests[20:]:
        assert_well_formed(request, 2048)
    assert any("did not fit at all" in notice for notice in await user.notices())


async def test_an_overflow_teaches_the_real_size_and_is_retried(start, server):
    user = await start(server.profile(context_tokens=100_000))
    server.fail(400, "This model's maximum context length is 4096 tokens. However, you sent more.")
    server.reply("Fits now.")
    assert (await user.ask("word " * 20_000)).text == "Fits now."
    assert size(server.requests[0]) > 20_000
    assert_well_formed(server.requests[1], 4096)


async def test_nothing_is_dropped_before_the_model_has_summarised_it(start, server):
    server.otherwise = "word " * 600
    user = await start(server.profile(context_tokens=4096))
    for number in range(6):
        await user.ask(f"FACT{number}")
    summarised = [str(each.body) for each in server.requests if "Summarize" in str(each.body)]
    for number in range(6):
        assert f"FACT{number}" in "".join(summarised) + str(server.requests[-1].body)
    assert not any("did not fit" in notice for notice in await user.notices())


async def test_an_empty_summary_changes_nothing_and_retry_still_asks_the_question(start, server):
    user = await start(server.profile())
    for reply in ("Noted.", "<think>hm</think>", "Again.", "A summary.", "Once more."):
        server.reply(reply)
    await user.ask("My code is 4417")
    for _ in range(2):
        for command in (user.chat.compact, user.chat.regenerate):
            await command(user.id)
            await user.chat.wait()
        assert server.requests[-1].body == server.requests[0].body
    assert (await user.said())[-1] == ("assistant", "Once more.")


async def test_one_puzzling_overflow_does_not_shrink_the_model_for_good(start, server):
    user = await start(server.profile(context_tokens=100_000))
    server.fail(400, "The request exceeds the available context size")
    assert (await user.ask("hi")).state == "failed"
    server.reply("Fine.")
    assert (await user.ask("hi")).text == "Fine."
