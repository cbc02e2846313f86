"""The Telegram bot: its token, pairing it with a phone, and how it is doing."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication, QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from sidekin.assistant import Assistant
from sidekin.connectors.telegram.api import bot_id, clean_api_address
from sidekin.connectors.telegram.bots import Bots, BotStatus, Invitation
from sidekin.core.errors import SidekinError
from sidekin.home.accounts.telegram import API_ADDRESS, Others, TelegramBot
from sidekin.telegram.preference import prefer_telegram, prefers_telegram
from sidekin.ui.banner import Banner
from sidekin.ui.forms import Field
from sidekin.ui.operation import Operation
from sidekin.ui.session import Session
from sidekin.ui.settings.accounts.dialog import AccountDialog
from sidekin.ui.settings.accounts.section import AccountSection
from sidekin.ui.tabs import section
from sidekin.ui.widgets import STRETCH, Button, column, frame, label, row

# A code's expiry is announced by nothing else.
_LOOK_AGAIN_MILLISECONDS = 20_000
_STEPS = (
    "1. In Telegram, write /newbot to @BotFather, and choose a name.\n"
    "2. Paste the token that it gives you, and save.\n"
    "3. Settings then offers a pairing code. Send it to your new bot."
)


def telegram_section(session: Session) -> QWidget:
    accounts = AccountSection(session, Bots, lambda assistant: assistant.bots, BotDialog)
    return section(
        "Telegram",
        "Write to Sidekin from your phone through a bot of your own, while Sidekin is "
        "running here. Telegram can read what is sent through it.",
        column(accounts, Pairing(session)),
    )


class BotDialog(AccountDialog[TelegramBot]):
    def __init__(self, session: Session, editing: TelegramBot | None, parent: QWidget) -> None:
        super().__init__(session, lambda assistant: assistant.bots, editing, parent)
        self._editing = editing
        self._token = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self._token.setPlaceholderText("Unchanged" if editing else "")
        self._token_field = Field("Token", self._token)
        self._address = QLineEdit(editing.api_address if editing else API_ADDRESS)
        self._address_field = Field("Bot API server", self._address)
        own_server = QCheckBox("Use a server of my own")
        own_server.setAccessibleName(own_server.text())
        self.lay_out(
            "Edit the Telegram bot" if editing else "Add a Telegram bot",
            *([] if editing else [label(_STEPS)]),
            self._token_field,
            label("The token is kept in your system keyring. Show it to nobody.", "small"),
            *(own_server, self._address_field),
            height=500,
        )
        own_server.setChecked(self._address.text() != API_ADDRESS)
        self._address_field.setVisible(own_server.isChecked())
        own_server.toggled.connect(self._use_own_server)

    def read(self) -> tuple[TelegramBot, str] | None:
        token, field = self._token.text().strip(), self._token_field
        try:
            if token or not self._editing:
                bot_id(token)
            field = self._address_field
            address = clean_api_address(self._address.text())
        except SidekinError as error:
            field.refuse(str(error))
            return None
        return (self._editing or TelegramBot()).model_copy(update={"api_address": address}), token

    def _use_own_server(self, is_own: bool) -> None:
        self._address_field.setVisible(is_own)
        if not is_own:
            self._address.setText(API_ADDRESS)


@dataclass(frozen=True)
class _State:
    status: BotStatus
    gets_notices: bool
    forwards_others: bool


class Pairing(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._bridge = session.bridge
        self._invitation: Invitation | None = None
        self._status, self._trouble = label(kind="strong"), Banner()
        self._operation = Operation(session.bridge)
        self._pair = Button("Get a pairing code", self._invite)
        self._unpair = Button("Unpair", self._ask_to_unpair)
        self._code, self._advice = label(kind="title"), label(kind="muted")
        self._code.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        links = (Button("Open in Telegram", self._open, "primary"), Button("Copy link", self._copy))
        self._invited = frame(column(self._code, self._advice, row(*links, STRETCH)))
        self._notices = QCheckBox("Send reminders, job results and their approvals to the phone")
        self._others = QCheckBox("Forward other people’s messages to me. They are never obeyed.")
        self._notices.clicked.connect(self._set_notices)
        self._others.clicked.connect(self._set_others)
        for box in (self._notices, self._others):
            box.setAccessibleName(box.text())
        top = row(self._status, self._pair, self._unpair)
        top.setStretchFactor(self._status, 1)
        parts = (top, self._trouble, self._invited, self._notices, self._others, self._operation)
        self._card = frame(column(*parts, margins=(14, 10)), "card")
        self.setLayout(column(self._card))
        self._card.hide()
        self._timer = QTimer(self, singleShot=True, interval=_LOOK_AGAIN_MILLISECONDS)
        self._timer.timeout.connect(self._refresh)
        session.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()  # USER.md may have been edited meanwhile.

    def _refresh(self) -> None:
        self._bridge.call(self, _fetch, self._show, self._operation.fail)

    def _show(self, shown: _State) -> None:
        status, is_paired = shown.status, shown.status.state == "paired"
        self._card.setVisible(status.state not in ("none", "off"))
        self._status.setText(status.text)
        self._trouble.tell(status.trouble, "failure")
        self._trouble.setVisible(bool(status.trouble))
        self._pair.setVisible(not is_paired)
        self._pair.show_text("New code" if status.state == "waiting" else "Get a pairing code")
        for part in (self._unpair, self._notices, self._others):
            part.setVisible(is_paired)
        self._notices.setChecked(shown.gets_notices)
        self._others.setChecked(shown.forwards_others)
        if status.state == "waiting":
            self._timer.start()
        else:
            self._invitation = None
        self._invited.setVisible(self._invitation is not None)

    def _invite(self) -> None:
        def show(invitation: Invitation) -> None:
            self._invitation = invitation
            self._code.setText(invitation.code)
            self._advice.setText(
                f"On your phone, send this code to @{invitation.username} in Telegram. "
                "Whoever sends it first can use your assistant."
            )
            self._refresh()

        self._operation.run("Asking Telegram…", lambda a: a.bots.invite(a.now()), show)

    def _open(self) -> None:
        if self._invitation:
            QDesktopServices.openUrl(QUrl(self._invitation.link))

    def _copy(self) -> None:
        if self._invitation:
            QGuiApplication.clipboard().setText(self._invitation.link)

    def _ask_to_unpair(self) -> None:
        unpair = partial(self._operation.run, "Unpairing…", lambda a: a.bots.unpair(), self._done)
        self._operation.tell(
            "Unpair this phone? The bot then obeys nobody, and sends nothing more.",
            actions={"Unpair now": unpair, "Keep": self._operation.hide},
        )

    def _set_notices(self, is_on: bool) -> None:
        async def change(assistant: Assistant) -> None:
            prefer_telegram(assistant.files, is_on)
            await assistant.scheduler.notice_changes()

        self._bridge.call(self, change, self._done, self._failed)

    def _set_others(self, is_on: bool) -> None:
        others: Others = "forward" if is_on else "ignore"
        self._bridge.call(self, lambda a: a.bots.set_others(others), self._done, self._failed)

    def _done(self, _: None) -> None:
        self._refresh()

    def _failed(self, error: SidekinError) -> None:
        self._operation.fail(error)
        self._refresh()


async def _fetch(assistant: Assistant) -> _State:
    return _State(
        assistant.bots.status(assistant.now()),
        prefers_telegram(assistant.files),
        any(bot.others == "forward" for bot in assistant.bots.all()),
    )
