"""What is said in a trial, and a model that answers it. Each thing has a mark of its own."""

import json
import re
from datetime import datetime

from tests.support.provider_server import ProviderServer

JOB = "rounds"
JOB_INSTRUCTION = "Do the hourly rounds."
ROUNDS_FILE = "rounds.txt"
EDITED_FILE = "AGENTS.md"
MARK = re.compile(r"\bzq\d+x\d+\b")
# Long enough that many appends cross into a new block of the disk, where one can be cut short.
_PADDING = "which is rather old and stands in the far corner of the shed " * 8


def sentence(mark):
    return f"I own a thing called {mark} {_PADDING}by the door"


def document(mark):
    return f"# {mark}\n\n{f'- {_PADDING}.{chr(10)}' * 20}\nThe end.\n"


def request(kind, mark):
    return sentence(mark) if kind == "fact" else f"Please save the {kind} {mark}"


def answer(mark):
    return f"That is all for {mark} then."


def _call(kind, mark):
    return {
        "file": ("write_file", {"path": f"{mark}.txt", "content": document(mark)}),
        "reminder": ("remind", {"text": mark, "when": "in 90 minutes"}),
        "to-do": ("add_todo", {"title": mark}),
        "memory": ("remember", {"fact": sentence(mark)}),
    }[kind]


class ScriptedModel(ProviderServer):
    """Its answer follows from the request alone, so it does not matter where a life was cut off."""

    def __init__(self, report):
        super().__init__()
        self._report = report

    def _answer(self, handler, received):
        if not received.body:
            return handler.send(404, {})
        text, calls = self._reply_to(received.body["messages"], "tools" in received.body)
        return self._scripted(text, calls=calls)(handler)

    def _reply_to(self, messages, has_tools):
        last = max(index for index, each in enumerate(messages) if each["role"] == "user")
        said, is_first = str(messages[last]["content"]), last == len(messages) - 1
        if said.startswith("Memories:"):
            return _consolidated(said.partition("\nMessages:\n")[2]), ()
        if not has_tools:
            return json.dumps({"action_sets": ["files"]}), ()
        if JOB_INSTRUCTION in str(messages):
            return self._do_rounds(messages, is_first)
        mark = max(MARK.findall(said), key=_order)  # Older ones may have been recalled.
        asked = re.search(rf"Please save the (\S+) {mark}", said)
        return ("", [_call(asked[1], mark)]) if asked and is_first else (answer(mark), ())

    def _do_rounds(self, messages, is_first):
        if not is_first:
            return "STATUS: completed\nSUMMARY: All is well.", ()
        # The job is hourly, so the hour at which the model is told to begin names the slot.
        told = re.search(r"\d+ \w+ \d{4}, \d\d(?=:)", messages[1]["content"])[0]
        slot = f"{datetime.strptime(f'{told} Z', '%d %B %Y, %H %z'):%Y-%m-%d %H}"
        self._report("ran", slot=slot)
        return "", [("edit_file", {"path": ROUNDS_FILE, "new": f"{slot}\n"})]


def _order(mark):
    return [int(number) for number in re.findall(r"\d+", mark)]


def _consolidated(numbered):
    facts = re.findall(r"^(\d+)\. I own a thing called (\w+)", numbered, re.MULTILINE)
    changes = [{"message": int(n), "action": "add", "fact": sentence(mark)} for n, mark in facts]
    return json.dumps({"changes": changes})
