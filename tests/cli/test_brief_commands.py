"""`sidekin brief`, with no model."""

import pytest

from sidekin.cli.main import run_command
from sidekin.home.settings import SettingsFile
from tests.cli.test_commands import environment  # noqa: F401
from tests.support.weather_server import WeatherServer


@pytest.fixture
def brief(capsys):
    """In this process, since a dozen starts of the program would take as many seconds."""

    def run(*words, status=0):
        assert run_command(["brief", *words]) == status
        return "".join(capsys.readouterr())

    return run


def test_place_feeds_facts_and_schedule(brief, paths):
    with WeatherServer() as web:
        SettingsFile(paths).update(lambda now: now.model_copy(update={"brief": web.options()}))
        assert brief() == "Nothing is on your reminders or your to-do list today.\n"
        assert not web.requests
        assert "--pick 2: Portland, Maine" in brief("place", "Portland")
        assert "Pick from 1 to 2" in brief("place", "Portland", "--pick", "3", status=1)
        assert "Maine, United States, in imperial" in brief(
            "place", "Portland", "--pick", "2", "--units", "imperial"
        )
        assert "not an RSS" in brief("feeds", "--add", f"{web.url}/article", status=1)
        assert brief("feeds", "--add", f"{web.url}/rss") == f"{web.url}/rss\n"
        assert "Weather:\n- Portland: Light rain, 31 to 44 °F" in brief("--notes")
        web.is_over_limit = True
        shown = brief(status=1)
        assert "- Quay closed\n\nMissing from this brief\n- The weather could not be read" in shown
        assert brief("feeds", "--remove", f"{web.url}/rss") == "There are no feeds.\n"
        assert brief("place", "--off") == "No place is set.\n"
    assert "Added morning_brief" in brief("schedule", "every day at 7am")
    assert "action: brief" in (paths.agent_files / "PROACTIVE.md").read_text()
