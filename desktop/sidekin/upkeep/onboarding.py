"""Onboarding, for the wizard and for `sidekin setup`. Nothing is written until it is finished."""

from contextlib import nullcontext
from dataclasses import dataclass, replace

from sidekin.core.errors import SidekinError
from sidekin.core.events import Emit, SettingsChanged
from sidekin.home.files import AgentFiles
from sidekin.home.languages import system_language
from sidekin.home.markdown import Markdown
from sidekin.home.places import clean_zone, system_zone
from sidekin.home.soul import SOUL_FILE, Soul, read_soul, write_soul
from sidekin.home.user import USER_FILE, UserProfile, read_user, write_user
from sidekin.upkeep.profiles import ModelChoice, Profiles


@dataclass(frozen=True)
class Answers:
    user: UserProfile
    soul: Soul

    def with_presets(self) -> "Answers":
        """The system's language and time zone, where the files have none."""
        user = replace(
            self.user,
            language=self.user.language or system_language(),
            timezone=self.user.timezone or system_zone(),
        )
        return replace(self, user=user)


class Onboarding:
    def __init__(self, files: AgentFiles, profiles: Profiles, emit: Emit) -> None:
        self._files = files
        self._profiles = profiles
        self._emit = emit

    async def current(self) -> Answers:
        """What USER.md and SOUL.md say now."""
        return Answers(
            read_user(Markdown(self._files.read(USER_FILE).text)),
            read_soul(Markdown(self._files.read(SOUL_FILE).text)),
        )

    async def finish(self, before: Answers, after: Answers, model: ModelChoice | None) -> None:
        """Write what differs from `before`, which came from `current`. No model keeps the old."""
        user = after.user
        if not user.name:
            raise SidekinError("Please give a name.")
        if user.timezone and user.timezone != before.user.timezone:
            user = replace(user, timezone=clean_zone(user.timezone))
        async with self._profiles.saving(model) if model else nullcontext():
            self._files.edit(
                {
                    USER_FILE: lambda document: write_user(document, before.user, user),
                    SOUL_FILE: lambda document: write_soul(document, before.soul, after.soul),
                }
            )
        self._emit(SettingsChanged())
