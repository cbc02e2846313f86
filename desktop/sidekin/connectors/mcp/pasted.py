"""Reads an `mcpServers` block as READMEs and other apps give it. No error quotes a secret."""

import json
import re
import shlex
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from sidekin.connectors.mcp.launch import Launch
from sidekin.connectors.mcp.naming import server_name
from sidekin.core.errors import SidekinError

LONGEST_BLOCK = 100_000
LONGEST_VALUE = 8_000
EXAMPLE = """{
  "mcpServers": {
    "time": { "command": "uvx", "args": ["mcp-server-time"] }
  }
}"""

_WRAPPERS = ("mcpServers", "mcp", "servers", "context_servers")
_ADDRESS_KEYS = ("url", "serverUrl", "httpUrl")
_FENCED = re.compile(r"```[\w ]*(.*?)(?:```|\Z)", re.DOTALL)
# A string is matched first and put back, so that nothing inside one is touched.
_STRING = r'("(?:[^"\\\n]|\\.)*"?)'
_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)|[\xa0\u200b\ufeff]")
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*(?:[\]}}]|\Z))")
_STRAIGHT_QUOTES = str.maketrans("“”„", '"""')
_PLACEHOLDER = re.compile(
    r"<[A-Za-z][\w .:/-]{1,60}>|\$\{[\w:.-]{1,60}\}|\{\{[\w .-]{1,60}\}\}"
    r"|(?i:(?<![a-z\d])your[_ -][a-z_ -]{0,40}(?:key|token|secret|password|id|url|name|here)\b)"
    r"|(?i:\b[a-z_-]{0,40}(?:key|token)[_-]here\b)|\bYOUR_[A-Z_]+|(?i:\b(?:replace|change)_me\b)"
    r"|(?i:[/\\]path[/\\]to[/\\][\w/\\.-]*)|/(?:Users|home)/username\b"
)


@dataclass(frozen=True)
class Pasted:
    name: str
    launch: Launch
    enabled: bool


def read_block(text: str) -> list[Pasted]:
    if len(text) > LONGEST_BLOCK:
        raise SidekinError(f"That is too long. A block can have {LONGEST_BLOCK:,} characters.")
    block = _parse(text)
    for key in _WRAPPERS:
        if isinstance(block, dict) and key in block and not _is_server(block[key]):
            block = block[key]
    if _is_server(block):
        raise SidekinError('The server has no name. Put one before it, as in "notes": { … }.')
    if not isinstance(block, dict) or not block:
        raise SidekinError('There is no server in this. Copy the block with "mcpServers" in it.')
    servers = [_read_server(server_name(name), entry) for name, entry in block.items()]
    if len({server.name for server in servers}) < len(servers):
        raise SidekinError("Two of these servers have nearly the same name. Rename one.")
    return servers


def _parse(text: str) -> object:
    if fenced := _FENCED.search(text):
        # The blank lines keep the line numbers those of what was pasted.
        text = "\n" * text.count("\n", 0, fenced.start()) + fenced[1]
    errors = []
    for attempt in (text, text.translate(_STRAIGHT_QUOTES)):
        plain = _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), attempt)
        plain = _TRAILING_COMMA.sub(lambda match: match[1] or "", plain).rstrip()
        try:
            return json.loads(plain if plain.lstrip().startswith("{") else f"{{{plain}}}")
        except json.JSONDecodeError as error:
            errors.append(error)
        except (RecursionError, ValueError):
            raise SidekinError("That is not an mcpServers block.") from None
    advice = (
        "Write each backslash twice."
        if "escape" in errors[-1].msg
        else "Look there for a missing comma, quote or bracket, or copy the whole block again."
    )
    raise SidekinError(f"Line {errors[-1].lineno} cannot be read. {advice}")


def _is_server(entry: Any) -> bool:
    return isinstance(entry, dict) and any(
        isinstance(entry.get(key), str | list) for key in ("command", *_ADDRESS_KEYS)
    )


def _read_server(name: str, entry: Any) -> Pasted:
    if not _is_server(entry):
        raise SidekinError(f'{name} needs a "command" to run or a "url" to connect to.')
    if entry.get("envFile"):
        raise SidekinError(f'{name} uses "envFile". Put those values under "env" instead.')
    launch = _program(name, entry) if entry.get("command") else _address(name, entry)
    return Pasted(name, launch, not entry.get("disabled") and entry.get("enabled") is not False)


def _program(name: str, entry: dict[str, Any]) -> Launch:
    command, args = entry["command"], entry.get("args") or []
    if not isinstance(args, list):
        raise SidekinError(f'"args" of {name} must be a list in square brackets.')
    if isinstance(command, str):
        try:  # Some apps take a whole command line here. A path may have spaces of its own.
            command = shlex.split(command) if re.match(r"[\w-]+ ", command) else [command]
        except ValueError:
            raise SidekinError(f"The command of {name} has a quote that is not closed.") from None
    program, *args = (_text(name, word) for word in (*command, *args))
    env = _values(name, "env", entry.get("env") or entry.get("environment"))
    launch = Launch(program, args, _text(name, entry.get("cwd") or ""), env=env)
    _refuse_placeholders(name, [program, *args, launch.cwd, *env.values()], env)
    return launch


def _address(name: str, entry: dict[str, Any]) -> Launch:
    url = _text(name, next((entry[key] for key in _ADDRESS_KEYS if entry.get(key)), "")).strip()
    given = _values(name, "headers", entry.get("headers"))
    headers = {key: value.strip() for key, value in given.items()}
    _refuse_placeholders(name, [url, *headers.values()], {})
    if "sse" in (entry.get("type"), entry.get("transport")):
        raise SidekinError(
            f"{name} uses the older SSE connection, which Sidekin does not. "
            "Look for its streamable HTTP address, which often ends in /mcp."
        )
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise SidekinError(f"{name} needs a command, or an address that starts with https://.")
    if not all(text.isascii() and text.isprintable() for pair in headers.items() for text in pair):
        raise SidekinError(f"A header of {name} has a character that cannot be sent. Retype it.")
    return Launch(url=url, headers=headers)


def _values(name: str, key: str, given: object) -> dict[str, str]:
    given = given or {}
    if not isinstance(given, dict) or not all(re.fullmatch(r"\w[\w.:-]*", each) for each in given):
        raise SidekinError(f'"{key}" of {name} must look like {{ "NAME": "value" }}.')
    return {each: _text(name, value) for each, value in given.items() if value is not None}


def _text(name: str, value: object) -> str:
    """Numbers and booleans are often left unquoted."""
    if isinstance(value, int | float):
        return json.dumps(value)
    if not isinstance(value, str) or re.search("[\0\ud800-\udfff]", value):
        raise SidekinError(f"{name} has a value that is not text. Copy the block again.")
    if len(value) > LONGEST_VALUE:
        raise SidekinError(f"{name} has a value of more than {LONGEST_VALUE:,} characters.")
    return value


def _refuse_placeholders(name: str, texts: list[str], env: dict[str, str]) -> None:
    # A program such as mcp-remote fills in ${NAME} itself, from the variables that it is given.
    defined = {f"${{{key}}}" for key, value in env.items() if "${" not in value}
    found = [each for text in texts for each in _PLACEHOLDER.findall(text) if each not in defined]
    if found:
        listed = ", ".join(list(dict.fromkeys(found))[:5])
        raise SidekinError(f"{name} is not filled in yet. Put your own value in place of {listed}.")
