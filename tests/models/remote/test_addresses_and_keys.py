import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidekin.core.errors import SidekinError
from sidekin.models.remote.providers import PROVIDERS, clean_base_url, clean_key


@pytest.mark.parametrize(
    ("typed", "cleaned"),
    [
        ("  localhost:11434 \n", "http://localhost:11434/v1"),
        ("http://localhost:1234/", "http://localhost:1234/v1"),
        ("192.168.1.20:8080/v1/", "http://192.168.1.20:8080/v1"),
        ("study.local:8080", "http://study.local:8080/v1"),
        ("[::1]:8080", "http://[::1]:8080/v1"),
        ("http://0.0.0.0:8000", "http://127.0.0.1:8000/v1"),
        ("api.example.com", "https://api.example.com/v1"),
        (
            '"HTTPS://API.Example.com/openai/v1/chat/completions"',
            "https://api.example.com/openai/v1",
        ),
        ("https://example.com/chat/completions", "https://example.com"),
        ("https://example.com/v1/messages", "https://example.com/v1"),
        ("http://localhost:11434/api/chat", "http://localhost:11434/v1"),
    ],
)
def test_an_address_is_understood_as_people_give_it(typed, cleaned):
    assert clean_base_url(typed) == cleaned


def test_preset_addresses_are_left_as_they_are():
    addresses = [provider.base_url for provider in PROVIDERS.values() if provider.base_url]
    assert [clean_base_url(address) for address in addresses] == addresses


@pytest.mark.parametrize(
    "typed",
    ["", "my server", "ftp://box", "http://", "box:port", "box:99999", "8080", "http:/box", "a..b"],
)
def test_what_is_not_an_address_is_refused(typed):
    with pytest.raises(SidekinError, match="not a server address"):
        clean_base_url(typed)


@pytest.mark.parametrize(
    "typed", ["https://me:hunter2@example.com", "me:hunter2@box:80", "example.com/v1?key=hunter2"]
)
def test_credentials_in_an_address_are_refused_and_not_repeated(typed):
    with pytest.raises(SidekinError, match="plain text") as caught:
        clean_base_url(typed)
    assert "hunter2" not in str(caught.value)


@given(st.text() | st.text("htps:/[]@.?#%1a"))
def test_any_text_gives_a_web_address_or_a_plain_error(typed):
    try:
        cleaned = clean_base_url(typed)
    except SidekinError:
        return
    assert cleaned.startswith(("http://", "https://"))


@pytest.mark.parametrize("pasted", [" sk-1\n", '"sk-1"', "“sk-1”", "Bearer sk-1", "\u200bsk-1"])
def test_a_key_loses_what_was_pasted_around_it(pasted):
    assert clean_key(pasted) == "sk-1"


@pytest.mark.parametrize("pasted", ["secret\nmore", "secret…", "secret more", "secret" * 2000])
def test_an_impossible_key_is_refused_and_not_repeated(pasted):
    with pytest.raises(SidekinError, match="Copy it again") as caught:
        clean_key(pasted)
    assert "secret" not in str(caught.value)
