"""Conversations, their messages, and the summaries that stand in for old ones."""

import json
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from sidekin.core.actions import Source
from sidekin.core.clock import Clock
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Attachment, Conversation, Message
from sidekin.store.cards import CardStore
from sidekin.store.database import Database

_COLUMNS = "id, title, profile, updated, may_leave_machine, parent_id, job_id, private"
_NO_LIMIT = -1
_NO_LATER_ID = 2**62
KEPT_TEXT = "kept_text"
"""In a forgotten message's JSON: the words that the user still sees, and no model does."""


@dataclass(frozen=True)
class Summary:
    text: str = ""
    last_message_id: int = 0
    """It stands for this message and all before it."""


@cache
def _message_format() -> TypeAdapter[Message]:
    return TypeAdapter(Message)


def _conversation(row: tuple[Any, ...]) -> Conversation:
    identifier, title, profile, updated, may_leave, parent_id, job_id, private = row
    when = datetime.fromisoformat(updated)
    return Conversation(
        identifier, title, profile, when, may_leave == 1, parent_id, job_id, private == 1
    )


class ConversationStore:
    def __init__(self, database: Database, clock: Clock, *, for_user: bool = False) -> None:
        self._for_user = for_user
        self._run = database.run
        self.transaction = database.transaction
        self.cards = CardStore(database)
        self._clock = clock
        self._last_listed: dict[tuple[Any, ...], Conversation] = {}

    def create(
        self,
        conversation_id: str,
        title: str,
        profile: str,
        job_id: str = "",
        *,
        private: bool = False,
    ) -> None:
        """A job's run is left out of the list, until it is revealed or the user writes in it."""
        row = (conversation_id, title, profile, self._now(), False, None)
        self._insert(*row, job_id, job_id != "", private)

    def create_within(self, parent_id: str, conversation_id: str, title: str) -> None:
        """It keeps the model, and the consent, that its parent has now."""
        parent = self.get(parent_id)
        row = (conversation_id, title, parent.profile, self._now(), parent.may_leave_machine)
        self._insert(*row, parent_id, "", False, parent.is_private)

    def reveal(self, conversation_id: str) -> None:
        """It takes the place of the other runs of its job."""
        if job_id := self.get(conversation_id).job_id:
            change = "UPDATE conversations SET hidden = id != ? WHERE job_id = ?"
            self._run(change, conversation_id, job_id)

    def old_runs(self, job_id: str, before: datetime, most_kept: int) -> list[str]:
        """Hidden runs of any job from before that time, and those of this one past the newest."""
        rows = self._run(
            "SELECT id FROM conversations WHERE hidden AND updated < ? UNION SELECT * FROM"
            " (SELECT id FROM conversations WHERE hidden AND job_id = ?"
            " ORDER BY updated DESC LIMIT -1 OFFSET ?)",
            *(before.astimezone(UTC).isoformat(), job_id, most_kept),
        )
        return [each for (each,) in rows]

    def said_by_user(self, most: int, *, online: bool | None = None) -> list[Message]:
        """The newest, from all chats or only from those that are, or are not, online."""
        rows = self._run(
            "SELECT messages.id, body, card_id FROM messages"
            " JOIN conversations ON conversations.id = conversation_id"
            " WHERE role = 'user' AND parent_id IS NULL AND NOT private"
            " AND may_leave_machine = coalesce(?, may_leave_machine)"
            " ORDER BY messages.id DESC LIMIT ?",
            *(online, most),
        )
        return [self._message(*row) for row in reversed(rows.fetchall())]

    def family(self, conversation_id: str) -> list[str]:
        """Its own id, and those of its tasks and their sub-agents."""
        children = self._run("SELECT id FROM conversations WHERE parent_id = ?", conversation_id)
        below = [each for (child,) in children.fetchall() for each in self.family(child)]
        return [conversation_id, *below]

    def find(self, conversation_id: str) -> Conversation | None:
        found = self._run(f"SELECT {_COLUMNS} FROM conversations WHERE id = ?", conversation_id)
        return next(map(_conversation, found.fetchall()), None)

    def get(self, conversation_id: str) -> Conversation:
        if conversation := self.find(conversation_id):
            return conversation
        raise SidekinError("That conversation no longer exists.")

    def search(self, query: str = "") -> list[Conversation]:
        """Newest first. Each word of the query must occur in the title or in a message."""
        # The window lists them again after every turn, when all but one are as they were.
        known = self._last_listed
        self._last_listed = {row: known.get(row) or _conversation(row) for row in self._listed()}
        found = [*self._last_listed.values()]
        for word in query.casefold().split():
            found = [each for each in found if self._mentions(each, word)]
        return found

    def private(self) -> list[Conversation]:
        return [*map(_conversation, self._listed("AND private"))]

    def save(self, conversation: Conversation) -> None:
        self._run(
            "UPDATE conversations SET title = ?, profile = ?, may_leave_machine = ? WHERE id = ?",
            conversation.title,
            conversation.profile,
            conversation.may_leave_machine,
            conversation.id,
        )

    def rename_profile(self, old_name: str, new_name: str) -> None:
        self._run("UPDATE conversations SET profile = ? WHERE profile = ?", new_name, old_name)

    def delete(self, conversation_id: str) -> None:
        self._run("DELETE FROM conversations WHERE id = ?", conversation_id)
        self._run("PRAGMA wal_checkpoint(TRUNCATE)")  # Or its text would linger in the WAL file.

    def put(self, conversation_id: str, message: Message) -> Message:
        """Add a message, or overwrite the stored one that has its id."""
        message = replace(message, created=message.created or self._clock())
        body = _message_format().dump_json(
            replace(message, id=0, attachments=(), card=None), exclude_defaults=True
        )
        values = (message.text.casefold() if message.role != "notice" else "", body.decode())
        with self.transaction():
            self.get(conversation_id)
            if message.id:
                change = "UPDATE messages SET folded_text = ?, body = ? WHERE id = ?"
                self._run(change, *values, message.id)
                return message
            insert = "INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?)"
            stored = (conversation_id, message.role, *values, message.card and message.card.id)
            message_id = self._run(insert, *stored).lastrowid or 0
            for each in message.attachments:
                row = (message_id, each.name, each.media_type, each.data, each.text)
                self._run("INSERT INTO attachments VALUES (?, ?, ?, ?, ?)", *row)
            touch = "UPDATE conversations SET updated = ? WHERE id = ?"
            self._run(touch, self._now(), conversation_id)
            if message.role == "user":
                adopt = "UPDATE conversations SET job_id = '', hidden = 0 WHERE id = ?"
                self._run(adopt, conversation_id)
        return replace(message, id=message_id)

    def messages(
        self,
        conversation_id: str,
        *,
        after: int = 0,
        before: int | None = None,
        last: int | None = None,
        role: str | None = None,
    ) -> list[Message]:
        """Oldest first: the `last` messages whose ids lie strictly between `after` and `before`."""
        rows = self._run(
            "SELECT id, body, card_id FROM messages WHERE conversation_id = ? AND id > ?"
            " AND id < ? AND role = coalesce(?, role) ORDER BY id DESC LIMIT ?",
            *(conversation_id, after, before or _NO_LATER_ID, role, last or _NO_LIMIT),
        )
        return [self._message(*row) for row in reversed(rows.fetchall())]

    def sources(self, conversation_id: str) -> tuple[Source, ...]:
        """Where the untrusted text in it came from, oldest first. A summary hides none."""
        rows = self._run(
            "SELECT json_extract(value, '$.name'), json_extract(value, '$.private'), messages.id"
            " FROM messages, json_each(body, '$.sources') WHERE conversation_id = ? UNION ALL"
            " SELECT name, 1, id FROM attachments JOIN messages ON id = message_id"
            " WHERE conversation_id = ? ORDER BY 3",
            *(conversation_id, conversation_id),
        )
        return tuple(dict.fromkeys(Source(name, private == 1) for name, private, _ in rows))

    def attachment(self, chat_id: str, task_id: str, name: str) -> Attachment | None:
        """The newest of that name."""
        row = self._run(
            "SELECT name, media_type, data, text FROM attachments JOIN messages ON id = message_id"
            " WHERE conversation_id = ? AND id < ? AND name = ? COLLATE NOCASE ORDER BY id DESC"
            " LIMIT 1",
            *(chat_id, self._seen_until(chat_id, task_id), name),
        ).fetchone()
        return Attachment(*row) if row else None

    def attachment_names(self, chat_id: str, task_id: str) -> list[str]:
        rows = self._run(
            "SELECT DISTINCT name FROM attachments JOIN messages ON id = message_id"
            " WHERE conversation_id = ? AND id < ? AND text != ''",
            *(chat_id, self._seen_until(chat_id, task_id)),
        )
        return [name for (name,) in rows]

    def is_cut_off(self, chat_id: str, task_id: str) -> bool:
        """A chat that has come back to this computer tells an online task nothing more."""
        return self.get(task_id).may_leave_machine and not self.get(chat_id).may_leave_machine

    def _seen_until(self, chat_id: str, task_id: str) -> int:
        if not task_id or not self.is_cut_off(chat_id, task_id):
            return _NO_LATER_ID
        began = "SELECT min(id) FROM messages WHERE conversation_id = ? AND card_id = ?"
        return int(self._run(began, chat_id, task_id).fetchone()[0] or 0)

    def remove(self, message_ids: tuple[int, ...]) -> None:
        """A summary that ends at one of them goes too."""
        with self.transaction():
            for message_id in message_ids:
                self._run("DELETE FROM messages WHERE id = ?", message_id)

    def remove_summaries_from(self, conversation_id: str, message_id: int) -> None:
        removal = "DELETE FROM summaries WHERE conversation_id = ? AND last_message_id >= ?"
        self._run(removal, conversation_id, message_id)

    def summary(self, conversation_id: str) -> Summary:
        row = self._run(
            "SELECT text, last_message_id FROM summaries WHERE conversation_id = ?"
            " ORDER BY last_message_id DESC LIMIT 1",
            conversation_id,
        ).fetchone()
        return Summary(*row or ())

    def add_summary(self, conversation_id: str, summary: Summary) -> None:
        row = (summary.last_message_id, conversation_id, summary.text)
        self._run("INSERT OR REPLACE INTO summaries VALUES (?, ?, ?)", *row)

    def last_request(self, conversation_id: str) -> str | None:
        found = "SELECT body FROM last_requests WHERE conversation_id = ?"
        return next((str(body) for (body,) in self._run(found, conversation_id)), None)

    def set_last_request(self, conversation_id: str, body: str) -> None:
        self._run(
            "INSERT OR REPLACE INTO last_requests SELECT id, ? FROM conversations WHERE id = ?",
            body,
            conversation_id,
        )

    def _insert(self, *row: object) -> None:
        self._run("INSERT INTO conversations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", *row)

    def _listed(self, test: str = "") -> list[tuple[Any, ...]]:
        return self._run(
            f"SELECT {_COLUMNS} FROM conversations WHERE parent_id IS NULL AND hidden = 0 {test}"
            " ORDER BY updated DESC, rowid DESC"
        ).fetchall()

    def _mentions(self, conversation: Conversation, word: str) -> bool:
        found = "SELECT 1 FROM messages WHERE conversation_id = ? AND instr(folded_text, ?) LIMIT 1"
        return word in conversation.title.casefold() or bool(
            self._run(found, conversation.id, word).fetchall()
        )

    def _message(self, message_id: int, body: str, card_id: str | None) -> Message:
        rows = self._run(
            "SELECT name, media_type, data, text FROM attachments WHERE message_id = ?"
            " ORDER BY rowid",
            message_id,
        )
        message = _message_format().validate_json(body)
        if self._for_user and KEPT_TEXT in body:
            message = replace(message, text=json.loads(body).get(KEPT_TEXT, message.text))
        return replace(
            message,
            id=message_id,
            attachments=tuple(Attachment(*row) for row in rows),
            card=self.cards.find(card_id) if card_id else None,
        )

    def _now(self) -> str:
        return self._clock().astimezone(UTC).isoformat(timespec="microseconds")
