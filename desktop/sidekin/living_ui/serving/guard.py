"""Who may talk to an app's server, and what a browser may do with its answers."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:;"
    " connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none';"
    " frame-ancestors 'none'"
)
_FRAME_POLICY = (
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline';"
    " style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none';"
    " frame-ancestors 'self'"
)
# The empty list shuts out peer connections too, which a content policy does not cover.
FRAME_HEADERS = {"Content-Security-Policy": _FRAME_POLICY, "Connection-Allowlist": "()"}
_HEADERS = {
    "Content-Security-Policy": PAGE_POLICY,
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_REFUSAL = "This address does not open an app. Open it again from the Apps page in Sidekin."


class Guard:
    def __init__(self, inner: ASGIApp, host: str, keys: tuple[str, ...]) -> None:
        """Every path starts with one of the keys."""
        self._inner, self._host, self._keys = inner, host, keys

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self._inner if self._allows(scope) else PlainTextResponse(_REFUSAL, 403)
        await answer(scope, receive, send_guarded)

    def _allows(self, scope: Scope) -> bool:
        headers, origin = Headers(scope=scope), f"http://{self._host}"
        key = scope["path"].removeprefix("/").partition("/")[0].encode(errors="replace")
        return (
            # Another name that leads here is how a web page would get round the browser's rules.
            headers.get("host") == self._host
            and headers.get("origin", origin) == origin
            and headers.get("sec-fetch-site", "none") in ("none", "same-origin")
            and any(secrets.compare_digest(key, each.encode()) for each in self._keys)
        )
