"""One conversation: its messages, the composer, and the commands that they give."""

from collections.abc import Awaitable, Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractSlider, QStackedWidget, QWidget

from sidekin.agent.conversations import Opened
from sidekin.agent.drafts import Draft
from sidekin.agent.selection import ConsentNeededError
from sidekin.assistant import Assistant
from sidekin.core import events
from sidekin.core.errors import Remedy, SidekinError
from sidekin.core.messages import Conversation, Message, new_conversation_id
from sidekin.home.settings import Profile, RemoteProfile
from sidekin.ui.banner import Banner
from sidekin.ui.chat.alert_strip import AlertStrip
from sidekin.ui.chat.attention import Attention
from sidekin.ui.chat.command_runner import run_command
from sidekin.ui.chat.commands import parse_command
from sidekin.ui.chat.composer import Composer
from sidekin.ui.chat.dialogs import KeyDialog
from sidekin.ui.chat.editing import Editing
from sidekin.ui.chat.enhancer import Enhancer
from sidekin.ui.chat.inspector import Inspector
from sidekin.ui.chat.message_list import READING_WIDTH, MessageList
from sidekin.ui.chat.model_bar import ContextMeter, ModelButton
from sidekin.ui.chat.private import PrivateBand
from sidekin.ui.chat.rereading import reread
from sidekin.ui.chat.unsent import next_new_chat, set_aside
from sidekin.ui.chat.welcome import Welcome
from sidekin.ui.session import Session
from sidekin.ui.widgets import Action, centred, column, frame, present

Work = Callable[[Assistant], Awaitable[object]]


