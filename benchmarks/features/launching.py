"""Starts the app in a new process, sends some messages, and prints how long each step took."""

import json
import sys
import time
from functools import partial
from pathlib import Path

from benchmarks.chat_window import wait
from benchmarks.features.app import App
from benchmarks.features.home import Home
from sidekin.agent.drafts import Draft
from sidekin.assistant import Assistant
from sidekin.core.events import Event, TextDelta

# The least that a user takes to read a reply, or a new window, and to begin a message.
READING_SECONDS = 0.6


def main(folder: str, models: str, launched: str, unit: str, *messages: str) -> None:
    now = time.process_time if unit == "cpu" else time.time
    app = App(Home(Path(folder), server=None, models=Path(models)))
    start = now() - (0 if unit == "cpu" else float(launched))
    announced, shown, turns = [], [], []

    def note(moments: list[float], event: Event) -> None:
        if isinstance(event, TextDelta):
            moments.append(now())

    async def listen(assistant: Assistant) -> None:
        assistant.listen(partial(note, announced))

    app.core(listen)
    app.bridge.happened.connect(partial(note, shown))  # After the view, so that has the text.
    app.write("Hello")
    app.core(lambda assistant: assistant.chat.preview(Draft("", "Hello")))  # Waits for the SDK.
    for message in messages:
        wait(READING_SECONDS)
        app.write(message)
        announced.clear()
        shown.clear()
        sent = now()
        app.send()
        turns.append({"event": announced[0] - sent, "shown": shown[0] - sent})
    app.close()
    print(json.dumps({"start": start, "turns": turns}))


if __name__ == "__main__":
    main(*sys.argv[1:])
