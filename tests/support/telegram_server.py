"""A stand-in for the Bot API on loopback, with the published limits, offsets and errors.

with TelegramServer() as telegram:
    telegram.write("Hello")  # as SAM, on a phone
    ...  # use telegram.address and TOKEN
    telegram.press(telegram.sent[-1], "Allow")
"""

import email
import json
import threading
from collections import defaultdict, deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

TOKEN = "7000001:AAH-marker-of-the-bots-token_0123456"
SAM = {"id": 5_000_000_001, "is_bot": False, "first_name": "Sam", "username": "sam"}
STRANGER = {"id": 666, "is_bot": False, "first_name": "Kit"}
_ENTITIES = {"bold", "italic", "strikethrough", "code", "pre", "blockquote", "bot_command", "url"}


class ApiError(Exception):
    def __init__(self, code, description, **parameters):
        self.answer = {"ok": False, "error_code": code, "description": description}
        self.answer |= {"parameters": parameters} if parameters else {}


def labels(message):
    return [button["text"] for button in _buttons(message)]


def _buttons(message):
    return [
        each for row in message.get("reply_markup", {}).get("inline_keyboard", ()) for each in row
    ]


def _require(condition, description):
    if not condition:
        raise ApiError(400, f"Bad Request: {description}")


class TelegramServer:
    def __init__(self, tls=None):
        self.token, self.webhook, self.is_down = TOKEN, "", False
        self.is_polled_elsewhere = False
        self.sent = []
        """The bot's messages, as they stand after any edits."""
        self.toasts, self.commands = [], []
        self.calls = []
        """Each method, with its fields."""
        self.pending = []
        """Updates that no offset has confirmed."""
        self.update_ids = count(900)
        self._message_ids = count(1)
        self._files, self._chats = {}, {SAM["id"]}
        self._failures = defaultdict(deque)
        self._changed = threading.Condition()
        self._poll = None
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self._thread = threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True)
        self.address = f"http{'s' * bool(tls)}://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self.poll_elsewhere()
        self._http.shutdown()
        self._http.server_close()
        self._thread.join()

    def write(self, text="", sender=SAM, kind="message", **fields):
        self._chats.add(sender["id"])
        message = self._message(sender["id"], {"from": sender, **fields})
        self.push({kind: message | ({"text": text} if text else {})})

    def press(self, message, label, sender=SAM):
        (data,) = (each["callback_data"] for each in _buttons(message) if each["text"] == label)
        press = {"id": "1", "from": sender, "message": dict(message), "chat_instance": "1"}
        self.push({"callback_query": press | {"data": data}})

    def push(self, update):
        with self._changed:
            self.pending.append({"update_id": next(self.update_ids), **update})
            self._changed.notify_all()

    def file(self, name, content):
        self._files[file_id := f"file_{len(self._files)}"] = content
        return {"file_id": file_id, "file_name": name, "file_size": len(content)}

    def fail(self, method, code, description="Refused", **parameters):
        """The next call of that method."""
        self._failures[method].append(ApiError(code, description, **parameters))

    def poll_elsewhere(self):
        """As another program with the same token would. It ends this poll and each later one."""
        with self._changed:
            self.is_polled_elsewhere = True
            self._changed.notify_all()

    def asked(self, method):
        return [fields for name, fields in self.calls if name == method]

    def texts(self):
        return [message.get("text", "") for message in self.sent]

    def answer(self, path, fields):
        place, _, method = path.rpartition("/")
        if place == f"/file/bot{self.token}/documents":
            return self._files[method]
        try:
            if place != f"/bot{self.token}":
                raise ApiError(401, "Unauthorized")
            self.calls.append((method, fields))
            if self._failures[method]:
                raise self._failures[method].popleft()
            return {"ok": True, "result": self._methods()[method](fields)}
        except ApiError as error:
            return error.answer

    def _methods(self):
        return {
            "getMe": lambda _: {"id": 7000001, "is_bot": True, "username": "sams_bot"},
            "getWebhookInfo": lambda _: {"url": self.webhook},
            "getUpdates": self._updates,
            "getFile": lambda fields: {"file_path": f"documents/{fields['file_id']}"},
            "sendMessage": lambda fields: self._send(self._checked(fields)),
            "sendDocument": self._send,
            "sendChatAction": lambda _: True,
            "editMessageText": lambda fields: self._edit(self._checked(fields)),
            "editMessageReplyMarkup": self._edit,
            "answerCallbackQuery": self._toast,
            "setMyCommands": lambda fields: self.commands.extend(fields["commands"]) or True,
        }

    def _updates(self, fields):
        if self.webhook:
            raise ApiError(409, "Conflict: can't use getUpdates method while webhook is active")
        with self._changed:
            self._poll = mine = object()
            self._changed.notify_all()
            offset = fields.get("offset", 0)
            self.pending[:] = [each for each in self.pending if each["update_id"] >= offset]

            def is_ousted():
                return self.is_polled_elsewhere or self._poll is not mine

            self._changed.wait_for(lambda: self.pending or is_ousted(), fields.get("timeout", 0))
            if is_ousted():
                raise ApiError(409, "Conflict: terminated by other getUpdates request")
            return self.pending[:100]

    def _checked(self, fields):
        length = len(fields["text"].encode("utf-16-le")) // 2
        _require(fields["text"].strip(), "message text is empty")
        _require(length <= 4096, "message is too long")
        for entity in fields.get("entities", ()):
            fits = entity["length"] > 0 and 0 <= entity["offset"] <= length - entity["length"]
            _require(fits and entity["type"] in _ENTITIES, "can't parse entities")
        for button in _buttons(fields):
            _require(1 <= len(button["callback_data"].encode()) <= 64, "BUTTON_DATA_INVALID")
        return fields

    def _send(self, fields):
        _require(int(fields["chat_id"]) in self._chats, "chat not found")
        self.sent.append(self._message(int(fields["chat_id"]), fields))
        return {"message_id": self.sent[-1]["message_id"]}

    def _edit(self, fields):
        (message,) = (each for each in self.sent if each["message_id"] == fields["message_id"])
        _require("text" in fields or "reply_markup" in message, "message is not modified")
        message.update(fields)
        message.pop("reply_markup", None)
        return {"message_id": message["message_id"]}

    def _toast(self, fields):
        _require(len(fields["text"]) <= 200, "MESSAGE_TOO_LONG")
        self.toasts.append(fields["text"])
        return True

    def _message(self, chat_id, fields):
        number, chat = next(self._message_ids), {"id": chat_id, "type": "private"}
        return {"message_id": number, "date": 1_799_000_000 + 10 * number, "chat": chat, **fields}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.server.owner.is_down:
            self.close_connection = True
            return
        answer = self.server.owner.answer(self.path, self._fields(content))
        is_file = isinstance(answer, bytes)
        body = answer if is_file else json.dumps(answer).encode()
        self.send_response(200 if is_file else answer.get("error_code", 200))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST  # noqa: N815

    def _fields(self, content):
        kind = self.headers.get("Content-Type", "")
        if not kind.startswith("multipart/"):
            return json.loads(content or "{}")
        parts = email.message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + content)
        return {
            part.get_param("name", header="content-disposition"): (
                part.get_payload(decode=True).decode("utf-8-sig")
            )
            for part in parts.get_payload()
        }

    def handle(self):
        with suppress(OSError):  # A client that quits hangs up on its poll.
            super().handle()

    def log_message(self, *arguments):
        pass
