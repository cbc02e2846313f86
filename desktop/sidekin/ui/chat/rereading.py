"""Finds out whether the messages in a view are still those that are stored."""

from collections.abc import Sequence

from sidekin.assistant import Assistant
from sidekin.core.messages import Message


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
