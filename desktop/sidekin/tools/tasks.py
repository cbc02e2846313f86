"""Tools that start a task, and with which a task plans, asks and delegates."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from sidekin.agent.scope import Scope
from sidekin.agent.tasks.subagent import ask_sub_agent as run_sub_agent
from sidekin.core.actions import Action, Effect, Result
from sidekin.core.cards import TaskMode, TaskStep
from sidekin.core.errors import SidekinError
from sidekin.core.tools import tool
from sidekin.tools.places import Texts

MOST_STEPS = 30
LONGEST_INSTRUCTION = 20_000
# In the schema, so that a local model's grammar rules out an empty plan.
_Some = Annotated[Texts, Field(json_schema_extra={"minItems": 1})]


@tool(
    Effect.READS,
    (
        "Research heat pumps and write me a report",
        {"instruction": "Research heat pumps and write a report", "mode": "complex"},
    ),
)
def task_start(scope: Scope, instruction: str, mode: TaskMode = "simple") -> Action:
    """For long work, tables, the calendar, jobs, the shell, the clipboard or your own notes."""
    if not 0 < len(instruction.strip()) <= LONGEST_INSTRUCTION:
        raise SidekinError(f"Give an instruction of up to {LONGEST_INSTRUCTION:,} characters.")

    async def perform() -> Result:
        await scope.services.tasks.start(scope.run.chat_id, instruction, mode, held=scope.run.held)
        return Result("The task has started, and will report here.", ends_turn=True)

    return Action("Start a task", perform)


@tool(Effect.READS)
async def task_plan(scope: Scope, requirements: _Some, steps: _Some) -> str:
    """State what the result must satisfy, and your steps. The user sees both."""
    if not (0 < len(requirements) <= MOST_STEPS and 0 < len(steps) <= MOST_STEPS):
        raise SidekinError(f"Give from 1 to {MOST_STEPS} requirements, and as many steps.")
    board = scope.services.tasks.board
    task = board.get(scope.run.task_id)
    done = {step.title for step in task.steps if step.done}
    board.update(
        task.id,
        requirements=tuple(requirements),
        steps=tuple(TaskStep(title, title in done) for title in steps),
        phase="acknowledge" if task.phase == "requirements" else task.phase,
    )
    return f"Planned. Begin with step 1: {steps[0]}"


@tool(Effect.READS)
async def task_progress(scope: Scope, done: list[int]) -> str:
    """Tick off steps, by their numbers."""
    board = scope.services.tasks.board
    task = board.get(scope.run.task_id)
    if not set(done) <= set(range(1, len(task.steps) + 1)):
        raise SidekinError(f"The steps are numbered 1 to {len(task.steps)}.")
    steps = [replace(s, done=s.done or n in done) for n, s in enumerate(task.steps, 1)]
    board.update(task.id, steps=tuple(steps))
    left = (f"Next is step {n}: {step.title}" for n, step in enumerate(steps, 1) if not step.done)
    return next(left, "All steps are done.")


@tool(Effect.READS)
async def ask_user(scope: Scope, question: str) -> Result:
    """Ask the user, and wait. Only for what you cannot find out."""
    if not question.strip():
        raise SidekinError("Give the question.")
    scope.services.tasks.board.update(scope.run.task_id, question=question)
    return Result("The user has been asked.", ends_turn=True)


@tool(Effect.READS)
async def ask_sub_agent(scope: Scope, question: str) -> Result:
    """Have a helper research one self-contained question in files or on the web."""
    return await run_sub_agent(scope.run, question)
