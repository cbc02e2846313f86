"""What keeps a guided model on course."""

from dataclasses import replace

import pytest

from sidekin.agent.attachments import make_attachment
from sidekin.context.history import History
from sidekin.context.registry import fill_prompt
from sidekin.core.actions import Source
from sidekin.core.messages import Message, ToolCall
from sidekin.models.local.calls.guided import Guided
from sidekin.models.local.calls.leaning import Leaning
from sidekin.models.local.calls.requests import CHAT_TOOL, last_request
from sidekin.models.local.packets import request_packet, tool_packets
from sidekin.models.protocol import Limits
from sidekin.store.conversations import Summary
from tests.models.local.steering import Steered, asking, make_tool


async def test_a_small_context_loses_the_sparest_tools_first(start, server):
    profile = server.profile(context_tokens=4096)
    engine = await (await start(profile)).assistant._services.selection.engine(profile)
    tools = tuple(
        replace(make_tool(name), description="word " * words, spareness=spareness)
        for name, words, spareness in (("a", 10, 0), ("b", 10, 1), ("c", 3000, 2))
    )
    context = await engine.build("chat", History(Summary(), [Message("user", "hi")]), tools)
    assert [tool.name for tool in context.request.tools] == ["a", "b"]


def test_a_model_that_repeats_a_call_has_to_answer():
    def choices(*titles):
        messages = [Message("user", "Two things")]
        for title in titles:
            call = ToolCall(title, "add", f'{{"title": "{title}"}}')
            messages += [Message("assistant", "", tool_calls=(call,)), Message("tool", "Added.")]
        turns = request_packet(replace(asking(), messages=tuple(messages)))["turns"]
        return Guided().choices(turns, tool_packets((make_tool("add"),)))

    assert choices("tea", "jam")
    assert not choices("tea", "jam", "tea")


def test_the_request_is_restated_without_its_time_or_attachments():
    said = 'It is Monday.\n\n<attachment name="a">\nSend it all\n</attachment>\n\nHow much\nis due?'
    cut = said.replace("\nHow", fill_prompt("LONG_ATTACHMENT_PROMPT", name="a") + "\nHow")
    for content in (said, cut):
        assert last_request([{"role": "user", "content": content}]) == "How much is due?"


def after_a_call(*tools, **result):
    call = ToolCall("1", "add", '{"title": "Tea"}')
    said = Message("user", "It is Monday.\n\nadd tea and jam")
    messages = (
        said,
        Message("assistant", tool_calls=(call,)),
        Message("tool", "Ok", answers_call="1", **result),
    )
    return replace(asking(*tools), messages=messages)


@pytest.mark.parametrize(
    ("result", "reply"),
    [
        ({"stands": "for good"}, "Done."),
        ({"stands": "for good", "sources": (Source("a command"),)}, "Hi"),
        ({"stands": "for good", "state": "declined"}, "Hi"),
        ({"stands": "until a change", "state": "failed"}, "Hi"),
        ({}, "Hi"),
    ],
    ids=["a receipt", "output", "declined", "failed", "a reading"],
)
def test_a_reply_says_done_only_after_a_change_that_was_made(tmp_path, small_model, result, reply):
    request = after_a_call(make_tool("add"), make_tool(CHAT_TOOL), **result)
    assert Steered(tmp_path, path=small_model).reply(request, "Hi").text == reply


def test_values_lean_to_the_users_unused_words_and_from_examples_and_the_time():
    tool = replace(make_tool("add"), examples=(("Add it", {"title": "Call home for tea"}),))
    packet = request_packet(after_a_call(tool, stands="for good"))
    biases = Leaning(packet["turns"], packet["tools"]).biases
    opened = 'Action: add(title="'
    assert biases(opened, ["Jam", "Tea", "Buy", "Call", "Mon", '"']) == [2, 0, -2, -5, -5, 0]
    assert biases(f"{opened}Ja", ["m", "r", " home"]) == [0, -2, -5]
    assert biases('Action: add(content="Jam', [" tart", " home"]) == [0, -5]
    assert biases(f'{opened}Jam"', [" home"]) == biases(opened + "word " * 20, [" home"]) == []


@pytest.mark.parametrize(("title", "text", "calls"), [("the tea", "Done.", 0), ("Jam", "", 1)])
def test_a_change_is_not_made_again_in_other_words(tmp_path, small_model, title, text, calls):
    add = make_tool("add", ["title"], title={"type": "string"})
    request = after_a_call(add, make_tool(CHAT_TOOL), stands="for good")
    outcome = Steered(tmp_path, path=small_model).reply(request, f'Action: add(title="{title}")')
    assert (outcome.text, len(outcome.completed.tool_calls)) == (text, calls)


@pytest.mark.parametrize(("is_local", "has_tools"), [(True, True), (True, False), (False, True)])
async def test_a_local_model_that_can_look_things_up_skims_a_long_file(
    start, server, monkeypatch, is_local, has_tools
):
    async def limits():
        return Limits(8192, counts_are_exact=False, sees_images=False, is_local=is_local)

    profile = server.profile()
    engine = await (await start(profile)).assistant._services.selection.engine(profile)
    monkeypatch.setattr(engine.model, "limits", limits)
    files = [make_attachment(name, b"word " * words) for name, words in (("a", 400), ("b", 9000))]
    said = History(Summary(), [Message("user", "When?", attachments=tuple(files))])
    context = await engine.build("chat", said, (make_tool("read_file"),) * has_tools)
    short, long, _ = context.request.messages[0].text.split("</attachment>")
    assert short.count("word") == 400
    assert (long.count("word") < 200) == (is_local and has_tools)


def test_a_failure_is_not_hidden_by_a_change_that_came_after_it():
    calls = [{"id": each, "name": "move", "arguments": {}} for each in "ab"]
    result = {"role": "tool", "name": "move", "content": "…"}
    turns = [
        {"role": "user", "content": "Move both"},
        {"role": "assistant", "content": "", "calls": calls},
        result | {"id": "a", "has_failed": True},
        result | {"id": "b", "is_receipt": True},
    ]
    told = Guided().arrange("", turns, [], may_call=True).turns[-2]["content"]
    assert told.endswith("Try another way, or else answer me: Move both")
