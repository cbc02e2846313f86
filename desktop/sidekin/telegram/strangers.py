"""Messages from anyone but the owner. None of them reaches a model."""

from contextlib import suppress
from datetime import datetime, timedelta

from sidekin.assistant import Assistant
from sidekin.connectors.telegram.api import BotApi, TelegramError
from sidekin.connectors.telegram.codes import code_in
from sidekin.connectors.telegram.objects import Incoming, User
from sidekin.home.accounts.telegram import Owner
from sidekin.telegram.courier import Courier
from sidekin.telegram.text import joined, styled

MOST_AN_HOUR = 20
MOST_AN_HOUR_EACH = 5
LONGEST_QUOTE = 1000


class Strangers:
    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant
        self._heeded: list[tuple[datetime, int]] = []

    async def try_to_pair(self, message: Incoming, api: BotApi) -> None:
        """With no code given out, the bot is silent."""
        bots, sender = self._assistant.bots, message.sender
        if not sender or not bots.only().code:
            return
        owner = Owner(id=sender.id, name=sender.name, since=self._assistant.now())
        if (code := code_in(message.typed)) and bots.pair(code, owner):
            return
        if self._heed(sender):
            wrong = "That code is wrong, or no longer valid. " * bool(code)
            text = f"{wrong}To pair, send the code that Sidekin shows under Settings, Accounts."
            with suppress(TelegramError):
                await api.call("sendMessage", chat_id=message.chat.id, text=text)

    def forward(self, message: Incoming, sender: User, courier: Courier) -> None:
        if not self._heed(sender):
            return
        words = message.words or "(not text)"
        quote = words[:LONGEST_QUOTE] + "…" * (len(words) > LONGEST_QUOTE)
        heading = f"Someone else wrote to your bot. Sidekin did not act on it.\nFrom: {sender.name}"
        # Within "pre", Telegram makes no link or command of what it finds.
        courier.post(joined(styled(heading), styled(quote, "pre"), between="\n"))

    def _heed(self, sender: User) -> bool:
        now = self._assistant.now()
        self._heeded = [(at, who) for at, who in self._heeded if now - at < timedelta(hours=1)]
        theirs = sum(who == sender.id for _, who in self._heeded)
        if is_heeded := len(self._heeded) < MOST_AN_HOUR and theirs < MOST_AN_HOUR_EACH:
            self._heeded.append((now, sender.id))
        return is_heeded
