"""edit_file on an Office file, as a user meets it."""

from datetime import UTC, datetime

from sidekin.computer.ledger import Ledger
from sidekin.computer.undo import Journal
from sidekin.documents.reading import read_text
from tests.support.documents import make_xlsx


async def test_the_card_shows_the_text_that_changes_and_undo_restores_the_bytes(agent, paths):
    original = make_xlsx({"Bills": [["Bill", "Cost"], ["Gas", 40]]})
    file = agent.put("~/Documents/bills.xlsx", original)
    agent.user.answer = "allowed"
    await agent.chat(("edit_file", {"path": "~/Documents/bills.xlsx", "new": "Water 31"}))
    (card,) = agent.cards()
    assert " Gas | 40\n+Water | 31" in card
    assert read_text(file.name, file.read_bytes()).endswith("Water | 31")
    (changes_id,) = Ledger(paths).set_ids()
    Journal(paths, lambda: datetime.fromtimestamp(0, UTC)).undo(changes_id)
    assert file.read_bytes() == original
