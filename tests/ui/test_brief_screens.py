"""Setting up the morning brief in Settings and on the Calendar page, and reading it."""

import pytest

from sidekin.home.user import UserProfile, write_user
from sidekin.ui.settings.accounts.brief import brief_section
from tests.support.calendar_page import CalendarUser, january
from tests.support.weather_server import WeatherServer


@pytest.fixture
def web():
    with WeatherServer() as server:
        yield server


def test_the_place_is_sent_only_once_the_user_takes_it(screen, web):
    async def prepare(assistant):
        await assistant.brief.save(web.options())
        blank, sam = UserProfile(), UserProfile(location="Portland")
        assistant.files.edit({"USER.md": lambda file: write_user(file, blank, sam)})

    screen.core(prepare)
    screen.until(lambda: screen.session.settings.brief == web.options())
    section = screen.show(brief_section(screen.session))
    screen.click("Edit the morning brief")
    offer = screen.find("Use Portland")
    assert not web.requests
    screen.find("Place for the weather").setText("Nowhere")
    screen.click("Test")
    screen.sees("No place named “Nowhere”")
    screen.find("Place for the weather").clear()
    offer.click()
    screen.find("Units").setCurrentIndex(1)
    screen.find("News feeds, one on each line").setPlainText(f"{web.url}/rss\n\n{web.url}/gone")
    screen.click("Save")
    screen.sees("Several places have that name")
    screen.find("Which one?").setCurrentIndex(1)
    screen.click("Save")
    screen.sees(f"The feed from {web.host} could not be read")
    screen.find("News feeds, one on each line").setPlainText(f"{web.url}/rss")
    screen.click("Test")
    screen.sees("Portland: Light rain, 31 to 44 °F, 80% chance of rain, wind up to 15 mph. Read 1")
    screen.click("Save")
    screen.until(lambda: screen.session.settings.brief.place)
    saved = screen.session.settings.brief
    assert (saved.place.name, saved.place.latitude) == ("Portland, Maine, United States", 43.65737)
    assert (saved.units, saved.feeds) == ("imperial", (f"{web.url}/rss",))
    screen.click("Preview the morning brief")
    screen.sees("Quay closed")
    assert section.isVisible()


def test_the_starter_makes_a_brief_and_says_where_its_notes_go(running, server):
    def go_online(settings):
        relayed = tuple(p.model_copy(update={"model": "big:cloud"}) for p in settings.profiles)
        return settings.model_copy(update={"profiles": relayed})

    user = CalendarUser(running)
    user.core(lambda assistant: assistant.change_settings(go_online))
    user.until(lambda: not running.session.settings.profiles[0].on_this_machine)
    user.core(lambda assistant: assistant.agenda.add_todo("Pay the *rent*"))
    user.open()
    user.click("Morning brief")
    running.sees("subjects of your mail to Test, an online model")
    user.click("More options")
    assert not running.visible("Folders to read")
    user.click("Make it a brief of my day, gathered from what is connected")
    user.find("Folders to read")
    user.click("Make it a brief of my day, gathered from what is connected")
    user.finish()
    details = user.core(lambda assistant: assistant.calendar.details("morning_brief"))
    assert details.job.action == "brief"
    server.reply('{"summary": "Money first."}')
    user.core(lambda assistant: assistant.calendar.run_now("morning_brief"))
    user.core(lambda assistant: assistant.scheduler.run_due())
    user.choose(january(4), "Morning brief")
    running.sees("- Pay the *rent*")
    user.click("Open its chat")
    running.sees("From: Morning brief")
