"""Keeping the bot: its token, who it is paired with, and how it is doing."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from sidekin.connectors.accounts import Accounts
from sidekin.connectors.telegram import codes
from sidekin.connectors.telegram.api import BotApi, bot_id, clean_api_address
from sidekin.core.errors import SidekinError
from sidekin.core.events import Emit, SettingsChanged
from sidekin.home.accounts.telegram import Others, Owner, PairingCode, TelegramBot
from sidekin.home.secrets import Secrets
from sidekin.home.settings import SettingsFile

CODE_MINUTES = 15
MOST_GUESSES = 5
Direction = Literal["receiving", "sending"]


@dataclass(frozen=True)
class Invitation:
    code: str
    username: str

    @property
    def link(self) -> str:
        return f"https://t.me/{self.username}?start={self.code}"


@dataclass(frozen=True)
class BotStatus:
    state: Literal["none", "off", "unpaired", "waiting", "paired"]
    text: str
    trouble: str = ""


class Bots(Accounts[TelegramBot]):
    group = "telegram_bots"
    noun = "Telegram bot"
    secret_noun = "token"
    most = 1

    def __init__(self, settings: SettingsFile, secrets: Secrets, emit: Emit) -> None:
        super().__init__(settings, secrets, emit)
        self._troubles: dict[Direction, str] = {"receiving": "", "sending": ""}

    def only(self) -> TelegramBot:
        for bot in self.all():
            return bot
        raise SidekinError("There is no Telegram bot yet. Add one first.")

    async def save(
        self,
        account: TelegramBot,
        secret: str = "",
        replacing: str = "",
        *,
        until_quit: bool = False,
    ) -> None:
        """The pairing is not the form's to set. It outlasts a new token for the same bot."""
        old = self.named(replacing) if replacing else TelegramBot()
        number = bot_id(secret) if secret else old.bot_id
        known = old if number == old.bot_id else TelegramBot()
        kept = {name: getattr(known, name) for name in ("username", "owner", "code")}
        kept |= {"bot_id": number, "api_address": clean_api_address(account.api_address)}
        account = account.model_copy(update=kept)
        await super().save(account, secret, replacing, until_quit=until_quit)

    async def set_others(self, others: Others) -> None:
        self._set(others=others)

    async def invite(self, now: datetime) -> Invitation:
        """A new code, in place of any earlier one. Only its digest is kept."""
        bot = self.only()
        if bot.owner:
            raise SidekinError(f"The bot is paired with {bot.owner.name}. Unpair it first.")
        if not bot.enabled:
            raise SidekinError("The bot is turned off. Turn it on first.")
        async with BotApi(bot.api_address, await self.secret_of(bot)) as api:
            invitation = Invitation(codes.new_code(), (await api.call("getMe"))["username"])
        expires = now + timedelta(minutes=CODE_MINUTES)
        digest = codes.digest(invitation.code)
        code = PairingCode(digest=digest, expires=expires, guesses_left=MOST_GUESSES)
        self._set(username=invitation.username, code=code)
        return invitation

    def pair(self, code: str, owner: Owner) -> bool:
        bot = self.only()
        if not bot.code or self.status(owner.since).state != "waiting":
            return False
        if codes.fits(code, bot.code):
            self._set(owner=owner, code=None)
            return True
        self._set(code=bot.code.model_copy(update={"guesses_left": bot.code.guesses_left - 1}))
        return False

    async def unpair(self) -> None:
        self._set(owner=None, code=None)

    def report(self, direction: Direction, trouble: str) -> None:
        """Empty once it works again."""
        if self._troubles[direction] != trouble:
            self._troubles[direction] = trouble
            self._emit(SettingsChanged())

    def status(self, now: datetime) -> BotStatus:
        if not (bots := self.all()):
            return BotStatus("none", "There is no Telegram bot.")
        bot, trouble = bots[0], self._troubles["receiving"] or self._troubles["sending"]
        if not bot.enabled:
            return BotStatus("off", "The bot is turned off.")
        if bot.owner:
            return BotStatus("paired", f"Paired with {bot.owner.name}.", trouble)
        if not bot.code:
            return BotStatus("unpaired", "Not paired yet, so the bot obeys nobody.", trouble)
        if bot.code.guesses_left <= 0:
            return BotStatus("unpaired", "Too many wrong codes came in. Get a new one.", trouble)
        if bot.code.expires <= now:
            return BotStatus("unpaired", "The code has expired. Get a new one.", trouble)
        until = bot.code.expires.astimezone(now.tzinfo)
        return BotStatus("waiting", f"Waiting for the code until {until:%H:%M}.", trouble)

    async def _try(self, account: TelegramBot, secret: str) -> str:
        """It asks for no messages, since that would cut off the app that waits for them."""
        async with BotApi(account.api_address, secret) as api:
            username = (await api.call("getMe"))["username"]
            if (await api.call("getWebhookInfo")).get("url"):
                raise SidekinError(
                    f"Another service receives the messages of @{username}, through a webhook. "
                    "Make a new bot for Sidekin."
                )
        return f"The token works. The bot is @{username}."

    def _set(self, **changes: object) -> None:
        self.change(self.only().name, lambda bot: bot.model_copy(update=changes))
