"""A scripted model server on loopback that speaks both the OpenAI and the Anthropic format.

    with ProviderServer() as server:
        server.reply("Hello there")
        ...  # use server.profile(), or server.base_url and the model "test-model"
        assert server.requests[0].body["messages"][-1]["content"] == "hi"

Queued answers are played in order, one for each chat request, in the format that it was made in.
"""

import json
import re
import select
import socket
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any

from sidekin.home.settings import RemoteProfile

MODEL = "test-model"


@dataclass(frozen=True)
class Received:
    method: str
    path: str
    headers: dict[str, str]
    """With names in lower case."""
    body: Any

    @property
    def key(self) -> str | None:
        return self.headers.get("authorization", "").removeprefix("Bearer ") or None


class ProviderServer:
    """`otherwise` is the reply once the queue is empty; without it, such a request gets a 400.

    With `key`, any request that lacks that key gets a 401 which quotes the one it had.
    """

    def __init__(self, *, otherwise=None, key=None, models=(MODEL,)):
        self.requests: list[Received] = []
        """Chat requests only."""
        self.all_requests: list[Received] = []
        self.pages: dict[str, Any] = {"/v1/models": {"data": [{"id": name} for name in models]}}
        """The JSON at every other path. A function is called with the handler instead."""
        self.holding = threading.Event()
        """Set once a reply with `hold=True` has sent its text."""
        self.client_left = threading.Event()
        """Set when the client hangs up on a held reply."""
        self.otherwise = otherwise
        self.key = key
        self._queue = deque()
        self._call_numbers = count(1)
        self._released = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self._thread = threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True)
        self.address = f"http://127.0.0.1:{self._http.server_port}"
        self.base_url = f"{self.address}/v1"

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self.release()
        self._http.shutdown()
        self._http.server_close()
        self._thread.join()

    @property
    def setup_arguments(self):
        """What `sidekin setup` takes to use it."""
        return "--provider", "openai-compatible", "--base-url", self.base_url, "--model", MODEL

    def profile(self, provider="openai-compatible", **changes) -> RemoteProfile:
        fields = {"name": "Test", "provider": provider, "model": MODEL, "base_url": self.base_url}
        return RemoteProfile(**fields | changes)

    def reply(self, text="", **options):
        """Queue a reply, streamed a word at a time.

        reasoning="..."              sent ahead of the text
        calls=[("name", {...})]      tool calls
        usage=(input, output, cached), or None for a server that gives no figures
        hit_length_limit=True
        hold=True                    wait after the text, until release() or the client leaves
        drop=True                    cut the connection instead of ending the reply
        """
        self._queue.append(self._scripted(text, **options))

    def script(self, *steps):
        """Each is a reply's text, a call such as ("read_file", {...}), or a list of calls."""
        for step in steps:
            if isinstance(step, str):
                self.reply(step)
            elif isinstance(step, dict):
                self.reply(json.dumps(step))
            else:
                self.reply(calls=step if isinstance(step, list) else [step])

    def drop_script(self):
        """Returns how many answers were still queued."""
        unplayed, self._queue = len(self._queue), deque()
        return unplayed

    def fail(self, status, message="Something went wrong", *, body=None, headers=None):
        """Queue an error. `headers={"Retry-After": "0"}` spares a test the pause before a retry."""
        body = {"error": {"message": message}} if body is None else body
        self._queue.append(lambda handler: handler.send(status, body, headers))

    def events(self, *events, drop=False):
        """Queue a stream of exactly these events."""
        self._queue.append(lambda handler: handler.stream(events, (), drop=drop))

    def release(self):
        """Let held replies finish, now and from now on."""
        self._released.set()

    def hold(self, handler):
        self.holding.set()
        while not self._released.is_set():
            if select.select([handler.connection], [], [], 0.01)[0]:
                self.client_left.set()
                raise ConnectionAbortedError

    def _scripted(
        self,
        text,
        *,
        reasoning="",
        calls=(),
        usage=(20, 5, 0),
        hit_length_limit=False,
        hold=False,
        drop=False,
    ):
        words = re.findall(r"\s*\S+|\s+", text)
        calls = [
            (f"call_{next(self._call_numbers)}", name, json.dumps(arguments))
            for name, arguments in calls
        ]

        def play(handler):
            script = _anthropic_script if handler.is_anthropic else _openai_script
            start, end = script(words, reasoning, calls, usage, hit_length_limit)
            handler.stream(start, end, hold=hold, drop=drop)

        return play

    def _answer(self, handler, request):
        is_chat = request.path.endswith(("/chat/completions", "/messages"))
        self.all_requests.append(request)
        if is_chat:
            self.requests.append(request)
        page = self.pages.get(request.path.partition("?")[0])
        if self.key and request.key != self.key:
            handler.send(401, {"error": {"message": f"Incorrect API key: {request.key}"}})
        elif callable(page):
            page(handler)
        elif page is not None:
            handler.send(200, page)
        elif not is_chat:
            handler.send(404, {"error": {"message": "Not found"}})
        elif self._queue:
            self._queue.popleft()(handler)
        elif self.otherwise is not None:
            self._scripted(self.otherwise)(handler)
        else:
            handler.send(400, {"error": {"message": "The test queued no reply for this request."}})


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    @property
    def is_anthropic(self):
        return self.path.endswith("/messages")

    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Received(self.command, self.path, headers, json.loads(content or "null"))
        self.close_connection = True
        with suppress(ConnectionError):
            self.server.owner._answer(self, request)

    def do_GET(self):
        self.do_POST()

    def log_message(self, *arguments):
        pass

    def send(self, status, body, headers=None):
        is_page = isinstance(body, str)
        content = (body if is_page else json.dumps(body)).encode()
        kind = "text/html" if is_page else "application/json"
        self._begin(status, kind, {"Content-Length": len(content), **(headers or {})})
        self.wfile.write(content)

    def stream(self, start, end, *, hold=False, drop=False):
        self._begin(200, "text/event-stream", {"Transfer-Encoding": "chunked"})
        self._send_events(start)
        if hold:
            self.server.owner.hold(self)
        if drop:
            self.connection.shutdown(socket.SHUT_RDWR)
            return
        self._send_events(end if self.is_anthropic else [*end, "[DONE]"])
        self.wfile.write(b"0\r\n\r\n")

    def _begin(self, status, content_type, headers):
        self.send_response(status)
        for name, value in {"Content-Type": content_type, "Connection": "close", **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _send_events(self, events):
        for event in events:
            name = f"event: {event['type']}\n" if self.is_anthropic else ""
            data = event if isinstance(event, str) else json.dumps(event)
            content = f"{name}data: {data}\n\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(content), content))


def delta(finish_reason=None, **fields):
    """One event in the OpenAI format."""
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish_reason}]}


