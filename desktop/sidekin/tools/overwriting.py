"""Asked to add to a file, a small model may write it whole with only the new line."""

import asyncio
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from sidekin.agent.repeats import unwrapped
from sidekin.agent.scope import Scope
from sidekin.computer.editing import diff
from sidekin.computer.reach import Place
from sidekin.computer.zones import SCRATCH_FOLDER, is_within
from sidekin.core.actions import Action, Effect
from sidekin.core.errors import SidekinError
from sidekin.documents.reading import LARGEST_BYTES, read_text
from sidekin.tools.places import as_meant, attached

_CAUTION = "It has not read this file, and most of what is in it now would be lost."


async def guarded(scope: Scope, place: Place, content: str, write: Action) -> Action:
    """The write, made to ask if it would drop most of a file that the model has not seen."""
    if write.effect is not Effect.UNDOABLE or not place.path.is_file():
        return write
    calls = [*_calls_on_files(scope)]

    def judge() -> Action:
        if _is_known(scope, place, calls):
            return write
        asking = replace(
            write, title=f"Replace {place.shown}", effect=Effect.REACHES_OUTSIDE, caution=_CAUTION
        )
        data = scope.services.reach.read_bytes(place, LARGEST_BYTES)
        try:
            before = read_text(place.path.name, data) if data.strip() else ""
        except SidekinError:  # A scan or a locked document: none of it can have been kept.
            return asking
        old, new = (Counter(re.findall(r"\w+", text.casefold())) for text in (before, content))
        if 2 * (old - new).total() <= old.total():
            return write
        if write.style == "diff":
            return asking
        return replace(asking, detail=diff(f"{before}\n", f"{content}\n"), style="diff")

    return await asyncio.to_thread(judge)


def _calls_on_files(scope: Scope) -> Iterator[tuple[str, str]]:
    """The tool and the path of each whole read or write that the model still has in view."""
    messages = scope.run.transcript.history().messages
    done = {each.answers_call for each in messages if each.state == "complete"}
    replies = [each for each in messages if each.tool_calls]
    for reply in replies:
        for call in (each for each in reply.tool_calls if each.id in done):
            name, arguments = unwrapped(call)
            path = str(arguments.get("path"))
            # What is read in the same reply comes too late for the text that it writes.
            is_read = name == "read_file" and reply is not replies[-1]
            is_read = is_read and not arguments.get("search") and not attached(scope, path)
            if is_read or name == "write_file":
                yield name, path


def _is_known(scope: Scope, place: Place, calls: list[tuple[str, str]]) -> bool:
    reach, used = scope.services.reach, set()
    for name, path in {*calls}:
        with suppress(SidekinError):
            if reach.locate(as_meant(scope, path)).path == place.path:
                used.add(name)
    if "read_file" in used or is_within(place.path, reach.locate(SCRATCH_FOLDER).path):
        return True
    # Each run of a job is a new conversation, and its report is from the run before.
    return bool(used or scope.run.errand) and scope.services.journal.touched(place.path)
