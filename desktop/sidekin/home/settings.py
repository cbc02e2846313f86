"""settings.json: preferences and model profiles. It names secrets and never holds one."""

import sys
from collections.abc import Callable
from datetime import time
from functools import lru_cache
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from filelock import FileLock
from pydantic import Field, ValidationError

from sidekin.core.errors import SidekinError, describe_invalid, refused
from sidekin.core.hosts import is_loopback
from sidekin.home.accounts.brief import BriefOptions
from sidekin.home.accounts.calendar import CalendarAccount
from sidekin.home.accounts.mail import MailAccount
from sidekin.home.accounts.telegram import TelegramBot
from sidekin.home.disk import decode, write_atomically
from sidekin.home.paths import Paths
from sidekin.home.stored import Stored

SETTINGS_VERSION = 1
MINIMUM_CONTEXT_TOKENS = 1024
# macOS has given Space with Command or Control to search and to switching languages.
DEFAULT_HOTKEY = "Alt+Shift+Space" if sys.platform == "darwin" else "Ctrl+Alt+Space"


class _Profile(Stored):
    name: str = Field(min_length=1)
    context_tokens: int | None = Field(default=None, ge=MINIMUM_CONTEXT_TOKENS)
    """None leaves the size to the model."""


class LocalProfile(_Profile):
    kind: Literal["local"] = "local"
    path: str

    @property
    def on_this_machine(self) -> bool:
        return True


class RemoteProfile(_Profile):
    kind: Literal["remote"] = "remote"
    provider: str
    model: str
    base_url: str
    secret_id: str | None = None
    """The keyring entry with its key. None if it needs no key."""

    @property
    def host(self) -> str:
        try:
            return urlsplit(self.base_url).hostname or ""
        except ValueError:  # A hand edit, which is reported when the model is used.
            return ""

    @property
    def is_relayed(self) -> bool:
        """Ollama passes requests for these models on to its own servers."""
        return self.model.endswith((":cloud", "-cloud"))

    @property
    def on_this_machine(self) -> bool:
        return not self.is_relayed and is_loopback(self.host)


Profile = LocalProfile | RemoteProfile


class LocalOptions(Stored):
    threads: int = Field(default=0, ge=0, le=512)
    """Zero is one for each physical core."""
    use_gpu: bool = True
    read_while_typing: bool = True
    unload_after_minutes: float = Field(default=15, gt=0)
    cache_megabytes: int = Field(default=2048, ge=0)


class AgentOptions(Stored):
    search_address: str = ""
    """A SearXNG server. Empty uses public engines, which need no key."""
    command_seconds: int = Field(default=60, ge=1, le=3600)
    most_steps: int = Field(default=40, ge=1, le=1000)
    most_tokens: int = Field(default=400_000, ge=1000)
    """Tokens that a cache serves are not counted."""
    most_minutes: int = Field(default=30, ge=1, le=1440)
    disabled_skills: tuple[str, ...] = ()


class _UsesModel(Stored):
    profile: str = ""

    def with_renamed(self, old_name: str, new_name: str) -> Self:
        inner = ((name, value) for name, value in self if isinstance(value, _UsesModel))
        changes = {name: value.with_renamed(old_name, new_name) for name, value in inner}
        own = {"profile": new_name} if old_name and self.profile == old_name else {}
        return self.model_copy(update={**changes, **own})


class Routine(_UsesModel):
    """One of Sidekin's own recurring runs. With no `profile` it takes that of background work."""

    enabled: bool = True


class Heartbeat(Routine):
    every_minutes: Literal[5, 10, 15, 20, 30, 60, 120, 180, 240, 360, 720] = 30


class Planner(Routine):
    at: time
    day: int = Field(default=0, ge=0, le=31)
    """For the week, 0 is Monday and 6 is Sunday. For the month it is the date."""


class MemoryOptions(Stored):
    recall: bool = True
    """Whether relevant memories join a turn by themselves."""
    search_by_meaning: bool = True
    """With a small model that is downloaded once."""


