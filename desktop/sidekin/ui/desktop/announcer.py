"""Decides what is worth a notification: whatever ends or asks while its chat is out of sight.

A job's run is left to its alerts, which heed its tier and the quiet hours.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from sidekin.assistant import Assistant
from sidekin.core import events
from sidekin.core.cards import Approval, Task
from sidekin.core.messages import Conversation
from sidekin.ui.desktop.notification import Notification, plain
from sidekin.ui.desktop.notifier import Notifier
from sidekin.ui.desktop.stage import Stage
from sidekin.ui.session import Session
from sidekin.ui.widgets import Action

# By a task's status: the word before its title, and what is said when content is left out.
_TASK_NEWS = {
    "question": ("Question", "A task has a question"),
    "review": ("Ready for you", "A task is ready for you"),
    "completed": ("Done", "A task is done"),
    "failed": ("Failed", "A task has failed"),
}


@dataclass(frozen=True)
class _News:
    chat_id: str
    task_id: str = ""
    still_holds: Callable[[], bool] = lambda: True


class Announcer(QObject):
    missed = Signal(bool)
    """True when something happens out of sight, and False once all of it is dealt with."""

    def __init__(self, session: Session, stage: Stage, notifier: Notifier) -> None:
        super().__init__(session)
        self._session, self._stage, self._notifier = session, stage, notifier
        self._unseen: dict[str, _News] = {}
        self._replies: dict[str, str] = {}
        """The last words so far of each run that has not passed its work to a task."""
        session.bridge.happened.connect(self._handle)
        session.work_changed.connect(self._withdraw_old_news)
        stage.sight_changed.connect(self._withdraw_old_news)

    def _handle(self, event: events.Event) -> None:
        match event:
            case events.RunStarted(run_id):
                self._replies[run_id] = ""
                if task := self._session.tasks.get(run_id):  # "I have started" is no news.
                    self._replies.pop(task.chat_id, None)
            case events.MessageAdded(run_id, message) if run_id in self._replies:
                if message.role == "assistant" or message.state == "failed":
                    self._replies[run_id] = message.text
            case events.CardChanged(Approval(state="waiting") as approval):
                self._tell_of_approval(approval)
            case events.RunFinished(run_id, outcome):
                reply = self._replies.pop(run_id, "")
                if task := self._session.tasks.get(run_id):
                    self._tell_of_task(task)
                elif reply and outcome != "stopped":
                    # The session may not have heard yet whose chat this is.
                    tell = partial(self._tell_of_reply, run_id, reply, outcome == "failed")
                    self._session.bridge.call(self, lambda a: a.conversations.search(), tell)
            case events.ConversationDeleted(chat_id):
                self._withdraw(lambda news: news.chat_id == chat_id)
            case events.MessagesRemoved(chat_id):  # The reply may have been forgotten.
                self._withdraw(lambda news: news == _News(chat_id))

    def _tell_of_reply(
        self, chat_id: str, reply: str, has_failed: bool, listed: list[Conversation]
    ) -> None:
        chat = next((each for each in listed if each.id == chat_id), None)
        if not chat or chat.job_id:
            return
        what = "A reply has failed" if has_failed else "A reply is ready"
        title = what if has_failed else chat.title
        notification = Notification(
            f"reply:{chat_id}", title, plain(reply), self._opener(chat_id), discreet_title=what
        )
        self._tell(_News(chat_id), notification)

    def _tell_of_task(self, task: Task) -> None:
        if task.errand or task.status not in _TASK_NEWS:
            return
        word, what = _TASK_NEWS[task.status]
        open_chat = self._opener(task.chat_id)
        actions = {"Open": open_chat} if task.is_open else {}
        shows_content = self._session.settings.desktop.notification_content
        if task.status == "review" and shows_content and not self._is_private(task.chat_id):
            actions["Accept"] = self._command(lambda a: a.tasks.accept(task.id), open_chat)

        def still_holds() -> bool:
            return self._session.tasks.get(task.id, task).status == task.status

        title, body = f"{word}: {task.title}", plain(task.summary)
        self._tell(
            _News(task.chat_id, task.id, still_holds),
            Notification(f"task:{task.id}", title, body, open_chat, actions, what, task.is_open),
        )

    def _tell_of_approval(self, card: Approval) -> None:
        """There is never an Allow, because a notification cannot show all that is allowed."""
        if (task := self._session.tasks.get(card.task_id)) and task.errand:
            return
        first, *others = card.proposals
        body = f"{first.title}, and {len(others):,} more" if others else first.title
        need = "has a question" if card.options else "needs your approval"
        title = f"{self._session.agent_name} {need}"
        open_chat = self._opener(card.chat_id)
        decline = self._command(lambda a: a.approvals.answer(card.id, "declined"), open_chat)
        actions = {"Open": open_chat} | ({} if card.options else {"Don’t allow": decline})
        self._tell(
            _News(card.chat_id, card.task_id, lambda: card.id in self._session.approvals),
            Notification(f"approval:{card.id}", title, body, open_chat, actions, title, stays=True),
        )

    def _opener(self, chat_id: str) -> Action:
        return partial(self._session.wanted.emit, f"chat:{chat_id}")

    def _command(self, work: Callable[[Assistant], Awaitable[None]], otherwise: Action) -> Action:
        """If it is refused, the chat shows how things stand by now."""
        return partial(self._session.bridge.call, self, work, None, lambda _: otherwise())

    def _tell(self, news: _News, notification: Notification) -> None:
        if self._is_private(news.chat_id):  # The desktop keeps a history of notifications.
            notification = replace(notification, title=notification.discreet_title, body="")
        if not self._is_seen(news):
            self._unseen[notification.key] = news
            self._notifier.show(notification)
            self.missed.emit(True)

    def _is_private(self, chat_id: str) -> bool:
        return chat_id in self._session.private_ids

    def _is_seen(self, news: _News) -> bool:
        return self._stage.shows(news.chat_id) or bool(news.task_id and self._stage.shows_tasks)

    def _withdraw_old_news(self) -> None:
        self._withdraw(lambda news: self._is_seen(news) or not news.still_holds())

    def _withdraw(self, is_old: Callable[[_News], bool]) -> None:
        old = [key for key, news in self._unseen.items() if is_old(news)]
        for key in old:
            del self._unseen[key]
            self._notifier.withdraw(key)
        if old and not self._unseen:
            self.missed.emit(False)
