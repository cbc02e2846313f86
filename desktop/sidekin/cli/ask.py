"""`sidekin ask`: one turn."""

import argparse
import asyncio
import json
import sys
from dataclasses import asdict
from datetime import datetime

from sidekin.agent.drafts import Draft
from sidekin.agent.selection import ConsentNeededError
from sidekin.assistant import Assistant
from sidekin.cli.terminal import printable, read_draft, show_status
from sidekin.core import events
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Message


async def ask(assistant: Assistant, arguments: argparse.Namespace) -> int:
    draft = await read_draft(assistant, arguments)
    happened: asyncio.Queue[events.Event] = asyncio.Queue()
    assistant.listen(happened.put_nowait)
    try:
        await _send(assistant, draft, agreed=False)
    except ConsentNeededError as question:
        if not sys.stdin.isatty():
            raise SidekinError(f"{question} With no terminal to ask, nothing was sent.") from None
        print(f"{question} Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            return 1
        await _send(assistant, draft, agreed=True)

    status_shown = False
    while True:
        event = await happened.get()
        if status_shown:
            show_status("")
        status_shown = isinstance(event, events.StatusChanged) and not arguments.json
        (_print_json if arguments.json else _print_plain)(event)
        match event:
            case events.MessageAdded(message=Message(role="notice", text=text)):
                print(f"sidekin: {printable(text)}", file=sys.stderr)
            case events.RunFinished(outcome=outcome):
                return 0 if outcome == "completed" else 1


async def _send(assistant: Assistant, draft: Draft, *, agreed: bool) -> None:
    if stored := (await assistant.conversations.open(draft.conversation_id)).conversation:
        name = draft.profile or (await assistant.chat.profile(stored.id)).name
        await assistant.chat.switch_profile(stored.id, name, agreed=agreed)
    await assistant.chat.send(draft)


def _print_json(event: events.Event) -> None:
    fields = asdict(event)
    if isinstance(event, events.MessageAdded):
        del fields["message"]["echo"]
        fields["message"]["attachments"] = [each.name for each in event.message.attachments]
    line = {"type": events.event_type(event), **fields}
    print(json.dumps(line, default=datetime.isoformat), flush=True)


def _print_plain(event: events.Event) -> None:
    """A terminal sees the reply stream. A pipe gets it whole, since text can be retracted."""
    live = sys.stdout.isatty()
    match event:
        case events.StatusChanged(text=text, fraction=fraction):
            show_status(f"{text}…" if fraction is None else f"{text}… {fraction:.0%}")
        case events.TextDelta(text=text) if live:
            print(printable(text), end="", flush=True)
        case events.TextRetracted() if live:
            print("\n(That was the model thinking. Its answer follows.)\n")
        case events.ToolStarted(tool=tool):
            print(f"[{printable(tool)}]", file=sys.stderr)
        case events.MessageAdded(message=Message(role="assistant", text=text)) if text:
            print("" if live else printable(text), flush=True)
