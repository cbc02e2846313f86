"""A scripted remote model that writes at a fast model's pace, in a process of its own.

It answers with the reply that the last message names. A job's run never ends: it writes a while,
searches the memory, and writes again.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[1]
PIECES_A_SECOND = 100
JOB = "Keep searching my memory."

PARAGRAPH = (
    "The **ferry** left at noon, and the gulls followed it out past the `harbour` wall. " * 4
)
_ITEM = "- The **ferry** left at noon, and the gulls followed it out.\n"
_LINE = 'fare = sum(price(each, "adult") for each in range(10))  # Return\n'
_HEAD = "| Port | Leaves | Fare |\n|---|---|--:|\n"
_ROW = "| The **north** harbour | Every day at noon, if calm | 12.50 |\n"
_SECTION = (
    f"## Crossing\n\n{PARAGRAPH}\n\n{_ITEM * 4}\n```python\n{_LINE * 5}```\n\n{_HEAD}{_ROW * 3}\n"
)
REPLIES = {
    "A short reply": _SECTION * 4,
    "A long reply": _SECTION * 16,
    "One long list": _ITEM * 200,
    "One long program": f"```python\n{_LINE * 180}```",
    "One long table": _HEAD + _ROW * 200,
}


@contextmanager
def running() -> Iterator[str]:
    """Gives its address."""
    command = (sys.executable, __file__)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield process.stdout.readline().decode().strip()


def _serve() -> None:
    sys.path.insert(0, str(ROOT))
    from tests.support.provider_server import ProviderServer, delta

    def paced(text: str, seconds: float) -> Iterator[dict[str, object]]:
        size = -(-len(text) // round(seconds * PIECES_A_SECOND))
        for start in range(0, len(text), size):
            time.sleep(1 / PIECES_A_SECOND)
            yield delta(content=text[start : start + size])

    def answer(handler) -> None:
        messages = server.requests.pop().body["messages"]
        asked = json.dumps([each for each in messages if each["role"] == "user"][-1])
        if JOB in asked:
            query = json.dumps({"query": f"ferry {len(messages)}"})
            search = {"name": "memory_search", "arguments": query}
            call = {"index": 0, "id": f"call_{len(messages)}", "function": search}
            handler.stream(paced(PARAGRAPH * 6, 5), [delta("tool_calls", tool_calls=[call])])
        else:
            text = next((REPLIES[name] for name in REPLIES if name in asked), PARAGRAPH)
            handler.stream(paced(text, 4 if "long" in asked else 2), [delta("stop")])

    with ProviderServer() as server:
        server.pages["/v1/chat/completions"] = answer
        print(server.base_url, flush=True)
        sys.stdin.read()


if __name__ == "__main__":
    _serve()
