"""Points to what waits for the user out of sight: further down, or in another chat."""

from collections.abc import Callable
from functools import partial

from sidekin.ui.banner import Banner
from sidekin.ui.chat.message_list import MessageList
from sidekin.ui.session import Session


class Attention(Banner):
    def __init__(
        self, session: Session, messages: MessageList, open_chat: Callable[[str], None]
    ) -> None:
        super().__init__()
        self._session, self._messages, self._open_chat = session, messages, open_chat
        self._chat_id = ""
        session.work_changed.connect(self._update)

    def watch_from(self, chat_id: str) -> None:
        self._chat_id = chat_id
        self._update()

    def go_to_card(self) -> None:
        self._messages.focus_waiting_card()
        self._update()

    def _update(self) -> None:
        asking = [approval.chat_id for approval in self._session.approvals.values()]
        questions = [t.chat_id for t in self._session.tasks.values() if t.status == "question"]
        others = (each for each in (*asking, *questions) if each != self._chat_id)
        if self._chat_id in asking and not self._messages.is_at_end:
            self._point("A card below is waiting for your approval.", self.go_to_card)
        elif other := next(others, None):
            what = "approval" if other in asking else "answer"
            self._point(
                f"Another chat is waiting for your {what}.", partial(self._open_chat, other)
            )
        else:
            self.hide()

    def _point(self, text: str, show: Callable[[], None]) -> None:
        self.tell(text, actions={"Show me": show})
