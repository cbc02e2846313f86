"""The messages of one conversation. It holds the newest, and fetches more on scrolling up."""

from functools import partial
from itertools import takewhile

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from sidekin.core import events
from sidekin.core.cards import Approval, Task
from sidekin.core.errors import Remedy
from sidekin.core.messages import Message
from sidekin.ui.banner import Banner, ProgressBar
from sidekin.ui.cards.approval import ApprovalCard
from sidekin.ui.chat.gaps import Entry, Gaps
from sidekin.ui.chat.row_choice import make_row
from sidekin.ui.chat.row_column import LAYOUT_MILLISECONDS, SPACING, RowColumn, park
from sidekin.ui.chat.rows import ReplyRow
from sidekin.ui.session import Session
from sidekin.ui.slices import Slices, Steps, settle_layouts
from sidekin.ui.tabs import PAGE_WIDTH
from sidekin.ui.widgets import STRETCH, Action, ElidedLabel, centred, column, frame, row

READING_WIDTH = 760
_NEAR = 24
_REMEDIES = {Remedy.ENTER_KEY: "Enter key", Remedy.CHOOSE_MODEL: "Choose a model"}


class MessageList(QScrollArea):
    earlier_wanted = Signal(int)
    edit_wanted = Signal(object)
    remedy_wanted = Signal(object)

    def __init__(self, session: Session, *, of_task: bool = False) -> None:
        """A task's steps are only there to be read: they cannot be edited or tried again."""
        super().__init__(widgetResizable=True)
        self._session = session
        self._of_task = of_task
        self.setAccessibleName("Conversation")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows: list[Entry] = []
        self._live: ReplyRow | None = None
        self._running = False
        self._may_have_earlier = self._is_fetching = False
        self.is_at_end = True
        """Then the view follows what is added. Otherwise it stays where it is."""
        self.column = self._column_in_view = RowColumn()
        """They differ while a conversation is being made ready, out of sight."""
        self._work = Slices(self)
        self._status, self._progress = ElidedLabel(kind="muted"), ProgressBar()
        self._progress.setFixedWidth(72)
        self._waiting = frame(row(self._progress, self._status, spacing=12))
        self._layout = column(self.column, self._waiting, STRETCH, spacing=SPACING)
        self._content = content = frame(self._layout)
        self._waiting.hide()
        self.setWidget(centred(content, PAGE_WIDTH if of_task else READING_WIDTH, margins=(16, 16)))
        self.verticalScrollBar().rangeChanged.connect(self._hold_position)
        self.verticalScrollBar().actionTriggered.connect(self._scrolled)
        self._gaps = Gaps(self)

    @property
    def messages(self) -> list[Message]:
        return [message for message, _ in self.rows]

    def focus_waiting_card(self) -> None:
        self.is_at_end = True
        self._hold_position()
        for _, widget in self.rows:
            if isinstance(widget, ApprovalCard) and widget.card.state == "waiting":
                widget.setFocus()
                self.ensureWidgetVisible(widget)
                return

    def show_messages(self, messages: list[Message]) -> None:
        """What was in view stays there until all of these can take its place."""
        if self.column is not self._column_in_view:
            self.column.retire()
        self.column = RowColumn()
        park(self.column, self._content, self._content.width())
        self.rows, self._live, self._running = [], None, False
        self._waiting.hide()
        self.prepend(messages)

    def prepend(self, messages: list[Message]) -> None:
        self._may_have_earlier = self._is_fetching = False
        # A card must follow events from now on. The other rows can be made by degrees.
        earlier = [(each, self._prepared(each) if each.card else None) for each in messages]
        self.rows[:0] = earlier
        self._work.start(self._make_first_rows(messages))

    def _prepared(self, message: Message) -> QWidget | None:
        if widget := self.make_row(message):
            self.column.prepare(widget)
        return widget

    def _make_first_rows(self, messages: list[Message]) -> Steps:
        def still_there() -> list[Entry]:
            return [each for each in self.rows[: len(messages)] if each[0] in messages]

        for message in messages:
            if not message.card and (message, None) in (rows := still_there()):
                self.rows[rows.index((message, None))] = (message, self._prepared(message))
                yield
        later = takewhile(
            lambda each: each.role != "assistant", self.messages[len(still_there()) :]
        )
        for message in (*messages, *later):
            self._attach_result(message)
        self._offer_redo()
        settle_layouts()
        yield
        self._reveal([widget for _, widget in still_there() if widget])
        self._may_have_earlier = bool(messages)
        self._gaps.trade_soon()
        QTimer.singleShot(LAYOUT_MILLISECONDS, self, self._fetch_if_near_top)

    def _reveal(self, rows: list[QWidget]) -> None:
        """In one go with the scrolling that makes up for them, so that nothing is seen to move."""
        settle_layouts()
        bar = self.verticalScrollBar()
        from_bottom = bar.maximum() - bar.value()
        self.column.prepend(rows)
        if self.column is not self._column_in_view:
            self._layout.replaceWidget(self._column_in_view, self.column)
            self._column_in_view.retire()
            self._column_in_view, self.is_at_end = self.column, True
        settle_layouts()
        bar.setValue(bar.maximum() - (0 if self.is_at_end else from_bottom))

    def _let_go_of_oldest(self) -> Steps:
        while self.is_at_end and not self._is_fetching and self._gaps.has_too_many_rows:
            message, widget = self.rows[0]
            if (widget and not self._gaps.is_far_above(widget)) or self._needs_user(message):
                return
            del self.rows[0]
            self._may_have_earlier = True
            if widget:
                self.column.remove(widget)
                settle_layouts()
                yield

    def restore_row(self, index: int, made: QWidget) -> None:
        """Give a row that was made again its results and its buttons."""
        self.rows[index] = (self.rows[index][0], made)
        for message in takewhile(lambda each: each.role != "assistant", self.messages[index + 1 :]):
            self._attach_result(message)
        self._offer_redo()

    def _needs_user(self, message: Message) -> bool:
        card, session = message.card, self._session
        if isinstance(card, Task):
            return card.id in session.tasks_that_need_you
        return isinstance(card, Approval) and card.id in session.approvals

    def handle(self, event: events.Event) -> None:
        match event:
            case events.RunStarted():
                self._running = True
                self._remove({0})  # A notice that there was no room to store.
                self._wait("Thinking")
                self._offer_redo()
            case events.StatusChanged(text=text, fraction=fraction):
                self._wait(text, fraction)
            case events.TextDelta(text=text):
                self._waiting.hide()
                self._live_reply().body.append(text)
            case events.ReasoningDelta(text=text):
                self._live_reply().add_reasoning(text)
            case events.TextRetracted():
                self._live_reply().body.set_text("")
            case events.ToolStarted():
                self._wait("Working")
            case events.ToolFinished():
                self._wait("Thinking")
            case events.MessageAdded(message=message):
                self._add(message)
            case events.MessagesRemoved(message_ids=message_ids):
                self._remove(set(message_ids))
            case events.RunFinished():
                self._running = False
                self._drop_live_reply()  # It is still there only if it could not be stored.
                self._waiting.hide()
                self._offer_redo()
        settle_layouts()

    def _wait(self, text: str, fraction: float | None = None) -> None:
        self._status.setText(f"{text.rstrip('…')}…")
        self._progress.show_fraction(fraction or None)
        self._waiting.show()

    def _live_reply(self) -> ReplyRow:
        if not self._live:
            self._live = ReplyRow(self._remedy(Remedy.RETRY))
            self.column.append(self._live)
        return self._live

    def _drop_live_reply(self) -> None:
        if self._live:
            self.column.remove(self._live)
            self._live = None

    def _add(self, message: Message) -> None:
        widget: QWidget | None
        if message.role == "assistant" and self._live:
            self._live.finish(message)
            widget, self._live = self._live, None
        elif widget := self.make_row(message):
            self.column.append(widget)
        self.rows.append((message, widget))
        self._attach_result(message)
        if isinstance(message.card, Approval) and (self._of_task or not message.card.task_id):
            self._waiting.hide()
        self._offer_redo()
        if message.role == "user":
            self.is_at_end = True
            self._hold_position()
        if self._gaps.has_too_many_rows and not self._work.is_busy:
            self._work.start(self._let_go_of_oldest())

    def make_row(self, message: Message) -> QWidget | None:
        edit, retry = partial(self.edit_wanted.emit, message), self._remedy(Remedy.RETRY)
        return make_row(self._session, message, edit=edit, retry=retry, of_task=self._of_task)

    def _attach_result(self, result: Message) -> None:
        if result.role == "tool":
            for message, widget in reversed(self.rows):
                if message.role == "assistant" and message.id < result.id:
                    tools = widget.tools if isinstance(widget, ReplyRow) else {}
                    if line := tools.pop(result.answers_call, None):
                        line.show_result(result)
                    return

    def _offer_redo(self) -> None:
        """Only the end of a conversation can be tried again."""
        later_messages = self._running or self._of_task
        reply: ReplyRow | None = None
        for message, widget in reversed(self.rows):
            if reply and message.role == "user" and not self._of_task:
                reply.mark_as_words_only()
            if isinstance(widget, ReplyRow):
                widget.set_last(not later_messages and bool(message.profile))
            elif message.state == "failed" and widget and (banner := widget.findChild(Banner)):
                actions = {"Retry": self._remedy(Remedy.RETRY)}
                if message.remedy in _REMEDIES:
                    actions[_REMEDIES[message.remedy]] = self._remedy(message.remedy)
                banner.offer({} if later_messages else actions)
            if message.role != "notice":
                reply = widget if isinstance(widget, ReplyRow) and message.profile else None
            is_spoken = message.role not in ("notice", "relayed")
            later_messages |= is_spoken or (message.role == "notice" and message.state == "failed")

    def _remedy(self, remedy: Remedy) -> Action:
        return lambda: self.remedy_wanted.emit(remedy)

    def _remove(self, message_ids: set[int]) -> None:
        for message, widget in self.rows:
            if widget and message.id in message_ids:
                self.column.remove(widget)
        self.rows = [each for each in self.rows if each[0].id not in message_ids]

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        QTimer.singleShot(LAYOUT_MILLISECONDS, self, self._fetch_if_near_top)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._gaps.trade_soon()

    def _hold_position(self) -> None:
        bar = self.verticalScrollBar()
        if self.is_at_end:
            bar.setValue(bar.maximum())

    def _scrolled(self) -> None:
        """Only the user's own scrolling comes here."""
        bar = self.verticalScrollBar()
        self.is_at_end = bar.maximum() - bar.sliderPosition() < _NEAR
        self._fetch_if_near_top()

    def _fetch_if_near_top(self) -> None:
        near_top = self.verticalScrollBar().sliderPosition() < self.height()
        if near_top and self.isVisible() and self._may_have_earlier and self.rows:
            self._may_have_earlier, self._is_fetching = False, True
            self.earlier_wanted.emit(self.rows[0][0].id)
