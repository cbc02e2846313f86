import pytest


@pytest.fixture
async def mail(agent, box):
    await box.connect(agent.assistant)
    return agent.assistant.mail
