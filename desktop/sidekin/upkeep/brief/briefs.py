"""What the interfaces do with the brief: look at its facts, and choose its place and feeds."""

from contextlib import suppress

from sidekin.agent.services import Services
from sidekin.core.errors import SidekinError
from sidekin.core.events import SettingsChanged
from sidekin.home.accounts.brief import BriefOptions, Place
from sidekin.home.markdown import Markdown
from sidekin.home.secrets import KeyringUnavailableError
from sidekin.home.settings import Settings
from sidekin.home.user import USER_FILE, read_user
from sidekin.schedule.routines import profile_for
from sidekin.upkeep.brief.facts import Facts
from sidekin.upkeep.brief.feeds import with_keys_put_away, with_whole_feeds
from sidekin.upkeep.brief.gathering import gather, gather_from_the_web
from sidekin.web.weather.places import find_places

WHAT_IT_DOES = (
    "Gathers today’s events, reminders and to-dos, unread mail, headlines and the weather, from "
    "whatever is connected. The model adds a few words, and can use no tool."
)


class Briefs:
    def __init__(self, services: Services) -> None:
        self._services = services

    async def facts(self) -> Facts:
        return await gather(self._services)

    async def own_location(self) -> str:
        """What USER.md says. It is only offered, and is sent nowhere until the user takes it."""
        with suppress(SidekinError):
            return read_user(Markdown(self._services.records.files.read(USER_FILE).text)).location
        return ""

    async def find_places(self, typed: str) -> list[Place]:
        return await find_places(self._services.settings.read().brief.geocoding_address, typed)

    async def test(self, options: BriefOptions) -> Facts:
        """The weather and the headlines, as these options would give them."""
        options = await with_whole_feeds(options, self._services.secrets)
        return await gather_from_the_web(options, self._services.records.now())

    async def feeds(self) -> tuple[str, ...]:
        """With their keys, for the user to read and edit."""
        options = self._services.settings.read().brief
        return (await with_whole_feeds(options, self._services.secrets)).feeds

    async def save(self, options: BriefOptions) -> None:
        settings, secrets = self._services.settings, self._services.secrets
        before = settings.read().brief
        after = await with_keys_put_away(options, before, secrets)
        settings.update(lambda now: now.model_copy(update={"brief": after}))
        self._services.emit(SettingsChanged())
        if before.secret_id and before.secret_id != after.secret_id:
            with suppress(KeyringUnavailableError):
                await secrets.remove(before.secret_id)


def who_reads_it(settings: Settings) -> str:
    if not (profile := profile_for(settings)):
        return "No model is set up, so it gives the facts alone."
    notes = "your events, reminders, to-dos and the senders and subjects of your mail"
    if profile.on_this_machine:
        return f"Runs on {profile.name}, on this computer. An online model would be sent {notes}."
    return f"Sends {notes} to {profile.name}, an online model."
