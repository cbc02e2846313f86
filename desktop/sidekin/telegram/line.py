"""One bot with one owner, or none yet: joins the parts, and decides whose each update is."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from sidekin.assistant import Assistant
from sidekin.connectors.telegram.api import BotApi, TelegramError
from sidekin.connectors.telegram.objects import Update
from sidekin.core.events import Emit
from sidekin.home.accounts.telegram import Owner, TelegramBot
from sidekin.telegram.buttons import Buttons
from sidekin.telegram.conversation import COMMANDS, HELP, Conversation
from sidekin.telegram.courier import Courier
from sidekin.telegram.polling import poll
from sidekin.telegram.relay import Relay
from sidekin.telegram.strangers import Strangers


class Line:
    def __init__(self, assistant: Assistant, bot: TelegramBot) -> None:
        self._assistant = assistant
        self._bot = bot

    async def run(self, listen: Callable[[Emit], None]) -> None:
        """Until it is cancelled."""
        assistant, bot = self._assistant, self._bot
        async with BotApi(bot.api_address, await assistant.bots.secret_of(bot)) as api:
            if bot.owner:
                await self._serve(api, bot.owner, listen)
            else:
                await self._wait_for_owner(api)

    async def _wait_for_owner(self, api: BotApi) -> None:
        strangers = Strangers(self._assistant)

        async def take(update: Update) -> None:
            if update.message and update.message.chat.type == "private":
                await strangers.try_to_pair(update.message, api)

        await poll(self._assistant, api, self._bot.bot_id, take)

    async def _serve(self, api: BotApi, owner: Owner, listen: Callable[[Emit], None]) -> None:
        assistant = self._assistant
        courier = Courier(assistant, api, owner.id)
        relay = Relay(assistant, courier, owner)
        conversation = Conversation(assistant, api, courier, relay)
        buttons, strangers = Buttons(assistant, api, courier), Strangers(assistant)

        async def take(update: Update) -> None:
            bot, press, message = assistant.bots.only(), update.callback_query, update.message
            if bot.owner != owner:  # Unpaired by the command line, just now.
                return
            if press and press.sender.id == owner.id:
                parts.create_task(buttons.press(press))
            elif not message or message.chat.type != "private" or not message.sender:
                return
            elif message.sender.id == owner.id:
                courier.hurry()
                await conversation.take(message)
            elif bot.others == "forward":
                strangers.forward(message, message.sender, courier)

        listen(relay.handle)
        async with asyncio.TaskGroup() as parts:
            if assistant.phone.adopt(f"{self._bot.bot_id}/{owner.id}/{owner.since.timestamp()}"):
                courier.say(f"Paired. {HELP}")
                parts.create_task(_offer_commands(api))
            for part in (courier, relay, conversation):
                parts.create_task(part.run())
            parts.create_task(poll(assistant, api, self._bot.bot_id, take))


async def _offer_commands(api: BotApi) -> None:
    commands = [{"command": name, "description": text} for name, text in COMMANDS.items()]
    with suppress(TelegramError):  # They work without their menu.
        await api.call("setMyCommands", commands=commands)
