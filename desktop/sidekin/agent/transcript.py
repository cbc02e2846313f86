"""One conversation's record. What is added is stored, queued for the logs, and announced."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from itertools import dropwhile

from sidekin.context.history import History
from sidekin.context.system import local_time, time_preamble
from sidekin.core.cards import Approval, Card, Receipt, Task
from sidekin.core.clock import Clock
from sidekin.core.errors import Remedy
from sidekin.core.events import Emit, MessageAdded, MessagesRemoved
from sidekin.core.messages import Message
from sidekin.home.files import AgentFiles
from sidekin.home.logs import CONVERSATION_HISTORY, EVENTS, UNPROCESSED_EVENTS, LogEntry
from sidekin.store.conversations import ConversationStore
from sidekin.store.log_queue import LogQueue


@dataclass(frozen=True)
class Records:
    """Where conversations are written down."""

    store: ConversationStore
    logs: LogQueue
    files: AgentFiles
    clock: Clock

    def now(self) -> datetime:
        """In the user's zone."""
        return local_time(self.files, self.clock())

    def stamped(self, message: Message) -> Message:
        return replace(message, preamble=time_preamble(self.now()))


class Transcript:
    def __init__(self, conversation_id: str, records: Records, emit: Emit) -> None:
        self.id = conversation_id
        self.emit = emit
        self.store = records.store
        self._records = records
        self._superseded: tuple[int, ...] = ()

    def reopen_last_turn(self) -> None:
        """The old answer leaves the history now, but the chat only once there is a new one.

        Steps that changed something stay, so that answering again does not do them again.
        """
        (asked,) = self.store.messages(self.id, last=1, role="user")
        later = self.store.messages(self.id, after=asked.id)
        self.store.remove_summaries_from(self.id, asked.id)
        self._remove(tuple(m.id for m in later if m.role == "notice" and m.state == "failed"))
        if any(isinstance(m.card, Receipt | Task) for m in later):
            last_result = max((m.id for m in later if m.role == "tool"), default=0)
            later = [m for m in later if m.id > last_result]
        self._superseded = removable(dropwhile(lambda m: m.role == "notice", later))

    def history(self) -> History:
        summary = self.store.summary(self.id)
        messages = self._current(after=summary.last_message_id)
        if summary.last_message_id:
            messages[:0] = self._kept_from_before(summary.last_message_id + 1, messages)
        return History(summary, messages)

    def _kept_from_before(self, first_id: int, later: list[Message]) -> list[Message]:
        """A turn that the summary ends in keeps its opening, and a chat its unread reports."""
        before = partial(self.store.messages, self.id, before=first_id)
        opening = before(last=1, role="user") or before(role="relayed")[:1]
        is_chat = not self.store.get(self.id).parent_id
        unread = before(after=opening[0].id, role="relayed") if is_chat and opening else []
        unspoken = ("notice", "relayed") if is_chat else ("notice",)
        first = next((each.role for each in later if each.role not in unspoken), "user")
        return unread if first in ("user", "relayed") else opening + unread

    def turn(self) -> list[Message]:
        """All since the user last spoke."""
        spoken = self.store.messages(self.id, last=1, role="user")
        return self._current(after=spoken[0].id if spoken else 0)

    def _current(self, after: int) -> list[Message]:
        messages = self.store.messages(self.id, after=after)
        return [each for each in messages if each.id not in self._superseded]

    def add(self, message: Message) -> Message:
        stored = self.write(message)
        self.emit(MessageAdded(self.id, stored))
        return stored

    def write(self, message: Message) -> Message:
        """Store and log without announcing, for use inside a larger transaction."""
        with self.store.transaction():
            stored = self.save_progress(message)
            self._queue_for_logs(stored)
        return stored

    def save_progress(self, message: Message) -> Message:
        text, reasoning = storable(message.text), storable(message.reasoning)
        stored = self.store.put(self.id, replace(message, text=text, reasoning=reasoning))
        if message.role == "assistant" and (text or message.tool_calls):
            self._remove(self._superseded)
            self._superseded = ()
        return stored

    def notice(self, text: str) -> None:
        self.add(Message("notice", text))

    def notice_once(self, texts: list[str]) -> None:
        if texts:
            said = {message.text for message in self.store.messages(self.id, role="notice")}
            for text in dict.fromkeys(texts):
                if text not in said:
                    self.notice(text)

    def failure(self, text: str, remedy: Remedy | None = Remedy.RETRY) -> None:
        self.add(Message("notice", text, state="failed", remedy=remedy))

    def log_said(self, speaker: str, text: str, when: datetime | None = None) -> None:
        if self.store.get(self.id).is_private:
            return
        when = when or self._records.now()
        self._records.logs.add(CONVERSATION_HISTORY, LogEntry(when, speaker, text))
        for log in (EVENTS, UNPROCESSED_EVENTS):
            self._records.logs.add(log, LogEntry(when, f"{speaker} message", text))

    def _remove(self, message_ids: tuple[int, ...]) -> None:
        if message_ids:
            self.store.remove(message_ids)
            self.emit(MessagesRemoved(self.id, message_ids))

    def _queue_for_logs(self, message: Message) -> None:
        if (conversation := self.store.get(self.id)).is_private:
            return
        when = local_time(self._records.files, message.created or self._records.clock())
        queue = self._records.logs.add
        said = message.as_logged
        # In a task's own transcript the agent only talks to itself. Its report goes to the chat.
        is_chat = not conversation.parent_id
        is_report = message.role == "relayed" and isinstance(message.card, Task)
        if is_chat and said and (message.role in ("user", "assistant") or is_report):
            self.log_said("user" if message.role == "user" else "agent", said, when)
        for call in message.tool_calls:
            queue(EVENTS, LogEntry(when, "action", f"{call.name} {call.arguments[:500]}"))
        if message.role == "notice" and message.state == "failed":
            queue(EVENTS, LogEntry(when, "error", message.text))


def removable(messages: Iterable[Message]) -> tuple[int, ...]:
    """What was done stays done when a chat is edited, so its receipts and reports stay too."""
    return tuple(each.id for each in messages if not each.card or _is_chats_question(each.card))


def _is_chats_question(card: Card) -> bool:
    return isinstance(card, Approval) and not card.task_id


def title_from(text: str) -> str:
    """From the opening words, since a model call for it would make the first reply wait."""
    first_line, *rest = textwrap.wrap(" ".join(storable(text.lstrip()[:1000]).split()), 48) or ["…"]
    return f"{first_line}…" if rest else first_line


def storable(text: str) -> str:
    """Terminals and servers can produce half a surrogate pair, which no file can hold."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
