"""The files in agent_file_system: what each is for, and how its values are read and set."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.home.files import AgentFiles
from sidekin.home.formats import readers
from sidekin.home.formats.fields import match_name
from sidekin.home.formats.format_file import FormatFile
from sidekin.home.formats.living_ui import LivingUi
from sidekin.home.markdown import Markdown
from sidekin.home.problems import Problem


class FileKind(StrEnum):
    """How it is best edited. A log is only viewed."""

    FORM = "form"
    SECTIONS = "sections"
    TEXT = "text"
    LOG = "log"


@dataclass(frozen=True)
class AgentFile:
    name: str
    title: str
    purpose: str
    when_read: str
    kind: FileKind
    reader: readers.ReaderType = readers.TextReader
    injected: bool = False
    """Whether all of it goes into a prompt, so that its length costs tokens each time."""

    def values(self, document: Markdown) -> dict[str, Any]:
        """For JSON."""
        return self.reader(document).values()

    def with_value(self, document: Markdown, key: str, value: str) -> Markdown:
        """One form edit. An unknown key or a bad value is a SidekinError."""
        return self.reader(document).with_value(key, value)

    def problems(self, document: Markdown) -> list[Problem]:
        """What cannot be used as it stands."""
        return self.reader(document).problems()

    def warnings(self, document: Markdown) -> list[Problem]:
        """What works, but may not be what was meant."""
        warnings = self.reader(document).warnings()
        if document.unclosed_code and self.kind is not FileKind.LOG:
            text = "This code block is never closed, so all that follows is taken for code."
            warnings.append(Problem(document.unclosed_code, text))
        return sorted(warnings)


@dataclass(frozen=True)
class Report:
    name: str
    problems: list[Problem]
    warnings: list[Problem]


_EVERY_MESSAGE = "With every message, and in every task."
_NEVER = "Never as a whole. It is a record for you."
CATALOGUE = (
    AgentFile(
        "USER.md",
        "About you",
        "Who you are, and how you like to be spoken to.",
        _EVERY_MESSAGE,
        FileKind.FORM,
        readers.UserReader,
        injected=True,
    ),
    AgentFile(
        "SOUL.md",
        "Character",
        "The agent's name, tone and habits.",
        _EVERY_MESSAGE,
        FileKind.SECTIONS,
        readers.SoulReader,
        injected=True,
    ),
    AgentFile(
        "AGENTS.md",
        "Your rules",
        "What the agent should always do, and never do.",
        "With every message, but not in background work.",
        FileKind.SECTIONS,
        injected=True,
    ),
    AgentFile(
        "FORMAT.md",
        "Document style",
        "The colours, fonts, page set-up and wording of the documents that it makes.",
        "Each time it makes a document.",
        FileKind.FORM,
        FormatFile,
    ),
    AgentFile(
        "GLOBAL_LIVING_UI.md",
        "App style",
        "How the small apps that it builds look and behave.",
        "When it builds an app.",
        FileKind.FORM,
        LivingUi,
    ),
    AgentFile(
        "TASKS.md",
        "Background guidelines",
        "How to work when nobody is watching.",
        "In every background task, in place of your rules.",
        FileKind.TEXT,
        injected=True,
    ),
    AgentFile(
        "HEARTBEAT.md",
        "Heartbeat",
        "Quick checks to repeat through the day.",
        "At each heartbeat, unless it has only headings and comments.",
        FileKind.TEXT,
        injected=True,
    ),
    AgentFile(
        "PROACTIVE.md",
        "Recurring jobs",
        "The jobs that repeat, and your goals.",
        "Each job's instruction is read when that job runs.",
        FileKind.TEXT,
        readers.ProactiveReader,
    ),
    AgentFile(
        "CONSOLIDATION.md",
        "Memory rules",
        "What is worth remembering from each day.",
        "Only when it sorts recent events into memories.",
        FileKind.TEXT,
        injected=True,
    ),
    AgentFile(
        "HANDOFF.md",
        "Working notes",
        "The agent's notes to itself on ongoing work.",
        "When a task starts.",
        FileKind.TEXT,
    ),
    AgentFile(
        "tasks.json",
        "To-do list",
        "What is open, waiting and done.",
        "When a task starts, and when you ask about it.",
        FileKind.TEXT,
        readers.TodosReader,
    ),
    AgentFile(
        "AGENT.md",
        "Manual",
        "How Sidekin works, and the fixes that the agent has learned.",
        "One topic at a time, when it needs one.",
        FileKind.TEXT,
    ),
    AgentFile(
        "MISSION_INDEX_TEMPLATE.md",
        "Mission template",
        "The outline that each long project starts from.",
        "When a mission starts.",
        FileKind.TEXT,
    ),
    AgentFile(
        "MEMORY.md",
        "Memories",
        "Lasting facts, one to an entry.",
        "Never as a whole. Only the entries that bear on a message are recalled.",
        FileKind.LOG,
        readers.LogReader,
    ),
    AgentFile(
        "CONVERSATION_HISTORY.md",
        "Conversations",
        "What you and the agent have said.",
        _NEVER,
        FileKind.LOG,
        readers.LogReader,
    ),
    AgentFile(
        "TASK_HISTORY.md",
        "Finished tasks",
        "What each task was asked to do, and how it ended.",
        _NEVER,
        FileKind.LOG,
        readers.TaskHistoryReader,
    ),
    AgentFile(
        "EVENT.md",
        "Events",
        "Every message, action and error.",
        _NEVER,
        FileKind.LOG,
        readers.LogReader,
    ),
    AgentFile(
        "EVENT_UNPROCESSED.md",
        "Recent events",
        "Events that have not yet been sorted into memories.",
        "Only when it sorts recent events into memories.",
        FileKind.LOG,
        readers.LogReader,
    ),
)


def find_file(name: str) -> AgentFile:
    """With or without its extension, in any letter case. `tasks` alone is TASKS.md."""
    names = {each.name: each for each in CATALOGUE}
    names |= {name.removesuffix(".md"): each for name, each in names.items()}
    try:
        return names[match_name(name, names, "")]
    except SidekinError:
        # Asked again, so that each file is offered only once.
        return names[match_name(name, (each.name for each in CATALOGUE), "The agent's folder")]


def check_file(files: AgentFiles, file: AgentFile) -> Report:
    # A log grows without limit, and no edit can break one. But recall reads all of MEMORY.md.
    is_log = file.kind is FileKind.LOG
    try:
        text = "" if is_log and file.name != "MEMORY.md" else files.read(file.name).text
    except SidekinError as error:
        return Report(file.name, [readers.problem_from(error, file.name)], [])
    document = Markdown("" if is_log else text)
    return Report(file.name, file.problems(document), file.warnings(document))
