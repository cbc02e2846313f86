"""The parts of Sidekin that runs and their tools draw on."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from sidekin.agent.approvals.asking import Approvals
from sidekin.agent.approvals.grants import Grants
from sidekin.agent.approvals.receipts import Receipts
from sidekin.agent.cards import Cards
from sidekin.agent.claims import Claims
from sidekin.agent.scratch import Scratch
from sidekin.agent.selection import ModelSelection
from sidekin.agent.transcript import Records
from sidekin.computer.reach import Reach
from sidekin.computer.undo import Journal
from sidekin.connectors.calendars.calendars import Calendars
from sidekin.connectors.mail.mail import Mail
from sidekin.connectors.mcp.servers import McpServers
from sidekin.context.system import Mode
from sidekin.core.events import Emit
from sidekin.core.tools import Tool
from sidekin.home.paths import Paths
from sidekin.home.secrets import Secrets
from sidekin.home.settings import SettingsFile
from sidekin.living_ui.library import Library
from sidekin.memory.index import MemoryIndex
from sidekin.memory.notebook import Notebook
from sidekin.memory.proposals import Proposals
from sidekin.models.pool import ModelPool
from sidekin.schedule.parts import Schedule
from sidekin.skills.library import Skills
from sidekin.store.marks import Marks
from sidekin.store.usage import UsageLog

if TYPE_CHECKING:
    from sidekin.agent.tasks.lifecycle import Tasks


class Clipboard(Protocol):
    async def read(self) -> str: ...
    async def write(self, text: str) -> None: ...


class Forgetter(Protocol):
    """What it finds or forgets reads as a report for the user."""

    async def find(self, phrase: str) -> object: ...
    async def forget(self, phrase: str, *, everywhere: bool) -> Any: ...
    def after_run(self, conversation_id: str, forget: Callable[[], Awaitable[Any]]) -> None: ...


@dataclass(frozen=True)
class ActionSet:
    description: str
    tools: tuple[Tool, ...]
    is_connected: Callable[["Services"], object] | None = None
    """For a set that needs an account. Without one, no model hears of it."""


@dataclass(frozen=True)
class Toolbox:
    """Which tools a run is offered. `sidekin.tools` fills it."""

    always: Mapping[Mode, tuple[Tool, ...]]
    action_sets: Mapping[str, ActionSet]
    occasional: tuple[Tool, ...]
    """For chats. A model that is paid by the token is given their signatures alone."""
    on_request: tuple[Tool, ...]
    """Their signatures likewise."""
    if_room: tuple[Tool, ...]
    """For a local model's chats. Its prompt is cached, and a task would have it read another."""
    finders: tuple[Tool, ...]
    """They find and call any other tool, so a hundred MCP tools cost no more than one."""
    for_skills: tuple[Tool, ...]
    for_apps: tuple[Tool, ...]
    """For chats, once there is an app."""


@dataclass
class Services:
    paths: Paths
    settings: SettingsFile
    secrets: Secrets
    records: Records
    pool: ModelPool
    selection: ModelSelection
    toolbox: Toolbox
    skills: Skills
    mcp: McpServers
    mail: Mail
    calendars: Calendars
    reach: Reach
    journal: Journal
    scratch: Scratch
    marks: Marks
    claims: Claims
    cards: Cards
    grants: Grants
    approvals: Approvals
    receipts: Receipts
    schedule: Schedule
    index: MemoryIndex
    usage: UsageLog
    notebook: Notebook
    proposals: Proposals
    apps: Library
    emit: Emit
    clipboard: Clipboard | None = None
    """Only the window has one."""
    tasks: "Tasks" = field(init=False)
    """Set afterwards: tasks run on these services, and their tools start and steer tasks."""
    forgetting: Forgetter = field(init=False)
    """Likewise."""

    def action_sets(self) -> dict[str, ActionSet]:
        sets = self.toolbox.action_sets.items()
        return {name: s for name, s in sets if not s.is_connected or s.is_connected(self)}
