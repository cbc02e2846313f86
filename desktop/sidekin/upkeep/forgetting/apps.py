"""The data of apps. Records are the user's own work and stay. What is kept for Undo goes."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from sidekin.living_ui.layout import BACKUPS, BIN, DATA_FILE
from sidekin.upkeep.forgetting.phrase import Phrase

if TYPE_CHECKING:
    from sidekin.living_ui.store import Record

APP_COPY = re.compile(rf"workspace/living_ui/(?:{re.escape(BIN)}|[^/]+/{BACKUPS})/.*")
APP_DATA = re.compile(rf"workspace/living_ui/.+/{re.escape(DATA_FILE)}")


def search_app(path: Path, phrase: Phrase, *, removes: bool) -> tuple[bool, list[str]]:
    """Whether a record holds the phrase, and a text from each past change that does."""
    from sidekin.living_ui.store import open_store

    def holding(records: Iterable["Record | None"]) -> str | None:
        values = (
            v for each in records if each for v in (*each.values.values(), *each.aside.values())
        )
        texts = (str(value) for value in values if not isinstance(value, bool))
        return next(filter(phrase.holds, texts), None)

    with open_store(path, write=removes) as store:
        past = {c.id: holding(each for edit in c.edits for each in edit) for c in store.changes()}
        found = {change_id: text for change_id, text in past.items() if text}
        for change_id in found if removes else ():
            store.blank_change(change_id)
        if removes and phrase.holds(store.note("notice")):
            store.set_note("notice", "")
        is_held = bool(holding(store.everything())) or phrase.holds(store.note("spec"))
    return is_held, [*found.values()]
