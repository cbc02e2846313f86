"""Finds out whether the messages in a view are still those that are stored."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sidekin.assistant import Assistant
from sidekin.core.messages import Message

if TYPE_CHECKING:
    from sidekin.ui.chat.view import ChatView


def reread(view: "ChatView") -> None:
    """Forgetting rewrites messages, and may have been done from the command line."""

    def first_shown() -> int:
        return min((each.id for each in view.messages.messages), default=0)

    def compare(stored: list[Message]) -> None:
        if view.is_running or view.is_opening:
            return
        if first_shown() != first_id:  # A page has come or gone meanwhile.
            reread(view)
        elif not reads_alike(view.messages.messages, stored):
            view.open(conversation_id)
            view.session.refresh(quietly=True)

    conversation_id, first_id = view.conversation_id, first_shown()
    if view.conversation and not view.is_running:
        view.call(lambda a: stored_since(a, conversation_id, first_id), compare)


async def stored_since(assistant: Assistant, conversation_id: str, first_id: int) -> list[Message]:
    """At least the newest page."""
    conversations = assistant.conversations
    stored = page = (await conversations.open(conversation_id)).messages
    while page and 0 < first_id < page[0].id:
        page = await conversations.earlier(conversation_id, page[0].id)
        stored = [*(each for each in page if each.id >= first_id), *stored]
    return stored


def reads_alike(shown: Sequence[Message], stored: Sequence[Message]) -> bool:
    """Cards follow their own state, and a live receipt may have come before its result."""
    return {each.id: _words(each) for each in shown} == {each.id: _words(each) for each in stored}


def _words(message: Message) -> object:
    names = [each.name for each in message.attachments]
    return message.text, message.reasoning, message.tool_calls, message.recalled, names
