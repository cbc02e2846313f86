"""The frame of an account's form: Test, Save, and what to do without a keyring."""

from collections.abc import Callable
from typing import Generic

from PySide6.QtWidgets import QDialog, QWidget

from sidekin.assistant import Assistant
from sidekin.connectors.accounts import Accounts, Kept
from sidekin.core.errors import SidekinError
from sidekin.ui.operation import Operation
from sidekin.ui.session import Session
from sidekin.ui.widgets import STRETCH, Button, Part, column, frame, label, row, scrolling


class AccountDialog(QDialog, Generic[Kept]):
    def __init__(
        self,
        session: Session,
        keeper: Callable[[Assistant], Accounts[Kept]],
        editing: Kept | None,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self._keeper = keeper
        self._replacing = editing.name if editing else ""
        self._operation = Operation(session.bridge)
        self.finished.connect(self._operation.cancel)

    def read(self) -> tuple[Kept, str] | None:
        """The account and its secret, or None once a field says what is wrong with it."""
        raise NotImplementedError

    def lay_out(self, title: str, *parts: Part, height: int = 560) -> None:
        self.setWindowTitle(title)
        test, save = Button("Test", self._test), Button("Save", self._test_and_save, "primary")
        save.setDefault(True)
        for button in (test, save):
            self._operation.busy_changed.connect(button.setDisabled)
        content = column(label(title, "title"), *parts, STRETCH, spacing=12, margins=(24, 24))
        buttons = row(test, STRETCH, Button("Close", self.reject), save)
        footer = column(self._operation, buttons, spacing=12, margins=(24, 12))
        self.setLayout(column(scrolling(frame(content)), frame(footer, name="footer"), spacing=0))
        self.resize(600, height)

    def _test(self) -> None:
        self._try(lambda found: self._operation.tell(found, "success"), self._operation.fail)

    def _test_and_save(self) -> None:
        """A laptop may be offline, so an account that fails can still be kept."""
        self._try(
            lambda _: self._save(),
            lambda error: self._operation.fail(error, {"Save anyway": self._save}),
        )

    def _try(self, done: Callable[[str], None], failed: Callable[[SidekinError], None]) -> None:
        if entered := self._entered():
            keeper, replacing = self._keeper, self._replacing
            self._operation.run(
                "Testing…", lambda a: keeper(a).test(*entered, replacing), done, failed
            )

    def _save(self) -> None:
        if entered := self._entered():
            keeper, replacing = self._keeper, self._replacing
            self._operation.save_secret(
                lambda a, until_quit: keeper(a).save(*entered, replacing, until_quit=until_quit),
                self.accept,
            )

    def _entered(self) -> tuple[Kept, str] | None:
        try:
            return self.read()
        except SidekinError as error:
            self._operation.fail(error)
            return None
