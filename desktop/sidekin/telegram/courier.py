"""Sends to the owner, in order. What cannot go yet waits in the database."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from sidekin.assistant import Assistant
from sidekin.connectors.telegram.api import BotApi, TelegramError
from sidekin.connectors.telegram.objects import Incoming
from sidekin.store.phone import Post
from sidekin.telegram.backoff import Backoff
from sidekin.telegram.text import LONGEST_MESSAGE, Text, messages, plain, styled, units

LONGEST_AS_MESSAGES = 8 * LONGEST_MESSAGE
LONGEST_SIDE_BY_SIDE = 16
# For a preview, Telegram would fetch an address that a model may have composed.
NO_PREVIEW = {"link_preview_options": {"is_disabled": True}}
_IN_THE_FILE = "That is too long for a message, so all of it is in the file above."
_REFUSED = "Telegram refused a message. You can read it in Sidekin on the computer."

_log = logging.getLogger(__name__)


class Courier:
    def __init__(self, assistant: Assistant, api: BotApi, owner_id: int) -> None:
        self._store = assistant.phone
        self._bots = assistant.bots
        self._api = api
        self._owner_id = owner_id
        self._posted, self._hurried = asyncio.Event(), asyncio.Event()

    def say(self, words: str, chat_id: str = "") -> None:
        self.post(styled(words), chat_id)

    def post(
        self, text: Text, chat_id: str = "", key: str = "", labels: Iterable[str] = ()
    ) -> None:
        """Buttons go under the last part, so they arrive only after all that they are about."""
        if len(whole := plain(text)) > LONGEST_AS_MESSAGES:
            bodies: list[dict[str, Any]] = [{"file": whole}, {"text": _IN_THE_FILE}]
        else:
            bodies = messages(text)
        if bodies and (rows := _keyboard(key, [*labels])):
            bodies[-1]["reply_markup"] = {"inline_keyboard": rows}
        with self._store.transaction():
            for body in bodies:
                self._add(body, key, chat_id)

    def withdraw(self, key: str) -> None:
        """What is unsent stays so, and what was sent loses its buttons."""
        if message_id := self._store.withdraw(key):
            self.remove_buttons(message_id)

    def remove_buttons(self, message_id: int) -> None:
        self._add({"message_id": message_id})

    def conclude(self, key: str, message: Incoming, outcome: str) -> None:
        """The outcome takes the place of the message's buttons."""
        self._store.forget_message(key)
        edit: dict[str, Any] = {"message_id": message.message_id}
        if message.text and units(text := f"{message.text}\n\n→ {outcome}") <= LONGEST_MESSAGE:
            edit |= {"text": text, "entities": message.entities}
        self._add(edit)

    def hurry(self) -> None:
        """The owner has just got through, so sending may work again too."""
        self._hurried.set()

    async def show_typing(self) -> None:
        with suppress(TelegramError):
            await self._api.call("sendChatAction", chat_id=self._owner_id, action="typing")

    async def run(self) -> None:
        backoff = Backoff()
        while True:
            self._posted.clear()
            self._hurried.clear()
            if not (post := self._store.next_unsent()):
                self._bots.report("sending", "")
                await self._posted.wait()
                continue
            try:
                await self._deliver(post)
                backoff = Backoff()
            except TelegramError as error:
                await self._recover(post, error, backoff)

    def _add(self, body: dict[str, Any], key: str = "", chat_id: str = "") -> None:
        self._store.add(body, key, chat_id)
        self._posted.set()

    async def _deliver(self, post: Post) -> None:
        try:
            sent = await self._send(post.body)
        except TelegramError as error:
            if error.code != 400 or not post.body.get("entities"):
                raise
            sent = await self._send(post.body | {"entities": []})
        is_wanted = self._store.mark_sent(post, sent["message_id"])
        if not is_wanted and "reply_markup" in post.body:
            self.remove_buttons(sent["message_id"])

    async def _send(self, body: dict[str, Any]) -> Any:
        if "file" in body:
            # The mark keeps a phone from guessing at the encoding.
            content = body["file"].encode("utf-8-sig")
            return await self._api.upload(self._owner_id, "message.txt", content)
        if "text" not in body:
            return await self._api.call("editMessageReplyMarkup", chat_id=self._owner_id, **body)
        method = "editMessageText" if "message_id" in body else "sendMessage"
        return await self._api.call(method, chat_id=self._owner_id, **body, **NO_PREVIEW)

    async def _recover(self, post: Post, error: TelegramError, backoff: Backoff) -> None:
        if error.code in (400, 413):  # It would be refused for ever, and hold up the rest.
            self._store.give_up(post)
            if "message_id" not in post.body and post.body.get("text") != _REFUSED:
                _log.warning("Telegram refused a message with error %d", error.code)
                self.say(_REFUSED)
        elif error.code == 429:
            await asyncio.sleep(backoff.after(error))
        else:
            self._bots.report("sending", str(error))
            with suppress(TimeoutError):
                await asyncio.wait_for(self._hurried.wait(), backoff.after(error))


def _keyboard(key: str, labels: list[str]) -> list[list[dict[str, str]]]:
    buttons = [{"text": text, "callback_data": f"{key}|{n}"} for n, text in enumerate(labels)]
    width = 2 if all(len(text) <= LONGEST_SIDE_BY_SIDE for text in labels) else 1
    return [buttons[first : first + width] for first in range(0, len(buttons), width)]
