"""What an open page is told: the app as it is, and then each change, whoever made it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.home.files import AgentFiles
from sidekin.home.formats.living_ui import LIVING_UI_FILE
from sidekin.living_ui.app import App
from sidekin.living_ui.layout import DATA_FILE, SPEC_FILE
from sidekin.living_ui.look import global_choices, look
from sidekin.living_ui.store import MOST_RECORDS, Change, to_json

LOOK_EVERY_SECONDS = 0.15
MOST_CHANGES_REPLAYED = 200


def change_body(change: Change) -> dict[str, Any]:
    deleted = [{"id": each.id, "collection": each.collection} for each in change.deleted]
    return {"change": change.id, "by": change.writer, "saved": change.saved, "deleted": deleted}


class Feed:
    def __init__(self, app: App, files: AgentFiles, frame_key: str) -> None:
        self._app, self._files, self._frame_key = app, files, frame_key
        self.is_closing = False

    def description(self) -> dict[str, Any]:
        state = self._app.state()
        spec = state.spec.model_dump(mode="json", exclude={"design": True})
        for view in spec["views"]:
            html = view.pop("html")
            # The address changes with the text, so that the page knows to load it again.
            address = f"/{self._frame_key}/{view['name']}?{hash(html):x}"
            view["frame"] = address if html else None
        return {
            "name": self._app.name,
            "spec": spec,
            "style": look(global_choices(self._files), state.spec.design),
            "problem": state.problem,
            "notice": state.notice,
            "most_records": MOST_RECORDS,
        }

    async def events(self, since: int | None) -> AsyncIterator[str]:
        """Looking at a few files is the one way that also sees what other processes do."""
        told: dict[str, Any] = {}
        seen = None
        yield "retry: 1000\n\n"
        while not self.is_closing:
            if seen != (stamps := await asyncio.to_thread(self._stamps)):
                seen = stamps
                try:
                    events, since = await asyncio.to_thread(self._news, told, since)
                except SidekinError as error:
                    yield _event("gone", {"error": str(error)})
                    return
                for event in events:
                    yield event
            await asyncio.sleep(LOOK_EVERY_SECONDS)

    def _news(self, told: dict[str, Any], since: int | None) -> tuple[list[str], int]:
        events, description = [], self.description()
        if description != told:
            told.update(description)
            events.append(_event("app", description))
        with self._app.reading() as (_, store):
            latest = store.latest_change()
            numbers = range((latest if since is None else since) + 1, latest + 1)
            changes = [store.change(number) for number in numbers[:MOST_CHANGES_REPLAYED]]
        replayable = [change for change in changes if change and change.edits]
        if len(replayable) < len(numbers) or (since or 0) > latest:
            return [*events, _event("reload", {"change": latest}, latest)], latest
        events += [_event("records", change_body(each), each.id) for each in replayable]
        return events, latest

    def _stamps(self) -> list[object]:
        folder = self._app.folder
        watched = (folder / SPEC_FILE, folder / DATA_FILE, self._files.path(LIVING_UI_FILE))
        stamps = [_stamp(path) for path in watched]
        # Two commits can fall within one tick of the file's time.
        with suppress(SidekinError):
            stamps.append(self._app.latest_change())
        return stamps


def _stamp(path: Path) -> object:
    with suppress(OSError):
        found = path.stat()
        return found.st_ino, found.st_mtime_ns, found.st_size
    return None


def _event(name: str, body: dict[str, Any], number: int | None = None) -> str:
    numbered = "" if number is None else f"id: {number}\n"
    return f"event: {name}\n{numbered}data: {to_json(body)}\n\n"
