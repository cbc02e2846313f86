"""The list of conversations: opening, searching, renaming, deleting and exporting."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from sidekin.agent.chat import Chat
from sidekin.agent.diary import strike_conversation
from sidekin.agent.runner import Runner
from sidekin.agent.services import Services
from sidekin.context.system import local_time
from sidekin.core.cards import Task
from sidekin.core.errors import SidekinError
from sidekin.core.events import (
    ContextMeasured,
    ConversationDeleted,
    ConversationsChanged,
    Event,
)
from sidekin.core.messages import Conversation, Message
from sidekin.home.disk import write_atomically
from sidekin.store.conversations import ConversationStore

# Few enough to draw without holding up the window, which fetches more as it needs them.
PAGE = 6
_SPEAKERS = {"user": "You", "assistant": "Assistant", "relayed": "Task"}


@dataclass(frozen=True)
class Opened:
    """A view shows the messages, then handles the events as if they had just come."""

    conversation: Conversation | None
    messages: list[Message]
    events: list[Event]


class Conversations:
    def __init__(
        self, services: Services, runner: Runner, chat: Chat, store: ConversationStore
    ) -> None:
        self._services = services
        self._store = store
        self._files = services.records.files
        self._runner = runner
        self._chat = chat
        self._emit = services.emit

    async def search(self, query: str = "") -> list[Conversation]:
        return self._store.search(query)

    async def find(self, conversation_id: str) -> Conversation | None:
        return self._store.find(conversation_id)

    async def open(self, conversation_id: str) -> Opened:
        """The newest page. Nothing is awaited, so no event can fall between it and the next."""
        messages = self._store.messages(conversation_id, last=PAGE)
        running = self._runner.unstored_events(conversation_id)
        spoken = [each for each in messages if each.role in ("user", "assistant", "tool")]
        if running and spoken and spoken[-1].state == "interrupted":
            messages.remove(spoken[-1])  # The events rebuild it.
        usage = next((each.usage for each in reversed(messages) if each.usage), None)
        measured: list[Event] = []
        if usage and (sent := await self._chat.last_sent(conversation_id)):
            used = usage.input_tokens + usage.output_tokens
            measured = [
                ContextMeasured(conversation_id, used, sent.context_tokens, usage.estimated)
            ]
        return Opened(self._store.find(conversation_id), messages, measured + running)

    async def earlier(self, conversation_id: str, before_id: int) -> list[Message]:
        """The page before a message. Empty at the start of the conversation."""
        return self._store.messages(conversation_id, before=before_id, last=PAGE)

    async def rename(self, conversation_id: str, title: str) -> None:
        if not (title := " ".join(title.split())[:200]):
            raise SidekinError("A chat needs a name.")
        self._store.save(replace(self._store.get(conversation_id), title=title))
        self._emit(ConversationsChanged())

    async def delete(self, conversation_id: str) -> None:
        """Its tasks go with it, and so does what Undo kept. The files that they made stay."""
        await self._runner.stop(conversation_id)
        while tasks := self._services.tasks.open_in(conversation_id):
            await self._services.tasks.stop(tasks[0].id)
        strike_conversation(self._services, conversation_id)
        family = self._store.family(conversation_id)
        self._services.receipts.forget_chat(conversation_id)
        self._store.delete(conversation_id)
        for each in family:
            self._services.scratch.clear(each)
            await self._services.pool.forget_conversation(each)
        self._emit(ConversationDeleted(conversation_id))
        self._emit(ConversationsChanged())

    async def delete_private(self, *, left_behind: bool = False) -> None:
        """Those of this process, or else those that a crash may have left."""
        own, is_free = self._chat.private_ids, self._services.claims.is_free
        for chat in self._store.private() if own or left_behind else ():
            is_own = chat.id in own
            if not is_own and is_free(chat.id) if left_behind else is_own:
                await self.delete(chat.id)
        if not left_behind:
            own.clear()

    async def export(self, conversation_id: str, path: Path) -> None:
        """As JSON if the name ends in .json, and otherwise as Markdown."""
        title = self._store.get(conversation_id).title
        said = [
            {
                "role": message.role,
                "when": local_time(self._files, message.created).isoformat(" ", "seconds"),
                "text": message.text,
                "attachments": [each.name for each in message.attachments],
            }
            for message in self._store.messages(conversation_id)
            if message.role in _SPEAKERS
            and (message.role != "relayed" or isinstance(message.card, Task))
            and message.created
            and (message.text or message.attachments)
        ]
        if path.suffix.lower() == ".json":
            text = json.dumps({"title": title, "messages": said}, ensure_ascii=False, indent=2)
        else:
            blocks = [f"# {title}"]
            for each in said:
                blocks += [
                    f"## {_SPEAKERS[str(each['role'])]}, {each['when'][:16]}",
                    str(each["text"]),
                ]
                blocks += [f"Attached: {name}" for name in each["attachments"]]
            text = "\n\n".join(filter(None, blocks))
        try:
            write_atomically(path, f"{text}\n".encode())
        except OSError as error:
            raise SidekinError(f"{path} could not be saved: {error.strerror}.") from error
