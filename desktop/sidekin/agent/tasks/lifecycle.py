"""Starting, steering, accepting and stopping tasks, and taking them up again after a crash."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from sidekin.agent.claims import BusyError
from sidekin.agent.loop import Run
from sidekin.agent.runner import Runner
from sidekin.agent.services import Services
from sidekin.agent.tasks.board import Board
from sidekin.agent.tasks.work import TaskRun
from sidekin.agent.transcript import storable, title_from
from sidekin.core.actions import Grant
from sidekin.core.cards import Errand, FileChange, Receipt, Task, TaskMode, TaskStatus
from sidekin.core.errors import SidekinError
from sidekin.core.events import ConversationsChanged, Outcome
from sidekin.core.messages import new_conversation_id
from sidekin.core.wording import shorten

MOST_RUNNING = 8
MOST_CRASHES = 3
MOST_LISTED = 200


class Tasks:
    def __init__(self, services: Services, runner: Runner) -> None:
        self.board = Board(services)
        self.is_quitting = False
        """A task that quitting interrupts is not over: it goes on at the next start."""
        self._services = services
        self._store = services.records.store
        self._runner = runner

    async def start(
        self,
        chat_id: str,
        instruction: str,
        mode: TaskMode,
        *,
        skill: str | None = None,
        sets: Sequence[str] = (),
        held: Iterable[Grant] = (),
        errand: Errand | None = None,
    ) -> Task:
        """What is left out of `skill` and `sets` is chosen by the model."""
        running = self._store.cards.newest(Task, status="running")
        if sum(not self._services.claims.is_free(task.id) for task in running) >= MOST_RUNNING:
            raise SidekinError(f"{MOST_RUNNING} tasks are running already. Let one finish first.")
        task = Task(
            new_conversation_id(),
            chat_id,
            self._store.get(chat_id).title if errand else title_from(instruction),
            storable(instruction),
            mode,
            self._services.records.clock(),
            skill=skill,
            action_sets=tuple(sets) or None,
            held=tuple(held) if errand or mode != "background" else (),
            errand=errand,
        )
        with self._store.transaction():
            self._store.create_within(chat_id, task.id, task.title)
            self._services.cards.post(task)
        await self._launch(task.id)
        return task

    async def listed(self) -> list[Task]:
        return self._store.cards.tasks_in_sight(MOST_LISTED)

    async def files_made(self, task_id: str) -> list[FileChange]:
        receipts = self._store.cards.newest(Receipt, chat_id=self.board.get(task_id).chat_id)
        made = (
            file
            for receipt in reversed(receipts)
            if receipt.task_id == task_id and not receipt.undone
            for file in receipt.files
            if file.is_new_work and self._services.scratch.name(task_id) not in file.text
        )
        return [*{file.path: file for file in made}.values()]

    def open_in(self, chat_id: str) -> list[Task]:
        return [task for task in self._store.cards.newest(Task, chat_id=chat_id) if task.is_open]

    async def tell(self, task_id: str, text: str) -> None:
        """An answer, a request for changes, or a word in mid-run."""
        if not text.strip():
            raise SidekinError("There is nothing to send.")
        chat = self.board.chat(self.board.get(task_id))
        chat.log_said("user", storable(text))
        chat.notice(f"You told the task: {shorten(text, 300)}")
        await self.pass_on(task_id, text)

    async def pass_on(self, task_id: str, text: str) -> None:
        with self._store.transaction():
            task = self.board.get(task_id)
            self.board.update(task_id, inbox=(*task.inbox, storable(text.strip())))
        with suppress(BusyError):  # Its run, here or on the command line, will look in the inbox.
            await self._launch(task_id)

    async def resume(self, task_id: str) -> None:
        if self.board.get(task_id).status not in ("running", "failed", "stopped"):
            raise SidekinError("This task was not interrupted, so there is nothing to resume.")
        if not self._services.claims.is_free(task_id):
            raise SidekinError("This task is running already.")
        await self._launch(task_id)

    async def accept(self, task_id: str) -> None:
        task = self.board.get(task_id)
        if task.status != "review":
            raise SidekinError("This task has no result that waits for your acceptance.")
        self._close(self.board.update(task_id, status="completed", phase="clean up"))

    async def stop(self, task_id: str) -> None:
        if not self.board.get(task_id).is_open:
            raise SidekinError("This task has ended already.")
        await self._runner.stop(task_id)
        if self.board.get(task_id).is_open:
            if not self._services.claims.is_free(task_id):
                raise SidekinError("This task runs in another copy of Sidekin. Stop it there.")
            self._close(self.board.update(task_id, status="stopped"))

    async def resume_interrupted(self) -> None:
        for task in reversed(self._store.cards.newest(Task, status="running")):
            if self._services.claims.is_free(task.id):
                if self.board.update(task.id, crashes=task.crashes + 1).crashes > MOST_CRASHES:
                    self._conclude(task.id, "failed", "It was interrupted again and again.")
                else:
                    await self.resume(task.id)

    async def _launch(self, task_id: str) -> None:
        ending: tuple[TaskStatus, str] = ("stopped", "")

        async def work(run: Run) -> None:
            nonlocal ending
            ending = await TaskRun(run, self.board).work()

        def ended(outcome: Outcome, cause: str) -> None:
            if outcome == "stopped" and self.is_quitting:
                self.board.update(task_id, crashes=0)
            else:
                self._conclude(task_id, *(("failed", cause) if outcome == "failed" else ending))

        with self._services.claims.take(task_id) as claim:
            task = self.board.get(task_id)
            self._services.scratch.unpark(task_id)
            phase = "execute" if task.phase in ("confirm", "clean up") else task.phase
            self.board.update(task_id, status="running", phase=phase, ended=None)
            schedule = self._services.schedule
            # The scheduler tells a job's questions and results, but only while its slot is open.
            if task.errand and schedule.ledger.reopen(task.errand.job_id, task.chat_id):
                schedule.bell.announce()
            await self._runner.start(task_id, claim.pop_all(), work, ended)

    def _conclude(self, task_id: str, status: TaskStatus, summary: str) -> None:
        with self._store.transaction():
            task = self.board.update(task_id, status=status, summary=summary, crashes=0)
            if status == "review":
                task = self.board.update(task_id, phase="confirm")
            self.board.report(task, status, summary)
        if not task.is_open:
            self._close(task)
        self._services.emit(ConversationsChanged())

    def _close(self, task: Task) -> None:
        self.board.write_history(self.board.update(task.id, ended=self._services.records.clock()))
        if task.status in ("failed", "stopped"):
            self._services.scratch.park(task.id)
        else:
            self._services.scratch.clear(task.id)
        self._services.records.logs.flush()
