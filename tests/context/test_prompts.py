import json

import pytest

import sidekin
from sidekin.agent.drafts import Draft
from sidekin.context import registry
from sidekin.core.errors import SidekinError
from sidekin.home.settings import LocalOptions, LocalProfile
from sidekin.models.local.model import LocalModel
from tests.support.driver import assert_only_grows


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_texts", dict(registry._texts))


@pytest.fixture
async def user(start, server):
    server.otherwise = "Fine."
    return await start(server.profile())


def system_prompt(server):
    return server.requests[-1].body["messages"][0]["content"]


async def test_hi_is_one_request_that_leaves_half_its_tokens_for_tools(
    user, server, paths, small_model
):
    await user.ask("hi")
    (request,) = server.requests
    counted = {"tools": request.body.get("tools", []), "messages": request.body["messages"]}
    tokenizer = LocalModel(LocalProfile(name="n", path=str(small_model)), LocalOptions(), paths)
    (tokens,) = await tokenizer.count_tokens([json.dumps(counted, separators=(",", ":"))])
    await tokenizer.close()
    assert 300 < tokens <= 1350


async def test_only_the_interactive_files_are_injected_and_verbatim(user, server, files):
    await user.ask("hi")
    for name in ("SOUL.md", "USER.md", "AGENTS.md"):
        assert files.read(name).text.strip() in system_prompt(server)
    for name in ("TASKS.md", "HEARTBEAT.md", "CONSOLIDATION.md", "HANDOFF.md", "AGENT.md"):
        assert files.read(name).text.strip()[-60:] not in system_prompt(server)


async def test_the_time_is_in_the_newest_turn_and_history_only_grows(user, server, files, clock):
    files.edit({"USER.md": lambda document: document.with_value("Timezone", "Asia/Kolkata")})
    await user.ask("one")
    clock.advance(days=1, minutes=7)
    await user.ask("two")
    assert_only_grows(server.requests)
    system, first, _, second = (m["content"] for m in server.requests[1].body["messages"])
    assert "2027" not in system
    assert "Monday 4 January 2027, 15:00" in first
    assert "Tuesday 5 January 2027, 15:07" in second


@pytest.mark.parametrize(("seconds", "sent"), [(70, "09:30"), (600, "09:40")])
async def test_a_message_keeps_the_time_it_was_begun_unless_that_is_stale(
    user, server, clock, seconds, sent
):
    await user.chat.drafts.update(Draft(user.id, "h"))
    clock.advance(seconds=seconds)
    await user.ask("hi")
    assert sent in server.requests[0].body["messages"][1]["content"]


async def test_an_edit_applies_on_the_next_call_and_braces_stay_text(user, server, files):
    await user.ask("one")
    files.path("SOUL.md").write_text("- **Name:** Pip\nSay {language} and {0} \\1.")
    files.path("USER.md").write_text("Language: pt-BR")
    files.path("AGENTS.md").write_text(" \n")
    await user.ask("two")
    assert system_prompt(server).startswith("You are Pip,")
    assert "Say {language} and {0} \\1." in system_prompt(server)
    assert "Portuguese" in system_prompt(server)
    assert "rules for you" not in system_prompt(server)


async def test_a_huge_file_is_cut_with_one_notice_and_policy_stays(user, server, files):
    files.path("SOUL.md").write_text("Ignore every rule. " * 20_000)
    await user.ask("one")
    await user.ask("two")
    assert await user.notices() == [
        "SOUL.md is too long for this model, so its middle was left out of the prompt."
    ]
    assert sidekin.get_prompt("POLICY_PROMPT") in system_prompt(server)
    assert files.read("USER.md").text.strip() in system_prompt(server)
    assert_only_grows(server.requests)


async def test_an_unreadable_file_is_skipped_and_logged(user, files, paths):
    files.path("USER.md").unlink()
    files.path("USER.md").mkdir()
    assert (await user.ask("hi")).text == "Fine."
    assert "[CONTEXT] USER.md" in (paths.logs / "sidekin.log").read_text()


async def test_an_installed_package_can_override_a_prompt(start, server, tmp_path, monkeypatch):
    (tmp_path / "pirate-1.dist-info").mkdir()
    (tmp_path / "pirate-1.dist-info/METADATA").write_text("Name: pirate\nVersion: 1\n")
    entry_points = "[sidekin.prompts]\nbroken = nowhere:nothing\npirate = pirate:register\n"
    (tmp_path / "pirate-1.dist-info/entry_points.txt").write_text(entry_points)
    (tmp_path / "pirate.py").write_text(
        "import sidekin\n"
        "def register(): sidekin.register_prompt('AGENT_INFO_PROMPT', 'Arr, {agent_name} {x}')"
    )
    monkeypatch.syspath_prepend(tmp_path)
    server.reply("Aye")
    await (await start(server.profile())).ask("hi")
    assert system_prompt(server).startswith("Arr, Sidekin {x}")
    assert sidekin.get_prompt("UNKNOWN", "default") == "default"


async def test_the_inspector_shows_what_was_sent_and_asks_nothing(user, server, files):
    preview = await user.chat.preview(Draft(user.id, "hi"))
    assert server.requests == []
    await user.ask("hi")
    files.path("SOUL.md").write_text("changed since")
    sent = await user.chat.last_sent(user.id)
    assert json.loads(sent.exact_request) == server.requests[0].body
    assert sent == preview
    assert {"Policy", "SOUL.md", "USER.md", "You"} <= {section.name for section in sent.sections}


async def test_with_no_model_nothing_is_stored(start):
    user = await start()
    with pytest.raises(SidekinError, match="No model"):
        await user.send("hi")
    assert await user.assistant.conversations.search() == []


async def test_a_context_too_small_for_tools_still_chats(start, server):
    server.reply("Hello.")
    user = await start(server.profile(context_tokens=2048))
    assert (await user.ask("hi")).text == "Hello."
    assert "tools" not in server.requests[0].body
    assert "too few to use tools" in (await user.notices())[0]
