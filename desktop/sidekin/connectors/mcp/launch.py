"""All that it takes to reach a server, and which parts of that are secret."""

import json
import re
import shlex
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote, unquote

from sidekin.home.settings import McpServer

HIDDEN = "[hidden]"
# Hiding anything shorter in a server's answers would garble ordinary words and numbers.
SHORTEST_KEY = 4
SHORTEST_OTHER_VALUE = 8

_SECRET_WORDS = r"key|token|secret|passw(?:or)?d|pass|pwd|auth(?:orization)?|credentials?|cookie"
_SECRET_NAME = rf"(?:{_SECRET_WORDS}|bearer|(?<![a-z])pat)"
_SECRET_FLAG = re.compile(rf"--?[\w-]*{_SECRET_NAME}", re.IGNORECASE)
_ORDINARY_NAME = re.compile(
    r"(?:^|[_-])(?:PATH|DIR|DIRECTORY|FILE|HOME|ROOT|UR[LI]|HOST|REGION|TZ|TIMEZONE|LANG|MODE"
    r"|LEVEL|ENV|TYPE|ACCEPT)S?$",
    re.IGNORECASE,
)
# Each pattern's group is a secret inside an argument or an address.
_SECRET_PARTS = [
    re.compile(pattern)
    for pattern in (
        r"://[^/\s:@]*:([^/\s]+)@",  # postgres://name:password@host
        r"https?://([^/\s:@]+)@",
        r"[?&][\w.-]+=([^&#\s]+)",
        r"^(?:--env=)?[A-Z][A-Z0-9_]*=(.+)",  # As Docker's -e takes it.
        rf"(?i){_SECRET_NAME}\\?[\"']?\s*[=:](?!//)\s*\\?[\"']?((?:(?:bearer|basic|token) )?"
        r"[^\s\"';&]+)",
        rf"(?i)\s--?[\w-]{{0,40}}{_SECRET_NAME}\s+[\"']?([^\s\"']+)",  # Inside `sh -c "…"`.
        r"(?i)\bbearer ([^\s\"']+)",
        r"(?<![\w/-])((?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|ntn)[-_][\w-]{12,})",
    )
]
_WORD = re.compile(r"([\w+=-]{20,})")
_RANDOM = re.compile(
    r"(?=[a-z]{0,19}\d)(?=\d{0,19}[a-z])[a-z\d]{20}|[\da-f]{8}(?:-[\da-f]{4}){3}", re.IGNORECASE
)
_LOCAL_PATH = re.compile(r"[/~.]|[A-Za-z]:[\\/]")


@dataclass(frozen=True)
class Launch:
    """A program to run, or an address. It holds secrets, so it is never printed."""

    command: str = ""
    args: list[str] = field(default_factory=list, repr=False)
    cwd: str = ""
    url: str = field(default="", repr=False)
    env: dict[str, str] = field(default_factory=dict, repr=False)
    headers: dict[str, str] = field(default_factory=dict, repr=False)

    @property
    def needs_keyring(self) -> bool:
        return bool(self.env or self.headers or self._masked[2])

    def public(self, name: str) -> McpServer:
        """What may stand in settings and on the screen."""
        args, url, _ = self._masked
        return McpServer(name=name, command=self.command, args=args, cwd=self.cwd, url=url)

    def hide(self, text: str) -> str:
        """Servers repeat their keys, above all in errors."""
        for secret in self._spellings:
            text = text.replace(secret, HIDDEN)
        return text

    @cached_property
    def _masked(self) -> tuple[tuple[str, ...], str, list[str]]:
        """The arguments and the address without their secrets, and those secrets."""
        found: list[str] = []
        args = []
        for before, argument in zip(["", *self.args], self.args, strict=False):
            if _SECRET_FLAG.fullmatch(before) and argument and not argument.startswith("--"):
                found.append(argument)
                args.append(HIDDEN)
            else:
                args.append(_mask(argument, found))
        return tuple(args), _mask(self.url, found), found

    @cached_property
    def _spellings(self) -> list[str]:
        keys = list(self._masked[2])
        for name, value in (*self.env.items(), *self.headers.items()):
            _mask(value, keys)
            # A folder or a host is part of many answers, which would be useless without it.
            if not _ORDINARY_NAME.search(name) and (
                len(value) >= SHORTEST_OTHER_VALUE or re.search(_SECRET_NAME, name, re.IGNORECASE)
            ):
                keys.append(value)
        keys += [re.sub(r"(?i)^(?:bearer|basic|token) ", "", key) for key in keys]
        spellings = {
            spelling
            for key in keys
            if len(key) >= SHORTEST_KEY
            for spelling in (key, quote(key, safe=""), unquote(key), json.dumps(key)[1:-1])
        }
        return sorted(spellings, key=len, reverse=True)


def describe_target(server: McpServer) -> str:
    """The command line or the address, for reading."""
    words = (server.command, *server.args)
    return server.url or " ".join(shlex.quote(each) if " " in each else each for each in words)


def _mask(text: str, found: list[str]) -> str:
    def hide(match: re.Match[str]) -> str:
        if match[1] == HIDDEN:
            return match[0]
        found.append(match[1])
        start, end = (position - match.start() for position in match.span(1))
        return match[0][:start] + HIDDEN + match[0][end:]

    for pattern in _SECRET_PARTS:
        text = pattern.sub(hide, text)
    if _LOCAL_PATH.match(text):
        return text
    return _WORD.sub(lambda word: hide(word) if _RANDOM.search(word[0]) else word[0], text)
