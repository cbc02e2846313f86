"""Chat: sending, stopping and redoing, with at most one run in each conversation."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from sidekin.agent.approvals.receipts import is_empty_claim
from sidekin.agent.asides import aside
from sidekin.agent.attachments import MOST_ATTACHMENTS
from sidekin.agent.budget import Budget
from sidekin.agent.diary import note_conversation
from sidekin.agent.drafts import Draft, Drafts
from sidekin.agent.loop import Run
from sidekin.agent.offer import chat_tools
from sidekin.agent.runner import Runner, Work
from sidekin.agent.services import Services
from sidekin.agent.tasks.choice import check_known
from sidekin.agent.tasks.routing import route
from sidekin.agent.transcript import Transcript, removable, title_from
from sidekin.context.inspection import Inspection, inspect
from sidekin.context.registry import fill_prompt
from sidekin.core import events
from sidekin.core.cards import Task, TaskMode
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Message, new_conversation_id
from sidekin.home.settings import LocalProfile, Profile

LONGEST_MESSAGE = 2_000_000
LONGEST_TO_ENHANCE = 4000


@dataclass(frozen=True)
class AsTask:
    """The user has decided that a message is a task, so the chat's model is not asked."""

    mode: TaskMode = "simple"
    skill: str | None = None
    action_sets: Sequence[str] = ()