def block(index, start, *deltas):
    """The events of one content block in the Anthropic format."""
    return [
        {"type": "content_block_start", "index": index, "content_block": start},
        *({"type": "content_block_delta", "index": index, "delta": each} for each in deltas),
        {"type": "content_block_stop", "index": index},
    ]


def _openai_script(words, reasoning, calls, usage, hit_length_limit):
    start = [delta(role="assistant", content="")]
    start += [delta(reasoning_content=reasoning)] if reasoning else []
    start += [delta(content=word) for word in words]
    for index, (call_id, name, arguments) in enumerate(calls):
        opening = {"id": call_id, "function": {"name": name, "arguments": arguments[:3]}}
        for piece in (opening, {"function": {"arguments": arguments[3:]}}):
            start.append(delta(tool_calls=[{"index": index, **piece}]))
    end = [delta("length" if hit_length_limit else "tool_calls" if calls else "stop")]
    if usage:
        figures = {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
        figures["prompt_tokens_details"] = {"cached_tokens": usage[2]}
        end.append({"choices": [], "usage": figures})
    return start, end


def _anthropic_script(words, reasoning, calls, usage, hit_length_limit):
    read, written, cached = usage or (0, 0, 0)
    figures = {"input_tokens": read - cached, "cache_read_input_tokens": cached}
    start = [{"type": "message_start", "message": {"role": "assistant", "usage": figures}}]
    indexes = count()
    if reasoning:
        start += block(
            next(indexes),
            {"type": "thinking", "thinking": "", "signature": ""},
            {"type": "thinking_delta", "thinking": reasoning},
            {"type": "signature_delta", "signature": f"signed:{reasoning}"},
        )
    if words:
        deltas = [{"type": "text_delta", "text": word} for word in words]
        start += block(next(indexes), {"type": "text", "text": ""}, *deltas)
    for call_id, name, arguments in calls:
        halves = (arguments[:3], arguments[3:])
        deltas = [{"type": "input_json_delta", "partial_json": half} for half in halves]
        opening = {"type": "tool_use", "id": call_id, "name": name, "input": {}}
        start += block(next(indexes), opening, *deltas)
    reason = "max_tokens" if hit_length_limit else "tool_use" if calls else "end_turn"
    ending = {"delta": {"stop_reason": reason}, "usage": {"output_tokens": written}}
    return start, [{"type": "message_delta", **ending}, {"type": "message_stop"}]
