"""Mailboxes. For a well-known host, the address and a password are all that is asked."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from sidekin.connectors.mail.mail import Mail
from sidekin.connectors.mail.presets import (
    PRESETS,
    advice_for,
    clean_address,
    new_account,
    preset_for,
)
from sidekin.core.errors import SidekinError
from sidekin.home.accounts.mail import MailAccount, MailServer, Security
from sidekin.ui.forms import Dropdown, Field
from sidekin.ui.session import Session
from sidekin.ui.settings.accounts.dialog import AccountDialog
from sidekin.ui.settings.accounts.section import AccountSection
from sidekin.ui.tabs import section
from sidekin.ui.widgets import column, frame, label

_SECURITY: dict[str, Security | None] = {
    "Automatic": None,
    "TLS": "tls",
    "STARTTLS": "starttls",
    "Unencrypted": "none",
}
_OTHER_HOST = "Another provider"


def mail_section(session: Session) -> QWidget:
    return section(
        "Mail",
        "Sidekin can list, search and read your mail, and draft replies. "
        "It shows you every message before it sends one.",
        AccountSection(session, Mail, lambda assistant: assistant.mail, MailDialog),
    )


class _ServerField(Field):
    def __init__(self, name: str, example: str, server: MailServer | None) -> None:
        self.address = QLineEdit(f"{server.host}:{server.port}" if server else "")
        self.address.setPlaceholderText(example)
        self._security = Dropdown(_SECURITY)
        self._security.setAccessibleName(f"Encryption of the {name.lower()}")
        self._security.setMinimumContentsLength(11)
        super().__init__(name, self.address, self._security)
        if server:
            self._security.setCurrentIndex([*_SECURITY.values()].index(server.security))

    def fill(self, address: str) -> None:
        self.address.setText(address)
        self._security.setCurrentIndex(0)

    @property
    def typed(self) -> tuple[str, Security | None]:
        return self.address.text(), _SECURITY[self._security.currentText()]


class MailDialog(AccountDialog[MailAccount]):
    def __init__(self, session: Session, editing: MailAccount | None, parent: QWidget) -> None:
        super().__init__(session, lambda assistant: assistant.mail, editing, parent)
        self._editing = editing
        self._preset = preset_for(editing.name if editing else "")
        self._address = QLineEdit(
            editing.name if editing else "", placeholderText="sam@example.org"
        )
        self._password = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self._password.setPlaceholderText("Unchanged" if editing else "")
        self._sender = QLineEdit(editing.sender_name if editing else "")
        self._user = QLineEdit(placeholderText="Same as the mail address")
        if editing and editing.username != editing.name:
            self._user.setText(editing.username)
        self._host = Dropdown([_OTHER_HOST, *(preset.name for preset in PRESETS)])
        self._imap = _ServerField(
            "Incoming server (IMAP)", "imap.example.org", editing.imap if editing else None
        )
        self._smtp = _ServerField(
            "Outgoing server (SMTP)", "smtp.example.org", editing.smtp if editing else None
        )
        self._address_field = Field("Mail address", self._address)
        self._password_field = Field("Password", self._password)
        self._advice = label(kind="small")  # It may name a page, which is to be copied.
        self._advice.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        servers = frame(
            column(
                Field("Provider", self._host),
                self._imap,
                self._smtp,
                Field("User name", self._user),
            )
        )
        self._show_servers = QCheckBox("Show the servers")
        self._show_servers.setAccessibleName("Show the servers")
        self._show_servers.toggled.connect(servers.setVisible)
        self.lay_out(
            "Edit the mailbox" if editing else "Add a mailbox",
            *(self._address_field, self._password_field, self._advice),
            Field("Your name, as recipients see it", self._sender),
            *(self._show_servers, servers),
            height=680,
        )
        servers.hide()
        self._show_servers.setChecked(bool(editing))
        self._address.textEdited.connect(self._follow_address)
        self._address.editingFinished.connect(self._ask_for_servers)
        self._host.textActivated.connect(self._use_host)
        self._advise(advice_for(self._address.text()))

    def read(self) -> tuple[MailAccount, str] | None:
        try:
            clean_address(self._address.text())
        except SidekinError:
            self._address_field.refuse("Enter an address like sam@example.org.")
            return None
        if not self._password.text() and not self._editing:
            self._password_field.refuse("Enter the password.")
            return None
        for server in (self._imap, self._smtp):
            if not server.address.text().strip():
                self._show_servers.setChecked(True)
                server.refuse("Choose the provider, or copy this from its help pages.")
                return None
        typed = (self._imap.typed, self._smtp.typed, self._user.text(), self._sender.text())
        account = new_account(self._address.text(), *typed)
        enabled = not self._editing or self._editing.enabled
        return account.model_copy(update={"enabled": enabled}), self._password.text()

    def _follow_address(self, address: str) -> None:
        """Typing on, from gmx.com to gmx.company.org, must not leave the other host's servers."""
        preset = preset_for(address)
        if preset != self._preset:
            self._preset = preset
            self._use_host(preset.name if preset else _OTHER_HOST)
        self._advise(advice_for(address))

    def _ask_for_servers(self) -> None:
        if "@" in self._address.text() and not self._imap.address.text():
            self._show_servers.setChecked(True)

    def _use_host(self, name: str) -> None:
        preset = next((each for each in PRESETS if each.name == name), None)
        self._host.setCurrentText(name)
        self._imap.fill(preset.imap if preset else "")
        self._smtp.fill(preset.smtp if preset else "")
        self._advise(preset.advice if preset else "")

    def _advise(self, advice: str) -> None:
        self._advice.setText(f"{advice} The password is kept in your system keyring.".strip())
