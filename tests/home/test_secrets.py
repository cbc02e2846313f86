import threading

import pytest

from sidekin.home.secrets import KeyringUnavailableError, Secrets
from tests.support.fakes import MemoryKeyring


@pytest.mark.parametrize("token", ["k" * 6000, "🔑" * 1280, "short"])
async def test_long_tokens_round_trip_where_entries_are_limited(token):
    keyring = MemoryKeyring()
    secret_id = await Secrets(lambda: keyring).add(token)
    after_restart = Secrets(lambda: keyring)
    assert await after_restart.get(secret_id) == token
    await after_restart.remove(secret_id)
    assert keyring.entries == {}


async def test_with_no_keyring_a_key_can_only_be_kept_until_quit():
    secrets = Secrets()  # The real one, and the tests have no session bus.
    with pytest.raises(KeyringUnavailableError, match="missing or locked"):
        await secrets.add("key")
    secret_id = await secrets.add("key", until_quit=True)
    assert await secrets.get(secret_id) == "key"
    with pytest.raises(KeyringUnavailableError):
        await Secrets().get(secret_id)


async def test_a_keyring_that_keeps_nothing_is_found_out(monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    with pytest.raises(KeyringUnavailableError, match="did not keep"):
        await Secrets().add("key")


async def test_a_keyring_that_blocks_is_given_up_on_and_can_be_retried():
    keyring, unlocked = MemoryKeyring(), threading.Event()
    secret_id = await Secrets(lambda: keyring).add("key")
    secrets = Secrets(lambda: unlocked.wait() and keyring, patience_seconds=0.05)
    with pytest.raises(KeyringUnavailableError, match="did not answer"):
        await secrets.get(secret_id)
    unlocked.set()
    secrets._patience_seconds = 30
    assert await secrets.get(secret_id) == "key"