class Chat:
    def __init__(self, services: Services, runner: Runner) -> None:
        self.drafts = Drafts(services)
        self.private_ids: set[str] = set()
        """The private chats begun in this process."""
        self.stop, self.wait = runner.stop, runner.wait
        self._services = services
        self._store = services.records.store
        self._selection = services.selection
        self._runner = runner
        self._emit = services.emit

    async def send(self, draft: Draft, *, replacing: int = 0, task: AsTask | None = None) -> None:
        """Returns once the message is stored. If it raises, nothing was, so keep the draft.

        With `replacing`, that message and all after it give way to this one.
        """
        conversation_id = draft.conversation_id
        profile = self._selection.profile(conversation_id, draft.profile)
        _check(draft, profile)
        task = task or self._skill_command(draft.text)
        if task:
            check_known(self._services, task.skill, task.action_sets)
        with self._services.claims.take(conversation_id) as held:
            with self._store.transaction():
                message, replaced = self._write(draft, profile, replacing)
            claim = held.pop_all()  # After the commit, which may fail.
        if replaced:
            self._emit(events.MessagesRemoved(conversation_id, replaced))
        self._emit(events.MessageAdded(conversation_id, message))
        work = partial(self._start_task, task) if task else self._route_or_answer
        await self._start(conversation_id, claim, lambda run: work(message, run))

    async def regenerate(self, conversation_id: str) -> None:
        """Answer the last message again. This is also Retry."""

        async def work(run: Run) -> None:
            (asked,) = self._store.messages(conversation_id, last=1, role="user")
            replies = [each for each in run.transcript.turn() if each.role == "assistant"]
            if replies and not replies[-1].profile:
                raise SidekinError("That message went to a task. Its card lets you steer it.")
            run.transcript.reopen_last_turn()
            if replies:
                await self._answer(run)
            elif task := self._skill_command(asked.text):
                await self._start_task(task, asked, run)
            else:
                await self._route_or_answer(asked, run)

        await self._resume(conversation_id, work)

    async def compact(self, conversation_id: str) -> None:
        profile = self._selection.profile(conversation_id)
        tools = chat_tools(self._services, profile)
        await self._resume(conversation_id, lambda run: run.speaker.summarise(tools))

    async def enhance(self, draft: Draft) -> str:
        """The draft's text, reworded into a clearer request by the model that it is meant for."""
        if not 0 < len(draft.text.strip()) <= LONGEST_TO_ENHANCE:
            raise SidekinError(f"Write a request of up to {LONGEST_TO_ENHANCE:,} characters first.")
        profile = self._selection.profile(draft.conversation_id, draft.profile)
        if self._store.find(draft.conversation_id):
            self._selection.switch(draft.conversation_id, profile.name)
        self.drafts.cancel()
        prompt = fill_prompt("PROMPT_ENHANCE_REASONING_PROMPT")
        engine = await self._selection.engine(profile)
        budget, request = Budget(self._services, profile), draft.text.strip()
        reply = await aside(
            self._services.pool, engine, budget, prompt, f'Rewrite this request: "{request}"'
        )
        if not reply.text or not reply.is_whole:
            raise SidekinError("The model gave no better wording, so yours is as it was.")
        return re.sub(r"^(\w+ )?request: *", "", reply.text, flags=re.IGNORECASE).strip('"“” \n')

    async def profile(self, conversation_id: str) -> Profile:
        """The one that its next reply will use."""
        return self._selection.profile(conversation_id)

    async def switch_profile(
        self, conversation_id: str, name: str, *, agreed: bool = False
    ) -> None:
        """For a stored conversation. Raises ConsentNeededError if it would leave the machine."""
        chat, profile = self._store.get(conversation_id), self._selection.profile("", name)
        if chat.is_private and name != chat.profile and not profile.on_this_machine:
            raise SidekinError("A private chat is never moved to a model online. Start a new one.")
        self._selection.switch(conversation_id, name, agreed=agreed)
        self._emit(events.ConversationsChanged())

    async def preview(self, draft: Draft) -> Inspection:
        """The request that sending the draft would make."""
        profile = self._selection.profile(draft.conversation_id, draft.profile)
        engine = await self._selection.engine(profile)
        return await inspect(engine, await self.drafts.context(engine, draft), profile.name)

    async def last_sent(self, conversation_id: str) -> Inspection | None:
        body = self._store.last_request(conversation_id)
        return Inspection.model_validate_json(body) if body else None

    def _write(
        self, draft: Draft, profile: Profile, replacing: int
    ) -> tuple[Message, tuple[int, ...]]:
        """The stored message, and the ids of those that gave way to it."""
        conversation_id = draft.conversation_id
        is_new = not self._store.find(conversation_id)
        if is_new:
            title = title_from(draft.text.strip() or draft.attachments[0].name)
            self._store.create(conversation_id, title, profile.name, private=draft.is_private)
            self.private_ids.update([conversation_id] * draft.is_private)
        self._selection.switch(conversation_id, profile.name, agreed=is_new)
        later = self._store.messages(conversation_id, after=replacing - 1) if replacing else ()
        self._store.remove(replaced := removable(later))
        if replacing:
            self._store.remove_summaries_from(conversation_id, replacing)
        transcript = Transcript(conversation_id, self._services.records, self._emit)
        return transcript.write(self.drafts.take(draft)), replaced

    def _skill_command(self, text: str) -> AsTask | None:
        named = re.match(r"/(\S+)", text.strip())
        skill = named and self._services.skills.find(named[1].lower())
        return AsTask(skill=skill.name) if skill else None

    async def _resume(self, conversation_id: str, work: Work) -> None:
        if not self._store.find(conversation_id):
            raise SidekinError("Nothing has been said in this chat yet.")
        self._selection.switch(conversation_id, self._selection.profile(conversation_id).name)
        await self._start(conversation_id, self._services.claims.take(conversation_id), work)

    async def _start(self, conversation_id: str, claim: ExitStack, work: Work) -> None:
        def ended(outcome: events.Outcome, cause: str) -> None:
            if outcome != "failed":  # Retry may still want what is there.
                self._services.scratch.clear(conversation_id)
            note_conversation(self._services, conversation_id)

        await self._runner.start(conversation_id, claim, work, ended)
        self._emit(events.ConversationsChanged())

    async def _start_task(self, task: AsTask, message: Message, run: Run) -> None:
        await self._services.tasks.start(
            run.chat_id, message.text, task.mode, skill=task.skill, sets=task.action_sets
        )
        run.transcript.add(Message("assistant", "I have started on that."))

    async def _route_or_answer(self, message: Message, run: Run) -> None:
        if not await route(run, message):
            await self._answer(run)

    async def _answer(self, run: Run) -> None:
        profile = self._selection.profile(run.chat_id)
        await self._recall(run, profile)
        reply = await run.answer("conversation", chat_tools(self._services, profile))
        turn = run.transcript.turn()
        if is_empty_claim(turn):
            run.transcript.notice("Nothing was saved, set or sent in this reply.")
        # A memory has its own entry, and a copy in the history would outlast its Undo.
        if reply and any(call.name != "remember" for each in turn for call in each.tool_calls):
            self._write_history(run, reply)

    async def _recall(self, run: Run, profile: Profile) -> None:
        """Once for a message."""
        is_past = any(each.recalled or each.role == "assistant" for each in run.transcript.turn())
        if not is_past and (recalled := await self.drafts.recall_for(run.transcript, profile)):
            run.transcript.add(recalled)

    def _write_history(self, run: Run, reply: Message) -> None:
        """Using an everyday tool is a simple task, though one too small for a card."""
        (asked,) = self._store.messages(run.chat_id, last=1, role="user")
        self._services.tasks.board.write_history(
            Task(
                *(new_conversation_id(), run.chat_id, title_from(asked.text), asked.text, "simple"),
                created=asked.created or self._services.records.clock(),
                status="completed",
                summary=reply.text,
            )
        )


def _check(draft: Draft, profile: Profile) -> None:
    if not draft.text.strip() and not draft.attachments:
        raise SidekinError("There is nothing to send.")
    if len(draft.text) > LONGEST_MESSAGE:
        raise SidekinError(f"A message can have up to {LONGEST_MESSAGE:,} characters.")
    if len(draft.attachments) > MOST_ATTACHMENTS:
        raise SidekinError(f"A message can have up to {MOST_ATTACHMENTS} attachments.")
    if isinstance(profile, LocalProfile) and any(each.is_image for each in draft.attachments):
        raise SidekinError(f"{profile.name} cannot see images. Remove it, or switch model.")
