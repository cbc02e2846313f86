"""All that it takes to reach a server, and which parts of that are secret."""

import json
import re
import shlex
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote, unquote

from sidekin.core.masking import HIDDEN, SECRET_NAME, mask
from sidekin.home.settings import McpServer

# Hiding anything shorter in a server's answers would garble ordinary words and numbers.
SHORTEST_KEY = 4
SHORTEST_OTHER_VALUE = 8

_SECRET_FLAG = re.compile(rf"--?[\w-]*{SECRET_NAME}", re.IGNORECASE)
_ORDINARY_NAME = re.compile(
    r"(?:^|[_-])(?:PATH|DIR|DIRECTORY|FILE|HOME|ROOT|UR[LI]|HOST|REGION|TZ|TIMEZONE|LANG|MODE"
    r"|LEVEL|ENV|TYPE|ACCEPT)S?$",
    re.IGNORECASE,
)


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
                args.append(mask(argument, found))
        return tuple(args), mask(self.url, found), found

    @cached_property
    def _spellings(self) -> list[str]:
        keys = list(self._masked[2])
        for name, value in (*self.env.items(), *self.headers.items()):
            mask(value, keys)
            # A folder or a host is part of many answers, which would be useless without it.
            if not _ORDINARY_NAME.search(name) and (
                len(value) >= SHORTEST_OTHER_VALUE or re.search(SECRET_NAME, name, re.IGNORECASE)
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
