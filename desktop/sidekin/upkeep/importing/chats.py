"""What must be true of another home's chats before they come in."""

import sqlite3
from dataclasses import replace

from sidekin.core.cards import Approval, Card, FileChange, Receipt, Task
from sidekin.core.clock import system_clock
from sidekin.core.wording import shorten
from sidekin.store.conversations import ConversationStore
from sidekin.store.database import Database
from sidekin.upkeep.importing.plan import Plan


def make_safe(plan: Plan, copy: Database, old_home: str) -> None:
    """Nothing resumes, nothing can be undone, and no consent or permission carries over."""
    store = ConversationStore(copy, system_clock)
    with copy.transaction():
        copy.run("UPDATE conversations SET may_leave_machine = 0")
        copy.run("UPDATE slots SET state = 'missed' WHERE state IN ('queued', 'planned')")
        copy.run("UPDATE slots SET state = 'interrupted' WHERE state IN ('running', 'waiting')")
        copy.run("DELETE FROM job_progress")
        for (card_id,) in copy.run("SELECT id FROM cards ORDER BY rowid").fetchall():
            card = store.cards.find(card_id)
            assert card
            store.cards.remove(card_id)
            store.cards.put(_at_rest(plan, card, old_home))
    # Read as the app will read them, so that a damaged one is refused now.
    for (chat_id,) in copy.run("SELECT id FROM conversations").fetchall():
        plan.checkpoint()
        store.get(chat_id)
        store.messages(chat_id)


def drop_diverged_chats(plan: Plan, theirs: sqlite3.Connection, ours: sqlite3.Connection) -> None:
    """A chat may gain what was said later. One that went on in both homes cannot be joined."""
    bodies = "SELECT body FROM messages WHERE conversation_id = ? ORDER BY id"
    for chat_id, title in theirs.execute("SELECT id, title FROM conversations").fetchall():
        if here := ours.execute(bodies, (chat_id,)).fetchall():
            there = theirs.execute(bodies, (chat_id,)).fetchall()
            if there[: len(here)] != here:
                theirs.execute("DELETE FROM conversations WHERE id = ?", (chat_id,))
                if there != here[: len(there)]:
                    name = f"Chat “{shorten(title)}”"
                    plan.tell("Kept as it is here", name, "It has gone on differently here.")


def _at_rest(plan: Plan, card: Card, old_home: str) -> Card:
    match card:
        case Task(status=status, errand=errand):
            errand = errand and replace(errand, addresses=())
            status = "stopped" if status == "running" else status
            return replace(card, status=status, held=(), crashes=0, errand=errand)
        case Approval(state="waiting"):
            return replace(card, state="unanswered")
        case Receipt():
            files = tuple(_moved(plan, file, old_home) for file in card.files)
            return replace(card, files=files, can_undo=False, reversal=None, state="settled")
    return card


def _moved(plan: Plan, file: FileChange, old_home: str) -> FileChange:
    """So that Open finds the restored file."""
    path, start = file.path.replace("\\", "/"), old_home.replace("\\", "/") + "/"
    if not old_home or not path.startswith(start):
        return file
    return replace(file, path=str(plan.paths.home / path.removeprefix(start)))
