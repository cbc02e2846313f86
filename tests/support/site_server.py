"""A small web site on the loopback address, with redirects, feeds and a SearXNG endpoint."""

import json
import ssl
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

PARAGRAPH = "The tide comes in twice a day, and the harbour is deep enough only near high water. "
ARTICLE = f"""<!doctype html><html><head><title>Tides explained</title>
<script>var tracker = "script text";</script></head><body>
<nav><a href="/">Home</a> <a href="/shop">Visit our shop</a></nav>
<article><h1>Tides explained</h1><p>{PARAGRAPH * 5}</p>
<p>{PARAGRAPH * 5} See <a href="tables?port=7">the tide tables</a> before you sail.</p></article>
<footer>Cookie settings</footer></body></html>"""
RSS = """<?xml version="1.0"?><rss version="2.0"><channel><title>Harbour news</title>
<item><title>New ferry</title><link>/ferry</link><pubDate>Mon, 04 Jan 2027 09:30:00 GMT</pubDate>
<description>&lt;p&gt;It sails &lt;b&gt;hourly&lt;/b&gt;.&lt;/p&gt;</description></item>
<item><title>Quay closed</title><link>https://harbour.example/quay</link></item>
</channel></rss>"""
ATOM = """<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"><title>Harbour news</title>
<entry><title>New ferry</title><link href="/ferry"/><updated>2027-01-04T09:30:00Z</updated>
<summary>It sails hourly.</summary></entry>
<entry><title>Quay closed</title><link href="https://harbour.example/quay"/></entry></feed>"""
JSON_FEED = {
    "version": "https://jsonfeed.org/version/1.1",
    "title": "Harbour news",
    "items": [
        {
            "title": "New ferry",
            "url": "/ferry",
            "date_published": "2027-01-04T09:30:00Z",
            "content_html": "<p>It sails <b>hourly</b>.</p>",
        },
        {"title": "Quay closed", "url": "https://harbour.example/quay"},
    ],
}


@dataclass(frozen=True)
class Seen:
    method: str
    path: str
    """With its query. A whole address, when the server is used as a proxy."""
    headers: Message


@dataclass(frozen=True)
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    stalls: bool = False
    """The body is sent but never ends."""


class SiteServer:
    """Use it in a `with`. It starts with /article, /rss, /atom, /feed.json and /search."""

    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        self.requests: list[Seen] = []
        self.replies: dict[str, Reply] = {}
        self.results: list[dict] = []
        """What /search finds, each with a title, url and content."""
        self.json_format = True
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.01,))
        self.port = self._server.server_port
        self.host = f"127.0.0.1:{self.port}"
        """The site's normal address, as it stands among those that a user named."""
        self.url = f"{'https' if tls else 'http'}://{self.host}"
        self.page("/article", ARTICLE)
        self.page("/rss", RSS, "application/rss+xml")
        self.page("/atom", ATOM, "text/xml")
        self.page("/feed.json", json.dumps(JSON_FEED), "application/json")

    def __enter__(self) -> "SiteServer":
        self._thread.start()
        return self

    def __exit__(self, *_) -> None:
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()
        self._thread.join()

    @property
    def paths(self) -> list[str]:
        return [seen.path for seen in self.requests]

    @property
    def queries(self) -> list[str]:
        """What was searched for."""
        searches = [urlsplit(path) for path in self.paths]
        return [parse_qs(each.query)["q"][0] for each in searches if each.path == "/search"]

    def page(self, path: str, body: str | bytes, content_type: str = "text/html") -> str:
        """Serves this from now on, and returns its address."""
        data = body.encode() if isinstance(body, str) else body
        return self.reply(path, Reply(data, headers={"Content-Type": content_type}))

    def redirect(self, path: str, to: str) -> str:
        return self.reply(path, Reply(status=302, headers={"Location": to}))

    def reply(self, path: str, reply: Reply) -> str:
        self.replies[path] = reply
        return self.url + path

    def answer(self, target: str) -> Reply:
        parts = urlsplit(target)
        if parts.path in self.replies or parts.path != "/search":
            return self.replies.get(parts.path, Reply(b"Not found", 404))
        query = parse_qs(parts.query)
        if query.get("format") != ["json"]:
            return Reply(b"<html>Results</html>", headers={"Content-Type": "text/html"})
        if not self.json_format:
            return Reply(b"Forbidden", 403)
        found = {"query": query["q"][0], "results": self.results, "unresponsive_engines": []}
        return Reply(json.dumps(found).encode(), headers={"Content-Type": "application/json"})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self._send(self.server.site.answer(self.path))

    def do_CONNECT(self) -> None:
        """As a proxy it records what was asked, and connects to nothing."""
        self._send(Reply(status=403))

    def _send(self, reply: Reply) -> None:
        site: SiteServer = self.server.site
        site.requests.append(Seen(self.command, self.path, self.headers))
        with suppress(OSError):
            self.send_response(reply.status)
            length = {"Content-Length": str(len(reply.body) + reply.stalls)}
            for name, value in (length | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body)
            if reply.stalls:
                site.closing.wait()

    def log_message(self, *_) -> None:
        pass
