"""The process that runs a local model, advancing the most urgent job a batch or token at a time.

Packets from the parent have an `op` and an `id`. Each is answered by any number of packets with
that id, the last of which has `done` or `error`.
"""

import os
import queue
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.models.local.cache import Cache
from sidekin.models.local.calls.prompter import Prompter
from sidekin.models.local.child import Packet, Parent
from sidekin.models.local.jobs import Job, Jobs, Urgency
from sidekin.models.local.llama import Llama
from sidekin.models.local.reply import Reply
from sidekin.models.local.snapshots import Snapshots, remove_chat_snapshots
from sidekin.models.local.template import ChatTemplate

# Fewer tokens than this are read before a progress bar could be.
PROGRESS_FROM_TOKENS = 96
# Room for the word with which a guided model chooses to just reply.
CHOICE_TOKENS = 8
# Smaller models answer half of all small talk with a call, and examples do not help them.
FEWEST_PARAMETERS_TO_GUIDE = 500_000_000
NEXT_WORDS = 500
_URGENCY = {"prefix": Urgency.PREFIX, "typing": Urgency.DRAFT, "paused": Urgency.DRAFT}


def prompter_for(llama: Llama, learnt_tools: Collection[str]) -> Prompter:
    template = partial(
        ChatTemplate,
        named_tokens=llama.named_tokens(),
        control_texts=llama.control_texts(),
        tokenize=partial(llama.tokenize, special=True),
        opening_token=llama.opening_token,
    )
    if for_tools := llama.chat_template(b"tool_use"):
        with suppress(SidekinError):  # The model is still of use without it.
            return Prompter(template(llama.chat_template()), template(for_tools), learnt_tools)
    return Prompter(template(llama.chat_template()), None, learnt_tools)


