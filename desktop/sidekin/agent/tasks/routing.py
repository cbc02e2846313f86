"""Whether a message is meant for one of its chat's open tasks. If in doubt, it is not."""

import re
import textwrap

from sidekin.agent.asides import decide
from sidekin.agent.loop import Run
from sidekin.context.registry import fill_prompt
from sidekin.core.cards import Task
from sidekin.core.messages import Message

# "Yes" and "OK" are left out, since a report may end with a question.
_ACCEPTANCE = re.compile(r"(i )?(accept(ed)?|approved?|looks good)( it)?(,? thanks?( you)?)?\W*")
_STATES = {"running": "It is running.", "question": "It asked:", "review": "It reported:"}


async def route(run: Run, message: Message) -> bool:
    """True if a task took the message."""
    tasks = run.services.tasks
    store = run.transcript.store
    candidates = [t for t in tasks.open_in(run.chat_id) if not store.is_cut_off(t.chat_id, t.id)]
    in_review = [task for task in candidates if task.status == "review"]
    if len(in_review) == 1 and _ACCEPTANCE.fullmatch(message.text.strip().casefold()):
        await tasks.accept(in_review[0].id)
        _acknowledge(run, f"“{in_review[0].title}” is accepted and closed.")
        return True
    if not candidates or not message.text.strip():
        return False

    run.speaker.status("Seeing whether this is for a task")
    listed = "\n".join(f"{number}. {_describe(task)}" for number, task in enumerate(candidates, 1))
    choice = await decide(
        run,
        fill_prompt("ROUTE_TO_SESSION_PROMPT"),
        f"Open tasks:\n{listed}\nThe new message: {message.text[:2000]}",
        task={"enum": [*range(len(candidates) + 1)]},
    )
    numbered = {str(number): task for number, task in enumerate(candidates, 1)}
    task = numbered.get(str(choice.get("task")))
    if not task or not tasks.board.get(task.id).is_open:  # It may have been stopped meanwhile.
        return False
    attached = [f"(Attached: {each.name})" for each in message.attachments]
    _acknowledge(run, f"I passed that on to the task “{task.title}”.")
    await tasks.pass_on(task.id, "\n".join([message.text, *attached]))
    return True


def _describe(task: Task) -> str:
    said = textwrap.shorten(task.summary, 300) if task.status != "running" else ""
    return f"{textwrap.shorten(task.instruction, 200)} {_STATES[task.status]} {said}".strip()


def _acknowledge(run: Run, text: str) -> None:
    """In the assistant's turn, or the chat's model would later take the message for unanswered."""
    run.transcript.add(Message("assistant", text))
