"""The tool that runs a command."""

from sidekin.agent.scope import Scope
from sidekin.computer import shell
from sidekin.core.actions import Action, Effect, Result, Source
from sidekin.core.tools import tool
from sidekin.core.wording import counted, shorten


@tool(Effect.REACHES_OUTSIDE, ("Zip the photos folder", {"command": "zip -r photos.zip photos"}))
async def run_command(scope: Scope, command: str, network: bool = False) -> Action:
    """Run a shell command in the workspace. It sees no other files of the user's, and has no
    internet unless network is true.
    """
    services = scope.services
    workspace, seconds = (
        services.paths.workspace.resolve(),
        services.settings.read().agent.command_seconds,
    )
    problem = await shell.sandbox_problem()
    task = scope.run.task_id and services.tasks.board.get(scope.run.task_id)
    skill = services.skills.find(task.skill or "") if task else None

    async def perform() -> Result:
        async with scope.changes.watching_async(workspace):
            finished = await shell.run_command(
                command,
                workspace,
                seconds=seconds,
                network=network,
                sandboxed=not problem,
                readable=[skill.folder] if skill else [],
            )
        if finished.status is None:
            ending = f"It was stopped at its limit of {counted(seconds, 'second')}."
        else:
            ending = f"It failed with status {finished.status}." if finished.status else ""
        text = "\n".join(filter(None, [ending, finished.output])) or "It printed nothing."
        return Result(text, failed=bool(ending), receipt=f"Ran {shorten(command, 80)}")

    if problem:
        title, effect = "Run a command with NO SANDBOX", Effect.IRREVERSIBLE
        caution = f"{problem} It can read, change and send any of your files."
    elif network:
        title, effect = "Run a command, with network access", Effect.IRREVERSIBLE
        caution = "It sees only the workspace, but could send what is there to anyone."
    else:
        title, effect = "Run a command that sees only the workspace", Effect.REACHES_OUTSIDE
        caution = ""
    sources = (Source("a command's output", private=True),)
    return Action(
        title, perform, effect, command, "command", caution=caution, may_rerun=True, sources=sources
    )
