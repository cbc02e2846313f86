"""All the skills: the built-in ones, and the user's, which win by name."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.core.events import Emit, SettingsChanged
from sidekin.home.files import AgentFiles
from sidekin.home.paths import bundled
from sidekin.home.settings import Settings, SettingsFile
from sidekin.skills.folders import skills_in, swap
from sidekin.skills.skill import Skill
from sidekin.skills.skill_md import SKILLS_FOLDER, skill_name
from sidekin.skills.sources import Package, read_packages


class SkillExistsError(SidekinError):
    """Installing would replace these skills, which nobody has agreed to."""

    def __init__(self, names: list[str]) -> None:
        what = "is already a skill" if len(names) == 1 else "are already skills"
        super().__init__(f"There {what} called {', '.join(names)}.")
        self.names = names


@cache
def _built_in() -> dict[str, Skill]:
    return skills_in(bundled("resources") / SKILLS_FOLDER, built_in=True)


class Skills:
    """The user's skills are read afresh at every look. Changes are made on the core's loop."""

    def __init__(self, files: AgentFiles, settings: SettingsFile, emit: Emit) -> None:
        self._files = files
        self._settings = settings
        self._emit = emit
        self.folder = files.path(SKILLS_FOLDER)
        self.backups = files.path("").parent / "backups" / SKILLS_FOLDER

    def survey(self) -> list[Skill]:
        """By name, with those that are off or broken."""
        skills = _built_in() | skills_in(self.folder, built_in=False)
        off = self._settings.read().agent.disabled_skills
        return [replace(skills[name], enabled=name not in off) for name in sorted(skills)]

    def available(self) -> list[Skill]:
        return [skill for skill in self.survey() if skill.enabled and not skill.problem]

    def named(self, names: Iterable[str]) -> list[Skill]:
        return [skill for name in names if (skill := self.find(name))]

    def find(self, name: str) -> Skill | None:
        """Among the available ones. Letter case and a leading slash do not matter."""
        return _named(self.available(), name)

    async def install(self, source: Path, *, replace: bool = False) -> list[str]:
        """Every skill in a folder, SKILL.md, .zip or .skill, or none. Returns their names."""
        packages = await asyncio.to_thread(read_packages, source)
        await self._change(partial(self._install, packages, replace))
        return sorted(packages)

    async def remove(self, name: str) -> None:
        """Its folder moves to the backups."""
        await self._change(partial(self._remove, name))

    async def set_enabled(self, name: str, on: bool) -> None:
        self._switch(self._known(name).name, on)
        self._emit(SettingsChanged())

    async def _change(self, work: Callable[[], None]) -> None:
        """A thread cannot be stopped, so a change that has begun is announced even if cancelled."""

        async def finish() -> None:
            await asyncio.to_thread(work)
            self._emit(SettingsChanged())

        await asyncio.shield(finish())

    def _install(self, packages: dict[str, Package], may_replace: bool) -> None:
        with self._files.lock:
            taken = [each for each in self.survey() if {each.name, each.folder.name} & {*packages}]
            if taken and not may_replace:
                raise SkillExistsError([skill.name for skill in taken])
            old = [skill.folder for skill in taken if not skill.built_in]
            swap(self.folder, old, packages, self.backups)

    def _remove(self, name: str) -> None:
        with self._files.lock:
            skill = self._known(name)
            if skill.built_in:
                raise SidekinError(f"{skill.name} is built in. It can be turned off, not removed.")
            swap(self.folder, [skill.folder], {}, self.backups)
            if not skill.enabled and not _named(self.survey(), skill.name):
                self._switch(skill.name, True)  # Or it would be off when installed again.

    def _known(self, name: str) -> Skill:
        skills = self.survey()
        if skill := _named(skills, name):
            return skill
        names = ", ".join(skill.name for skill in skills)
        raise SidekinError(f"No skill has that name. The skills are: {names}.")

    def _switch(self, name: str, on: bool) -> None:
        def change(settings: Settings) -> Settings:
            off = {*settings.agent.disabled_skills} - {name} | (set() if on else {name})
            agent = settings.agent.model_copy(update={"disabled_skills": tuple(sorted(off))})
            return settings.model_copy(update={"agent": agent})

        self._settings.update(change)


def _named(skills: list[Skill], name: str) -> Skill | None:
    by_name = {skill.name: skill for skill in skills}
    return by_name.get(name) or by_name.get(skill_name(name))
