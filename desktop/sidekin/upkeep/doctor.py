"""Health checks. Each one really tries the thing that it reports on."""

import asyncio
import importlib
import platform
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Literal

from sidekin.computer.shell import sandbox_problem
from sidekin.core.errors import SidekinError
from sidekin.home.files import AgentFiles
from sidekin.home.secrets import Secrets
from sidekin.home.settings import LocalProfile, SettingsFile
from sidekin.skills.library import Skills
from sidekin.upkeep.profiles import ModelChoice, Profiles

Status = Literal["ok", "warning", "problem"]
MOST_PROBLEMS = 10
_SPEED_FEATURES = ("AVX2", "FMA3", "AVX512F", "ASIMD", "ASIMDDP")


@dataclass(frozen=True)
class Finding:
    name: str
    status: Status
    detail: str


def tray_finding(has_tray: bool) -> Finding:
    if has_tray:
        return Finding("tray", "ok", "The desktop has a tray.")
    return Finding("tray", "warning", "This desktop has no tray, so Sidekin stays in a window.")


async def _finding(name: str, check: Awaitable[str], if_it_fails: Status = "warning") -> Finding:
    try:
        return Finding(name, "ok", await check)
    except SidekinError as error:
        return Finding(name, if_it_fails, str(error))


class Doctor:
    def __init__(
        self,
        settings: SettingsFile,
        profiles: Profiles,
        secrets: Secrets,
        files: AgentFiles,
        skills: Skills,
    ) -> None:
        self._settings = settings
        self._profiles = profiles
        self._secrets = secrets
        self._files = files
        self._skills = skills

    async def examine(self) -> list[Finding]:
        """All but the tray, which only a process with Qt can see."""
        return list(
            await asyncio.gather(
                _finding("model", self._model(), "problem"),
                _finding("cpu", _processor()),
                _finding("keyring", self._keyring()),
                _finding("sandbox", _sandbox()),
                _finding("files", self._agent_files(), "problem"),
            )
        )

    async def _model(self) -> str:
        profile = self._settings.read().profile_or_default()
        if not profile:
            raise SidekinError("No model is set up yet.")
        await self._profiles.check(ModelChoice(profile, replacing=profile.name))
        if isinstance(profile, LocalProfile):
            return f"{profile.name} loads from {profile.path}."
        return f"{profile.name} answers at {profile.host}."

    async def _keyring(self) -> str:
        await self._secrets.check()
        return "The keyring stores keys and gives them back."

    async def _agent_files(self) -> str:
        from sidekin.home.formats.catalogue import CATALOGUE, check_file

        reports = await asyncio.to_thread(lambda: [check_file(self._files, f) for f in CATALOGUE])
        problems = [f"{report.name}, {each}" for report in reports for each in report.problems]
        if len(problems) > MOST_PROBLEMS:
            problems[MOST_PROBLEMS:] = ["`sidekin files check` lists the rest."]
        problems += [f"The skill {s.name}: {s.problem}" for s in self._skills.survey() if s.problem]
        if problems:
            raise SidekinError(" ".join(problems))
        return f"No problems in {self._files.path('')}."


async def _processor() -> str:
    # NumPy asks the processor itself, on every platform.
    numpy_core = await asyncio.to_thread(importlib.import_module, "numpy._core._multiarray_umath")
    present = [name for name in _SPEED_FEATURES if numpy_core.__cpu_features__.get(name)]
    if not {"AVX2", "ASIMD"} & set(present):
        raise SidekinError("This processor has no AVX2, so local models are slow or will not run.")
    return f"The processor is {platform.machine()} with {', '.join(present)}."


async def _sandbox() -> str:
    if problem := await sandbox_problem():
        raise SidekinError(f"{problem} Each command asks first, and says so.")
    return "bubblewrap works."
