"""The Bot API. The token is part of every address, so no address reaches a log or an error."""

import asyncio
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlsplit

from sidekin.core.errors import Remedy, SidekinError
from sidekin.core.hosts import is_loopback
from sidekin.core.wording import shorten

if TYPE_CHECKING:
    import httpx2

ANSWER_SECONDS = 20.0
FILE_SECONDS = 120.0
LARGEST_ANSWER = 20 * 2**20
"""Also the largest file that Telegram hands to a bot."""
_TOKEN = re.compile(r"([0-9]{1,18}):[A-Za-z0-9_-]{20,200}")
_TOKEN_REFUSED = "Telegram refused the token. Copy it again from @BotFather."
_REFUSALS = {
    401: _TOKEN_REFUSED,
    403: "Telegram will not deliver the bot's messages. If you have blocked it, unblock it.",
    404: _TOKEN_REFUSED,
    409: "Another program is collecting this bot's messages. Close it, or use another bot.",
    429: "Telegram asks the bot to slow down.",
}


class TelegramError(SidekinError):
    def __init__(self, message: str, code: int = 0, retry_after: float = 0) -> None:
        super().__init__(message, Remedy.RETRY)
        self.code = code
        """The API's error code, or 0 if it gave no answer."""
        self.retry_after = retry_after


def bot_id(token: str) -> int:
    """The number that a token starts with, which is no secret."""
    if not (found := _TOKEN.fullmatch(token)):
        raise SidekinError(
            "That is not a bot's token. Copy all of it from @BotFather: "
            "digits, a colon, and then letters and digits."
        )
    return int(found[1])


def clean_api_address(address: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(address := address.strip().rstrip("/"))
        is_safe = parts.scheme == "https" or (
            parts.scheme == "http" and is_loopback(parts.hostname or "")
        )
        if is_safe and parts.hostname and parts.port != 0 and not re.search(r"[@?#\s]", address):
            return address
    raise SidekinError(
        "The server's address must look like https://api.telegram.org. "
        "Plain http is only for a server on this computer."
    )


class BotApi:
    def __init__(self, address: str, token: str) -> None:
        bot_id(token)
        self._address, self._token = clean_api_address(address), token
        self._client: httpx2.AsyncClient

    async def __aenter__(self) -> "BotApi":
        self._client = await asyncio.to_thread(self._load)
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._client.aclose()

    async def call(self, method: str, **fields: Any) -> Any:
        seconds = ANSWER_SECONDS + fields.get("timeout", 0)
        return self._result(await self._fetch("POST", self._url(method), seconds, json=fields))

    async def upload(self, chat_id: int, name: str, content: bytes) -> Any:
        form = {"data": {"chat_id": str(chat_id)}, "files": {"document": (name, content)}}
        return self._result(
            await self._fetch("POST", self._url("sendDocument"), FILE_SECONDS, **form)
        )

    async def download(self, file_id: str) -> bytes:
        path = (await self.call("getFile", file_id=file_id)).get("file_path", "")
        url = f"{self._address}/file/bot{self._token}/{quote(path)}"
        status, content = await self._fetch("GET", url, FILE_SECONDS)
        if status != 200:
            raise TelegramError("Telegram did not hand over the file. Send it again.")
        return content

    def _url(self, method: str) -> str:
        return f"{self._address}/bot{self._token}/{method}"

    async def _fetch(self, verb: str, url: str, seconds: float, **body: Any) -> tuple[int, bytes]:
        content = bytearray()
        with _worded_failures():
            async with asyncio.timeout(seconds), self._client.stream(verb, url, **body) as response:
                async for chunk in response.aiter_bytes():
                    content += chunk
                    if len(content) > LARGEST_ANSWER:
                        raise TelegramError("Telegram's answer is too large.")
        return response.status_code, bytes(content)

    def _result(self, answer: tuple[int, bytes]) -> Any:
        from sidekin.connectors.telegram.objects import read_answer

        status, content = answer
        if not (read := read_answer(content)) or status >= 500:
            raise TelegramError(f"Telegram is not answering properly (status {status}).")
        if read.ok:
            return read.result
        cause = shorten(read.description.replace(self._token, "…"), 200)
        message = _REFUSALS.get(status, f"Telegram refused that. {cause}")
        raise TelegramError(message, status, read.parameters.retry_after)

    def _load(self) -> "httpx2.AsyncClient":
        import httpx2

        logging.getLogger("httpx2").addFilter(_holds_no_token)
        is_local = is_loopback(urlsplit(self._address).hostname or "")
        try:
            # Naming a transport turns off the system's proxies. No redirect is followed.
            transport = httpx2.AsyncHTTPTransport() if is_local else None
            return httpx2.AsyncClient(transport=transport, timeout=None)
        except (ImportError, OSError, ValueError, httpx2.InvalidURL):
            raise TelegramError(
                "Telegram cannot be reached with this computer's proxy or certificate settings."
            ) from None


def _holds_no_token(record: logging.LogRecord) -> bool:
    return not _TOKEN.search(record.getMessage())


@contextmanager
def _worded_failures() -> Iterator[None]:
    import httpx2

    try:
        yield
    except TimeoutError:
        raise TelegramError("Telegram took too long to answer.") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise TelegramError("The certificate of Telegram's server is not valid.") from None
        raise TelegramError("Telegram cannot be reached. This computer may be offline.") from None
