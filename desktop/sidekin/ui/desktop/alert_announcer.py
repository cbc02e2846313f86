"""Makes a notification of each alert as it rings, and withdraws it when the ringing stops."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from sidekin.core.alerts import Alert
from sidekin.core.events import AlertRang, ConversationDeleted, Event
from sidekin.core.wording import one_line, shorten
from sidekin.ui.desktop.notification import LONGEST_TITLE, Notification, plain
from sidekin.ui.desktop.notifier import Notifier
from sidekin.ui.desktop.ringing import due_in_words, is_same
from sidekin.ui.desktop.stage import Stage
from sidekin.ui.session import Session
from sidekin.upkeep.consolidation.run import QUESTIONS_NOTICE

# When more ring at once, as they do after sleep, the last of these stands for all the rest.
MOST_AT_ONCE = 4
_THE_REST = "alerts"
_DISCREET_TITLES = {
    "reminder": "You have a reminder",
    "news": "A job has news for you",
    "notice": "There is something on your calendar",
    QUESTIONS_NOTICE: "There is a question on the Memory page",
}


class AlertAnnouncer(QObject):
    def __init__(self, session: Session, stage: Stage, notifier: Notifier) -> None:
        super().__init__(session)
        self._session, self._stage, self._notifier = session, stage, notifier
        self._ringing = session.ringing
        self._just_rung: set[str] = set()
        """Only these are announced, and not what was ringing before a restart."""
        self._told: dict[str, list[Alert]] = {}
        """What each notification stands for, by its key."""
        session.bridge.happened.connect(self._handle)
        session.ringing.changed.connect(self._catch_up)
        stage.sight_changed.connect(self._finish_what_is_seen)

    def _handle(self, event: Event) -> None:
        if isinstance(event, AlertRang):
            self._just_rung.add(event.alert.id)
            self._ringing.refresh()
        elif isinstance(event, ConversationDeleted):
            for alert in self._ringing.alerts:
                if alert.chat_id == event.conversation_id:
                    self._ringing.finish(alert)

    def _catch_up(self) -> None:
        self._withdraw_what_has_stopped()
        self._finish_what_is_seen()
        if self._session.is_loaded:  # Or the user's switches would not be known.
            rung, self._just_rung = self._just_rung, set()
            self._tell([a for a in self._ringing.alerts if a.id in rung and not self._is_seen(a)])

    def _withdraw_what_has_stopped(self) -> None:
        for key, alerts in list(self._told.items()):
            alerts[:] = [a for a in alerts if any(is_same(a, b) for b in self._ringing.alerts)]
            if not alerts:
                del self._told[key]
                self._notifier.withdraw(key)

    def _finish_what_is_seen(self) -> None:
        for alert in filter(self._is_seen, self._ringing.alerts):
            self._ringing.finish(alert)

    def _is_seen(self, alert: Alert) -> bool:
        return alert.kind == "news" and self._stage.shows(alert.chat_id)

    def _tell(self, alerts: list[Alert]) -> None:
        apart = len(alerts) if len(alerts) <= MOST_AT_ONCE else MOST_AT_ONCE - 1
        for alert in alerts[:apart]:
            notification = self._notification(alert)
            self._told[notification.key] = [alert]
            self._notifier.show(notification)
        if alerts[apart:]:
            rest = self._told[_THE_REST] = alerts[apart:] + self._told.get(_THE_REST, [])
            title = f"{len(rest):,} more are waiting for you"
            body = " · ".join(shorten(alert.title) for alert in rest)
            open_chat = partial(self._session.wanted.emit, "chat")
            self._notifier.show(Notification(_THE_REST, title, body, open_chat, {}, title, True))

    def _notification(self, alert: Alert) -> Notification:
        ringing, session = self._ringing, self._session
        asking = {approval.chat_id for approval in session.approvals.values()}
        asking |= {task.chat_id for task in session.tasks.values() if task.status == "question"}
        open_it = partial(ringing.open, alert)
        notification = Notification(
            *(f"alert:{alert.id}", alert.title, plain(alert.text), open_it, {"Open": open_it}),
            discreet_title=_DISCREET_TITLES.get(alert.id, _DISCREET_TITLES[alert.kind]),
            stays=alert.kind == "reminder" or alert.chat_id in asking,
        )
        if alert.kind != "reminder":
            return notification
        title, body = alert.title, due_in_words(alert) if alert.late else ""
        if len(one_line(title)) > LONGEST_TITLE:  # The body has more room.
            title, body = f"Reminder. {body}" if body else "Reminder", title
        body = "\n".join(filter(None, [body, notification.body]))  # A watch adds what changed.
        actions = {"Snooze": partial(ringing.snooze, alert)}
        if session.settings.desktop.notification_content:
            actions["Done"] = partial(ringing.finish, alert)
        return replace(notification, title=title, body=body, actions=actions)
