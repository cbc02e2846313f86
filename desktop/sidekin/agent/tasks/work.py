"""A task's run, from its brief to its report. Each part of it can be taken up after a crash."""

from dataclasses import replace

from sidekin.agent.loop import Run
from sidekin.agent.meter import BACKGROUND_TASKS
from sidekin.agent.offer import task_tools
from sidekin.agent.recall import recall
from sidekin.agent.repeats import Repeats
from sidekin.agent.tasks.board import Board
from sidekin.agent.tasks.brief import MESSAGES_RETOLD, write_brief
from sidekin.agent.tasks.choice import choose
from sidekin.agent.tasks.contract import read_ending
from sidekin.context.registry import fill_prompt
from sidekin.core.actions import Action, Effect
from sidekin.core.cards import Task, TaskStatus
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Message
from sidekin.core.tools import Arguments, Tool
from sidekin.store.usage import Purpose

_BEFORE_THE_PLAN = ("task_plan", "ask_user")


class TaskRun:
    def __init__(self, run: Run, board: Board) -> None:
        self._run = run
        self._board = board
        self._usage_before = self._task.usage
        run.unattended = self._task.mode == "background"
        if run.unattended:
            run.errand = errand = self._task.errand
            job = Purpose(errand.job_id, self._task.title) if errand else BACKGROUND_TASKS
            run.budget.meter.purpose = job
        run.held.update(self._task.held)
        run.budget.on_spend = self._count_usage

    async def work(self) -> tuple[TaskStatus, str]:
        """The status that it has reached, and what it has to say."""
        if not self._run.transcript.store.messages(self._run.task_id, last=1, role="relayed"):
            if not await self._may_begin():
                return "stopped", ""
            await self._prepare()
        tools = await task_tools(self._run.services, self._task)
        if self._task.mode == "complex":
            tools = tuple(map(self._in_phases, tools))
        await self._pick_up(tools)
        while True:
            reply = await self._run.answer(self._task.mode, tools, self._read_inbox)
            if self._task.inbox:  # It goes on, and what it had to say must not be lost.
                self._board.report(self._task, *self._ending(reply))
            elif not (reply and self._ask_for_a_check()):
                return self._ending(reply)

    @property
    def _task(self) -> Task:
        return self._board.get(self._run.task_id)

    async def _may_begin(self) -> bool:
        if not (asked := self._run.errand and self._run.errand.asks_first):
            return True
        return await self._run.ask([(Action(asked.title, str, detail=asked.detail), asked.reason)])

    async def _prepare(self) -> None:
        run = self._run
        chosen = await choose(run, self._task)
        brief = write_brief(run.services, chosen)
        profile = run.services.selection.profile(run.task_id)
        said = run.transcript.store.messages(run.chat_id, last=MESSAGES_RETOLD, role="user")
        if found := await recall(run.services, profile, chosen.instruction, said):
            brief = replace(brief, recalled=found.recalled, sources=brief.sources + found.sources)
        with run.transcript.store.transaction():
            self._board.update(
                chosen.id,
                skill=chosen.skill,
                action_sets=chosen.action_sets,
                server_tools=chosen.server_tools,
            )
            run.transcript.add(brief)

    async def _pick_up(self, tools: tuple[Tool, ...]) -> None:
        """Calls with no stored result never began, so they are safe to make now."""
        turn = [each for each in self._run.transcript.turn() if each.role != "notice"]
        answered = {message.answers_call for message in turn}
        last = next((each for each in reversed(turn) if each.role == "assistant"), None)
        if last is None or self._task.inbox:
            return
        if calls := [call for call in last.tool_calls if call.id not in answered]:
            await self._run.carry_out(calls, tools, Repeats(turn))
        elif last is turn[-1]:
            self._run.transcript.add(Message("relayed", fill_prompt("RESUME_PROMPT")))

    def _read_inbox(self) -> None:
        records = self._run.services.records
        with records.store.transaction():
            for text in self._task.inbox:
                self._run.transcript.add(records.stamped(Message("user", text)))
                self._board.update(self._task.id, inbox=(), question="")

    def _count_usage(self) -> None:
        self._board.update(self._run.task_id, usage=self._usage_before + self._run.budget.usage)

    def _in_phases(self, tool: Tool) -> Tool:
        """Requirements come first, and the phase then follows from what the calls do."""

        async def plan(scope: object, arguments: Arguments) -> Action:
            task = self._task
            if not task.requirements:
                raise SidekinError("Call task_plan first, with the requirements and the steps.")
            action = await tool.plan(scope, arguments)
            is_work = action.effect > Effect.READS and not action.read_only
            if is_work and task.phase in ("acknowledge", "collect"):
                self._board.update(task.id, phase="execute")
            elif task.phase == "acknowledge":
                self._board.update(task.id, phase="collect")
            return action

        return tool if tool.name in _BEFORE_THE_PLAN else replace(tool, plan=plan)

    def _ask_for_a_check(self) -> bool:
        """A complex task is checked against its requirements once, before the user sees it."""
        task = self._task
        if task.mode != "complex" or task.phase == "verify" or not task.requirements:
            return False
        listed = "\n".join(f"- {each}" for each in task.requirements)
        self._run.transcript.add(
            Message("relayed", fill_prompt("VERIFY_PROMPT", requirements=listed))
        )
        self._board.update(task.id, phase="verify")
        return True

    def _ending(self, reply: Message | None) -> tuple[TaskStatus, str]:
        task = self._task
        if reply is None:
            return "question", task.question
        if task.mode == "background":
            return read_ending(reply.text)
        return "review" if task.mode == "complex" else "completed", reply.text
