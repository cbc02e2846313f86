from dataclasses import replace

import pytest

from sidekin.core.errors import Remedy, SidekinError
from sidekin.models.protocol import Limits
from sidekin.models.remote import model as remote_model
from sidekin.models.remote.connect import (
    FoundServer,
    ListedModel,
    check_connection,
    find_running_servers,
    list_models,
    open_remote,
)
from sidekin.models.remote.providers import PROVIDERS
from tests.models.remote.talking import KEY, ask, closed_address, failure_of
from tests.support.provider_server import MODEL, ProviderServer


def list_model(server, **fields):
    server.pages["/v1/models"] = {"data": [{"id": "other"}, {"id": MODEL, **fields}]}


@pytest.mark.parametrize(
    ("host", "fields", "sees_images"),
    [
        ("anthropic", {"max_input_tokens": 5000, "max_tokens": 64}, True),
        (
            "openrouter",
            {"context_length": 5000, "architecture": {"input_modalities": ["text"]}},
            False,
        ),
        ("groq", {"context_window": 5000}, True),
        ("mistral", {"max_context_length": 5000, "capabilities": {"vision": False}}, False),
        ("openai-compatible", {"max_model_len": 5000}, True),
        ("openai-compatible", {"meta": {"n_ctx": 5000, "n_ctx_train": 128000}}, True),
    ],
)
async def test_the_size_is_read_from_the_listing_once(server, connect, host, fields, sees_images):
    list_model(server, **fields)
    model = connect(host)
    assert await model.limits() == Limits(5000, False, sees_images)
    server.reply("Hi")
    await ask(model)
    await model.limits()
    assert [each.method for each in server.all_requests] == ["GET", "POST"]


async def test_a_size_in_the_profile_is_used_without_asking(server, connect):
    assert (await connect(context_tokens=2048).limits()).context_tokens == 2048
    assert server.all_requests == []


async def test_llama_cpp_gives_the_served_size_and_not_the_trained_one(server, connect):
    list_model(server, owned_by="llamacpp", meta={"n_ctx_train": 128000})
    server.pages["/props"] = {"default_generation_settings": {"n_ctx": 2048}}
    assert (await connect().limits()).context_tokens == 2048


def run_ollama(server, **shown):
    list_model(server, owned_by="library")
    facts = {"general.architecture": "llama", "llama.context_length": 131072}
    server.pages["/api/show"] = {"model_info": facts, "capabilities": ["completion"], **shown}
    server.pages["/api/ps"] = {"models": []}


@pytest.mark.parametrize("host", ["ollama", "openai-compatible"])
async def test_ollama_is_taken_to_be_small_until_it_has_loaded_the_model(server, connect, host):
    run_ollama(server)
    model = connect(host)
    assert await model.limits() == Limits(4096, False, sees_images=False)
    server.pages["/api/ps"] = {"models": [{"name": f"{MODEL}:latest", "context_length": 32768}]}
    server.reply("Hi")
    await ask(model)
    assert (await model.limits()).context_tokens == 32768


@pytest.mark.parametrize(
    ("shown", "size"),
    [({"parameters": "top_k 4\nnum_ctx    16384"}, 16384), ({"remote_host": "cloud"}, 131072)],
)
async def test_an_ollama_model_can_have_a_size_of_its_own(server, connect, shown, size):
    run_ollama(server, **shown)
    assert (await connect("ollama").limits()).context_tokens == size


@pytest.mark.parametrize(("loaded", "size"), [(12000, 12000), (None, 4096)])
async def test_lm_studio_gives_the_loaded_size(server, connect, loaded, size):
    sizes = {"max_context_length": 131072, "loaded_context_length": loaded}
    server.pages["/api/v0/models"] = {"data": [{"id": MODEL, "type": "vlm", **sizes}]}
    assert await connect("lm-studio").limits() == Limits(size, False, sees_images=True)


@pytest.mark.parametrize("page", [None, "<html>", {"data": [7]}, {"data": [{"id": 7}]}, {}])
async def test_a_useless_listing_gives_the_default_size(server, connect, provider, page):
    server.pages["/v1/models"] = page
    assert (await connect(provider).limits()).context_tokens == PROVIDERS[provider].context_tokens


async def test_limits_survive_a_server_that_is_down_or_silent(server, connect, monkeypatch):
    monkeypatch.setattr(remote_model, "DETAILS_SECONDS", 0.1)
    server.pages["/v1/models"] = server.hold
    assert (await connect().limits()).context_tokens == 8192
    with closed_address() as address:
        assert (await connect(base_url=address).limits()).context_tokens == 8192


async def test_a_size_named_in_an_overflow_is_remembered(server, connect):
    model = connect("openai")
    server.fail(400, "This model's maximum context length is 8192 tokens.")
    await failure_of(model)
    assert (await model.limits()).context_tokens == 8192


async def test_only_chat_models_are_listed(server):
    server.pages["/v1/models"]["data"] = [
        {"id": "zeta", "context_window": 8000},
        {"id": "Alpha"},
        {"id": "text-embedding-3-small"},
        {"id": "whisper-large"},
        {"id": "old", "lifecycle": "retired"},
        {"id": "scanner", "capabilities": {"completion_chat": False}},
        {"id": "painter", "architecture": {"output_modalities": ["image"]}},
    ]
    models = await list_models("groq", server.base_url, KEY)
    assert models == [ListedModel("Alpha"), ListedModel("zeta", 8000)]


async def test_gemini_models_are_listed_by_their_plain_names():
    with ProviderServer(models=["models/gemini-flash"]) as server:
        assert await list_models("gemini", server.base_url, KEY) == [ListedModel("gemini-flash")]


async def test_listing_and_checking_tell_a_right_key_from_a_wrong_one(provider):
    with ProviderServer(key=KEY, otherwise="OK") as server:
        assert await list_models(provider, server.base_url, KEY) == [ListedModel(MODEL)]
        await check_connection(server.profile(provider), KEY)
        assert len(server.requests) == 1
        for attempt in (
            list_models(provider, server.base_url, "wrong-key"),
            check_connection(server.profile(provider), "wrong-key"),
        ):
            with pytest.raises(SidekinError, match="valid key") as caught:
                await attempt
            assert caught.value.remedy == Remedy.ENTER_KEY


async def test_checking_does_not_wait_to_try_again(server):
    server.fail(503)
    with pytest.raises(SidekinError, match="having trouble"):
        await check_connection(server.profile(), None)
    assert len(server.requests) == 1


async def test_running_servers_are_found_and_others_passed_over(server):
    with ProviderServer() as silent, ProviderServer() as empty, closed_address() as closed:
        silent.pages["/v1/models"] = silent.hold
        empty.pages["/v1/models"] = {"data": None}
        addresses = (closed, silent.base_url, server.base_url, empty.base_url)
        found = await find_running_servers(
            [replace(PROVIDERS["ollama"], base_url=address) for address in addresses]
        )
    assert found == [
        FoundServer("ollama", server.base_url, [ListedModel(MODEL)]),
        FoundServer("ollama", empty.base_url, []),
    ]


def test_an_unknown_provider_is_named(server):
    with pytest.raises(SidekinError, match="no provider called “acme”"):
        open_remote(server.profile("acme"), get_key=None)