class ChatView(QWidget):
    changed = Signal()
    """It shows another conversation, or this one has a new title."""

    def __init__(self, session: Session) -> None:
        super().__init__(acceptDrops=True)
        self.conversation_id = new_conversation_id()
        self.session = session
        self._bridge = session.bridge
        self._new_chat_profile = ""
        self.is_opening = self.is_running = False
        self._job_chat: Conversation | None = None
        """A job's chat leaves the list when a later run of that job takes its place."""

        self.messages = MessageList(session)
        self._welcome = Welcome(self._begin_with)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._welcome)
        self._pages.addWidget(self.messages)
        self.banner = Banner()
        self.model_button = ModelButton(partial(session.wanted.emit, "settings"))
        self._meter = ContextMeter(self.inspect)
        self.composer = Composer(self._bridge, self.model_button, self._meter)
        self._editing = Editing(self.composer)
        self._enhancer = Enhancer(self._bridge, self.composer, self._draft)
        self._attention = Attention(session, self.messages, self.open)
        strip = AlertStrip(session.ringing, self.open, self.composer)
        above = (strip, self._attention, self.banner, self._enhancer, self._editing)
        bottom = centred(frame(column(*above, self.composer)), READING_WIDTH, margins=(12, 0))
        self._band = PrivateBand()
        layout = column(self._band, self._pages, bottom, 12, spacing=0)
        layout.setStretchFactor(self._pages, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.composer)

        self.messages.earlier_wanted.connect(self._load_earlier)
        self.messages.edit_wanted.connect(self._editing.begin)
        self.messages.remedy_wanted.connect(self.apply_remedy)
        self.composer.changed.connect(self._draft_changed)
        self.composer.submitted.connect(self._submit)
        self.composer.stop_wanted.connect(self.stop)
        self.composer.edit_last_wanted.connect(self._edit_last)
        self.composer.failed.connect(self.fail)
        self.composer.editor.page_turned.connect(self._turn_page)
        self.model_button.chosen.connect(self.switch_model)
        self._bridge.happened.connect(self._handle)
        session.changed.connect(self._refresh)
        QShortcut(QKeySequence("Ctrl+J"), self, self._attention.go_to_card)
        self.setProperty("takes_back_focus", True)
        self.composer.attaching.connect(self.banner.hide)
        QShortcut(QKeySequence("Ctrl+."), self, self.stop)
        self._refresh()

    @property
    def title(self) -> str:
        new = "New private chat" if self.is_private else "New chat"
        return self.conversation.title if self.conversation else new

    @property
    def is_private(self) -> bool:
        return self.conversation_id in self.session.private_ids

    def new_chat(self, *, private: bool = False) -> None:
        """A first message that is being typed can still be made private, but never the reverse."""
        is_begun = self.conversation or self.messages.messages
        if is_begun or private != self.is_private:
            conversation_id = next_new_chat(self.session, private=private)
            if private and not is_begun:
                self.session.unsent[conversation_id], self._new_chat_profile = self._draft(), ""
                self.composer.fill()
            self.open(conversation_id)
        self.setFocus()

    def open(self, conversation_id: str) -> None:
        """What was typed waits in the conversation that it was meant for, if that can be opened."""
        self._editing.end()
        is_lost = self.is_private and not self.conversation
        has_draft = self.composer.text or self.composer.attachments or self._new_chat_profile
        if has_draft and (not is_lost or conversation_id == self.conversation_id):
            set_aside(self.session, self._draft())
        waiting = self.session.unsent.pop(conversation_id, Draft(conversation_id))
        self.conversation_id, self._new_chat_profile = conversation_id, waiting.profile
        self.is_opening, self._job_chat = True, None
        self._enhancer.cancel()
        self.banner.hide()
        self.composer.fill(waiting.text, waiting.attachments)
        self.call(lambda a: a.conversations.open(conversation_id), self._show_opened)
        self._refresh()

    def hand_over(self) -> None:
        """Leave what is typed here for the next view that opens this conversation."""
        self._editing.end()
        set_aside(self.session, self._draft())
        self.composer.fill()

    def back_out(self) -> bool:
        """What Esc does first. False if there was nothing to back out of."""
        if self.composer.editor.arrows_pick:
            self.composer.fill("", self.composer.attachments)
        elif self._editing.message_id:
            self._editing.end()
        else:
            return False
        return True

    def stop(self) -> None:
        conversation_id = self.conversation_id
        self.call(lambda assistant: assistant.chat.stop(conversation_id))

    def inspect(self) -> None:
        present(Inspector(self._bridge, self._draft(), self))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(self.composer.editor.canInsertFromMimeData(event.mimeData()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.composer.editor.insertFromMimeData(event.mimeData())

    @property
    def conversation(self) -> Conversation | None:
        return self.session.conversations.get(self.conversation_id, self._job_chat)

    @property
    def _profile(self) -> Profile | None:
        name = self.conversation.profile if self.conversation else self._new_chat_profile
        return self.session.settings.profile_or_default(name)

    def _draft(self) -> Draft:
        profile = self._profile.name if self._profile and self._new_chat_profile else ""
        typed = self.composer.text, self.composer.attachments
        return Draft(self.conversation_id, *typed, profile, self.is_private)

    def call(self, work: Work, done: Callable[..., object] | None = None) -> None:
        """`done` is skipped if the view has moved on to another conversation."""
        asked_in = self.conversation_id

        def finish(result: object) -> None:
            if done and self.conversation_id == asked_in:
                done(result)

        self._bridge.call(
            self, work, finish, partial(self.fail, then=lambda: self.call(work, done))
        )

    def fail(self, error: SidekinError, then: Action | None = None) -> None:
        if isinstance(error, ConsentNeededError):
            agree = partial(self.switch_model, error.profile, agreed=True, then=then)
            self.banner.tell(
                str(error), actions={"Send it online": agree, "Keep it here": self.banner.hide}
            )
        else:
            self.banner.fail(error, {"Dismiss": self.banner.hide})

    def _refresh(self) -> None:
        self.model_button.show_profiles(self.session.settings.profiles, self._profile)
        self._welcome.greet(self.session.user_name, self._profile, is_private=self.is_private)
        self._band.show_for(self._profile, is_private=self.is_private)
        privately = " privately" * self.is_private
        self.composer.editor.setPlaceholderText(f"Message {self.session.agent_name}{privately}")
        self.composer.skills = self.session.skills
        self._attention.watch_from(self.conversation_id)
        self.changed.emit()

    def _show_opened(self, opened: Opened) -> None:
        self.is_opening = self.is_running = False
        self.composer.set_running(False)
        self._meter.show_use(None)
        self._pages.setCurrentWidget(self.messages if opened.messages else self._welcome)
        self.messages.show_messages(opened.messages)
        for event in opened.events:
            self._handle(event)
        if (chat := opened.conversation) and chat.job_id:
            self._job_chat = chat
            if chat.id not in self.session.conversations:
                self.call(lambda assistant: assistant.calendar.reveal(chat.id))

    def _handle(self, event: events.Event) -> None:
        if isinstance(event, events.ScheduleChanged):  # It comes after any copy has forgotten.
            reread(self)
        if getattr(event, "conversation_id", None) != self.conversation_id or self.is_opening:
            return
        match event:
            case events.ConversationDeleted():
                self.open(new_conversation_id())
            case events.ContextMeasured():
                self._meter.show_use(event)
            case events.RunStarted() | events.RunFinished():
                self.is_running = isinstance(event, events.RunStarted)
                self.composer.set_running(self.is_running)
                self._draft_changed()
                if self.banner.offers("Stop it"):
                    self.banner.hide()
            case events.MessageAdded():
                self._pages.setCurrentWidget(self.messages)
        self.messages.handle(event)

    def _load_earlier(self, before_id: int) -> None:
        conversation_id = self.conversation_id
        self.call(
            lambda a: a.conversations.earlier(conversation_id, before_id), self.messages.prepend
        )

    def _turn_page(self, step: int) -> None:
        actions = QAbstractSlider.SliderAction
        action = actions.SliderPageStepAdd if step > 0 else actions.SliderPageStepSub
        self.messages.verticalScrollBar().triggerAction(action)

    def _draft_changed(self) -> None:
        draft = self._draft()
        is_message = not draft.text.startswith("/") and not self._editing.message_id
        if is_message and not self.is_running and self.composer.editor.hasFocus():
            self._bridge.call(self, lambda assistant: assistant.chat.drafts.update(draft))

    def _begin_with(self, text: str) -> None:
        self.composer.fill(text + self.composer.text, self.composer.attachments)
        self.setFocus()

    def _submit(self) -> None:
        if command := parse_command(self.composer.text, self.session.skills):
            run_command(self, *command)
        elif not self.composer.text.strip() and not self.composer.attachments:
            return
        elif self.is_running:
            asks = any(a.chat_id == self.conversation_id for a in self.session.approvals.values())
            advice = "Answer the card above first" if asks else "Wait for the reply"
            self.banner.tell(f"{advice}, or stop it.", actions={"Stop it": self.stop})
        else:
            self._send(self._draft(), self._editing.message_id)

    def _send(self, draft: Draft, replacing: int) -> None:
        def refused(error: SidekinError) -> None:
            if self.conversation_id != draft.conversation_id:
                self.open(draft.conversation_id)
            if replacing:
                self._editing.begin(
                    Message("user", draft.text, "", draft.attachments, id=replacing)
                )
            else:
                self.composer.fill(draft.text + self.composer.text, draft.attachments)
            self.fail(error, then=self._submit)

        self.banner.hide()
        self._bridge.give_way()
        self._bridge.call(self, lambda a: a.chat.send(draft, replacing=replacing), None, refused)
        with QSignalBlocker(self.composer):  # An empty draft would undo the reading ahead.
            self.composer.fill()
            self._editing.end()

    def _edit_last(self) -> None:
        if mine := [each for each in self.messages.messages if each.role == "user"]:
            self._editing.begin(mine[-1])

    def apply_remedy(self, remedy: Remedy) -> None:
        conversation_id, profile = self.conversation_id, self._profile
        self.setFocus()
        if remedy == Remedy.RETRY:
            self.call(lambda assistant: assistant.chat.regenerate(conversation_id))
        elif remedy == Remedy.ENTER_KEY and isinstance(profile, RemoteProfile):
            dialog = KeyDialog(self._bridge, profile, self)
            dialog.accepted.connect(lambda: self.apply_remedy(Remedy.RETRY))
            present(dialog)
        else:
            self.model_button.showMenu()

    def switch_model(self, name: str, *, agreed: bool = False, then: Action | None = None) -> None:
        conversation_id = self.conversation_id
        self.banner.hide()
        if self.conversation:
            self._bridge.call(
                self,
                lambda assistant: assistant.chat.switch_profile(
                    conversation_id, name, agreed=agreed
                ),
                lambda _: then and then(),
                self.fail,
            )
        else:
            self._new_chat_profile = name
            self._refresh()
