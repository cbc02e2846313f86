"""Secrets live in the OS keyring or, if the user prefers, in memory until quit. Never in a file."""

import asyncio
import uuid
from collections.abc import Callable
from itertools import count
from typing import Protocol, TypeVar

from sidekin.core.errors import Remedy, SidekinError
from sidekin.core.threads import on_daemon_thread

SERVICE = "Sidekin"
# Windows refuses more than 1,280 UTF-16 units in an entry, and a character can take two.
PART_LENGTH = 640
# Long enough to answer the desktop's unlock dialog.
PATIENCE_SECONDS = 30.0

T = TypeVar("T")


class Keyring(Protocol):
    def get_password(self, service: str, username: str) -> str | None: ...
    def set_password(self, service: str, username: str, password: str) -> None: ...
    def delete_password(self, service: str, username: str) -> None: ...


class KeyringUnavailableError(SidekinError):
    """Interfaces offer Retry, or keeping the key until quit."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, Remedy.ENTER_KEY)


def system_keyring() -> Keyring:
    """The desktop's own keyring. Add-on backends that write to a file are never chosen."""
    import keyring.core

    backend = keyring.core.load_env()
    if backend is not None and not _is_add_on(backend):
        return backend
    candidates = keyring.backend.get_all_keyring()
    return max((each for each in candidates if not _is_add_on(each)), key=lambda k: k.priority)


def _is_add_on(backend: object) -> bool:
    module = type(backend).__module__
    return not module.startswith("keyring.backends.") or module.endswith(".chainer")


class Secrets:
    def __init__(
        self,
        open_keyring: Callable[[], Keyring] = system_keyring,
        patience_seconds: float = PATIENCE_SECONDS,
    ) -> None:
        self._open_keyring = open_keyring
        self._patience_seconds = patience_seconds
        self._in_memory: dict[str, str] = {}

    async def add(self, secret: str, *, until_quit: bool = False) -> str:
        """Keep a secret under a new id, so that a failed write cannot damage an older one."""
        secret_id = uuid.uuid4().hex

        def write(keyring: Keyring) -> None:
            for number, start in enumerate(range(0, len(secret), PART_LENGTH)):
                part = secret[start : start + PART_LENGTH]
                keyring.set_password(SERVICE, _entry(secret_id, number), part)
            if _read(keyring, secret_id) != secret:
                raise KeyringUnavailableError("The system keyring did not keep the key.")

        if not until_quit:
            await self._with_keyring(write)
        self._in_memory[secret_id] = secret
        return secret_id

    def keep_until_quit(self, secret_id: str, secret: str) -> None:
        """Stand in for an entry that cannot be reached now, leaving the entry as it is."""
        self._in_memory[secret_id] = secret

    async def get(self, secret_id: str) -> str:
        if secret_id not in self._in_memory:
            secret = await self._with_keyring(lambda keyring: _read(keyring, secret_id))
            if not secret:
                raise KeyringUnavailableError(
                    "The key is not in the system keyring, or the keyring is locked. "
                    "Unlock it and retry, or enter the key again."
                )
            self._in_memory[secret_id] = secret
        return self._in_memory[secret_id]

    async def remove(self, secret_id: str) -> None:
        def delete(keyring: Keyring) -> None:
            for number in range(len(_parts(keyring, secret_id))):
                keyring.delete_password(SERVICE, _entry(secret_id, number))

        self._in_memory.pop(secret_id, None)
        await self._with_keyring(delete)

    async def check(self) -> None:
        """Raises unless the keyring really keeps things: a backend's name proves nothing."""
        await self.remove(await self.add("check"))

    async def _with_keyring(self, action: Callable[[Keyring], T]) -> T:
        def work() -> T:
            try:
                return action(self._open_keyring())
            except SidekinError:
                raise
            except Exception as error:  # Each backend has its own, and their text is not ours.
                cause = f"The system keyring is missing or locked ({type(error).__name__})."
                raise KeyringUnavailableError(cause) from None

        try:  # A locked keyring can block for ever.
            return await asyncio.wait_for(on_daemon_thread(work), self._patience_seconds)
        except TimeoutError:
            raise KeyringUnavailableError(
                "The system keyring did not answer. It may be waiting to be unlocked."
            ) from None


def _entry(secret_id: str, number: int) -> str:
    return f"{secret_id}.{number}"


def _parts(keyring: Keyring, secret_id: str) -> list[str]:
    numbers = count()
    return [
        *iter(lambda: keyring.get_password(SERVICE, _entry(secret_id, next(numbers))) or "", "")
    ]


def _read(keyring: Keyring, secret_id: str) -> str:
    return "".join(_parts(keyring, secret_id))
