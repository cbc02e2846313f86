"""Long polling. An update is ticked off before it is acted on, so none is acted on twice."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from sidekin.assistant import Assistant
from sidekin.connectors.telegram.api import BotApi, TelegramError
from sidekin.connectors.telegram.objects import Update
from sidekin.telegram.backoff import Backoff

POLL_SECONDS = 50
# Edits are left out: a corrected message is not run again.
_WANTED = ["message", "callback_query"]

_log = logging.getLogger(__name__)


async def poll(
    assistant: Assistant, api: BotApi, bot_id: int, take: Callable[[Update], Awaitable[None]]
) -> None:
    store, backoff = assistant.phone, Backoff()
    while True:
        # After a failure, a poll that returns at once shows sooner that all is well again.
        seconds = 0 if backoff.seconds else POLL_SECONDS
        try:
            updates = await api.call(
                "getUpdates", offset=store.offset(bot_id), timeout=seconds, allowed_updates=_WANTED
            )
        except TelegramError as error:
            assistant.bots.report("receiving", str(error))
            await asyncio.sleep(backoff.after(error))
            continue
        backoff = Backoff()
        assistant.bots.report("receiving", "")
        for update in updates:
            store.set_offset(bot_id, update["update_id"] + 1)
            try:
                await take(Update.model_validate(update))
            except Exception:  # One odd update must not cost the others.
                _log.exception("An update from Telegram was skipped")
            await asyncio.sleep(0)  # If it paired the bot, the rest are left for the new line.
