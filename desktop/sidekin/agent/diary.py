"""The daily note: a line for each conversation of the day, written by code as each reply ends."""

from contextlib import suppress
from dataclasses import replace

from sidekin.agent.services import Services
from sidekin.core.cards import Receipt
from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted, shorten
from sidekin.home.memories import daily_file, read_memories, with_memory, with_replaced
from sidekin.memory.notebook import new_memory
from sidekin.memory.withheld import logged_id

CATEGORY = "chat"
MOST_LOOKED_AT = 200
MOST_DEEDS = 5
_SPOKEN = ("user", "assistant", "relayed")


def note_conversation(services: Services, chat_id: str) -> None:
    store, now = services.records.store, services.records.now()
    chat = store.get(chat_id)
    if chat.is_private:
        return
    today = [
        message
        for message in store.messages(chat_id, last=MOST_LOOKED_AT)
        if message.created and message.created.astimezone(now.tzinfo).date() == now.date()
    ]
    receipts = {m.card.id: m.card for m in today if isinstance(m.card, Receipt)}.values()
    # A memory has its own entry, and a copy here would outlast its Undo or its correction.
    others = [each for each in receipts if not (each.reversal and each.reversal.kind == "memory")]
    title = f"“{chat.title}”" if len(others) == len(receipts) else "A chat"
    deeds = [line for receipt in others if not receipt.undone for line in receipt.headlines]
    turns = counted(sum(message.role == "user" for message in today), "message")
    text = " ".join([f"{title}, {turns}.", *(f"{shorten(d, 120)}." for d in deeds[:MOST_DEEDS])])
    origin = _origin(chat_id)

    def change(note: str) -> str:
        for earlier in read_memories(note):
            if earlier.origin == origin:
                return with_replaced(note, earlier.id, replace(entry, when=earlier.when))
        return with_memory(note, entry, f"{now:%A} {now.day} {now:%B %Y}")

    with suppress(SidekinError):  # It holds a credential, or the note cannot be written.
        entry = new_memory(text, now, origin, CATEGORY)
        services.notebook.edit(daily_file(now.date()), change, remember=False)


def strike_conversation(services: Services, chat_id: str) -> None:
    """A chat that the user deletes must not speak on through memory."""
    store, zone = services.records.store, services.records.now().tzinfo
    if not (chat := store.find(chat_id)) or chat.is_private or chat.job_id:
        return
    said = [each for each in store.messages(chat_id) if each.role in _SPOKEN and each.created]

    def without_its_line(note: str) -> str:
        own = (each.id for each in read_memories(note) if each.origin == _origin(chat_id))
        return with_replaced(note, next(own, ""), None)

    services.records.logs.flush()
    with suppress(SidekinError):  # `doctor` reports a file that cannot be read.
        for day in {each.created.astimezone(zone).date() for each in said if each.created}:
            services.notebook.edit(daily_file(day), without_its_line, remember=False)
        services.notebook.leave_out([logged_id(each, zone) for each in said])


def _origin(chat_id: str) -> str:
    return f"chat {chat_id[:8]}"
