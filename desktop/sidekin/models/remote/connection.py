"""One server, reached through its official SDK. Only this file touches a key or the network."""

import asyncio
import importlib
import re
import ssl
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import contextmanager
from json import JSONDecodeError, dumps
from typing import TYPE_CHECKING, Any

from sidekin.core.errors import ProxySettingsError, Remedy, SidekinError
from sidekin.home.settings import RemoteProfile
from sidekin.models.remote.failures import ServerError, describe_body, seconds_to_wait
from sidekin.models.remote.providers import clean_key, find_provider

if TYPE_CHECKING:
    import httpx2

GetKey = Callable[[], Awaitable[str | None]]

CONNECT_SECONDS = 10.0
# A laptop can take minutes to read a long prompt, and says nothing meanwhile.
SILENCE_SECONDS = 600.0
_ALLOWED_HEADERS = frozenset(
    {"accept", "accept-encoding", "anthropic-version", "authorization", "connection"}
    | {"content-length", "content-type", "host", "user-agent"}
)


class Connection:
    """Sends and yields plain JSON: compatible servers stray too far from the SDKs' own types."""

    def __init__(self, profile: RemoteProfile, get_key: GetKey) -> None:
        self.profile = profile
        self.provider = find_provider(profile.provider)
        self._get_key = get_key
        self._opening = asyncio.Lock()
        # The two SDKs have the same shape, but no type in common.
        self._sdk: Any = None
        self._client: Any = None

    async def open(self) -> None:
        """Load the SDK. This sends nothing."""
        async with self._opening:
            if self._client is None:
                self._sdk, self._client = await asyncio.to_thread(self._load)

    async def close(self) -> None:
        async with self._opening:
            client, self._client = self._client, None
        if client is not None:
            await client.close()

    async def fetch(self, path: str, body: dict[str, Any] | None = None) -> Any:
        """One JSON document. The path is under the base address, unless it is a whole URL."""
        key = await self._key()
        await self.open()
        with self._failures(key):
            if body is None:
                return await self._client.get(path, cast_to=object, options=self._options(key))
            return await self._client.post(
                path, content=_encoded(body), cast_to=object, options=self._options(key)
            )

    async def events(self, path: str, body: dict[str, Any]) -> AsyncGenerator[Any, None]:
        key = await self._key()
        await self.open()
        with self._failures(key):
            stream = await self._client.post(
                path,
                content=_encoded(body),
                cast_to=object,
                options=self._options(key),
                stream=True,
                stream_cls=self._sdk.AsyncStream[object],
            )
            is_a_stream = "event-stream" in stream.response.headers.get("content-type", "")
            async with stream:
                async for event in stream:
                    is_a_stream = True
                    yield event
        if not is_a_stream:
            raise ServerError("unreadable")

    def _load(self) -> tuple[Any, Any]:
        import httpx2

        sdk = importlib.import_module(self.provider.dialect)
        try:
            scheme = httpx2.URL(self.profile.base_url).scheme
            is_web_address = scheme in ("http", "https") and self.profile.host != ""
        except (httpx2.InvalidURL, ValueError):
            is_web_address = False
        if not is_web_address:
            raise SidekinError(
                "This model's server address is not valid. Correct it in the model's settings.",
                Remedy.CHOOSE_MODEL,
            )
        try:
            http_client = httpx2.AsyncClient(
                # Naming a transport turns off the system's proxies.
                transport=httpx2.AsyncHTTPTransport() if self.profile.on_this_machine else None,
                # A redirect would take the key, or the chat, to a place that nobody chose.
                follow_redirects=False,
                event_hooks={"request": [_drop_other_headers]},
            )
        except (ImportError, OSError, ValueError, httpx2.InvalidURL):
            raise ProxySettingsError from None
        common = {
            "api_key": "set on each request",  # With none, the SDK would look for one itself.
            "base_url": self.profile.base_url,
            "http_client": http_client,
            "max_retries": 0,
            "timeout": httpx2.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS),
        }
        if self.provider.dialect == "anthropic":
            return sdk, sdk.AsyncAnthropic(**common, open_telemetry=False)
        return sdk, sdk.AsyncOpenAI(**common)

    async def _key(self) -> str:
        key = clean_key(await self._get_key() or "")
        if self.provider.needs_key and not key:
            raise SidekinError(f"{self.provider.label} needs a key. Enter one.", Remedy.ENTER_KEY)
        return key

    def _options(self, key: str) -> dict[str, Any]:
        return {"headers": {"Authorization": f"Bearer {key}" if key else self._sdk.omit}}

    @contextmanager
    def _failures(self, key: str) -> Iterator[None]:
        """Turn what an SDK raises into a ServerError that does not hold the key."""
        try:
            yield
        except self._sdk.APIConnectionError as error:
            raise _connection_failure(error) from None
        except self._sdk.APIError as error:
            text = _without_key(describe_body(error.body), key)
            response = getattr(error, "response", None)
            if response is None or response.is_success:
                raise ServerError("refused", text, _status_inside(error.body)) from None
            wait = seconds_to_wait(response.headers.get("retry-after", ""))
            raise ServerError("refused", text, response.status_code, wait) from None
        except (JSONDecodeError, UnicodeDecodeError):
            raise ServerError("unreadable") from None


def _encoded(body: dict[str, Any]) -> bytes:
    """Half of an emoji, as a paste can leave, must not make a chat unsendable."""
    return dumps(body, ensure_ascii=False).encode(errors="replace")


async def _drop_other_headers(request: "httpx2.Request") -> None:
    """The SDKs add headers from environment variables, which were meant for other programs."""
    for name in set(request.headers) - _ALLOWED_HEADERS:
        del request.headers[name]


def _connection_failure(error: BaseException) -> ServerError:
    import httpx2

    causes = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)

    def caused_by(*kinds: type[BaseException]) -> bool:
        return any(isinstance(cause, kinds) for cause in causes)

    if caused_by(httpx2.ReadTimeout):
        return ServerError("silent")
    if caused_by(httpx2.ConnectError) and caused_by(ssl.SSLError):
        return ServerError("insecure")
    if caused_by(httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError):
        return ServerError("unreachable")
    return ServerError("dropped")


def _status_inside(body: object) -> int:
    """An error in mid-stream has no status of its own, but may name one."""
    code = body.get("code") if isinstance(body, dict) else None
    return code if isinstance(code, int) and 400 <= code < 600 else 500


def _without_key(text: str, key: str) -> str:
    """Servers quote the key, whole or with its middle starred out."""
    if key:
        # A stand-in such as "x" is hidden only as a word, so that the rest can still be read.
        pattern = re.escape(key) if len(key) >= 8 else rf"(?<!\w){re.escape(key)}(?!\w)"
        text = re.sub(pattern, "[key]", text)
    return " ".join("[key]" if "***" in word else word for word in text.split())
