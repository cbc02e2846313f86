import pytest

from sidekin.agent.selection import ConsentNeededError
from sidekin.core.errors import Remedy, SidekinError
from sidekin.home.settings import LocalProfile
from sidekin.upkeep.profiles import ModelChoice
from tests.support.driver import files_holding

KEY = "sk-marker-7d1f0c"


def online(server, **changes):
    """A loopback server that counts as online, as Ollama's cloud models do."""
    return server.profile(**{"name": "Online", "model": "big-cloud"} | changes)


async def test_a_chat_moves_online_only_after_one_consent(start, server):
    server.otherwise = "ok"
    user = await start(server.profile())
    await user.ask("private")
    await user.assistant.profiles.save(ModelChoice(online(server)))
    await user.ask("still private")
    with pytest.raises(ConsentNeededError, match="your profile"):
        await user.chat.switch_profile(user.id, "Online")
    await user.chat.switch_profile(user.id, "Online", agreed=True)
    assert (await user.ask("shared")).profile == "Online"
    assert [each.body["model"] == "big-cloud" for each in server.requests] == [False, False, True]
    await user.chat.switch_profile(user.id, "Test")
    await user.ask("private again")
    await user.assistant.profiles.remove("Test")
    with pytest.raises(ConsentNeededError):
        await user.send("more")


@pytest.mark.parametrize("how", ["edited", "removed"])
async def test_changing_a_profile_cannot_move_a_chat_online(start, server, how):
    server.reply("ok")
    user = await start(server.profile())
    await user.ask("private")
    profiles = user.assistant.profiles
    await profiles.save(ModelChoice(online(server), replacing="Test" if how == "edited" else ""))
    if how == "removed":
        await profiles.remove("Test")
    with pytest.raises(ConsentNeededError):
        await user.send("more")
    with pytest.raises(ConsentNeededError):
        await user.chat.regenerate(user.id)
    assert len(server.requests) == 1
    assert len(await user.messages()) == 2


async def test_removing_the_local_default_does_not_make_an_online_model_the_default(start, server):
    user = await start(server.profile())
    await user.assistant.profiles.save(ModelChoice(online(server), make_default=False))
    with pytest.raises(SidekinError, match="default"):
        await user.assistant.profiles.remove("Test")


async def test_a_key_lives_in_the_keyring_alone_even_when_a_server_quotes_it(start, server, paths):
    server.key = "another"
    user = await start()
    await user.assistant.profiles.save(ModelChoice(server.profile(), f" {KEY}\n"))
    assert (await user.ask("hi")).remedy == Remedy.ENTER_KEY
    assert list(user.keyring.entries.values()) == [KEY]
    assert files_holding(paths.home, KEY) == []
    assert KEY not in repr(user.events)

    await user.assistant.profiles.enter_key("Test", "another")
    server.reply("ok")
    assert (await user.ask("hi")).text == "ok"
    assert list(user.keyring.entries.values()) == ["another"]


async def test_a_key_follows_a_rename_but_not_a_new_address(start, server):
    server.otherwise = "ok"
    user = await start()
    profiles = user.assistant.profiles
    await profiles.save(ModelChoice(server.profile(), KEY))
    await user.ask("one")
    await profiles.save(ModelChoice(server.profile(name="New"), replacing="Test"))
    assert (await user.ask("two")).profile == "New"
    moved = server.profile(name="New", base_url=f"{server.base_url}/other")
    await profiles.save(ModelChoice(moved, replacing="New"))
    await user.ask("three")
    assert [request.key for request in server.requests] == [KEY, KEY, None]
    assert user.keyring.entries == {}


async def test_a_keyring_that_looks_empty_offers_the_key_until_quit(start, server):
    await (first := await start()).assistant.profiles.save(ModelChoice(server.profile(), KEY))
    first.keyring.entries.clear()
    user = await start()
    failure = await user.ask("hi")
    assert (failure.remedy, server.requests) == (Remedy.ENTER_KEY, [])
    await user.assistant.profiles.enter_key("Test", KEY, until_quit=True)
    server.reply("ok")
    assert (await user.ask("hi")).text == "ok"
    assert user.keyring.entries == {}


async def test_a_model_that_will_not_load_leaves_the_old_one_selected(start, server, tmp_path):
    user = await start(server.profile())
    (tmp_path / "bad.gguf").write_bytes(b"GGUF" + bytes(1000))
    with pytest.raises(SidekinError, match=r"bad\.gguf could not be loaded"):
        await user.assistant.profiles.save(
            ModelChoice(LocalProfile(name="Bad", path=str(tmp_path / "bad.gguf")))
        )
    settings = await user.assistant.settings()
    assert (settings.default_profile, len(settings.profiles)) == ("Test", 1)
