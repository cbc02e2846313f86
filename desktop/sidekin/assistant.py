"""Wires Sidekin together. It is the one door for the window, the command line and the tests.

Make it anywhere, then use it from one asyncio loop. Commands are coroutines on its parts, and what
happens is announced as events.
"""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from sidekin.agent.approvals.asking import Approvals
from sidekin.agent.approvals.grants import Grants
from sidekin.agent.approvals.receipts import Receipts
from sidekin.agent.cards import Cards
from sidekin.agent.chat import Chat
from sidekin.agent.conversations import Conversations
from sidekin.agent.runner import Runner
from sidekin.agent.scratch import Scratch
from sidekin.agent.selection import ModelSelection
from sidekin.agent.services import Clipboard, Services
from sidekin.agent.tasks.lifecycle import Tasks
from sidekin.agent.transcript import Records
from sidekin.computer.reach import Reach
from sidekin.computer.undo import Journal
from sidekin.connectors.calendars.calendars import Calendars
from sidekin.connectors.mail.mail import Mail
from sidekin.connectors.mcp.servers import McpServers
from sidekin.connectors.telegram.bots import Bots
from sidekin.context.registry import load_installed_prompts
from sidekin.core.clock import Clock, system_clock
from sidekin.core.errors import DiskFullError, refused
from sidekin.core.events import Emit, Event, SettingsChanged
from sidekin.core.tools import Tool
from sidekin.home.app_log import AppLog
from sidekin.home.files import AgentFiles
from sidekin.home.paths import Paths
from sidekin.home.secrets import Secrets
from sidekin.home.settings import Settings, SettingsFile
from sidekin.living_ui.library import Library
from sidekin.memory.index import MemoryIndex
from sidekin.memory.notebook import Notebook
from sidekin.memory.proposals import Proposals
from sidekin.models.pool import ModelPool
from sidekin.schedule.parts import Schedule
from sidekin.skills.library import Skills
from sidekin.store.conversations import ConversationStore
from sidekin.store.database import Database
from sidekin.store.grants import GrantStore
from sidekin.store.log_queue import LogQueue
from sidekin.store.mail_numberings import MailNumberings
from sidekin.store.marks import Marks
from sidekin.store.outbox import Outbox
from sidekin.store.phone import PhoneStore
from sidekin.store.usage import UsageLog
from sidekin.tools.sets import toolbox
from sidekin.upkeep.agenda import Agenda
from sidekin.upkeep.apps import Apps
from sidekin.upkeep.brief.briefs import Briefs
from sidekin.upkeep.calendar import Calendar
from sidekin.upkeep.doctor import Doctor
from sidekin.upkeep.editing import Editing
from sidekin.upkeep.forgetting.forgetting import Forgetting
from sidekin.upkeep.forgetting.gate import GatedClaims
from sidekin.upkeep.jobs.scheduler import Scheduler
from sidekin.upkeep.onboarding import Onboarding
from sidekin.upkeep.profiles import Profiles
from sidekin.upkeep.remembering import Remembering
from sidekin.upkeep.reminders import Reminders
from sidekin.upkeep.reset import reset_files
from sidekin.upkeep.spending import Spending, spending
from sidekin.upkeep.transfer import Transfer

WAIT_FOR_ROOM_SECONDS = 30


