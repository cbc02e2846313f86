"""One app's server. Each has a port and a token of its own, so no page can reach another app."""

import asyncio
import secrets
import socket

import uvicorn
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from sidekin.home.files import AgentFiles
from sidekin.living_ui.app import App
from sidekin.living_ui.serving.feed import Feed
from sidekin.living_ui.serving.guard import Guard
from sidekin.living_ui.serving.routes import Routes


class AppServer:
    """The token lives in memory only, and ends with the server."""

    def __init__(self, app: App, files: AgentFiles, idle_seconds: float | None) -> None:
        token, frame_key = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
        self._socket = socket.create_server(("127.0.0.1", 0))
        # Or an answer's body waits 40 ms for its headers to be acknowledged.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        host = f"127.0.0.1:{self._socket.getsockname()[1]}"
        self.address = f"http://{host}/{token}/"
        self._feed = Feed(app, files, frame_key)
        self._application = Routes(app, self._feed).application(token, frame_key)
        config = uvicorn.Config(
            Guard(self._answer, host, (token, frame_key)),
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,  # It would hold the token.
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)
        self._idle_seconds = idle_seconds
        self._requests = 0
        self._timer: asyncio.TimerHandle | None = None
        self._stopping: asyncio.Task[None] | None = None

    @property
    def is_running(self) -> bool:
        return self._stopping is None

    async def start(self) -> None:
        # Server.serve would take over the process's signals, and wake ten times a second.
        config = self._server.config
        config.load()
        self._server.lifespan = config.lifespan_class(config)
        await self._server.startup([self._socket])
        self.stay_awake()

    def stay_awake(self) -> None:
        """The idle time starts anew. An open page is a request that does not end."""
        if self._timer:
            self._timer.cancel()
        if self._idle_seconds is not None and not self._requests and self.is_running:
            self._timer = asyncio.get_running_loop().call_later(self._idle_seconds, self.stop)

    def stop(self) -> asyncio.Task[None]:
        if self._stopping is None:
            self._feed.is_closing = True
            self._stopping = asyncio.create_task(self._server.shutdown([self._socket]))
            self.stay_awake()
        return self._stopping

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._requests += 1
        self.stay_awake()
        try:
            await self._application(scope, receive, send)
        except ClientDisconnect:
            pass  # The page was closed in the middle of a save, of which nothing is kept.
        finally:
            self._requests -= 1
            self.stay_awake()
