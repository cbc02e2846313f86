"""Slash commands: their names, and telling one from a message. A skill's `/name` is a message."""

import re
from collections.abc import Collection

COMMANDS = {
    "new": "Start a new chat",
    "private": "Start a private chat",
    "model": "Switch model",
    "retry": "Answer the last message again",
    "stop": "Stop the reply",
    "tasks": "Open the Tasks page",
    "memory": "Open the Memory page",
    "compact": "Summarise this chat to make room",
    "prompt": "See what is sent to the model",
    "rename": "Rename this chat: /rename NAME",
    "export": "Save this chat as a file",
    "settings": "Open Settings",
    "setup": "Run setup again",
    "reset": "Restore the assistant's files",
    "help": "List these commands",
}


def parse_command(text: str, skills: Collection[str]) -> tuple[str, str] | None:
    """The name and the rest. A path such as /etc/hosts, or several lines, is a message."""
    match = re.fullmatch(r"/([A-Za-z][A-Za-z-]*)(?: +(.*))?", text.strip())
    name = match[1].lower() if match else ""
    if match and (name in COMMANDS or (not match[2] and name not in skills)):
        return name, match[2] or ""
    return None


def suggestions(text: str, skills: dict[str, str]) -> dict[str, str]:
    """Names and descriptions. A command wins over a skill of the same name."""
    known = COMMANDS | {name: each for name, each in skills.items() if name not in COMMANDS}
    typed = text.lower()
    fitting = [name for name in known if text and f"/{name}".startswith(typed)]
    return {name: known[name] for name in sorted(fitting, key=lambda name: f"/{name}" != typed)}
