"""`sidekin ask`: one turn, and any task that it starts."""

import argparse
import sys

from sidekin.agent.drafts import Draft
from sidekin.agent.selection import ConsentNeededError
from sidekin.assistant import Assistant
from sidekin.cli.following import Following
from sidekin.cli.terminal import read_answer, read_draft
from sidekin.core.errors import SidekinError


async def ask(assistant: Assistant, arguments: argparse.Namespace) -> int:
    draft = await read_draft(assistant, arguments)
    following = Following(assistant, draft.conversation_id, as_json=arguments.json)
    try:
        await _choose_model(assistant, draft, agreed=False)
    except ConsentNeededError as question:
        if not sys.stdin.isatty():
            raise SidekinError(f"{question} With no terminal to ask, nothing was sent.") from None
        if await read_answer(f"{question} Go ahead? [y/N] ") not in ("y", "yes"):
            return 1
        await _choose_model(assistant, draft, agreed=True)
    return await following.until_rest(assistant.chat.send(draft))


async def _choose_model(assistant: Assistant, draft: Draft, *, agreed: bool) -> None:
    if stored := (await assistant.conversations.open(draft.conversation_id)).conversation:
        name = draft.profile or (await assistant.chat.profile(stored.id)).name
        await assistant.chat.switch_profile(stored.id, name, agreed=agreed)
