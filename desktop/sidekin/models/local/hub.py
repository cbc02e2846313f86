"""Requests to Hugging Face, and what its failures mean to the user.

These use httpx2 directly. The calls of huggingface_hub block and cannot be cancelled.
"""

import asyncio
import os
import re
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import TypeVar
from urllib.parse import quote

import httpx2

from sidekin.core.errors import Remedy, SidekinError
from sidekin.models.local.catalogue import CatalogueEntry, RemoteFile, next_entry

RETRY_DELAYS = (0.5, 1.0, 2.0, 4.0)
REFUSALS = (401, 403, 404, 451)
MOST_REDIRECTS = 5

Result = TypeVar("Result")


class DownloadRefusedError(SidekinError):
    def __init__(self, entry: CatalogueEntry, status: int) -> None:
        self.next_entry = next_entry(entry)
        advice = (
            f"You can try {self.next_entry.label} instead."
            if self.next_entry
            else "Choose another model, or a model file that you already have."
        )
        super().__init__(
            f"The download of {entry.label} was refused (error {status}). It may have been "
            f"withdrawn, or be blocked on this network. {advice}",
            Remedy.CHOOSE_MODEL,
        )


class BreakdownError(Exception):
    """The server was busy, or stopped early. It is worth asking again."""


class Repository:
    """One catalogue entry's files on the hub. Making one blocks, as it loads certificates."""

    def __init__(self, entry: CatalogueEntry) -> None:
        self._entry, self._revision = entry, entry.revision
        self._endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
        try:
            if httpx2.URL(self._endpoint).scheme not in ("http", "https"):
                raise ValueError("HF_ENDPOINT is not a web address")
            patience = float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or 30)
            self._client = httpx2.AsyncClient(
                # Sizes and ranges must count the file's own bytes.
                headers={"Accept-Encoding": "identity"},
                timeout=httpx2.Timeout(patience, connect=10),
                max_redirects=MOST_REDIRECTS,
            )
        except (ValueError, ImportError, httpx2.InvalidURL):  # ImportError means a SOCKS proxy.
            raise SidekinError(
                "Sidekin cannot download with this computer's network settings. Check HF_ENDPOINT, "
                "HF_HUB_DOWNLOAD_TIMEOUT and the proxy, which must be an HTTP one."
            ) from None

    async def close(self) -> None:
        await self._client.aclose()

    def _url(self, name: str) -> str:
        revision = quote(self._revision, safe="")
        return f"{self._endpoint}/{self._entry.repository}/resolve/{revision}/{quote(name)}"

    async def describe(self, name: str) -> RemoteFile:
        """The published size and hash. Later requests stay on the commit that these are from."""
        response = await self._client.head(self._url(name))
        # A renamed repository redirects first. The redirect to storage is not followed, because
        # the hash is on the redirect itself, and the storage's own ETag is a different one.
        for _ in range(MOST_REDIRECTS):
            if response.next_request is None or "X-Linked-ETag" in response.headers:
                break
            response = await self._client.send(response.next_request)
        self.check(response)
        headers = response.headers
        sha256 = headers.get("X-Linked-ETag", headers.get("ETag", "")).removeprefix("W/").strip('"')
        size = headers.get("X-Linked-Size", headers.get("Content-Length", ""))
        if not (re.fullmatch("[0-9a-f]{64}", sha256) and re.fullmatch("[1-9][0-9]{0,14}", size)):
            raise SidekinError(
                f"The server gave no way to check {self._entry.label}, so it was not downloaded. "
                "If this network has a sign-in page, sign in and try again.",
                Remedy.RETRY,
            )
        self._revision = headers.get("X-Repo-Commit", self._revision)
        return RemoteFile(name, int(size), sha256)

    def open(self, name: str, start: int) -> AbstractAsyncContextManager[httpx2.Response]:
        headers = {"Range": f"bytes={start}-"} if start else {}
        return self._client.stream("GET", self._url(name), headers=headers, follow_redirects=True)

    def check(self, response: httpx2.Response) -> None:
        status = response.status_code
        if status in REFUSALS:
            raise DownloadRefusedError(self._entry, status)
        if status in (408, 429) or response.is_server_error:
            raise BreakdownError(f"the server answered with error {status}")
        if response.is_error:
            raise SidekinError(
                f"The download failed with error {status}. Try again later.", Remedy.RETRY
            )


async def with_retries(
    attempt: Callable[[], Awaitable[Result]], bytes_held: Callable[[], int] = lambda: 0
) -> Result:
    """Try until several attempts in a row get no further, so a poor line still finishes."""
    failures, furthest = 0, bytes_held()
    while True:
        try:
            return await attempt()
        except (httpx2.RequestError, BreakdownError) as error:
            if (held := bytes_held()) > furthest:
                failures, furthest = 0, held
            if failures == len(RETRY_DELAYS):
                raise SidekinError(_explain(error), Remedy.RETRY) from error
        await asyncio.sleep(RETRY_DELAYS[failures])
        failures += 1


def _explain(error: Exception) -> str:
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        return (
            "Sidekin could not reach the site that models come from. "
            "Check your internet connection and try again."
        )
    cause = str(error) if isinstance(error, BreakdownError) else "the connection kept breaking"
    return f"The download stopped because {cause}. Try again, and it will carry on from there."
