"""Uses an Assistant as an interface would, and keeps its events."""

import asyncio
from itertools import pairwise

from sidekin.agent.drafts import Draft
from sidekin.core.cards import Approval
from sidekin.core.messages import new_conversation_id


class Driver:
    def __init__(self, assistant, keyring):
        self.assistant, self.chat, self.keyring = assistant, assistant.chat, keyring
        self.id = new_conversation_id()
        self.events = []
        self.asked = []
        self.answer = "declined"
        """What it says to every card. None leaves them waiting."""
        self._answering = set()
        assistant.listen(self.events.append)
        assistant.listen(self._answer_card)

    def _answer_card(self, event):
        card = getattr(event, "card", None)
        if isinstance(card, Approval) and card.state == "waiting":
            self.asked.append(card)
            if self.answer:
                answering = self.assistant.approvals.answer(card.id, self.answer)
                self._answering.add(asyncio.create_task(answering))

    def new_chat(self):
        self.id = new_conversation_id()

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    async def messages(self):
        pages = [(await self.assistant.conversations.open(self.id)).messages]
        while pages[0]:
            pages.insert(0, await self.assistant.conversations.earlier(self.id, pages[0][0].id))
        return [message for page in pages for message in page]

    async def said(self):
        return [(message.role, message.text) for message in await self.messages()]

    async def notices(self):
        return [text for role, text in await self.said() if role == "notice" and text]

    async def send(self, text, *attachments, replacing=0):
        await self.chat.send(Draft(self.id, text, attachments), replacing=replacing)

    async def ask(self, text, *attachments, replacing=0):
        """The conversation's last message, once the run has ended."""
        await self.send(text, *attachments, replacing=replacing)
        await self.chat.wait()
        return (await self.assistant.conversations.open(self.id)).messages[-1]


def assert_only_grows(requests):
    """No request may alter what an earlier one sent, or every cache on the way is lost."""
    for earlier, later in pairwise(request.body for request in requests):
        assert later["messages"][: len(earlier["messages"])] == earlier["messages"]
        assert later.get("tools") == earlier.get("tools")


def files_holding(folder, text):
    spellings = (text.encode(), text.encode("utf-16-le"))
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path for path in files if any(map(path.read_bytes().__contains__, spellings))]
