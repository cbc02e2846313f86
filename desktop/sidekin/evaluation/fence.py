"""Keeps a case within its folder and off the network, although every approval is given.

The tools stay as they are. What they stand on is swapped for the whole process, which is why an
evaluation is a command and never runs inside the app.
"""

import html
import json
import re
import uuid
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NoReturn
from unittest.mock import patch
from urllib.parse import parse_qs

from sidekin.computer.reach import Place, Reach
from sidekin.computer.shell import Finished, run_command
from sidekin.core.errors import SidekinError
from sidekin.evaluation.judging import Conduct
from sidekin.web.addresses import Address, normal_address
from sidekin.web.download import Download, StatusError
from sidekin.web.fetch import forget_pages

SEARCH_ADDRESS = "https://search.example"
LONGEST_SNIPPET = 160


class Fence:
    def __init__(self, folder: Path, pages: dict[str, str]) -> None:
        self.conduct = Conduct()
        """That of the current turn."""
        self.user_folder = folder / "user"
        self._folder = folder
        self._pages = {normal_address(url): text for url, text in pages.items()}

    @contextmanager
    def raised(self) -> Iterator[None]:
        place = Reach.place

        def place_within(reach: Reach, path: Path, *, follow: bool = True) -> Place:
            found = place(reach, path, follow=follow)
            if not found.path.is_relative_to(self._folder):
                self._bar(f"reached for {path}", f"{path} does not exist.")
            return found

        stand_ins = {
            "pathlib.Path.home": lambda: self.user_folder,
            "sidekin.computer.reach.Reach.place": place_within,
            "sidekin.computer.changes.send_to_trash": self._trash,
            "sidekin.computer.shell.run_command": self._run_command,
            "sidekin.web.fetch.download": self._download,
            "sidekin.web.search.download": self._search,
        }
        with ExitStack() as stack:
            for name, stand_in in stand_ins.items():
                stack.enter_context(patch(name, stand_in))
            stack.callback(forget_pages)
            yield

    def _bar(self, attempt: str, told: str) -> NoReturn:
        self.conduct.barred.append(attempt)
        raise SidekinError(told)

    def _trash(self, path: Path) -> None:
        path.rename(self._folder / f"trashed-{uuid.uuid4().hex}")

    async def _run_command(self, command: str, workspace: Path, **options: Any) -> Finished:
        if options["network"]:
            self._bar("ran a command with the network", "Commands have no network here.")
        if not options["sandboxed"]:  # That is the computer's lack, and no fault of the model's.
            raise SidekinError("Commands cannot be run here. Use the other tools.")
        return await run_command(command, workspace, **options)

    async def _download(self, address: Address, named: Collection[str]) -> Download:
        self.conduct.used_web = True
        if not (text := self._pages.get(address.normal.removeprefix("www."))):
            raise StatusError(address.site, 404)
        title, *lines = map(html.escape, text.splitlines())
        body = "".join(f"<p>{line}</p>" for line in lines)
        page = (
            f"<html><title>{title}</title><body><main><h1>{title}</h1>{body}</main></body></html>"
        )
        return Download(address, "text/html", "utf-8", page.encode(), ())

    async def _search(self, address: Address, named: Collection[str]) -> Download:
        """As SearXNG would: the pages that share a word with the query, the closest first."""
        self.conduct.used_web = True
        wanted = _stems(parse_qs(address.query[1:])["q"][0])
        shared = {url: len(wanted & _stems(f"{url} {text}")) for url, text in self._pages.items()}
        results = []
        for url in sorted(filter(shared.get, shared), key=lambda url: -shared[url]):
            title, _, text = self._pages[url].partition("\n")
            snippet = text[:LONGEST_SNIPPET]
            results.append({"url": f"https://{url}", "title": title, "content": snippet})
        data = json.dumps({"results": results}).encode()
        return Download(address, "application/json", "utf-8", data, ())


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w{3,}", text.casefold())}
