"""The Settings page."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from sidekin.ui.session import Session
from sidekin.ui.settings.general import GeneralSettings
from sidekin.ui.settings.permissions import PermissionSettings
from sidekin.ui.settings.schedule import ScheduleSettings
from sidekin.ui.settings.servers import ServersSection
from sidekin.ui.settings.skills import SkillsSection
from sidekin.ui.settings.usage import UsageSettings
from sidekin.ui.tabs import TabbedPage, section

if TYPE_CHECKING:
    from sidekin.ui.settings.data import DataSettings

_SKILLS = "Ways to do a job. Type one's name in a chat, or let your assistant choose."
_SERVERS = "Programs and services that give your assistant more to work with."


class SettingsPage(TabbedPage):
    def __init__(self, session: Session) -> None:
        self._data = cache(lambda: _data(session))
        self._schedule = cache(lambda: ScheduleSettings(session))
        tabs: dict[str, Callable[[], QWidget]] = {
            "General": lambda: GeneralSettings(session),
            "Accounts": lambda: _accounts(session),
            "Desktop": lambda: _desktop(session),
            "Schedule": self._schedule,
            "Usage": lambda: UsageSettings(session, self._show_caps),
            "Permissions": lambda: PermissionSettings(session),
            "Skills": lambda: section("Skills", _SKILLS, SkillsSection(session)),
            "Connected tools": lambda: section(
                "Connected tools (MCP)", _SERVERS, ServersSection(session)
            ),
            "Your data": lambda: self._data(),
        }
        super().__init__("Settings", tabs)

    def show_tab(self, name: str) -> None:
        """Or "consolidation", which is far down on its tab."""
        super().show_tab("Schedule" if name == "consolidation" else name)
        if name == "consolidation":
            self._schedule().show_consolidation()

    def _show_caps(self) -> None:
        self.show_tab("Schedule")
        self._schedule().show_caps()

    def ask_to_reset(self) -> None:
        self.show_tab("Your data")
        self._data().ask_to_reset()


# These three take as long to import as all the rest, so each waits until it is chosen.
def _accounts(session: Session) -> QWidget:
    from sidekin.ui.settings.accounts.page import accounts_page

    return accounts_page(session)


def _desktop(session: Session) -> QWidget:
    from sidekin.ui.settings.desktop import DesktopSettings

    return DesktopSettings(session)


def _data(session: Session) -> "DataSettings":
    from sidekin.ui.settings.data import DataSettings

    return DataSettings(session)
