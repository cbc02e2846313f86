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
        session.ringing.changed.connect(self._update)

    def watch_from(self, chat_id: str) -> None:
        self._chat_id = chat_id
        self._update()

    def go_to_card(self) -> None:
        self._messages.focus_waiting_card()
        self._update()

    def _update(self) -> None:
        session = self._session
        cards = {
            a.chat_id: "answer" if a.options else "approval" for a in session.approvals.values()
        }
        questions = {t.chat_id: "answer" for t in session.tasks.values() if t.status == "question"}
        # A chat whose alert rings is pointed to by the strip.
        shown = {self._chat_id, *(alert.chat_id for alert in session.ringing.alerts)}
        other = next((each for each in (*cards, *questions) if each not in shown), None)
        if self._chat_id in cards and not self._messages.is_at_end:
            self._point(
                f"A card below is waiting for your {cards[self._chat_id]}.", self.go_to_card
            )
        elif other:
            what = (questions | cards)[other]
            self._point(
                f"Another chat is waiting for your {what}.", partial(self._open_chat, other)
            )
        else:
            self.hide()

    def _point(self, text: str, show: Callable[[], None]) -> None:
        self.tell(text, actions={"Show me": show})
