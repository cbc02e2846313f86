"""A Telegram bot. Its secret is the token."""

from typing import Literal

from pydantic import AwareDatetime

from sidekin.home.accounts.account import Account
from sidekin.home.stored import Stored

API_ADDRESS = "https://api.telegram.org"
Others = Literal["ignore", "forward"]


class Owner(Stored):
    id: int
    """Telegram's number for them, which is also that of their chat with the bot."""
    name: str
    since: AwareDatetime


class PairingCode(Stored):
    digest: str
    expires: AwareDatetime
    guesses_left: int


class TelegramBot(Account):
    name: str = "Phone"
    api_address: str = API_ADDRESS
    others: Others = "ignore"
    """What becomes of messages from anyone but the owner."""
    bot_id: int = 0
    username: str = ""
    owner: Owner | None = None
    code: PairingCode | None = None

    @property
    def target(self) -> tuple[object, ...]:
        return (self.api_address,)

    @property
    def summary(self) -> str:
        paired = f"paired with {self.owner.name}" if self.owner else "not paired"
        return f"{f'@{self.username}' if self.username else 'Telegram bot'}, {paired}"
