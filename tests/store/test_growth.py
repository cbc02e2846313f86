"""What every start and every turn reads must not grow with the years."""

from datetime import UTC, datetime

import pytest

from sidekin.core.cards import Approval, Receipt, Task
from sidekin.store.conversations import ConversationStore
from sidekin.store.database import Database

NOW = datetime(2027, 1, 4, tzinfo=UTC)
READS = {
    "waiting approvals": lambda store: store.cards.newest(Approval, state="waiting"),
    "running tasks": lambda store: store.cards.newest(Task, status="running"),
    "unsettled receipts": lambda store: store.cards.newest(Receipt, state="changing"),
    "latest receipts": lambda store: store.cards.newest(Receipt, 5),
    "a chat's tasks": lambda store: store.cards.newest(Task, chat_id="0"),
    "listed tasks": lambda store: store.cards.tasks_in_sight(5),
}


@pytest.mark.parametrize("read", READS.values(), ids=READS)
def test_finding_cards_takes_no_more_steps_among_many(paths, clock, read):
    database = Database(paths.database)
    store = ConversationStore(database, clock)

    def steps_after_adding(numbers):
        with store.transaction():
            for chat in map(str, numbers):
                store.create(chat, "A chat", "Test")
                store.cards.put(Task(f"t{chat}", chat, "Do", "Do", "simple", NOW, "completed"))
                store.cards.put(Approval(f"a{chat}", chat, "", (), state="allowed"))
                store.cards.put(Receipt(f"r{chat}", chat, ""))
        steps = []
        database._connection.set_progress_handler(lambda: steps.append(1), 1)
        read(store)
        database._connection.set_progress_handler(None, 1)
        return len(steps)

    few, many = steps_after_adding(range(10)), steps_after_adding(range(10, 200))
    database.close()
    assert many <= 1.5 * few
