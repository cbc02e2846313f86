"""The way in: open a remote model, list a server's models, test one, look for servers nearby."""

import asyncio
from collections.abc import Iterable
from contextlib import aclosing
from dataclasses import dataclass

from sidekin.core.errors import Remedy, SidekinError
from sidekin.core.messages import Message
from sidekin.home.settings import RemoteProfile
from sidekin.models.protocol import Model, Request
from sidekin.models.remote.connection import Connection, GetKey
from sidekin.models.remote.failures import ServerError, explain
from sidekin.models.remote.listing import ListedModel, fetch_models
from sidekin.models.remote.model import RemoteModel
from sidekin.models.remote.providers import PROVIDERS, Provider

__all__ = [
    "FoundServer",
    "ListedModel",
    "check_connection",
    "find_running_servers",
    "list_models",
    "open_remote",
]

LISTING_SECONDS = 20.0
LOOKING_SECONDS = 2.0
# A server on this computer may have to load the model first.
CHECKING_SECONDS = 120.0


@dataclass(frozen=True)
class FoundServer:
    provider_id: str
    base_url: str
    models: list[ListedModel]


def open_remote(profile: RemoteProfile, get_key: GetKey) -> Model:
    """Nothing is loaded, read or sent until the model is used."""
    return RemoteModel(profile, get_key)


async def list_models(provider_id: str, base_url: str, key: str | None) -> list[ListedModel]:
    """The server's models, without those that are known not to chat."""
    return await _list_within(LISTING_SECONDS, provider_id, base_url, key)


async def check_connection(profile: RemoteProfile, key: str | None) -> None:
    """Ask for a word. Someone is watching, so a failure is reported at once."""
    request = Request("", (Message("user", "Reply with one word: OK"),), max_reply_tokens=32)
    model = RemoteModel(profile, _always(key), pauses=())
    try:
        async with asyncio.timeout(CHECKING_SECONDS), aclosing(model.stream(request)) as reply:
            async for _ in reply:
                pass
    except TimeoutError:
        raise SidekinError("The model did not answer in time. Try again.", Remedy.RETRY) from None
    finally:
        await model.close()


async def find_running_servers(
    candidates: Iterable[Provider] = (PROVIDERS["ollama"], PROVIDERS["lm-studio"]),
) -> list[FoundServer]:
    """The candidates that answer. One with no models yet is still found."""

    async def look(provider: Provider) -> FoundServer | None:
        try:
            models = await _list_within(LOOKING_SECONDS, provider.id, provider.base_url, None)
        except SidekinError:
            return None
        return FoundServer(provider.id, provider.base_url, models)

    return [found for found in await asyncio.gather(*map(look, candidates)) if found]


async def _list_within(
    seconds: float, provider_id: str, base_url: str, key: str | None
) -> list[ListedModel]:
    profile = RemoteProfile(name="listing", provider=provider_id, model="", base_url=base_url)
    connection = Connection(profile, _always(key))
    try:
        await connection.open()  # Loading the SDK is not the server's delay.
        async with asyncio.timeout(seconds):
            return await fetch_models(connection)
    except TimeoutError:
        raise explain(ServerError("silent"), profile) from None
    except ServerError as failure:
        raise explain(failure, profile) from None
    finally:
        await connection.close()


def _always(key: str | None) -> GetKey:
    async def get_key() -> str | None:
        return key

    return get_key
