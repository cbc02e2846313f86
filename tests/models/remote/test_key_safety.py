import logging
import traceback

import pytest

from sidekin.core.errors import Remedy, SidekinError
from sidekin.home.settings import RemoteProfile
from sidekin.models.remote.connection import Connection
from tests.models.remote.talking import KEY, ask, failure_of
from tests.support.provider_server import ProviderServer


async def test_the_key_is_read_for_each_request(server, connect, provider):
    model = connect(provider, key=iter(["first", "second"]).__next__)
    for _ in range(2):
        server.reply("Hi")
        await ask(model)
    assert [each.key for each in server.requests] == ["first", "second"]


async def test_a_locked_keyring_is_reported_as_it_is(server, connect):
    def locked():
        raise SidekinError("Locked", Remedy.ENTER_KEY)

    error, _ = await failure_of(connect(key=locked))
    assert (str(error), server.all_requests) == ("Locked", [])


@pytest.mark.parametrize("key", [None, "", "two\nlines"])
async def test_a_missing_or_impossible_key_is_asked_for_before_sending(server, connect, key):
    error, _ = await failure_of(connect("openai", key=key))
    assert (error.remedy, server.all_requests) == (Remedy.ENTER_KEY, [])


@pytest.mark.parametrize("spelling", ["Authorization", "authorization"])
@pytest.mark.parametrize(
    ("host", "key"), [("openai-compatible", None), ("openai", KEY), ("anthropic", KEY)]
)
async def test_nothing_from_the_environment_is_sent(
    server, connect, monkeypatch, host, key, spelling
):
    with ProviderServer() as elsewhere:
        for sdk in ("OPENAI", "ANTHROPIC"):
            for name in ("API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID"):
                monkeypatch.setenv(f"{sdk}_{name}", "ambient")
            headers = f"{spelling}: Bearer ambient\nX-Api-Key: ambient\nX-Team: ambient"
            monkeypatch.setenv(f"{sdk}_CUSTOM_HEADERS", headers)
            monkeypatch.setenv(f"{sdk}_BASE_URL", elsewhere.base_url)
        server.reply("Hi")
        model = connect(host, key=key)
        await model.limits()
        await ask(model)
    assert "ambient" not in repr(server.all_requests)
    assert {each.key for each in server.all_requests} == {key}
    assert elsewhere.all_requests == []


async def test_a_server_on_this_computer_is_never_reached_by_proxy(server, connect, monkeypatch):
    with ProviderServer(otherwise="Hi") as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.address)
        server.reply("Hi")
        await ask(connect())
    assert (len(server.requests), proxy.all_requests) == (1, [])


async def test_an_unusable_proxy_setting_is_named(monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("all_proxy", "gopher://proxy.invalid")
    profile = RemoteProfile(name="A", provider="groq", model="m", base_url="https://a.invalid/v1")
    with pytest.raises(SidekinError, match="proxy"):
        await Connection(profile, get_key=None).open()  # Opening makes no request.


async def test_a_redirect_is_not_followed(server, connect, provider):
    with ProviderServer(otherwise="Hi") as elsewhere:
        server.fail(307, headers={"Location": f"{elsewhere.base_url}/chat/completions"})
        error, _ = await failure_of(connect(provider))
    assert "redirects" in str(error)
    assert elsewhere.all_requests == []


@pytest.mark.parametrize("status", [400, 401, 403])
async def test_a_quoted_key_reaches_no_message_or_log(server, connect, provider, caplog, status):
    for logger in (None, "openai", "anthropic"):
        caplog.set_level(logging.DEBUG, logger)
    server.fail(status, f"We do not like '{KEY}', also known as sk-marker****cdef.")
    model = connect(provider)
    error, _ = await failure_of(model)
    everything = [*traceback.format_exception(error), repr(error), repr(vars(model)), caplog.text]
    assert "marker" not in "".join(everything)
