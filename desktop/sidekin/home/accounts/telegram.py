"""A Telegram bot. Its secret is the token."""

from sidekin.home.accounts.account import Account


class TelegramBot(Account):
    api_address: str = "https://api.telegram.org"

    @property
    def target(self) -> tuple[object, ...]:
        return (self.api_address,)

    @property
    def summary(self) -> str:
        return "Telegram bot"
