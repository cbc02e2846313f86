"""A model's adapter is on in a chat from the end of the prefix, and nowhere else."""

from dataclasses import replace

import gguf
import numpy as np
import pytest

from sidekin.agent.offer import chat_tools
from sidekin.core.actions import Source
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Message, ToolCall
from sidekin.home.paths import bundled
from sidekin.home.settings import LocalProfile
from sidekin.models.local import llama as llama_module
from sidekin.models.local.calls.requests import CHAT_TOOL
from sidekin.models.local.calls.trained import Trained
from sidekin.models.local.llama import LEARNT_TOOLS_KEY, Llama
from sidekin.models.local.packets import request_packet
from sidekin.models.local.reply import ADAPTER_IN_PROSE, Reply
from sidekin.tools.sets import FOR_APPS
from tests.models.local.steering import Steered, asking, make_tool

ADD = replace(
    make_tool("add", ["title"], title={"type": "string"}), examples=(("Add it", {"title": "It"}),)
)
NEW = replace(make_tool("new"), examples=(("Something new", {}),))
CHAT, TASK = asking(ADD, NEW, make_tool(CHAT_TOOL)), asking(ADD, NEW)


@pytest.fixture
def bare(tmp_path, small_model, monkeypatch):
    monkeypatch.setattr(llama_module, "bundled", lambda _: tmp_path)
    (tmp_path / "adapters").mkdir()
    return Llama(small_model, 512, 1, False)


def write_adapter(path, seed=0):
    writer, dice = gguf.GGUFWriter(path, "llama"), np.random.default_rng(seed)
    writer.add_type("adapter")
    writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
    writer.add_string(LEARNT_TOOLS_KEY, f"add {CHAT_TOOL}")
    for part, shape in (("a", (4, 576)), ("b", (192, 4))):
        writer.add_tensor(f"blk.3.attn_v.weight.lora_{part}", dice.normal(size=shape).astype("f4"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture
def trained(bare, tmp_path, small_model):
    write_adapter(bare.adapter_path)
    return Steered(tmp_path, path=small_model)


def test_it_reads_a_chat_after_the_prefix_and_never_a_task(trained, small_model):
    fresh = Llama(small_model, 512, 1, False)

    def expected(prompt, adapted_from):
        fresh.truncate(0)
        for is_on, part in enumerate((prompt.tokens[:adapted_from], prompt.tokens[adapted_from:])):
            fresh.use_adapter(is_on)
            if part:
                fresh.evaluate(part)
        return fresh.logits().copy()

    for request in (CHAT, TASK, CHAT):
        prompt = trained.prompt(request)
        trained.cache.seek("chat", prompt, prompt.tokens, sample=True)
        while not trained.cache.holds(prompt.tokens):
            trained.cache.read_batch(prompt, prompt.tokens, lambda _: False)
        gaps = [
            np.abs(trained.llama.logits() - expected(prompt, start)).mean()
            for start in (0, prompt.prefix_end, len(prompt.tokens))
        ]
        assert np.argmin(gaps) == (1 if request is CHAT else 2)
        assert min(gaps) * 4 < sorted(gaps)[1]


def test_only_a_tool_that_it_has_not_learnt_keeps_its_examples(trained):
    chat, task = (trained.spelling(trained.prompt(each).tokens) for each in (CHAT, TASK))
    assert ("Add it" in chat, "Something new" in chat) == (False, True)
    assert ("Add it" in task, "Something new" in task) == (True, True)


@pytest.mark.parametrize(("asked", "calls"), [(CHAT, 2), (TASK, 1)], ids=["chat", "task"])
def test_it_may_make_several_calls_at_once(trained, asked, calls):
    outcome = trained.reply(asked, 'Action: add(title="Tea")\nAction: add(title="Jam")')
    titles = [call.parsed()["title"] for call in outcome.completed.tool_calls]
    assert (titles, outcome.text) == (["Tea", "Jam"][:calls], "")


def after(result):
    call = Message("assistant", tool_calls=(ToolCall("1", "add", '{"title": "Tea"}'),))
    return replace(CHAT, messages=(*CHAT.messages, call, result))


@pytest.mark.parametrize(
    ("asked", "written", "strength"),
    [
        (CHAT, "Tea is a drink.", ADAPTER_IN_PROSE),
        (CHAT, 'Action: add(title="Tea")', 1),
        (after(Message("tool", "Two teas", answers_call="1")), "There are two.", 1),
    ],
    ids=["prose", "call", "report"],
)
def test_only_free_prose_has_less_of_it(trained, monkeypatch, asked, written, strength):
    used, use = [], trained.llama.use_adapter
    monkeypatch.setattr(trained.llama, "use_adapter", lambda each: used.append(each) or use(each))
    trained.reply(asked, written)
    assert used[-3:] == [strength] * 3


@pytest.mark.parametrize(
    ("asked", "state", "may"),
    [
        (CHAT, "", False),
        (CHAT, "complete", False),
        (TASK, "complete", True),
        (TASK, "failed", False),
        (CHAT, "failed", False),
    ],
    ids=["no call", "only a look", "a task's step", "a task's failure", "a chat's failure"],
)
def test_it_cannot_say_done_when_nothing_was(trained, asked, state, may):
    if state:
        result = Message("tool", "Two teas", answers_call="1", state=state)
        asked = replace(asked, messages=after(result).messages)
    assert trained.reply(asked, "Done.").text.startswith("Done") == may


def test_it_may_say_done_after_a_change_that_quotes_a_source(trained):
    quoted = (Source("the app"),)
    result = Message("tool", "Changed: Tea", answers_call="1", stands="for good", sources=quoted)
    assert trained.reply(after(result), "Done.").text == "Done."


def test_a_state_that_another_adapter_read_is_not_loaded(bare, small_model):
    identities = {bare.identity}
    for seed in (0, 1, 1):
        write_adapter(bare.adapter_path, seed)
        identities.add(Llama(small_model, 512, 1, False).identity)
    assert len(identities) == 3


def test_a_damaged_one_is_named(bare, small_model):
    bare.adapter_path.write_bytes(b"GGUF")
    with pytest.raises(SidekinError, match=r"\.gguf is damaged"):
        Llama(small_model, 512, 1, False)


async def test_each_that_is_shipped_has_learnt_the_tools_of_a_chat(agent):
    local = LocalProfile(name="Local", path="model.gguf")
    offered = {tool.name for tool in (*chat_tools(agent.assistant._services, local), *FOR_APPS)}
    readers = map(gguf.GGUFReader, (bundled("resources") / "adapters").glob("*.gguf"))
    learnt = {frozenset(each.fields[LEARNT_TOOLS_KEY].contents().split()) for each in readers}
    assert learnt == {frozenset(offered)}


def test_a_reply_takes_the_likeliest_words_unless_it_is_asked_for_again(trained):
    def first_word(*, is_retry):
        reply = Reply(trained.llama, Trained([]), request_packet(CHAT), is_retry=is_retry)
        reply.go_plain()
        trained.llama.logits()[:] = 0
        trained.llama.logits()[1000:1020] = np.linspace(20, 19.9, 20)
        tokens, _ = reply.write()
        reply.close()
        return tokens[0]

    trained.llama.evaluate([1])
    assert {first_word(is_retry=False) for _ in range(20)} == {1000}
    assert len({first_word(is_retry=True) for _ in range(20)}) > 1
