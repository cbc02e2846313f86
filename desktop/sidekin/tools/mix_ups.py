"""To the user a reminder is a reminder, but one tool changes one-off ones and others the rest.

A call to the wrong one is passed to the right one. That is a guess, so it always asks first.
"""

from collections.abc import Callable
from dataclasses import replace

from sidekin.agent.scope import Scope
from sidekin.core.actions import Action, Effect
from sidekin.core.tools import Arguments, Tool
from sidekin.tools import recurring, reminders
from sidekin.tools.naming import named

_EVERY_REPEAT = "This reminder recurs, and the change is to every repeat."

Meant = tuple[Tool, Arguments] | None


def _mended(tool: Tool, meant: Callable[[Scope, Arguments], Meant], caution: str = "") -> Tool:
    async def plan(scope: Scope, arguments: Arguments) -> Action:
        given = {key: value for key, value in arguments.items() if value not in (None, "")}
        if not (other := meant(scope, given)):
            return await tool.plan(scope, arguments)
        action = await other[0].plan(scope, other[1])
        return replace(action, effect=Effect.REACHES_OUTSIDE, caution=caution)

    return replace(tool, plan=plan)


def _as_recurring(scope: Scope, given: Arguments) -> Meant:
    """Never a job that does work, which the user would not call a reminder."""
    schedule, name = scope.services.schedule, str(given.get("reminder", ""))
    if not name.strip() or named(schedule.alerts.pending(), name):
        return None
    match named(schedule.book.read().jobs, name), given.get("when"), given.get("cancel", False):
        case [job], str(when), False if job.action == "injection":
            return recurring.recurring_update, {"job": job.id, "when": when}
        case [job], None, True if job.action == "injection":
            return recurring.recurring_remove, {"job": job.id}
    return None


def _as_one_off(scope: Scope, name: object, change: Arguments) -> Meant:
    schedule, words = scope.services.schedule, str(name).strip()
    is_one_off = words and len(named(schedule.alerts.pending(), words)) == 1
    if not is_one_off or named(schedule.book.read().jobs, words):
        return None
    return reminders.change_reminder, {"reminder": words} | change


def _moved(scope: Scope, given: Arguments) -> Meant:
    only_moves = given.keys() == {"job", "when"}
    return _as_one_off(scope, given["job"], {"when": given["when"]}) if only_moves else None


def _cancelled(scope: Scope, given: Arguments) -> Meant:
    return _as_one_off(scope, given.get("job", ""), {"cancel": True})


change_reminder = _mended(reminders.change_reminder, _as_recurring, _EVERY_REPEAT)
recurring_update = _mended(recurring.recurring_update, _moved)
recurring_remove = _mended(recurring.recurring_remove, _cancelled)
