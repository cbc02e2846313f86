"""Keeping one kind of account: its settings in the file, and its secret in the keyring."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import ClassVar, Generic, TypeVar

from sidekin.core.errors import Remedy, SidekinError
from sidekin.core.events import Emit, SettingsChanged
from sidekin.core.wording import shorten
from sidekin.home.accounts.account import Account
from sidekin.home.secrets import KeyringUnavailableError, Secrets
from sidekin.home.settings import Settings, SettingsFile

Kept = TypeVar("Kept", bound=Account)


class Accounts(ABC, Generic[Kept]):
    """In `test` and `save`, an empty secret means that of the account which is being replaced."""

    group: ClassVar[str]
    """Their field of the settings."""
    noun: ClassVar[str]
    secret_noun: ClassVar[str] = "password"
    most: ClassVar[int] = 20

    def __init__(self, settings: SettingsFile, secrets: Secrets, emit: Emit) -> None:
        self._settings = settings
        self._secrets = secrets
        self._emit = emit

    @abstractmethod
    async def _try(self, account: Kept, secret: str) -> str:
        """Really sign in, and say in a sentence what was found."""

    def all(self) -> tuple[Kept, ...]:
        return tuple(getattr(self._settings.read(), self.group))

    def in_use(self) -> tuple[Kept, ...]:
        return tuple(account for account in self.all() if account.enabled)

    def find(self, name: str) -> Kept | None:
        return next((each for each in self.all() if _is_named(each, name)), None)

    def named(self, name: str) -> Kept:
        if not (found := self.find(name)):
            raise SidekinError(f"There is no {self.noun} named {shorten(name)}.")
        return found

    async def secret_of(self, account: Kept) -> str:
        try:
            return await self._secrets.get(account.secret_id or "")
        except KeyringUnavailableError:
            raise SidekinError(
                f"The {self.secret_noun} of {account.name} is not in the system keyring, or the "
                "keyring is locked. Unlock it, or enter it again under Settings, Accounts.",
                Remedy.RETRY,
            ) from None

    async def test(self, account: Kept, secret: str = "", replacing: str = "") -> str:
        return await self._try(
            account, secret or await self.secret_of(self._heir_to(account, replacing))
        )

    async def save(
        self, account: Kept, secret: str = "", replacing: str = "", *, until_quit: bool = False
    ) -> None:
        old = self.named(replacing) if replacing else None
        others = [each for each in self.all() if each != old]
        if any(_is_named(each, account.name) for each in others):
            raise SidekinError(f"There is a {self.noun} named {account.name} already.")
        if len(others) >= self.most:
            raise SidekinError(f"There is no room for another {self.noun}. Remove one first.")
        if secret:
            secret_id: str | None = await self._secrets.add(secret, until_quit=until_quit)
        else:
            secret_id = self._heir_to(account, replacing).secret_id
        new = account.model_copy(update={"secret_id": secret_id})
        if old:
            self.change(old.name, lambda _: new)
        else:
            self._update(lambda accounts: [*accounts, new])
        if old and secret:
            await self._drop_secret(old)

    async def remove(self, name: str) -> None:
        gone = self.named(name)
        self._update(lambda accounts: [each for each in accounts if each.name != gone.name])
        await self._drop_secret(gone)

    async def set_enabled(self, name: str, enabled: bool) -> None:
        self.change(name, lambda account: account.model_copy(update={"enabled": enabled}))

    def change(self, name: str, change: Callable[[Kept], Kept]) -> None:
        name = self.named(name).name
        self._update(lambda accounts: [change(a) if a.name == name else a for a in accounts])

    def _heir_to(self, account: Kept, replacing: str) -> Kept:
        """The account whose secret it may use."""
        if not replacing:
            raise SidekinError(f"Enter the {self.secret_noun}.")
        if (old := self.named(replacing)).target != account.target:
            raise SidekinError(f"That is another server, so enter the {self.secret_noun} again.")
        return old

    def _update(self, change: Callable[[tuple[Kept, ...]], list[Kept]]) -> None:
        def changed(settings: Settings) -> Settings:
            accounts = tuple(change(getattr(settings, self.group)))
            return settings.model_copy(update={self.group: accounts})

        self._settings.update(changed)
        self._emit(SettingsChanged())

    async def _drop_secret(self, account: Kept) -> None:
        if account.secret_id:
            with suppress(KeyringUnavailableError):  # It may have been kept only until quit.
                await self._secrets.remove(account.secret_id)


def _is_named(account: Account, name: str) -> bool:
    return account.name.casefold() == name.strip().casefold()
