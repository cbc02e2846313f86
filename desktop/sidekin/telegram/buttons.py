"""Acts on a button that the owner has pressed."""

import logging
from contextlib import suppress

from sidekin.assistant import Assistant
from sidekin.connectors.telegram.api import BotApi, TelegramError
from sidekin.connectors.telegram.objects import Press
from sidekin.core.errors import SidekinError, unexpected
from sidekin.telegram.courier import Courier
from sidekin.telegram.subjects import Subjects

STALE = "That is no longer waiting for you."

_log = logging.getLogger(__name__)


class Buttons:
    def __init__(self, assistant: Assistant, api: BotApi, courier: Courier) -> None:
        self._subjects = Subjects(assistant)
        self._api = api
        self._courier = courier

    async def press(self, press: Press) -> None:
        outcome = ""
        try:
            outcome = await self._act(press)
        except SidekinError as error:
            self._courier.say(str(error))
        except Exception as error:
            _log.exception("A button on the phone failed")
            self._courier.say(str(unexpected(error)))
        with suppress(TelegramError):  # It takes no answer to a press from long ago.
            await self._api.call("answerCallbackQuery", callback_query_id=press.id, text=outcome)

    async def _act(self, press: Press) -> str:
        key, _, number = press.data.partition("|")
        subject = await self._subjects.find(key)
        choices = {str(n): each for n, each in enumerate(subject.choices if subject else ())}
        if not (choice := choices.get(number)):
            if press.message:
                self._courier.remove_buttons(press.message.message_id)
            return STALE
        await choice.act()
        if press.message:
            self._courier.conclude(key, press.message, choice.outcome)
        return choice.outcome