class ScheduleOptions(_UsesModel):
    """With no `profile`, background work takes a model on this computer, or else the default."""

    quiet_from: time = time(23)
    quiet_until: time = time(8)
    """The same as `quiet_from` for no quiet hours."""
    remote_tokens_a_day: int = Field(default=200_000, ge=0)
    local_tokens_a_day: int = Field(default=0, ge=0)
    """Zero is no cap."""
    heartbeat: Heartbeat = Field(default_factory=Heartbeat)
    day_planner: Planner = Field(default_factory=lambda: Planner(at=time(7)))
    week_planner: Planner = Field(default_factory=lambda: Planner(at=time(17), day=6))
    month_planner: Planner = Field(default_factory=lambda: Planner(at=time(8), day=1))
    consolidation: Planner = Field(default_factory=lambda: Planner(at=time(3)))


class DesktopOptions(Stored):
    """Start at login is not here, because the desktop keeps that."""

    close_to_tray: bool = True
    hotkey: str = DEFAULT_HOTKEY
    """Empty is off."""
    notifications: bool = True
    notification_content: bool = True


class McpServer(Stored):
    """A program to run, or an address. Secrets in `args` and `url` are blanked out."""

    name: str = Field(pattern=r"^[A-Za-z][A-Za-z0-9]*([_-][A-Za-z0-9]+)*$", max_length=32)
    enabled: bool = True
    command: str = ""
    args: tuple[str, ...] = ()
    cwd: str = ""
    url: str = ""
    secret_id: str | None = None
    """The keyring entry with its variables, headers and whatever is blanked out."""

    @property
    def target(self) -> list[str]:
        """All that decides which program or service this is."""
        return [self.url, self.cwd, self.command, *self.args]


class Settings(Stored):
    version: int = SETTINGS_VERSION
    profiles: tuple[Annotated[Profile, Field(discriminator="kind")], ...] = ()
    default_profile: str = ""
    theme: Literal["system", "light", "dark"] = "system"
    local: LocalOptions = Field(default_factory=LocalOptions)
    agent: AgentOptions = Field(default_factory=AgentOptions)
    schedule: ScheduleOptions = Field(default_factory=ScheduleOptions)
    memory: MemoryOptions = Field(default_factory=MemoryOptions)
    desktop: DesktopOptions = Field(default_factory=DesktopOptions)
    mcp_servers: tuple[McpServer, ...] = ()
    mail_accounts: tuple[MailAccount, ...] = ()
    calendars: tuple[CalendarAccount, ...] = ()
    telegram_bots: tuple[TelegramBot, ...] = ()
    brief: BriefOptions = Field(default_factory=BriefOptions)

    def profile(self, name: str) -> Profile | None:
        return next((profile for profile in self.profiles if profile.name == name), None)

    def profile_or_default(self, name: str = "") -> Profile | None:
        return self.profile(name) or self.profile(self.default_profile)


@lru_cache(maxsize=1)
def _settings_in(text: str) -> Settings:
    """A turn reads the file many times before its request is sent."""
    return Settings.model_validate_json(text)


class SettingsFile:
    """Read afresh each time, because the app and the command line may both be running."""

    def __init__(self, paths: Paths) -> None:
        self._path = paths.settings
        self._lock = FileLock(paths.locks / "settings.lock")

    def read(self) -> Settings:
        try:
            text = decode(self._path.read_bytes(), str(self._path))
        except FileNotFoundError:
            return Settings()
        except OSError as error:
            raise SidekinError(f"{self._path} cannot be read: {error.strerror}.") from error
        try:
            settings = _settings_in(text)
        except ValidationError as error:
            raise SidekinError(
                f"{self._path} cannot be used. {describe_invalid(error)}. "
                "Correct it, or move it away to start with fresh settings."
            ) from None
        if settings.version > SETTINGS_VERSION:
            raise SidekinError(f"{self._path} is from a newer Sidekin. Please upgrade.")
        return settings

    def update(self, change: Callable[[Settings], Settings]) -> Settings:
        with self._lock:
            try:
                # model_copy does not validate, and a bad value must not reach the file.
                changed = Settings.model_validate(change(self.read()).model_dump())
            except ValidationError as error:
                raise SidekinError(f"That cannot be saved. {describe_invalid(error)}.") from None
            try:
                write_atomically(self._path, changed.model_dump_json(indent=2).encode() + b"\n")
            except OSError as error:
                raise refused("The settings could not be saved", error) from error
            return changed
