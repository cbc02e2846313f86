"""Adding, changing and removing model profiles. A model that will not load is never selected."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from sidekin.core.errors import SidekinError
from sidekin.core.events import Emit, SettingsChanged
from sidekin.home.secrets import KeyringUnavailableError, Secrets
from sidekin.home.settings import LocalProfile, Profile, RemoteProfile, Settings, SettingsFile
from sidekin.models.pool import ModelPool
from sidekin.models.remote.connect import ListedModel, check_connection, list_models
from sidekin.models.remote.providers import clean_key, find_provider
from sidekin.store.conversations import ConversationStore


@dataclass(frozen=True)
class ModelChoice:
    profile: Profile
    key: str = field(default="", repr=False)
    """Empty keeps the key of the profile being replaced, if the address is the same."""
    key_until_quit: bool = False
    """For when there is no keyring."""
    replacing: str = ""
    """The name of the profile being edited."""
    make_default: bool = True


class Profiles:
    def __init__(
        self,
        settings: SettingsFile,
        secrets: Secrets,
        pool: ModelPool,
        store: ConversationStore,
        emit: Emit,
    ) -> None:
        self._settings = settings
        self._secrets = secrets
        self._pool = pool
        self._store = store
        self._emit = emit

    async def list_models(self, choice: ModelChoice) -> list[ListedModel]:
        """What the choice's provider offers. Its model need not be filled in."""
        assert isinstance(choice.profile, RemoteProfile)
        key = await self._key(choice)
        return await list_models(choice.profile.provider, choice.profile.base_url, key)

    async def check(self, choice: ModelChoice) -> None:
        """Load a local model, or have a remote one answer. Raises with the cause if it cannot."""
        if isinstance(choice.profile, LocalProfile):
            await (await self._pool.get(choice.profile)).limits()
        else:
            await check_connection(choice.profile, await self._key(choice))

    async def save(self, choice: ModelChoice) -> None:
        async with self.saving(choice):
            pass

    @asynccontextmanager
    async def saving(self, choice: ModelChoice) -> AsyncIterator[None]:
        """Does what can fail first, and saves the profile only if the body succeeds too."""
        profile, settings = choice.profile, self._settings.read()
        old = settings.profile(choice.replacing)
        if profile.name != choice.replacing and settings.profile(profile.name):
            raise SidekinError(f"There is already a model named “{profile.name}”.")
        new_secret = None
        if isinstance(profile, LocalProfile):
            await self.check(choice)
        else:
            if choice.key.strip():
                key = clean_key(choice.key)
                new_secret = await self._secrets.add(key, until_quit=choice.key_until_quit)
            profile = profile.model_copy(update={"secret_id": new_secret or self._kept(choice)})
        try:
            yield
            self._settings.update(lambda current: _with_profile(current, profile, choice))
        except BaseException:
            await self._discard(new_secret)
            raise
        if old:
            self._store.rename_profile(old.name, profile.name)
        self._emit(SettingsChanged())
        if _secret_id(old) != _secret_id(profile):
            await self._discard(_secret_id(old))

    async def enter_key(self, name: str, key: str, *, until_quit: bool = False) -> None:
        """Give a profile a new key, or supply the one that a locked keyring withholds."""
        profile = self._settings.read().profile(name)
        if not isinstance(profile, RemoteProfile):
            raise SidekinError(f"{name} takes no key.")
        if until_quit and profile.secret_id:
            self._secrets.keep_until_quit(profile.secret_id, clean_key(key))
        else:
            await self.save(ModelChoice(profile, key, until_quit, name, make_default=False))

    async def make_default(self, name: str) -> None:
        if not self._settings.read().profile(name):
            raise SidekinError(f"There is no model named “{name}”.")
        self._settings.update(lambda current: current.model_copy(update={"default_profile": name}))
        self._emit(SettingsChanged())

    async def remove(self, name: str) -> None:
        """Its key goes too. A model file stays, since other homes may use it."""
        removed = self._settings.read().profile(name)

        def without(current: Settings) -> Settings:
            others = tuple(each for each in current.profiles if each.name != name)
            if not others:
                raise SidekinError("This is the only model. Add another before removing it.")
            if current.default_profile != name:
                return current.model_copy(update={"profiles": others})
            # New chats must not start leaving the machine merely because of a removal.
            heir = max(others, key=lambda each: each.on_this_machine)
            if removed and removed.on_this_machine and not heir.on_this_machine:
                raise SidekinError("Make another model the default before removing this one.")
            return current.model_copy(update={"profiles": others, "default_profile": heir.name})

        self._settings.update(without)
        self._emit(SettingsChanged())
        await self._discard(_secret_id(removed))

    async def _key(self, choice: ModelChoice) -> str | None:
        if choice.key.strip():
            return clean_key(choice.key)
        secret_id = self._kept(choice)
        return await self._secrets.get(secret_id) if secret_id else None

    def _kept(self, choice: ModelChoice) -> str | None:
        """A stored key is only ever sent to the address that it was entered for."""
        new, old = choice.profile, self._settings.read().profile(choice.replacing)
        assert isinstance(new, RemoteProfile)
        if isinstance(old, RemoteProfile) and old.secret_id and old.base_url == new.base_url:
            return old.secret_id
        if (provider := find_provider(new.provider)).needs_key:
            raise SidekinError(f"{provider.label} needs a key.")
        return None

    async def _discard(self, secret_id: str | None) -> None:
        if secret_id:
            with suppress(KeyringUnavailableError):
                await self._secrets.remove(secret_id)


def _secret_id(profile: Profile | None) -> str | None:
    return profile.secret_id if isinstance(profile, RemoteProfile) else None


def _with_profile(settings: Settings, profile: Profile, choice: ModelChoice) -> Settings:
    profiles = [profile if each.name == choice.replacing else each for each in settings.profiles]
    if not settings.profile(choice.replacing):
        profiles.append(profile)
    is_default = choice.make_default or settings.default_profile in ("", choice.replacing)
    default = profile.name if is_default else settings.default_profile
    schedule = settings.schedule.with_renamed(choice.replacing, profile.name)
    return settings.model_copy(
        update={"profiles": tuple(profiles), "default_profile": default, "schedule": schedule}
    )
