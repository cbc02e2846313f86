from datetime import time

import pytest

from sidekin.home.settings import Planner
from tests.support.diary import Diary
from tests.support.weather_server import WeatherServer


class Reader(Diary):
    """Has a brief at 10:00, and one thing to do."""

    async def use(self, web, **options):
        await self.assistant.brief.save(web.options(**options))

    async def brief(self, summary="Start with the rent."):
        """Runs it now, and returns what the user is told."""
        if summary:
            self.agent.script({"summary": summary})
        await self.calendar.run_now("brief")
        await self.look()
        return self.told()

    def news(self):
        return [alert for alert in self.rung() if alert.id == "brief:news"]

    def told(self):
        return self.news()[-1].text


@pytest.fixture
async def reader(agent, clock):
    reader = Reader(agent, clock)
    await reader.set_options(consolidation=Planner(at=time(3), enabled=False))
    reader.write_job("brief", "I care most about money.", action="brief")
    await reader.assistant.agenda.add_todo("Pay the rent")
    return reader


@pytest.fixture
def web():
    with WeatherServer() as server:
        yield server
