"""What a run has been shown that it must not be trusted after, and which addresses it was given."""

from collections.abc import Iterable
from functools import cached_property

from sidekin.core.actions import describe_arguments
from sidekin.core.messages import Message
from sidekin.store.conversations import ConversationStore
from sidekin.web.addresses import addresses_in

# An address from further back asks again, which is safe.
MOST_LOOKED_AT = 2000


class Exposure:
    """As things stood when a reply was written. Its own calls' results cannot have swayed it."""

    def __init__(
        self,
        store: ConversationStore,
        conversation_id: str,
        chat_id: str,
        on_job: Iterable[str] = (),
    ) -> None:
        self._on_job = on_job
        self.sources = store.sources(conversation_id)
        self._store = store
        self._chat_id = chat_id

    def was_given(self, address: str) -> bool:
        return address in self._given

    @cached_property
    def user_words(self) -> str:
        return "\n".join(each.text for each in self._messages if each.role == "user")

    @cached_property
    def named_by_user(self) -> set[str]:
        return addresses_in(self.user_words).union(self._on_job)

    @cached_property
    def _given(self) -> set[str]:
        """What the model wrote first is its own, even when a tool hands it back."""
        given: set[str] = set()
        composed: set[str] = set()
        for message in self._messages:
            for call in message.tool_calls:
                composed |= addresses_in(describe_arguments(call.parsed() or {}))
            if message.role == "tool" and any(source.quotable for source in message.sources):
                given |= addresses_in(message.text) - composed
            for attachment in message.attachments:
                given |= addresses_in(attachment.text)
        return given | self.named_by_user

    @cached_property
    def _messages(self) -> list[Message]:
        family = self._store.family(self._chat_id)
        messages = (
            message
            for each in family
            for message in self._store.messages(each, last=MOST_LOOKED_AT)
        )
        return sorted(messages, key=lambda message: message.id)
