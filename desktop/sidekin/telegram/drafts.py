"""The owner's messages as a draft. Only what they typed is their word: the rest is attached."""

import asyncio
from collections.abc import Sequence

from sidekin.agent.attachments import LARGEST_BYTES, make_attachment
from sidekin.agent.drafts import Draft
from sidekin.connectors.telegram.api import BotApi
from sidekin.connectors.telegram.objects import File, Incoming
from sidekin.core.errors import SidekinError
from sidekin.core.messages import Attachment
from sidekin.core.wording import shorten, size_in_words, visible


def belongs_with(first: Incoming, later: Incoming) -> bool:
    """An album, or forwarded messages and the comment ahead of them, arrive one by one."""
    if later.media_group_id and later.media_group_id == first.media_group_id:
        return True
    return bool(later.written_by) and later.date - first.date <= 1


async def draft_from(messages: Sequence[Incoming], chat_id: str, api: BotApi) -> Draft:
    said, attachments = [], []
    for message in messages:
        if (quoted := message.reply_to_message) and quoted.words:
            attachments.append(_as_file("The message replied to", quoted.words))
        if not message.written_by:
            said.append(message.words)
        elif message.words:
            name = f"Forwarded message {len(attachments) + 1}"
            attachments.append(_as_file(name, f"From: {message.written_by}\n\n{message.words}"))
        if message.file:
            attachments.append(await _download(message.file, api))
    return Draft(chat_id, "\n".join(filter(None, said)), tuple(attachments))


def _as_file(name: str, text: str) -> Attachment:
    return Attachment(f"{name}.txt", "text/plain", text.encode(), text)


async def _download(file: File, api: BotApi) -> Attachment:
    stem, dot, ending = visible(file.file_name).replace("/", "_").rpartition(".")
    name = f"{shorten(stem, 100)}{dot}{shorten(ending, 100)}"
    if file.file_size > LARGEST_BYTES:
        raise SidekinError(f"{name} is too large. A bot can get {size_in_words(LARGEST_BYTES)}.")
    return await asyncio.to_thread(make_attachment, name, await api.download(file.file_id))
