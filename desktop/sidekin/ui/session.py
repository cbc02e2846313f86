"""What every view needs at hand, copied from the core whenever it changes."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from sidekin.agent.drafts import Draft
from sidekin.core.cards import Approval, Task
from sidekin.core.errors import SidekinError
from sidekin.core.events import (
    CardChanged,
    ConversationDeleted,
    ConversationsChanged,
    Event,
    MemoryChanged,
    RunFinished,
    RunStarted,
    SettingsChanged,
)
from sidekin.core.messages import Conversation
from sidekin.home.settings import Settings
from sidekin.home.soul import DEFAULT_AGENT_NAME
from sidekin.memory.proposals import Proposal
from sidekin.ui.bridge import Bridge
from sidekin.ui.desktop.ringing import Ringing

if TYPE_CHECKING:
    from sidekin.assistant import Assistant

# A refresh reads every chat's title, and would stand between a message and its model.
HEAD_START_MILLISECONDS = 150


@dataclass(frozen=True)
class _State:
    settings: Settings
    names: tuple[str, str]
    conversations: list[Conversation]
    skills: dict[str, str]
    tasks: list[Task]
    approvals: list[Approval]


class Session(QObject):
    changed = Signal()
    failed = Signal(object)
    wanted = Signal(str)
    """A page's name, "private", "setup", "reset", "quit", or "task:ID" (or chat, job, memory)."""
    work_changed = Signal()
    """The tasks, or the approvals that wait."""
    questions_changed = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self.bridge = bridge
        self.settings = Settings()
        self.user_name = ""
        self.agent_name = DEFAULT_AGENT_NAME
        self.conversations: dict[str, Conversation] = {}
        """Newest first."""
        self.skills: dict[str, str] = {}
        self.tasks: dict[str, Task] = {}
        self.approvals: dict[str, Approval] = {}
        self.unsent: dict[str, Draft] = {}
        self.private_ids: set[str] = set()
        """Of private chats, from before their first message until Sidekin quits."""
        self.memory_questions: list[Proposal] = []
        self.is_loaded = False
        """Until it is, the settings are only the defaults."""
        self.ringing = Ringing(bridge, self)
        self.ringing.wanted.connect(self.wanted)
        self.ringing.failed.connect(self.failed)
        self._head_start = QTimer(self, singleShot=True, interval=HEAD_START_MILLISECONDS)
        self._head_start.timeout.connect(self.refresh)
        bridge.happened.connect(self._handle)

    @property
    def tasks_that_need_you(self) -> set[str]:
        held = {approval.task_id for approval in self.approvals.values() if approval.task_id}
        return held | {t.id for t in self.tasks.values() if t.status in ("question", "review")}

    @property
    def is_asking(self) -> bool:
        return bool(self.approvals) or any(t.status == "question" for t in self.tasks.values())

    def refresh(self, *, quietly: bool = False) -> None:
        """`quietly` is for a file that its user may be in the middle of editing."""
        self.bridge.call(self, _fetch, self._adopt, None if quietly else self.failed.emit)

    def _adopt(self, state: _State) -> None:
        self.settings, self.skills = state.settings, state.skills
        self.user_name, self.agent_name = state.names
        self.conversations = {each.id: each for each in state.conversations}
        self.private_ids |= {each.id for each in state.conversations if each.is_private}
        self.tasks = {each.id: each for each in state.tasks}
        self.approvals = {each.id: each for each in state.approvals}
        self.is_loaded = True
        self.ringing.refresh()
        self._fetch_questions()
        self.changed.emit()
        self.work_changed.emit()

    def _know(self, chat: Conversation | None) -> None:
        """Ahead of the refresh, so that a view can tell at once that its new chat is stored."""
        if chat and not chat.parent_id and not chat.job_id:
            self.conversations = {chat.id: chat} | self.conversations

    def _fetch_questions(self) -> None:
        def adopt(waiting: list[Proposal]) -> None:
            if waiting != self.memory_questions:
                self.memory_questions = waiting
                self.questions_changed.emit()

        self.bridge.call(self, lambda assistant: assistant.memory.questions(), adopt)

    def _handle(self, event: Event) -> None:
        match event:
            case RunStarted(chat_id):
                self._head_start.start()
                self.bridge.call(self, lambda a: a.conversations.find(chat_id), self._know)
            case RunFinished() if self._head_start.isActive():
                self._head_start.stop()
                self.refresh()
            case ConversationsChanged() if self._head_start.isActive():
                pass
            case SettingsChanged() | ConversationsChanged():
                self.refresh()
            case MemoryChanged():
                self._fetch_questions()
            case ConversationDeleted(chat_id) if chat_id in self.private_ids:
                self.conversations.pop(chat_id, None)  # So that no view sets its draft aside.
                self.unsent.pop(chat_id, None)
            case CardChanged(Task() as task):
                self.tasks[task.id] = task
                self.work_changed.emit()
            case CardChanged(Approval() as approval):
                self.approvals[approval.id] = approval
                if approval.state != "waiting":
                    del self.approvals[approval.id]
                self.work_changed.emit()


async def _fetch(assistant: "Assistant") -> _State:
    try:
        answers = await assistant.onboarding.current()
        names = answers.user.name, answers.soul.name
    except SidekinError:  # The chat says which file cannot be read.
        names = "", DEFAULT_AGENT_NAME
    return _State(
        await assistant.settings(),
        names,
        await assistant.conversations.search(),
        {skill.name: skill.description for skill in assistant.skills.available()},
        await assistant.tasks.listed(),
        await assistant.approvals.waiting(),
    )
