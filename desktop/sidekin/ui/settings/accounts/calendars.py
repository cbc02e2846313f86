"""Calendars. Choosing the host says what to enter, and where to find it."""

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from sidekin.connectors.calendars.calendars import Calendars
from sidekin.connectors.calendars.presets import PRESETS, Access, Preset, clean_name, new_account
from sidekin.core.errors import SidekinError
from sidekin.home.accounts.calendar import CalendarAccount
from sidekin.ui.forms import Dropdown, Field
from sidekin.ui.session import Session
from sidekin.ui.settings.accounts.dialog import AccountDialog
from sidekin.ui.settings.accounts.section import AccountSection
from sidekin.ui.tabs import section
from sidekin.ui.widgets import label

_ABILITIES = {
    "caldav": "Sidekin can add and move events here, when you approve. The password is kept in "
    "your system keyring.",
    "ics": "Sidekin can read this calendar, but cannot add or move events in it. The address is "
    "kept in your system keyring.",
}


def calendars_section(session: Session) -> QWidget:
    return section(
        "Calendars",
        "Your events appear on the Calendar page. Sidekin can list them and find free time, "
        "and asks before it adds or moves one.",
        AccountSection(session, Calendars, lambda assistant: assistant.calendars, CalendarDialog),
    )


class CalendarDialog(AccountDialog[CalendarAccount]):
    def __init__(self, session: Session, editing: CalendarAccount | None, parent: QWidget) -> None:
        super().__init__(session, lambda assistant: assistant.calendars, editing, parent)
        self._editing = editing
        self._presets = [each for each in PRESETS if not editing or _fits(each, editing)]
        self._host = Dropdown(each.name for each in self._presets)
        self._advice, self._ability = label(kind="small"), label(kind="small")
        self._name = QLineEdit(editing.name if editing else "")
        self._address = QLineEdit()
        self._user = QLineEdit(editing.username if editing else "")
        self._password = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self._add_to = QLineEdit(editing.add_to if editing else "")
        self._add_to.setPlaceholderText("Optional. Press Test to see their names.")
        self._signs_in = QCheckBox("It needs a password")
        self._signs_in.setChecked(bool(editing and editing.username))
        host = Field("Where is it?", self._host)
        self._name_field = Field("Name", self._name)
        self._address_field = Field("Address", self._address)
        self._user_field = Field("User name", self._user)
        self._password_field = Field("Password", self._password)
        self._add_to_field = Field("Calendar for new events", self._add_to)
        self.lay_out(
            "Edit the calendar" if editing else "Add a calendar",
            *(host, self._advice, self._name_field, self._address_field, self._signs_in),
            *(self._user_field, self._password_field, self._add_to_field, self._ability),
            height=640,
        )
        host.setVisible(not editing)
        self._host.currentIndexChanged.connect(self._follow_host)
        self._signs_in.toggled.connect(self._follow_host)
        self._follow_host()

    @property
    def _preset(self) -> Preset:
        return self._presets[self._host.currentIndex()]

    def read(self) -> tuple[CalendarAccount, str] | None:
        editing, preset = self._editing, self._preset
        signs_in = not self._user_field.isHidden()
        typed = "" if preset.address else self._address.text().strip()
        user, password = self._user.text().strip() * signs_in, self._password.text() * signs_in
        field = self._name_field
        try:
            name = clean_name(self._name.text().strip() or self._name.placeholderText())
            field = self._address_field
            if editing and not typed:
                account = editing.model_copy(update={"name": name, "username": user})
                secret = Access("", password).secret
            else:
                address = typed or preset.address
                account, secret = new_account(name, preset.kind, address, user, password)
        except SidekinError as error:
            field.refuse(str(error))
            return None
        if signs_in and not user:
            self._user_field.refuse("Enter the user name.")
        elif signs_in and not password and (typed or not editing):
            self._password_field.refuse("Enter the password.")
        else:
            add_to = self._add_to.text().strip() * (preset.kind == "caldav")
            enabled = not editing or editing.enabled
            return account.model_copy(update={"add_to": add_to, "enabled": enabled}), secret
        return None

    def _follow_host(self) -> None:
        preset, editing = self._preset, self._editing
        is_caldav, is_other = preset.kind == "caldav", preset.name.startswith("Another")
        self._advice.setText(preset.advice)
        self._ability.setText(_ABILITIES[preset.kind])
        self._name.setPlaceholderText("My calendar" if is_other else preset.name)
        self._address.setPlaceholderText(
            f"Unchanged, on {editing.host}" if editing else preset.example
        )
        self._user.setPlaceholderText("Your mail address" if preset.address else "")
        hint = "" if is_other else "An app password, not your usual one"
        self._password.setPlaceholderText("Unchanged" if editing else hint)
        self._address_field.setVisible(not preset.address)
        self._signs_in.setVisible(may_sign_in := is_other and not is_caldav)
        for field in (self._user_field, self._password_field):
            field.setVisible(is_caldav or (may_sign_in and self._signs_in.isChecked()))
        self._add_to_field.setVisible(is_caldav)


def _fits(preset: Preset, account: CalendarAccount) -> bool:
    is_its_host = preset.address == f"https://{account.host}/"
    return preset.kind == account.kind and (is_its_host or preset.name.startswith("Another"))
