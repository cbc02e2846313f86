"""What the Telegram bot must not lose in a restart: its place, its chat, and its unsent post."""

import json
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sidekin.core.clock import Clock
from sidekin.store.conversations import ConversationStore
from sidekin.store.database import Database

# Telegram keeps an update for a day, and after a quiet week it may number them afresh.
OFFSET_LASTS = timedelta(days=2)


@dataclass(frozen=True)
class Post:
    id: int
    key: str
    """Names what its buttons are about, if it is part of something that has any."""
    body: dict[str, Any]


class PhoneStore:
    def __init__(self, database: Database, clock: Clock) -> None:
        self.chats = ConversationStore(database, clock)
        self.transaction = database.transaction
        self._run = database.run
        self._clock = clock

    def note(self, key: str) -> str:
        row = self._run("SELECT value FROM phone_notes WHERE key = ?", key).fetchone()
        return str(row[0]) if row else ""

    def set_note(self, key: str, value: str) -> None:
        self._run("INSERT OR REPLACE INTO phone_notes VALUES (?, ?)", key, value)

    def offset(self, bot_id: int) -> int:
        """The first update that has not been dealt with, or 0 for whichever Telegram has."""
        owner, offset, at = json.loads(self.note("offset") or "[0, 0, 0]")
        is_fresh = self._clock().timestamp() - at <= OFFSET_LASTS.total_seconds()
        return int(offset) if owner == bot_id and is_fresh else 0

    def set_offset(self, bot_id: int, offset: int) -> None:
        self.set_note("offset", json.dumps([bot_id, offset, self._clock().timestamp()]))

    def adopt(self, pairing: str) -> bool:
        """True if it is a new one. Nothing that was meant for an earlier owner is kept."""
        with self.transaction():
            if is_new := self.note("pairing") != pairing:
                self._run("DELETE FROM phone_posts")
                self._run("DELETE FROM phone_notes WHERE key != 'offset'")
                self.set_note("pairing", pairing)
        return is_new

    def followed(self) -> set[str]:
        """The tasks that report to the phone."""
        return set(self.note("tasks").split())

    def set_followed(self, task_ids: set[str]) -> None:
        self.set_note("tasks", " ".join(task_ids))

    def add(self, body: dict[str, Any], key: str = "", chat_id: str = "") -> None:
        """It goes when the chat that it quotes is deleted."""
        self._run(
            "INSERT INTO phone_posts (key, chat_id, body)"
            " VALUES (?, (SELECT id FROM conversations WHERE id = ?), ?)",
            *(key, chat_id, json.dumps(body, ensure_ascii=False)),
        )

    def next_unsent(self) -> Post | None:
        unsent = "SELECT id, key, body FROM phone_posts WHERE body IS NOT NULL ORDER BY id LIMIT 1"
        row = self._run(unsent).fetchone()
        return Post(row[0], row[1], json.loads(row[2])) if row else None

    def mark_sent(self, post: Post, message_id: int | None) -> bool:
        """Its text is not kept. False if it was withdrawn on its way."""
        if not post.key:
            return self._run("DELETE FROM phone_posts WHERE id = ?", post.id).rowcount == 1
        change = "UPDATE phone_posts SET body = NULL, chat_id = NULL, message_id = ? WHERE id = ?"
        return self._run(change, message_id, post.id).rowcount == 1

    def give_up(self, post: Post) -> None:
        """With all its other parts, so that no button stands under half of a card."""
        self.mark_sent(post, None)
        self._run("UPDATE phone_posts SET body = NULL WHERE key = ? AND key != ''", post.key)

    def keys(self) -> list[str]:
        """The newest first."""
        query = "SELECT key FROM phone_posts WHERE key != '' GROUP BY key ORDER BY max(id) DESC"
        return [key for (key,) in self._run(query)]

    def key_of(self, message_id: int) -> str:
        row = self._run("SELECT key FROM phone_posts WHERE message_id = ?", message_id).fetchone()
        return str(row[0]) if row else ""

    def forget_message(self, key: str) -> None:
        """It still counts as sent."""
        self._run("UPDATE phone_posts SET message_id = NULL WHERE key = ?", key)

    def withdraw(self, key: str) -> int | None:
        """Returns the message that has its buttons, if that was sent."""
        last = "SELECT message_id FROM phone_posts WHERE key = ? ORDER BY id DESC LIMIT 1"
        row = self._run(last, key).fetchone()
        self._run("DELETE FROM phone_posts WHERE key = ?", key)
        return row[0] if row else None
