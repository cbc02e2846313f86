"""The real worker on a tiny real model, whose logits are pushed towards a given reply."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from sidekin.core.messages import Message
from sidekin.core.tools import Tool
from sidekin.models.local.calls.guided import Guided
from sidekin.models.local.calls.prompter import Prompter
from sidekin.models.local.packets import completed, request_packet
from sidekin.models.local.template import ChatTemplate
from sidekin.models.local.worker import Worker
from sidekin.models.protocol import Completed, Request
from tests.support.tiny_hybrid import CHATML, write_hybrid

END, FIRST_BYTE = 2, 3


def template_with_calls(call):
    return (
        "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}"
        "{% if loop.first %}{% for t in tools %}{{ t | tojson }}{% endfor %}{% endif %}"
        "{% for c in m.tool_calls %}{{ '\\n' if m.content or not loop.first }}"
        + call
        + "{% endfor %}<|im_end|>\n{% endfor %}{{ '<|im_start|>assistant\\n' }}"
    )


TEMPLATES = {
    "guided": CHATML,
    "json": template_with_calls(
        '<tool_call>\n{"name": "{{ c.function.name }}", '
        '"arguments": {{ c.function.arguments | tojson }}}\n</tool_call>'
    ),
    "function": template_with_calls(
        "<tool_call>\n<function={{ c.function.name }}>\n"
        "{% for key, value in c.function.arguments | items %}"
        "<parameter={{ key }}>\n{{ value }}\n</parameter>\n{% endfor %}</function>\n</tool_call>"
    ),
}


def make_tool(name, required=(), **properties):
    schema = {"type": "object", "properties": properties, "required": [*required]}
    return Tool(name, f"The tool {name}.", schema, plan=None)


def asking(*tools, text="Go.", **options):
    options = {"conversation_id": "chat", "max_reply_tokens": 600} | options
    return Request("Be brief.", (Message("user", text),), tools, **options)


@dataclass
class Outcome:
    chunks: list[str]
    completed: Completed

    @property
    def text(self):
        return "".join(self.chunks)


class Steered:
    def __init__(self, folder, template=CHATML, path=None):
        self._packets = []
        order = {
            "path": path or write_hybrid(folder / "tiny.gguf", template),
            "context_tokens": 8192,
            "threads": 1,
            "use_gpu": False,
            "cache": folder,
            "cache_bytes": 2**30,
        }
        self._worker = Worker(self, order)
        self.llama, self.cache = self._worker._llama, self._worker._cache
        if path:
            tokenize = partial(self.llama.tokenize, special=True)
            controls = self.llama.control_texts()
            chat_template = ChatTemplate(template, {}, controls, tokenize, None)
            self._worker._prompter = Prompter(chat_template, None, self.llama.learnt_tools)

    def send(self, packet):
        self._packets.append(packet)

    def prompt(self, request):
        return self._worker._prompter.prompt(request_packet(request))

    def spelling(self, tokens):
        return b"".join(map(self.llama.piece, tokens)).decode(errors="replace").replace("▁", " ")

    def reply(self, request, wish="", dice=None):
        """It says `wish` as far as it is let, and then stops, or rambles if it has dice."""
        self._packets.clear()
        self._worker._plain_prompt = []  # The same prompt may now be steered another way.
        self._worker.handle({"id": 1, "op": "reply", **request_packet(request)})
        job = self._worker._jobs.most_urgent()
        if job.reply.must_choose:  # The prompt has said the opener for it.
            plain = not wish.startswith(Guided.opener)
            wish = Guided.just_reply + wish if plain else wish.removeprefix(Guided.opener) or "r"
        asked = len(self.prompt(request).tokens)
        while not any("done" in packet for packet in self._packets):
            written = b"".join(map(self.llama.piece, job.tokens[asked:]))
            written = written.replace("▁".encode(), b" ")
            self._steer(wish.encode(), written, dice)
            self._worker.step()
        assert not [packet for packet in self._packets if "error" in packet]
        chunks = [packet["text"] for packet in self._packets if "text" in packet]
        return Outcome(chunks, completed(self._packets[-1]))

    def _steer(self, wish, written, dice):
        def evaluate(tokens, should_stop=None, guessed=0):
            finished = type(self.llama).evaluate(self.llama, tokens, should_stop, guessed)
            if guessed:
                push(self.llama.logits(-2), written)
            guess = b"".join(map(self.llama.piece, tokens[len(tokens) - guessed :]))
            push(self.llama.logits(), written + guess)
            return finished

        def push(logits, written):
            if dice:
                logits[:] = dice.normal(size=len(logits))
                logits[[FIRST_BYTE + byte for byte in b'"]})<\n\\']] += 1.5
            if wish.startswith(written) and wish != written:
                logits[self._first_token(wish[len(written) :])] = 200
            elif written.endswith((b"<", b"</")) or b"</" in written[-11:]:
                begun = written[written.rindex(b"<") :]
                logits[self._first_token(b"</parameter>"[len(begun) :] or b"\n")] = 50
            logits[END] = 100 if not dice or written.endswith((b")", b"call>")) else -np.inf

        self.llama.evaluate = evaluate

    def _first_token(self, wanted):
        if self.llama.vocabulary_size == FIRST_BYTE + 256:
            return FIRST_BYTE + wanted[0]
        return self.llama.tokenize(wanted.decode(), special=False)[0]
