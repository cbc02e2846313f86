"""A server, and models opened on it."""

import pytest

from sidekin.models.remote.model import RemoteModel
from tests.models.remote.talking import KEY
from tests.support.provider_server import ProviderServer


@pytest.fixture
def server():
    with ProviderServer() as server:
        yield server


@pytest.fixture(params=["openai-compatible", "anthropic"])
def provider(request):
    """One provider for each wire format."""
    return request.param


@pytest.fixture
async def connect(server):
    models = []

    def connect(provider="openai-compatible", key=KEY, **changes):
        async def get_key():
            return key() if callable(key) else key

        models.append(RemoteModel(server.profile(provider, **changes), get_key, pauses=(0, 0)))
        return models[-1]

    yield connect
    for model in models:
        await model.close()
