"""Follows a chat and its tasks in a terminal until they rest, and puts their cards to the user."""

import asyncio
import json
import signal
import sys
from collections.abc import Awaitable
from dataclasses import asdict
from datetime import datetime

from sidekin.assistant import Assistant
from sidekin.cli.cards import answer_card, print_receipt
from sidekin.cli.terminal import printable, show_status
from sidekin.core import events
from sidekin.core.cards import Approval, Receipt, Task
from sidekin.core.messages import Message

_NEXT_STEP = {
    "review": "To finish it: sidekin tasks accept {id}. For changes: sidekin tasks tell {id} TEXT",
    "question": "To answer: sidekin tasks tell {id} TEXT",
}


class Following:
    def __init__(self, assistant: Assistant, chat_id: str, *, as_json: bool) -> None:
        self._assistant = assistant
        self._chat_id = chat_id
        self._as_json = as_json
        self._happened: asyncio.Queue[events.Event] = asyncio.Queue()
        self._receipts: dict[str, Receipt] = {}
        self._running: set[str] = set()
        self._has_failed = self._shows_status = False
        assistant.listen(self._happened.put_nowait)

    async def until_rest(self, begin: Awaitable[object]) -> int:
        """The exit status."""
        await begin
        if (task := asyncio.current_task()) and sys.platform != "win32":
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        try:
            while self._running or not self._happened.empty():
                await self._handle(await self._happened.get())
                if not self._running:
                    await self._assistant.forgetting.wait()
        except asyncio.CancelledError:  # Ctrl+C ends a task, where quitting would only pause it.
            await self._assistant.stop_everything()
            while self._as_json and not self._happened.empty():
                _print_json(self._happened.get_nowait())
            raise
        finally:
            for receipt in self._receipts.values():
                print_receipt(receipt)
        return int(self._has_failed)

    async def _handle(self, event: events.Event) -> None:
        if self._as_json:
            _print_json(event)
        else:
            self._print_plain(event)
        match event:
            case events.RunStarted(conversation_id):
                self._running.add(conversation_id)
            case events.RunFinished(conversation_id, outcome):
                self._running.discard(conversation_id)
                self._has_failed |= outcome != "completed"
            case events.CardChanged(Approval(state="waiting") as approval):
                await answer_card(self._assistant, approval)
            case events.CardChanged(Receipt() as receipt):
                self._receipts[receipt.id] = receipt
            case events.MessageAdded(_, Message(role="relayed", card=Task() as task)):
                self._has_failed |= task.status == "failed"
                if task.status == "failed" and task.mode == "background":
                    _say(task.summary)
                if hint := _NEXT_STEP.get(task.status):
                    _say(hint.format(id=task.id[:8]))
            case events.MessageAdded(_, Message(role="notice", text=text)) if text:
                _say(text)
            case events.MessageAdded(_, Message(role="notice", recalled=recalled)):
                for memory in recalled:
                    _say(f"Recalled: {memory.text}")
            case events.MessageAdded(_, Message(role="tool", state="failed", text=text)):
                _say(text.partition("\n")[0])

    def _print_plain(self, event: events.Event) -> None:
        """A terminal sees the reply stream. A pipe gets it whole, since text can be retracted."""
        is_chat = getattr(event, "conversation_id", None) == self._chat_id
        live = sys.stdout.isatty()
        if self._shows_status:
            show_status("")
        self._shows_status = isinstance(event, events.StatusChanged)
        match event:
            case events.StatusChanged(text=text, fraction=fraction):
                show_status(f"{text}…" if fraction is None else f"{text}… {fraction:.0%}")
            case events.ToolStarted(tool=tool):
                print(f"[{printable(tool)}]", file=sys.stderr)
            case events.TextDelta(text=text) if live and is_chat:
                print(printable(text), end="", flush=True)
            case events.TextRetracted() if live and is_chat:
                print("\n(That was the model thinking. Its answer follows.)\n")
            case events.MessageAdded(_, said) if is_chat and said.text:
                if said.role == "assistant" and said.profile:
                    print("" if live else printable(said.text), flush=True)
                elif said.role == "assistant":  # Sidekin's own word, and no answer.
                    _say(said.text)
                elif isinstance(said.card, Task) and said.state != "failed":
                    print(printable(said.text), flush=True)


def _say(text: str) -> None:
    print(f"sidekin: {printable(text)}", file=sys.stderr)


def _print_json(event: events.Event) -> None:
    fields = asdict(event)
    if isinstance(event, events.MessageAdded):
        del fields["message"]["echo"]
        fields["message"]["attachments"] = [each.name for each in event.message.attachments]
    line = {"type": events.event_type(event), **fields}
    print(json.dumps(line, default=datetime.isoformat), flush=True)
