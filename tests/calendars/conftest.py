"""It is Monday 4 January 2027, 09:30 UTC."""

import pytest

from tests.support.calendar_server import radicale


@pytest.fixture(autouse=True)
def no_bundle_of_certificates(monkeypatch):
    """One that the environment names would be read again for each connection."""
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def sam():
    return radicale().new_user()


@pytest.fixture
async def assistant(start):
    return (await start()).assistant


@pytest.fixture
async def helper(agent, sam):
    """An agent with Sam's calendar, whose user allows what is asked."""
    await agent.assistant.calendars.save(*sam.account())
    agent.user.answer = "allowed"
    return agent
