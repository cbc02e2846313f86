"""A list of one kind of account, with a card for each."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Generic

from PySide6.QtWidgets import QCheckBox, QDialog, QFrame, QWidget

from sidekin.assistant import Assistant
from sidekin.connectors.accounts import Accounts, Kept
from sidekin.ui.banner import Banner
from sidekin.ui.operation import Operation
from sidekin.ui.session import Session
from sidekin.ui.widgets import STRETCH, Button, ElidedLabel, clear, column, present, row


class AccountSection(QWidget, Generic[Kept]):
    def __init__(
        self,
        session: Session,
        kind: type[Accounts[Kept]],
        keeper: Callable[[Assistant], Accounts[Kept]],
        dialog: Callable[[Session, Kept | None, QWidget], QDialog],
    ) -> None:
        super().__init__()
        self._session = session
        self._kind, self._keeper, self._dialog = kind, keeper, dialog
        self._shown: tuple[Kept, ...] | None = None
        self._cards = column()
        self._banner = Banner()
        self._add = Button(f"Add a {kind.noun}", partial(self._edit, None), icon_name="plus")
        self.setLayout(column(self._cards, self._banner, row(self._add, STRETCH)))
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        accounts = getattr(self._session.settings, self._kind.group)
        if accounts != self._shown:
            self._shown = accounts
            clear(self._cards)
            for account in accounts:
                self._cards.addWidget(self._card(account))
            self._add.setVisible(len(accounts) < self._kind.most)

    def _card(self, account: Kept) -> QFrame:
        name, keeper = account.name, self._keeper
        operation = Operation(self._session.bridge)

        def test() -> None:
            operation.run(
                "Testing…",
                lambda assistant: keeper(assistant).test(account, replacing=name),
                lambda found: operation.tell(found, "success"),
            )

        def ask_to_remove() -> None:
            remove = partial(self._change, lambda assistant: keeper(assistant).remove(name))
            operation.tell(
                f"Remove {name}? Its {self._kind.secret_noun} is deleted from this computer. "
                "Nothing changes on the server.",
                actions={"Remove": remove, "Keep": operation.hide},
            )

        switch = QCheckBox()
        switch.setChecked(account.enabled)
        switch.setAccessibleName(f"Use {name}")
        switch.clicked.connect(lambda on: self._change(lambda a: keeper(a).set_enabled(name, on)))
        title = column(
            ElidedLabel(name, "strong"), ElidedLabel(account.summary, "small"), spacing=2
        )
        buttons = [Button("Test", test), Button("Edit", partial(self._edit, account))]
        for button in buttons:
            button.setAccessibleName(f"{button.text()} {name}")
        remove = Button(f"Remove {name}", ask_to_remove, "icon", "trash")
        card = QFrame()
        card.setProperty("kind", "card")
        card.setLayout(column(row(switch, title, *buttons, remove), operation, margins=(14, 10)))
        return card

    def _edit(self, account: Kept | None) -> None:
        present(self._dialog(self._session, account, self))

    def _change(self, work: Callable[[Assistant], Awaitable[None]]) -> None:
        def failed(error: Exception) -> None:
            self._banner.fail(error)
            self._shown = None  # A switch must not stay where the failed click left it.
            self._refresh()

        self._banner.hide()
        self._session.bridge.call(self, work, failed=failed)