class Worker:
    def __init__(self, parent: Parent, order: Packet) -> None:
        self._parent = parent
        self._llama = llama = Llama(
            Path(order["path"]), order["context_tokens"], order["threads"], order["use_gpu"]
        )
        self._prompter = prompter_for(llama, llama.learnt_tools)
        self._folder = Path(order["cache"])
        self._cache = Cache(llama, Snapshots(self._folder, llama.identity, order["cache_bytes"]))
        self._jobs = Jobs()
        self._plain_prompt: list[int] = []
        """The last prompt at which the model chose to just reply."""
        self._asked: list[int] = []
        """The last prompt that a reply was asked for."""
        self.context_tokens = llama.context_tokens
        self.uses_tools = (
            self._prompter.knows_tools or llama.parameters >= FEWEST_PARAMETERS_TO_GUIDE
        )

    def handle(self, packet: Packet) -> None:
        """On the listening thread, so that it is heard while the model is busy."""
        try:
            match packet["op"]:
                case "count":
                    tokens = (self._llama.tokenize(text, special=False) for text in packet["texts"])
                    self._send(packet["id"], done=True, counts=[*map(len, tokens)])
                case "render":
                    self._send(packet["id"], done=True, text=self._prompter.text(packet))
                case "describe":
                    text = self._prompter.describe(packet["tools"])
                    self._send(packet["id"], done=True, text=text)
                case "prepare" | "reply":
                    self._add_job(packet)
                case "cancel":
                    self._jobs.cancel(lambda job: job.id == packet["id"])
                case "forget":
                    self._jobs.cancel(lambda job: job.conversation == packet["conversation"])
                    self._jobs.add_chore(partial(self._forget, packet["conversation"]))
                case "close":
                    self._jobs.cancel(lambda job: True)
                    self._jobs.add_chore(self._close)
        except SidekinError as error:
            self._send(packet["id"], error=str(error))

    def step(self) -> None:
        work = self._jobs.take()
        if self._cache.drop_if_wiped():  # What waits to be read ahead is from before, too.
            self._jobs.cancel(lambda job: not job.most_reply_tokens)
        if not isinstance(work, Job):
            work()
        elif work.cancelled:
            self._finish(work)
        else:
            try:
                self._advance(work)
            except SidekinError as error:
                self._send(work.id, error=str(error))
                work.cancelled = True

    def _add_job(self, packet: Packet) -> None:
        prompt = self._prompter.prompt(packet)
        if len(prompt.tokens) + CHOICE_TOKENS >= self.context_tokens:
            self._send(packet["id"], error="", context_tokens=self.context_tokens)
            return
        readiness = packet.get("readiness", "")
        end = {"prefix": prompt.prefix_end, "typing": prompt.content_end}.get(readiness)
        urgency = _URGENCY.get(
            readiness, Urgency.BACKGROUND if packet["background"] else Urgency.CHAT
        )
        room = self.context_tokens - len(prompt.tokens) - CHOICE_TOKENS
        most = 0 if readiness else min(packet["max_reply_tokens"], room)
        job = Job(packet["id"], urgency, packet["conversation"], prompt, prompt.tokens[:end], most)
        job.foresees = readiness == "typing"
        if end is None:  # A finished draft makes its choice too, so that Enter need not wait.
            dialect = self._prompter.dialect(packet["tools"])
            job.reply = Reply(self._llama, dialect, packet, is_retry=prompt.tokens == self._asked)
        if most:
            self._asked = prompt.tokens
        self._jobs.add(job)

    def _advance(self, job: Job) -> None:
        cache = self._cache
        if job.reply and job.reply.must_choose and job.tokens == self._plain_prompt:
            self._go_plain(job, job.reply)
        if job.reply and job.reply_tokens > 0 and cache.tokens == job.tokens[:-1]:
            cache.append(job.prompt, job.tokens[-1], job.reply.adapter_strength)
        # Going back a token costs a recurrent model more than foresight saves.
        sample = job.reply is not None or (job.foresees and self._llama.can_rewind)
        cache.seek(job.conversation, job.prompt, job.tokens, sample=sample)
        if job.cached_tokens is None:
            job.cached_tokens = len(cache.tokens)
        if len(cache.tokens) < len(job.tokens):
            unread = len(job.tokens) - job.cached_tokens
            in_prompt = len(cache.tokens) < len(job.prompt.tokens)
            if job.most_reply_tokens and in_prompt and unread >= PROGRESS_FROM_TOKENS:
                self._send(job.id, progress=max(len(cache.tokens) - job.cached_tokens, 0) / unread)
            self._read(job)
        elif job.reply and job.reply.must_choose and job.reply.chooses_plain():
            self._go_plain(job, job.reply)
        elif job.reply and job.most_reply_tokens:
            self._write(job, job.reply)
        else:
            self._finish(job)

    def _read(self, job: Job) -> None:
        """Most messages get a plain reply, so its first tokens are read in with the prompt."""
        cache, reply, stops = self._cache, job.reply, partial(self._should_stop, job)
        guess = reply.plain_tokens() if reply and reply.must_choose else []
        if not (reply and guess and cache.can_guess(job.prompt, job.tokens + guess)):
            cache.read_batch(job.prompt, job.tokens, stops)
        elif cache.read_with_guess(
            job.prompt, job.tokens, guess, reply.chooses_plain, partial(stops, job.tokens)
        ):
            self._go_plain(job, reply)

    def _go_plain(self, job: Job, reply: Reply) -> None:
        reply.go_plain()
        self._plain_prompt = job.prompt.tokens
        job.tokens = job.prompt.tokens + reply.plain_tokens()
        job.prompt = replace(job.prompt, tokens=job.tokens)

    def _should_stop(self, job: Job, afterwards: list[int]) -> bool:
        """A batch that the next job needs anyway is finished, whoever it was begun for."""
        successor = self._jobs.most_urgent()
        if successor is job:
            return False
        return successor is None or successor.tokens[: len(afterwards)] != afterwards

    def _write(self, job: Job, reply: Reply) -> None:
        if job.reply_tokens == 0 and job.prompt.opens_thinking:
            self._send(job.id, text="<think>")
        self._cache.mark_sent(job.prompt)
        tokens, text = reply.write()
        job.tokens = [*job.tokens, *tokens[: job.most_reply_tokens - job.reply_tokens]]
        if text:
            self._send(job.id, text=text)
        if reply.ended or job.reply_tokens >= job.most_reply_tokens:
            self._finish(job)

    def _finish(self, job: Job) -> None:
        self._jobs.remove(job)
        if job.reply:
            job.reply.close()
        self._send(
            job.id,
            done=True,
            cancelled=job.cancelled,
            usage=[len(job.prompt.tokens), job.reply_tokens, job.cached_tokens],
            hit_length_limit=job.reply_tokens >= job.most_reply_tokens,
            calls=job.reply.calls() if job.reply else [],
            next_words=self._next_words(job) if job.foresees else [],
        )

    def _next_words(self, job: Job) -> list[str]:
        if job.cancelled or not self._cache.holds(job.tokens):
            return []
        pieces = map(self._llama.piece, self._llama.likeliest(NEXT_WORDS))
        return [piece.decode(errors="replace") for piece in pieces]

    def _forget(self, conversation: str) -> None:
        self._cache.forget(conversation)
        remove_chat_snapshots(self._folder, conversation)  # One may have been saved meanwhile.

    def _close(self) -> None:
        self._cache.save_conversation()
        os._exit(0)

    def _send(self, request_id: int, **fields: object) -> None:
        self._parent.send({"id": request_id, **fields})


def serve(parent: Parent) -> None:
    """The first packet says what to load, and the parent sends no other until it is answered."""
    orders: queue.SimpleQueue[Packet] = queue.SimpleQueue()
    worker: Worker | None = None
    parent.listen(lambda packet: worker.handle(packet) if worker else orders.put(packet))
    try:
        worker = Worker(parent, orders.get())
    except SidekinError as error:
        parent.send({"error": str(error)})
        return
    parent.send({"context_tokens": worker.context_tokens, "uses_tools": worker.uses_tools})
    while True:
        worker.step()
