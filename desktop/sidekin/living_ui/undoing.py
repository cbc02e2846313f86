"""What the Undo on a receipt needs to know about a change to an app, and the taking back of it."""

import hashlib
import json

from sidekin.core.actions import Reversal
from sidekin.core.errors import SidekinError
from sidekin.living_ui.app import App, State
from sidekin.living_ui.library import Library


def of_creation(app: App) -> Reversal:
    return _reversal(app)


def of_records(app: App, change_id: int) -> Reversal:
    return _reversal(app, change=change_id)


def of_spec(app: App, before: State, after: State) -> Reversal:
    return _reversal(app, spec=before.text, since=_digest(after.text))


def take_back(library: Library, name: str, before: str) -> None:
    app, known = library.app(name), json.loads(before)

    def earlier_spec(state: State) -> str:
        if _digest(state.text) != known["since"]:
            raise SidekinError("The app has been changed again since. Undo that first.")
        return str(known["spec"])

    if app.identity() != known["app"]:
        raise SidekinError(f"That app was deleted. The one now named {name} is another.")
    if "change" in known:
        with app.writing("user") as writing:
            writing.undo(known["change"])
    elif "spec" in known:
        app.change_spec(earlier_spec, "user")
    else:
        with app.reading() as (_, store):
            if store.counts():
                raise SidekinError("The app has items in it now. Delete it on the Apps page.")
        library.delete(name)


def _reversal(app: App, **known: object) -> Reversal:
    return Reversal("app", app.name, json.dumps({"app": app.identity(), **known}))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
