"""What every view needs at hand, copied from the core whenever it changes."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from sidekin.agent.drafts import Draft
from sidekin.core.errors import SidekinError
from sidekin.core.events import ConversationsChanged, Event, SettingsChanged
from sidekin.core.messages import Conversation
from sidekin.home.settings import Settings
from sidekin.home.soul import DEFAULT_AGENT_NAME
from sidekin.ui.bridge import Bridge

if TYPE_CHECKING:
    from sidekin.assistant import Assistant


class Session(QObject):
    changed = Signal()
    failed = Signal(object)
    wanted = Signal(str)
    """A view asks for "settings", "setup", "reset" or "quit"."""

    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self.bridge = bridge
        self.settings = Settings()
        self.user_name = ""
        self.agent_name = DEFAULT_AGENT_NAME
        self.conversations: dict[str, Conversation] = {}
        """Newest first."""
        self.unsent: dict[str, Draft] = {}
        bridge.happened.connect(self._handle)

    def refresh(self) -> None:
        async def fetch(assistant: "Assistant") -> tuple[Settings, list[Conversation], str, str]:
            try:
                answers = await assistant.onboarding.current()
                names = answers.user.name, answers.soul.name
            except SidekinError:  # The chat says which file cannot be read.
                names = "", DEFAULT_AGENT_NAME
            return await assistant.settings(), await assistant.conversations.search(), *names

        self.bridge.call(self, fetch, self._adopt, self.failed.emit)

    def _adopt(self, state: tuple[Settings, list[Conversation], str, str]) -> None:
        self.settings, conversations, self.user_name, self.agent_name = state
        self.conversations = {each.id: each for each in conversations}
        self.changed.emit()

    def _handle(self, event: Event) -> None:
        if isinstance(event, SettingsChanged | ConversationsChanged):
            self.refresh()
