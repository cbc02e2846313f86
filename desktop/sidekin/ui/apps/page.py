"""The Apps page: the user's apps, and the ways to get a new one."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QLineEdit, QWidget

from sidekin.agent.drafts import Draft
from sidekin.core.errors import SidekinError
from sidekin.core.events import AppsChanged, Event
from sidekin.core.messages import new_conversation_id
from sidekin.core.wording import counted
from sidekin.living_ui.layout import DAYS_KEPT, HasScriptError
from sidekin.ui.apps.cards import app_card, starter_card
from sidekin.ui.apps.opening import open_app
from sidekin.ui.file_dialogs import (
    DOWNLOADS,
    ZIP_FILES,
    ask_for_file,
    ask_where_to_save,
)
from sidekin.ui.forms import Field
from sidekin.ui.opening import open_path
from sidekin.ui.operation import Operation
from sidekin.ui.session import Session
from sidekin.ui.tabs import PAGE_WIDTH, page_body, section
from sidekin.ui.widgets import (
    STRETCH,
    Action,
    Button,
    centred,
    clear,
    column,
    frame,
    label,
    row,
)
from sidekin.upkeep.app_summary import AppSummary

_STARTERS = {
    "todo": ("To-do list", "Due dates and priorities", "list-checks"),
    "kanban": ("Project board", "Cards, from To do to Done", "kanban"),
    "habits": ("Habits", "Check in, and see them add up", "repeat"),
    "expenses": ("Expenses", "By month and by category", "wallet"),
    "contacts": ("Contacts", "People, and when you last spoke", "address-book"),
}
_PURPOSE = (
    "You have no apps yet. An app is a small tracker, list or board that opens in your browser. "
    "You work in it, or ask in a chat, and both of you see the same items."
)


class AppsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: list[AppSummary] | None = None
        self._operation = Operation(session.bridge)
        self._rows = column()
        self._idea = QLineEdit(placeholderText="A tracker for the books I read, with a rating")
        self._idea.returnPressed.connect(self._describe)
        self._wish = Field("Describe it", self._idea, Button("Make it", self._describe, "primary"))
        self._import = Button("Import", self._choose_zip, icon_name="archive")

        starters = QGridLayout()
        starters.setSpacing(8)
        for number, (name, (title, about, icon)) in enumerate(_STARTERS.items()):
            card = starter_card(title, about, icon, partial(self._start, name, title))
            starters.addWidget(card, *divmod(number, 2))
        ready_made = column(label("Or take a starter", "field"), starters, spacing=6)
        about = "Whichever way you begin, you can ask for changes in a chat."
        new = section("New app", about, self._wish, ready_made)
        heading = row(label("Apps", "title"), STRETCH, self._import)
        top = centred(frame(column(heading, self._operation, spacing=12)), PAGE_WIDTH, (32, 0))
        self.setLayout(column(28, top, page_body(self._rows, new), spacing=0))
        session.bridge.happened.connect(self._handle)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:  # Back from the browser, perhaps.
            self._load()
        return super().event(event)

    def _handle(self, event: Event) -> None:
        if isinstance(event, AppsChanged):
            self._load()

    def _load(self) -> None:
        if self.isVisible():
            bridge = self._session.bridge
            bridge.call(self, lambda a: a.apps.summaries(), self._draw, self._operation.fail)

    def _draw(self, apps: list[AppSummary]) -> None:
        if apps == self._shown:
            return
        self._shown = apps
        clear(self._rows)
        controls: list[QWidget] = [self._import]
        for app in apps:
            card = app_card(app, partial(self._open, app.name), self._commands(app))
            self._rows.addWidget(card)
            controls += card.findChildren(QAbstractButton)
        for pair in pairwise(controls):  # Qt would reach new widgets last.
            self.setTabOrder(*pair)
        if not apps:
            self._rows.addWidget(frame(column(label(_PURPOSE, "muted"), margins=(16, 14)), "info"))

    def _commands(self, app: AppSummary) -> dict[str, Action]:
        exports: dict[str, Action] = {"Export as a zip…": partial(self._export, app, "")}
        for name, title in app.collections.items():
            exports[f"Export {title} as CSV…"] = partial(self._export, app, name)
        return (exports if app.views else {}) | {
            "Show its folder": partial(open_path, Path(app.folder)),
            "Delete": partial(self._delete, app),
        }

    def _open(self, name: str) -> None:
        self._operation.hide()
        open_app(self._session.bridge, self, name, self._operation.fail)

    def _offer_to_open(self, text: str) -> Callable[[str], None]:
        return lambda name: self._operation.tell(
            text, "success", {"Open it": partial(self._open, name)}
        )

    def _start(self, starter: str, title: str) -> None:
        done = self._offer_to_open(f"{title} is ready.")
        self._operation.run(
            "Making it…", lambda a: a.apps.create(title, starter, numbered=True), done
        )

    def _describe(self) -> None:
        def sent(_: object) -> None:
            self._idea.clear()
            self._session.wanted.emit(f"chat:{draft.conversation_id}")

        if not (idea := self._idea.text().strip()):
            self._wish.refuse("Say what you want to keep track of.")
            return
        draft = Draft(new_conversation_id(), f"Make me an app: {idea}")
        self._session.bridge.call(self, lambda a: a.chat.send(draft), sent, self._operation.fail)

    def _delete(self, app: AppSummary) -> None:
        def undo(kept: Path) -> None:
            done = self._offer_to_open(f"{app.title} is back.")
            self._operation.run("Restoring…", lambda a: a.apps.restore(kept), done)

        def deleted(kept: Path) -> None:
            items = f", with its {counted(app.records, 'item')}" if app.records else ""
            text = f"Deleted {app.title}{items}. A copy is kept for {DAYS_KEPT} days."
            self._operation.tell(text, actions={"Undo": partial(undo, kept)})

        self._operation.run("Deleting…", lambda a: a.apps.delete(app.name), deleted)

    def _export(self, app: AppSummary, collection: str) -> None:
        def save(target: Path) -> None:
            show = {"Show in folder": partial(open_path, target.parent)}
            self._operation.run(
                "Exporting…",
                lambda a: a.apps.export(app.name, target, collection),
                lambda _: self._operation.tell(f"Exported to {target.name}.", "success", show),
            )

        suffix = "csv" if collection else "zip"
        kinds, name = f"{suffix.upper()} files (*.{suffix})", f"{collection or app.name}.{suffix}"
        ask_where_to_save(self, f"Export {app.title}", DOWNLOADS, kinds, name, save)

    def _choose_zip(self) -> None:
        ask_for_file(self, "Import an app", DOWNLOADS, ZIP_FILES, self._bring_in)

    def _bring_in(self, source: Path, allow_script: bool = False) -> None:
        def failed(error: SidekinError) -> None:
            if isinstance(error, HasScriptError):
                anyway = partial(self._bring_in, source, True)
                answers: dict[str, Action] = {"Import it": anyway, "Cancel": self._operation.hide}
                self._operation.tell(f"{error} Import it only if you trust it.", actions=answers)
            else:
                self._operation.tell(f"Nothing was imported. {error}", "failure")

        self._operation.run(
            "Importing…",
            lambda a: a.apps.bring_in(source, allow_script=allow_script),
            self._offer_to_open(f"Imported {source.name}."),
            failed,
        )
