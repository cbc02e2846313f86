"""What the agent may do unasked, where it searches, and how much one job may spend."""

from functools import partial

from PySide6.QtWidgets import QLineEdit

from sidekin.core.errors import SidekinError
from sidekin.ui.forms import Field, NumberBox
from sidekin.ui.session import Session
from sidekin.ui.settings.form import SettingsForm
from sidekin.ui.settings.grants import GrantsSection
from sidekin.ui.tabs import section
from sidekin.ui.widgets import STRETCH, Button, column, row
from sidekin.web.search import engine_name


class PermissionSettings(SettingsForm):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "agent")
        self._address = QLineEdit(placeholderText="Optional, such as http://localhost:8080")
        self._address.editingFinished.connect(self._save_address)
        self._search = Field("Your own SearXNG server", self._address)
        numbers = {
            "most_steps": NumberBox(1, 1000),
            "most_tokens": NumberBox(1000, 100_000_000),
            "most_minutes": NumberBox(1, 1440, " min"),
            "command_seconds": NumberBox(1, 3600, " s"),
        }
        names = ("Steps", "Tokens", "Time", "One command")
        fields = [*map(Field, names, numbers.values())]
        ask_more = Button("Run setup again", partial(session.wanted.emit, "setup"))
        content = column(
            self._banner,
            section(
                "Allowed without asking",
                "Folders that it may read, and connected tools that it may use. Background work "
                "has none of these.",
                GrantsSection(session.bridge),
            ),
            section(
                "When it asks",
                "Always before it sends anything, runs a command or changes a file outside its "
                "workspace. Setup lets you add more.",
                row(ask_more, STRETCH),
            ),
            section(
                "Web search",
                f"Searches go to {engine_name()}, unless you name a server.",
                self._search,
            ),
            section(
                "Limits",
                "A reply or task that reaches one of these is stopped.",
                row(*fields[:2], spacing=16),
                row(*fields[2:], spacing=16),
            ),
            spacing=28,
        )
        self.setLayout(content)
        self._bind({}, numbers)

    def _refresh(self) -> None:
        super()._refresh()
        if not self._address.isModified():
            self._address.setText(self._session.settings.agent.search_address)

    def _save_address(self) -> None:
        if self._address.isModified():
            address = self._address.text().strip()
            try:
                engine_name(address)
            except SidekinError as error:
                self._search.refuse(str(error), focus=False)
            else:
                self._address.setModified(False)
                self._set("search_address", address)
