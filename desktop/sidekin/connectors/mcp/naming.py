"""Names that every provider accepts for a tool, and that stay the same from run to run."""

import hashlib
import re

LONGEST_SERVER_NAME = 32
LONGEST_TOOL_NAME = 64


def server_name(pasted: str) -> str:
    """It never holds two underscores in a row, so one server's prefix cannot cover another's."""
    name = re.sub(r"[^A-Za-z0-9]{2,}|[^\w-]", "-", pasted, flags=re.ASCII).strip("-_")
    if not name[:1].isalpha():
        name = f"mcp-{name or _digest(pasted)}"
    if len(name) > LONGEST_SERVER_NAME:
        return f"{name[: LONGEST_SERVER_NAME - 7].rstrip('-_')}-{_digest(pasted)}"
    return name


def tool_prefix(server: str) -> str:
    return f"{server}__"


def tool_name(server: str, tool: str) -> str:
    """A name that had to change ends in a digest, so that `a.b` and `a_b` stay apart."""
    wanted = tool_prefix(server) + tool
    name = re.sub(r"[^\w-]", "_", wanted, flags=re.ASCII)
    if name == wanted and len(name) <= LONGEST_TOOL_NAME:
        return name
    return f"{name[: LONGEST_TOOL_NAME - 7]}_{_digest(tool)}"


def _digest(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:6]
