"""The system prompt: the identity prompts in a fixed order, and no clock."""

import logging
import platform
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Literal

from sidekin.context.registry import fill_prompt
from sidekin.context.tokens import Counter
from sidekin.core.cards import TaskMode
from sidekin.core.errors import SidekinError
from sidekin.home.files import AgentFiles
from sidekin.home.languages import language_name
from sidekin.home.markdown import Markdown
from sidekin.home.soul import SOUL_FILE, read_soul
from sidekin.home.user import USER_FILE, user_in

Mode = Literal["conversation", "sub-agent"] | TaskMode

_FILE_PROMPTS = {
    SOUL_FILE: "SOUL_PROMPT",
    USER_FILE: "USER_PROFILE_PROMPT",
    "AGENTS.md": "AGENT_RULES_PROMPT",
    "TASKS.md": "TASK_GUIDELINES_PROMPT",
}
INJECTED_FILES = (SOUL_FILE, USER_FILE, "AGENTS.md")
_FILES_AND_ACTION: dict[Mode, tuple[tuple[str, ...], str]] = {
    "conversation": (INJECTED_FILES, "SELECT_ACTION_PROMPT"),
    "simple": (INJECTED_FILES, "SELECT_ACTION_IN_SIMPLE_TASK_PROMPT"),
    "complex": (INJECTED_FILES, "SELECT_ACTION_IN_TASK_PROMPT"),
    "background": ((SOUL_FILE, USER_FILE, "TASKS.md"), "BACKGROUND_TASK_PROMPT"),
    "sub-agent": ((), "SUB_AGENT_PROMPT"),
}

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SystemPrompt:
    sections: dict[str, str]
    notices: list[str]

    @property
    def text(self) -> str:
        return "\n\n".join(self.sections.values())


async def system_prompt(
    files: AgentFiles, counter: Counter, file_allowance: int, mode: Mode
) -> SystemPrompt:
    injected, action_prompt = _FILES_AND_ACTION[mode]
    notices: list[str] = []
    whole: dict[str, str] = {}
    for name in injected:
        try:
            whole[name] = files.read(name).text.replace("\r\n", "\n").strip()
        except SidekinError as error:
            _log.warning("[CONTEXT] %s was skipped: %s", name, error)
            notices.append(f"{error} It was left out of the prompt.")
    fitted = dict(zip(whole, await counter.fit([*whole.values()], file_allowance), strict=True))
    notices += [
        f"{name} is too long for this model, so its middle was left out of the prompt."
        for name in whole
        if fitted[name] != whole[name]
    ]

    agent_name = _agent_name(whole.get(SOUL_FILE, ""))
    language = user_in(whole.get(USER_FILE, "")).language
    # What changes least comes first, so that an edit to a file leaves the most in the cache.
    sections = {
        "Agent": fill_prompt("AGENT_INFO_PROMPT", agent_name=agent_name[:80]),
        "Role": fill_prompt("AGENT_ROLE_PROMPT"),
        "Policy": fill_prompt("POLICY_PROMPT"),
        "Environment": fill_prompt(
            "ENVIRONMENTAL_CONTEXT_PROMPT",
            platform=platform.system().replace("Darwin", "macOS"),
            workspace=files.path("workspace"),
        ),
        "File system": fill_prompt("AGENT_FILE_SYSTEM_CONTEXT_PROMPT"),
        **{
            name: fill_prompt(_FILE_PROMPTS[name], content=content)
            for name, content in fitted.items()
            if content
        },
        "Language": language
        and fill_prompt("LANGUAGE_INSTRUCTION", language=language_name(language[:80])),
        "Action": fill_prompt(action_prompt),
    }
    return SystemPrompt({name: text for name, text in sections.items() if text}, notices)


@lru_cache(maxsize=1)
def _agent_name(soul: str) -> str:
    return read_soul(Markdown(soul)).name


def local_time(files: AgentFiles, now: datetime) -> datetime:
    try:
        return now.astimezone(user_in(files.read(USER_FILE).text).zone)
    except SidekinError:  # The system prompt reports an unreadable USER.md.
        return now.astimezone()


def time_preamble(local_now: datetime) -> str:
    now = f"{local_now:%A} {local_now.day} {local_now:%B %Y, %H:%M}"
    return fill_prompt("CURRENT_DATETIME_PROMPT", now=now)
