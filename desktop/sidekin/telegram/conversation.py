"""What the owner writes: commands, answers to tasks, and turns of a chat, one after the other."""

import asyncio
import logging
import re
from collections import deque

from sidekin.agent.attachments import MOST_ATTACHMENTS
from sidekin.agent.claims import BusyError
from sidekin.agent.drafts import Draft
from sidekin.assistant import Assistant
from sidekin.connectors.telegram.api import BotApi
from sidekin.connectors.telegram.objects import Incoming
from sidekin.core.cards import Task
from sidekin.core.errors import SidekinError, unexpected
from sidekin.core.events import Outcome
from sidekin.core.messages import new_conversation_id
from sidekin.core.wording import counted
from sidekin.telegram.courier import Courier
from sidekin.telegram.drafts import belongs_with, draft_from
from sidekin.telegram.relay import Relay
from sidekin.telegram.subjects import Subjects

COMMANDS = {
    "new": "Start a new chat",
    "stop": "Stop the reply, and the tasks that you started here",
    "help": "Show what the bot can do",
}
HELP = "\n".join(
    [
        "Write to me as you would in Sidekin. You can also send documents and photos, or forward "
        "messages. I answer while Sidekin is running on your computer.\n",
        *(f"/{name}: {text}" for name, text in COMMANDS.items()),
    ]
)
MOST_QUEUED = 100
GATHERING_SECONDS = 0.4
BUSY_SECONDS = 0.5
TYPING_SECONDS = 4.0
_PAUSED = "Sidekin is paused. Resume it from its icon on the computer, and then send that again."
_UNREADABLE = "I can read text, documents and photos, but not voice, video, stickers or the like."
_CARD_FIRST = "I will get to that after the card above. Answer it with its buttons, or send /stop."

_log = logging.getLogger(__name__)


class Conversation:
    def __init__(self, assistant: Assistant, api: BotApi, courier: Courier, relay: Relay) -> None:
        self._assistant = assistant
        self._store = assistant.phone
        self._api = api
        self._courier = courier
        self._relay = relay
        self._queue: deque[Incoming] = deque()
        self._arrived = asyncio.Event()
        self._answering: asyncio.Task[None] | None = None
        if missed := int(self._store.note("unanswered") or 0):
            courier.say(
                f"Sidekin was closed before it had answered your last {counted(missed, 'message')}."
                " Please send again whatever you still need."
            )
            self._count_unanswered()

    async def take(self, message: Incoming) -> None:
        command = _command(message)
        if command in ("help", "start"):
            self._courier.say(HELP)
        elif command == "stop":
            await self._stop()
        elif not message.words and not message.file:
            self._courier.say(_UNREADABLE)
        elif len(self._queue) >= MOST_QUEUED:
            self._courier.say("Too many messages are waiting, so that one was left out.")
        else:
            if not self._queue and await self._is_asking():
                self._courier.say(_CARD_FIRST)
            self._queue.append(message)
            self._count_unanswered()
            self._arrived.set()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as turns:
            while True:
                await self._arrived.wait()
                await asyncio.sleep(GATHERING_SECONDS)
                self._arrived.clear()
                while self._queue:
                    self._answering = turns.create_task(self._answer(self._next_messages()))
                    await asyncio.wait([self._answering])
                    self._answering = None
                    self._count_unanswered()

    def _next_messages(self) -> list[Incoming]:
        queue = self._queue
        taken = [queue.popleft()]
        # Each can be two attachments: its file, and its caption.
        most = 1 if _command(taken[0]) == "new" else MOST_ATTACHMENTS // 2
        while queue and len(taken) < most and belongs_with(taken[0], queue[0]):
            taken.append(queue.popleft())
        return taken

    async def _answer(self, messages: list[Incoming]) -> None:
        try:
            if _command(messages[0]) == "new":
                self._store.set_note("chat", "")
                self._courier.say("Your next message starts a new chat.")
            elif len(messages) > 1 or not await self._tell_task(messages[0]):
                await self._chat(await draft_from(messages, self._chat_id(), self._api))
        except SidekinError as error:
            self._courier.say(str(error))
        except Exception as error:
            _log.exception("A message from the phone failed")
            self._courier.say(str(unexpected(error)))
        finally:
            self._relay.turn = ""

    async def _tell_task(self, message: Incoming) -> bool:
        """True if it is a reply to a task that waits for one."""
        if not message.reply_to_message or not message.typed:
            return False
        key = self._store.key_of(message.reply_to_message.message_id)
        subject = await Subjects(self._assistant).find(key)
        if not subject or not subject.task_id:
            return False
        self._check_not_paused()
        await self._assistant.tasks.tell(subject.task_id, message.typed)
        self._courier.say("I passed that on to the task.")
        return True

    async def _chat(self, draft: Draft) -> None:
        ended = await self._send_when_free(draft)
        while not ended.done():
            if not await self._is_asking():
                await self._courier.show_typing()
            await asyncio.wait([ended], timeout=TYPING_SECONDS)
        if ended.result() == "stopped":
            self._courier.say("Stopped.")
        await self._assistant.forgetting.wait()  # It reports after the run that asked for it.

    async def _send_when_free(self, draft: Draft) -> asyncio.Future[Outcome]:
        """The window may be using the same chat."""
        while True:
            self._check_not_paused()
            ended = self._relay.begin_turn(draft.conversation_id)
            try:
                await self._assistant.chat.send(draft)
                return ended
            except BusyError:
                self._relay.turn = ""
                await asyncio.sleep(BUSY_SECONDS)

    async def _stop(self) -> None:
        """A run and a task each say for themselves that they were stopped."""
        had_work = bool(self._queue or self._answering)
        self._queue.clear()
        if self._relay.turn:
            await self._assistant.chat.stop(self._relay.turn)
        elif had_work:
            if self._answering:
                self._answering.cancel()
            self._courier.say("Stopped.")
        self._count_unanswered()
        tasks = map(self._store.chats.cards.find, self._store.followed())
        running = [task for task in tasks if isinstance(task, Task) and task.status == "running"]
        await asyncio.gather(*(self._assistant.tasks.stop(task.id) for task in running))
        if not had_work and not running:
            self._courier.say("Nothing is running.")

    async def _is_asking(self) -> bool:
        waiting = await self._assistant.approvals.waiting()
        return any(card.chat_id == self._relay.turn and not card.task_id for card in waiting)

    def _check_not_paused(self) -> None:
        if self._assistant.scheduler.queue.is_paused:
            raise SidekinError(_PAUSED)

    def _chat_id(self) -> str:
        """A new one also if the last was deleted in the window."""
        if not self._store.chats.find(self._store.note("chat")):
            self._store.set_note("chat", new_conversation_id())
        return self._store.note("chat")

    def _count_unanswered(self) -> None:
        """They are ticked off with Telegram already, so the owner must hear if they are lost."""
        self._store.set_note("unanswered", str(len(self._queue) + bool(self._answering)))


def _command(message: Incoming) -> str:
    found = re.fullmatch(r"/(\w+)(?:@\w+)?|/(start) \S+", message.typed)
    return (found[1] or found[2]).lower() if found else ""
