"""Slash commands: their names, and telling one from a message."""

import re

COMMANDS = {
    "new": "Start a new chat",
    "model": "Switch model",
    "retry": "Answer the last message again",
    "stop": "Stop the reply",
    "compact": "Summarise this chat to make room",
    "prompt": "See what is sent to the model",
    "rename": "Rename this chat: /rename NAME",
    "export": "Save this chat as a file",
    "settings": "Open Settings",
    "setup": "Run setup again",
    "reset": "Restore the assistant's files",
    "help": "List these commands",
}


def parse_command(text: str) -> tuple[str, str] | None:
    """The name and the rest. A path such as /etc/hosts, or several lines, is a message."""
    match = re.fullmatch(r"/([A-Za-z]+)(?: +(.*))?", text.strip())
    if match and (match[1].lower() in COMMANDS or not match[2]):
        return match[1].lower(), match[2] or ""
    return None


def suggestions(text: str) -> list[str]:
    return [name for name in COMMANDS if text and f"/{name}".startswith(text.lower())]
