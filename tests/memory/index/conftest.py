"""An index on the test's home, with or without the real embedding model."""

import asyncio
import shutil
from concurrent.futures import ThreadPoolExecutor

import platformdirs
import pytest

from sidekin.models.embeddings.install import install_embedding_model
from tests.support.memory_index import Indexed


@pytest.fixture
async def home(paths, files):
    """With no embedding model, so that search goes by keyword."""
    home = Indexed(paths, files)
    yield home
    await home.index.close()


@pytest.fixture(scope="session")
def embedding_model():
    """Fetched and converted as a user's would be, and kept between runs."""
    folder = platformdirs.user_cache_path("sidekin-test-models")
    with ThreadPoolExecutor() as elsewhere:  # This thread's event loop is pytest's to manage.
        return elsewhere.submit(asyncio.run, install_embedding_model(folder, print)).result()


@pytest.fixture
def with_model(home, embedding_model):
    home.paths.models.mkdir(exist_ok=True)
    shutil.copy(embedding_model, home.paths.models)
    home.files.path("AGENT.md").unlink()  # It would only be more to embed.
    return home
