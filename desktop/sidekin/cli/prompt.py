"""`sidekin prompt`: the exact request, with tokens per section. No model is asked anything."""

import argparse

from sidekin.assistant import Assistant
from sidekin.cli.terminal import latest_conversation, printable, read_draft
from sidekin.core.errors import SidekinError


async def prompt(assistant: Assistant, arguments: argparse.Namespace) -> int:
    if arguments.last:
        inspection = await assistant.chat.last_sent(await latest_conversation(assistant) or "")
        if inspection is None:
            raise SidekinError("Nothing has been sent yet.")
    else:
        inspection = await assistant.chat.preview(await read_draft(assistant, arguments))
    if arguments.json:
        print(inspection.model_dump_json())
        return 0
    print(printable(inspection.exact_request), end="\n\n")
    print(f"{'Section':<16}{'Tokens':>8}")
    for section in inspection.sections:
        print(f"{section.name:<16}{section.tokens:>8,}")
    estimated = " (estimated)" if inspection.estimated else ""
    print(f"{'Total':<16}{inspection.tokens:>8,} of {inspection.context_tokens:,}{estimated}")
    for notice in inspection.notices:
        print(printable(notice))
    return 0
