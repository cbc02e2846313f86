from sidekin.connectors.accounts import Accounts
from sidekin.home.accounts.telegram import TelegramBot


class Bots(Accounts[TelegramBot]):
    group = "telegram_bots"
    noun = "Telegram bot"
    secret_noun = "token"
    most = 1

    async def _try(self, account: TelegramBot, secret: str) -> str:
        raise NotImplementedError
