"""The to-do list and the missions, as the user sees and changes them."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from sidekin.context.system import local_time
from sidekin.core.clock import Clock
from sidekin.core.errors import SidekinError
from sidekin.home.disk import write_atomically
from sidekin.home.files import AgentFiles
from sidekin.home.missions import MISSION_TEMPLATE, Mission, index_path, list_missions, new_index
from sidekin.home.todos import TODOS_FILE, Status, Todo, read_todos, with_todo, without_todo


class Agenda:
    def __init__(self, files: AgentFiles, workspace: Path, clock: Clock) -> None:
        self._files = files
        self._workspace = workspace
        self._clock = clock

    async def todos(self) -> list[Todo]:
        return read_todos(self._files.read(TODOS_FILE).text)

    async def add_todo(self, title: str) -> None:
        self._change(
            lambda text: with_todo(
                text, self._clock(), title=title, status="open", source="Added by the user"
            )
        )

    async def set_status(self, todo_id: str, status: Status) -> None:
        self._change(lambda text: with_todo(text, self._clock(), id=todo_id, status=status))

    async def remove_todo(self, todo_id: str) -> None:
        self._change(lambda text: without_todo(text, todo_id))

    async def missions(self) -> list[Mission]:
        return await asyncio.to_thread(list_missions, self._workspace)

    async def add_mission(self, goal: str) -> None:
        index = index_path(self._workspace, goal)
        if index.exists():
            raise SidekinError("There is a mission of that name already.")
        today = local_time(self._files, self._clock()).date()
        text = new_index(self._files.read(MISSION_TEMPLATE).text, goal, goal, today)
        write_atomically(index, text.encode())

    def _change(self, change: Callable[[str], str]) -> None:
        with self._files.lock:
            before = self._files.read(TODOS_FILE)
            self._files.write(TODOS_FILE, change(before.text), before.revision)
