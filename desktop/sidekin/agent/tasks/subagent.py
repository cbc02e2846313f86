"""A sub-agent: one question, tools that only read, and a context of its own."""

from dataclasses import replace

from sidekin.agent.loop import Run
from sidekin.agent.speaker import Speaker
from sidekin.agent.transcript import Transcript, title_from
from sidekin.core.actions import Result
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Message, new_conversation_id

MOST_STEPS = 10


async def ask_sub_agent(parent: Run, question: str) -> Result:
    """Marks travel both ways: the question may be tainted, and so may the answer."""
    services, store = parent.services, parent.transcript.store
    transcript = Transcript(new_conversation_id(), services.records, lambda _: None)
    store.create_within(parent.transcript.id, transcript.id, title_from(question))
    asked = Message("relayed", question, sources=store.sources(parent.transcript.id))
    transcript.add(services.records.stamped(asked))
    speaker = Speaker(transcript, parent.speaker.engine, parent.speaker.profile, parent.budget)
    steps = iter(range(MOST_STEPS))

    def count_step() -> None:
        if next(steps, None) is None:
            raise SidekinError(f"The sub-agent found no answer in {MOST_STEPS} steps.")

    run = replace(parent, transcript=transcript, speaker=speaker)
    try:
        reply = await run.answer("sub-agent", services.toolbox.always["sub-agent"], count_step)
    finally:
        await services.pool.forget_conversation(transcript.id)
    return Result(reply.text if reply else "", store.sources(transcript.id))
