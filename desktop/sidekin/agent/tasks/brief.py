"""The message that opens a task. Code gathers what the model would otherwise have to look up."""

from contextlib import suppress

from sidekin.agent.approvals.policy import tool_list_source
from sidekin.agent.scratch import Scratch
from sidekin.agent.services import Services
from sidekin.context.system import local_time, time_preamble
from sidekin.core.cards import Task
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Message
from sidekin.home.handoff import HANDOFF_FILE, handoff_notes
from sidekin.home.todos import TODOS_FILE, describe_todos, read_todos

MESSAGES_RETOLD = 6
LONGEST_RETOLD = 1200
LONGEST_NOTES = 2000
MOST_FILES_NAMED = 30
_SPEAKERS = {"user": "User", "assistant": "You", "relayed": "A task"}


def write_brief(services: Services, task: Task) -> Message:
    """It inherits the chat's untrusted sources, since the chat's model wrote the instruction."""
    store, files = services.records.store, services.records.files
    sources = [*store.sources(task.chat_id)]
    parts = {
        "The chat so far": _recent_chat(services, task),
        "Attached files, which read_file opens by name": "\n".join(
            store.attachment_names(task.chat_id)
        ),
    }
    notes = {
        HANDOFF_FILE: ("Your notes on ongoing work", handoff_notes),
        TODOS_FILE: ("The user's to-do list", lambda text: describe_todos(read_todos(text))),
    }
    for name, (heading, read) in notes.items():
        with suppress(SidekinError):  # Its tools, and `doctor`, report a damaged file.
            text = files.read(name).text
            parts[heading] = _cut(read(text), LONGEST_NOTES)
            sources += services.marks.sources(name, text) if parts[heading] else ()
    sources += map(tool_list_source, task.server_tools)

    instruction = task.instruction
    if skill := services.skills.find(task.skill or ""):
        arguments = instruction.removeprefix(f"/{skill.name}").strip()
        parts[f"Follow the skill {skill.name}"] = skill.instructions(arguments)
        parts["Its files, which read_skill_file opens"] = ", ".join(
            skill.files()[:MOST_FILES_NAMED]
        )
        instruction = arguments or f"Do what the skill {skill.name} says."
    if task.mode != "simple":
        parts["Your folder for drafts, which is deleted afterwards"] = Scratch.name(task.id)
    parts["Your task"] = instruction
    return Message(
        "relayed",
        "\n\n".join(f"{heading}:\n{text}" for heading, text in parts.items() if text),
        time_preamble(local_time(files, services.records.clock())),
        sources=tuple(dict.fromkeys(sources)),
    )


def _recent_chat(services: Services, task: Task) -> str:
    """Small models drop details when they retell a request, so the user's own words go along."""
    store = services.records.store
    spoken = store.messages(task.chat_id, last=MESSAGES_RETOLD, role="user")
    asked = next((m for m in reversed(spoken) if m.created and m.created <= task.created), None)
    if asked is None:
        return ""
    earlier = store.messages(task.chat_id, before=asked.id, last=4 * MESSAGES_RETOLD)
    said = [each for each in earlier if each.role in _SPEAKERS and each.text][-MESSAGES_RETOLD:]
    lines = [f"{_SPEAKERS[each.role]}: {_cut(each.text, LONGEST_RETOLD)}" for each in said]
    if asked.text != task.instruction:
        lines.append(f"User: {asked.text}")
    return "\n".join(lines)


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]} [cut]"
