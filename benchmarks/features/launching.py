"""Starts the app in a new process, sends some messages, and prints how long each step took."""

import json
import sys
import time
from pathlib import Path

from benchmarks.chat_window import wait
from benchmarks.features.app import App
from benchmarks.features.home import Home
from sidekin.agent.drafts import Draft
from sidekin.core.events import TextDelta

# The least that a user takes to read a reply, or a new window, and to begin a message.
READING_SECONDS = 0.6


def main(folder: str, models: str, launched: str, unit: str, *messages: str) -> None:
    now = time.process_time if unit == "cpu" else time.time
    app = App(Home(Path(folder), server=None, models=Path(models)))
    start = now() - (0 if unit == "cpu" else float(launched))
    arrivals, turns = [], []
    app.bridge.happened.connect(lambda e: isinstance(e, TextDelta) and arrivals.append(now()))
    app.write("Hello")
    app.core(lambda assistant: assistant.chat.preview(Draft("", "Hello")))  # Waits for the SDK.
    for message in messages:
        wait(READING_SECONDS)
        app.write(message)
        arrivals.clear()
        sent = now()
        app.send()
        turns.append(arrivals[0] - sent)
    app.close()
    print(json.dumps({"start": start, "turns": turns}))


if __name__ == "__main__":
    main(*sys.argv[1:])
