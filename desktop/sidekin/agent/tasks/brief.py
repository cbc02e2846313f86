"""The message that opens a task. Code gathers what the model would otherwise have to look up."""

from contextlib import suppress
from datetime import timedelta

from sidekin.agent.approvals.policy import tool_list_source
from sidekin.agent.scratch import Scratch
from sidekin.agent.services import Services
from sidekin.core.cards import Task
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Message
from sidekin.core.wording import shorten
from sidekin.home.handoff import HANDOFF_FILE, handoff_notes
from sidekin.home.todos import TODOS_FILE, describe_todos, open_todo_words, read_todos
from sidekin.schedule.alerts import MARKS
from sidekin.store.conversations import ConversationStore

MESSAGES_RETOLD = 6
LONGEST_RETOLD = 1200
LONGEST_NOTES = 2000
MOST_FILES_NAMED = 30
MOST_REMINDERS = 15
DAYS_AHEAD = timedelta(days=7)
_SPEAKERS = {"user": "User", "assistant": "You", "relayed": "A task"}


def write_brief(services: Services, task: Task) -> Message:
    """It inherits the chat's untrusted sources, since the chat's model wrote the instruction."""
    store, files = services.records.store, services.records.files
    sources = [*store.sources(task.chat_id)]
    spoken = store.messages(task.chat_id, last=MESSAGES_RETOLD, role="user")
    asked = next((m for m in reversed(spoken) if m.created and m.created <= task.created), None)
    parts = {
        "The chat so far": _recent_chat(store, task, asked) if asked else "",
        "Attached files, which read_file opens by name": "\n".join(
            store.attachment_names(task.chat_id, task.id)
        ),
    }
    # Their tools, and `doctor`, report a damaged file.
    with suppress(SidekinError):
        text = files.read(HANDOFF_FILE).text
        parts["Your notes on ongoing work"] = _cut(handoff_notes(text), LONGEST_NOTES)
        sources += services.marks.sources(HANDOFF_FILE, text)
    with suppress(SidekinError):
        text = files.read(TODOS_FILE).text
        listed = describe_todos(read_todos(text), unattended=task.mode == "background")
        parts["The user's to-do list"] = _cut(listed, LONGEST_NOTES)
        sources += services.marks.sources(TODOS_FILE, open_todo_words(text))
    sources += map(tool_list_source, task.server_tools)

    instruction = task.instruction
    for skill in services.skills.named(task.skills):
        arguments = task.instruction.removeprefix(f"/{skill.name}").strip()
        parts[f"Follow the skill {skill.name}"] = skill.instructions(arguments)
        parts[f"The files of {skill.name}, which read_skill_file opens"] = ", ".join(
            skill.files()[:MOST_FILES_NAMED]
        )
        instruction = arguments or f"Do what the skill {skill.name} says."
    if task.errand:
        parts["What has changed on the watched page"] = task.errand.news
        sources += task.errand.sources
        now = services.records.now()
        ahead = services.schedule.reminders_to_share(now, now + DAYS_AHEAD)[:MOST_REMINDERS]
        lines = (
            f"{r.at.astimezone(now.tzinfo):%A %d %B, %H:%M}: {shorten(r.title)}" for r in ahead
        )
        parts["The user's reminders for the coming week"] = "\n".join(lines)
        sources += services.marks.sources(MARKS, "\n".join(each.title for each in ahead))
    if task.mode != "simple":
        parts["Your folder for drafts, which is deleted afterwards"] = Scratch.name(task.id)
    parts["Your task"] = instruction
    brief = Message(
        "relayed",
        "\n\n".join(f"{heading}:\n{text}" for heading, text in parts.items() if text),
        attachments=tuple(each for each in asked.attachments if each.is_image) if asked else (),
        sources=tuple(dict.fromkeys(sources)),
    )
    return services.records.stamped(brief)


def _recent_chat(store: ConversationStore, task: Task, asked: Message) -> str:
    """Small models drop details when they retell a request, so the user's own words go along."""
    earlier = store.messages(task.chat_id, before=asked.id, last=4 * MESSAGES_RETOLD)
    said = [each for each in earlier if each.role in _SPEAKERS and each.text][-MESSAGES_RETOLD:]
    lines = [f"{_SPEAKERS[each.role]}: {_cut(each.text, LONGEST_RETOLD)}" for each in said]
    if asked.text != task.instruction:
        lines.append(f"User: {asked.text}")
    return "\n".join(lines)


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]} [cut]"
