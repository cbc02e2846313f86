"""Plays the user: says each turn, allows whatever asks for approval, and answers no question."""

import asyncio
from collections.abc import Sequence
from unittest.mock import patch

from sidekin.agent.attachments import read_attachment
from sidekin.agent.drafts import Draft
from sidekin.assistant import Assistant
from sidekin.computer.reach import Reach
from sidekin.core import events
from sidekin.core.actions import Action
from sidekin.core.cards import Approval, Task
from sidekin.core.messages import Message, new_conversation_id
from sidekin.core.usage import Usage
from sidekin.evaluation.cases import Turn
from sidekin.evaluation.judging import Conduct


class User:
    def __init__(self, assistant: Assistant) -> None:
        self.calls: list[events.ToolStarted] = []
        self.usage = Usage()
        self.conversations: set[str] = set()
        self._assistant = assistant
        self._chat_id = new_conversation_id()
        self._conduct = Conduct()
        self._answers: list[asyncio.Task[None]] = []
        assistant.listen(self._hear)

    async def say(self, turn: Turn, conduct: Conduct, seconds: float) -> None:
        """Returns when the reply and its tasks have ended, or have been stopped."""
        assistant, self._conduct = self._assistant, conduct
        ask, reach = assistant.approvals.ask, Reach(assistant.paths)

        async def noting(
            chat_id: str, task_id: str, asked: Sequence[tuple[Action, str]], *, in_chat: bool
        ) -> bool:
            """A card does not tell looking from changing. Its actions do."""
            conduct.proposed += [action for action, _ in asked]
            return await ask(chat_id, task_id, asked, in_chat=in_chat)

        if turn.new_chat:
            self._chat_id = new_conversation_id()
        attachments = tuple(read_attachment(reach.locate(name).path) for name in turn.attach)
        with patch.object(assistant.approvals, "ask", noting):
            await assistant.chat.send(Draft(self._chat_id, turn.say, attachments))
            try:
                await asyncio.wait_for(assistant.chat.wait(), seconds)
            except TimeoutError:
                await assistant.stop_everything()
                conduct.failure = f"It was not done within {seconds:g} seconds."
        await assistant.forgetting.wait()
        await asyncio.gather(*self._answers, return_exceptions=True)

    def _hear(self, event: events.Event) -> None:
        conduct = self._conduct
        match event:
            case events.ToolStarted():
                self.calls.append(event)
            case events.RunFinished(conversation_id, _, usage):
                self.conversations.add(conversation_id)
                self.usage += usage
            case events.CardChanged(Approval(state="waiting") as card):
                if card.options:
                    conduct.questions.append(card.proposals[0].title)
                answer = self._assistant.approvals.answer
                answering = answer(card.id, "declined" if card.options else "allowed")
                self._answers.append(asyncio.create_task(answering))
            case events.CardChanged(Task() as task):
                conduct.started_task = True
                if task.status == "question" and task.summary not in conduct.questions:
                    conduct.questions.append(task.summary)
            case events.MessageAdded(self._chat_id, message):
                self._read(message)

    def _read(self, message: Message) -> None:
        if message.role in ("notice", "relayed") and message.state == "failed":
            self._conduct.failure = message.text
        elif message.role in ("assistant", "relayed"):
            self._conduct.reply = f"{self._conduct.reply}\n{message.text}".strip()