class Assistant:
    def __init__(
        self,
        paths: Paths,
        *,
        clock: Clock = system_clock,
        secrets: Secrets | None = None,
        tools: tuple[Tool, ...] = (),
        pool: ModelPool | None = None,
    ) -> None:
        self.paths = paths
        self._clock = clock
        self._listeners: list[Emit] = []
        self.on_close: list[Callable[[], Awaitable[None]]] = []
        """For an interface that runs on this loop, and must end first."""
        self._waiting_for_room: asyncio.Task[None] | None = None
        paths.create()
        try:
            self.files = AgentFiles(paths, clock)
            self.files.seed()
            self._database = Database(paths.database)
        except OSError as error:
            raise refused(f"Sidekin cannot use {paths.home}", error) from error
        self._log_file = AppLog(paths.logs / "sidekin.log")
        load_installed_prompts()

        secrets = secrets or Secrets()
        self._settings = settings = SettingsFile(paths)
        store = ConversationStore(self._database, clock)
        self._logs = LogQueue(self._database, self.files, clock)
        self._logs.flush()  # Whatever a kill left behind.
        self._pool = pool = pool or ModelPool(paths, settings, secrets)
        records = Records(store, self._logs, self.files, clock)
        reach, cards, claims = Reach(paths), Cards(records, self._emit), GatedClaims(paths.locks)
        journal = Journal(paths, clock)

        self.skills = Skills(self.files, settings, self._emit)
        self.mcp = McpServers(settings, secrets, paths, self._emit)
        outbox, numberings = Outbox(self._database, clock), MailNumberings(self._database)
        self.mail = Mail(settings, secrets, self._emit, outbox, numberings)
        self.calendars = Calendars(settings, secrets, self._emit, clock)
        self.bots = Bots(settings, secrets, self._emit)
        self.phone = PhoneStore(self._database, clock)
        self.grants = Grants(GrantStore(self._database, clock), reach, self._emit)
        self._schedule = schedule = Schedule(
            paths, self._database, self.files, settings, clock, self._emit
        )
        self.index = MemoryIndex(paths, self.files, settings, self._emit, pool.rested, records.now)
        self.apps = Apps(Library(paths, self.files, clock, self._emit))
        self.mcp.on_forget = self._forget_tools
        self.approvals = Approvals(cards, self.grants, claims)
        notebook = Notebook(self.files, self.index.refresh)
        restorers = {
            **schedule.restorers,
            "memory": notebook.take_back,
            "app": self.apps.take_back,
            "draft": self.mail.take_back,
            "event": self.calendars.take_back,
        }
        self.receipts = Receipts(cards, journal, reach, claims, restorers)
        self._services = services = Services(
            paths=paths,
            settings=settings,
            secrets=secrets,
            records=records,
            pool=pool,
            selection=ModelSelection(settings, store, pool, self.files),
            toolbox=toolbox(tools),
            skills=self.skills,
            mcp=self.mcp,
            mail=self.mail,
            calendars=self.calendars,
            reach=reach,
            journal=journal,
            scratch=Scratch(paths),
            marks=Marks(self._database),
            claims=claims,
            cards=cards,
            grants=self.grants,
            approvals=self.approvals,
            receipts=self.receipts,
            schedule=schedule,
            index=self.index,
            usage=UsageLog(self._database),
            notebook=notebook,
            proposals=Proposals(self._database),
            apps=self.apps.library,
            emit=self._emit,
        )
        self._runner = Runner(services)
        self.tasks = services.tasks = Tasks(services, self._runner)
        self.chat = Chat(services, self._runner)
        # Only the user sees the old words of a forgotten message.
        shown = ConversationStore(self._database, clock, for_user=True)
        self.conversations = Conversations(services, self._runner, self.chat, shown)
        self.scheduler = Scheduler(services, self._runner, self.conversations)
        self.listen(self.scheduler.handle)
        self.calendar = Calendar(services, self.scheduler)
        self.reminders = Reminders(services)
        self.brief = Briefs(services)
        self.pending_reminders = schedule.alerts.pending
        self.memory = Remembering(services)
        self.agenda = Agenda(self.files, paths.workspace, clock)
        self.editing = Editing(paths, self.files, self._emit)
        self.profiles = Profiles(settings, secrets, pool, store, self._emit)
        self.onboarding = Onboarding(self.files, self.profiles, self._emit)
        self.transfer = Transfer(paths, self.files, self._logs, clock, self._emit)
        self.forgetting = Forgetting(services, claims, self.stop_everything, self.editing.close)
        services.forgetting = self.forgetting
        self.doctor = Doctor(settings, self.profiles, secrets, self.files, self.skills)

    async def take_charge(self, clipboard: Clipboard | None = None) -> None:
        """For the app, which stays: it takes up what a crash or the last quit left unfinished."""
        self._services.clipboard = clipboard
        try:
            self.approvals.drop_abandoned()
            self.receipts.settle_abandoned()
            await self.conversations.delete_private(left_behind=True)
            await self.scheduler.start()
            await self.tasks.resume_interrupted()
        except DiskFullError:
            self.scheduler.ring_without_room()
            self._waiting_for_room = asyncio.create_task(self._take_charge_later(clipboard))
        await self.receipts.tidy(anyway=True)

    async def _take_charge_later(self, clipboard: Clipboard | None) -> None:
        await asyncio.sleep(WAIT_FOR_ROOM_SECONDS)
        await self.take_charge(clipboard)

    def listen(self, listener: Emit) -> None:
        self._listeners.append(listener)

    def now(self) -> datetime:
        """In the user's zone."""
        return self._services.records.now()

    async def settings(self) -> Settings:
        return self._settings.read()

    async def change_settings(self, change: Callable[[Settings], Settings]) -> None:
        self._settings.update(change)
        self._emit(SettingsChanged())

    async def spending(self, days: int) -> Spending:
        return spending(self._services, days)

    async def reset(self) -> Path:
        """Put the templates back, and return the backup of what was there."""
        self._logs.flush()
        backup = await asyncio.to_thread(reset_files, self.files, self.paths, self._clock())
        self._emit(SettingsChanged())
        return backup

    async def stop_everything(self) -> None:
        """Every reply, task and command. Cards that wait for an answer count as refused."""
        self.chat.drafts.cancel()
        await self.scheduler.stop_runs()
        await self._runner.stop_all()

    async def set_paused(self, paused: bool) -> None:
        """Pausing stops everything and frees the local model's memory. Reminders still ring."""
        self.chat.drafts.paused = self.scheduler.queue.is_paused = paused
        self.scheduler.look_again()
        if paused:
            await self.stop_everything()
            await self._pool.close()
        await self.index.set_paused(self.chat.drafts.paused)

    async def close(self) -> None:
        for stop in self.on_close:
            await stop()
        if self._waiting_for_room:
            self._waiting_for_room.cancel()
        self.editing.close()
        self.tasks.is_quitting = True
        await self.scheduler.stop()
        await self.set_paused(True)
        await self.forgetting.wait()
        await self.conversations.delete_private()
        await self.apps.close()
        await self.mcp.close()
        await self.calendars.close()
        await self.index.close()
        self._database.close()
        self._log_file.close()

    def _forget_tools(self, prefix: str) -> None:
        self.grants.forget_tools(prefix)
        self._schedule.permits.forget_tools(prefix)

    def _emit(self, event: Event) -> None:
        for listener in self._listeners:
            self._database.once_stored(partial(listener, event))
