"""The Settings page. A change is saved as it is made."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QWidget

from sidekin.assistant import Assistant
from sidekin.home.settings import Settings
from sidekin.ui.banner import Banner
from sidekin.ui.forms import Field, NumberBox, Segments
from sidekin.ui.operation import Operation
from sidekin.ui.session import Session
from sidekin.ui.settings.health import HealthSection
from sidekin.ui.settings.models import ModelsSection
from sidekin.ui.settings.servers import ServersSection
from sidekin.ui.settings.skills import SkillsSection
from sidekin.ui.widgets import (
    STRETCH,
    Button,
    Part,
    centred,
    column,
    frame,
    label,
    reveal,
    row,
    scrolling,
)

_THEMES = ("system", "light", "dark")


def _section(title: str, description: str, *parts: Part) -> QWidget:
    return frame(
        column(
            column(label(title, "heading"), label(description, "muted"), spacing=2),
            *parts,
            spacing=12,
        )
    )


class SettingsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._banner = Banner()
        self._files = Operation(session.bridge)
        self._theme = Segments(["Follow the system", "Light", "Dark"])
        self._switches = {
            "read_while_typing": QCheckBox(
                "Read my message while I type, so the reply starts sooner"
            ),
            "use_gpu": QCheckBox("Use the graphics card, where this build supports it"),
        }
        self._numbers = {
            "unload_after_minutes": NumberBox(1, 1440, " min"),
            "cache_megabytes": NumberBox(0, 1_000_000, " MB"),
            "threads": NumberBox(0, 512, when_lowest="Automatic"),
        }
        names = ("Free memory when idle for", "Cache on disk", "Processor threads")
        files = row(
            Button("Run setup again", partial(session.wanted.emit, "setup")),
            Button("Open the folder", self._open_folder),
            Button("Reset…", self.ask_to_reset),
            STRETCH,
        )
        content = column(
            label("Settings", "title"),
            self._banner,
            _section(
                "Models", "New chats use the default. Any chat can switch.", ModelsSection(session)
            ),
            _section(
                "You and your assistant",
                "Your profile and its character are plain text files that you can edit.",
                *(files, self._files),
            ),
            _section(
                "Skills",
                "Ways to do a job. Type one's name in a chat, or let your assistant choose.",
                SkillsSection(session),
            ),
            _section(
                "Connected tools (MCP)",
                "Programs and services that give your assistant more to work with.",
                ServersSection(session),
            ),
            _section("Appearance", "Light or dark colours.", row(self._theme, STRETCH)),
            _section(
                "Models on this computer",
                "The defaults suit most laptops.",
                *self._switches.values(),
                row(*map(Field, names, self._numbers.values()), spacing=16),
            ),
            _section(
                "Health",
                "Try the model, the keyring and the files.",
                HealthSection(session.bridge),
            ),
            STRETCH,
            spacing=28,
        )
        self.setLayout(column(scrolling(centred(frame(content), 680, margins=(32, 28)))))
        self._theme.chosen.connect(self._choose_theme)
        for name, switch in self._switches.items():
            switch.setAccessibleName(switch.text())
            switch.toggled.connect(partial(self._set_local, name))
        for name, number in self._numbers.items():
            number.valueChanged.connect(partial(self._set_local, name))
        session.changed.connect(self._refresh)
        self._refresh()

    def ask_to_reset(self) -> None:
        def reset() -> None:
            self._files.run(
                "Resetting…",
                lambda assistant: assistant.reset(),
                lambda backup: self._files.tell(
                    f"Done. What was there is in {backup}",
                    "success",
                    {"Run setup": partial(self._session.wanted.emit, "setup")},
                ),
            )

        self._files.tell(
            "Reset puts your profile, the assistant's character, rules, memory and logs back to "
            "how they began, after making a backup. Chats, models, keys and the workspace stay.",
            actions={"Back up and reset": reset, "Leave them": self._files.hide},
        )
        reveal(self._files)

    def _refresh(self) -> None:
        settings = self._session.settings
        self._theme.choose(_THEMES.index(settings.theme))
        for name, switch in self._switches.items():
            with QSignalBlocker(switch):
                switch.setChecked(getattr(settings.local, name))
        for name, number in self._numbers.items():
            with QSignalBlocker(number):
                if not number.hasFocus():
                    number.setValue(round(getattr(settings.local, name)))

    def _change(self, change: Callable[[Settings], Settings]) -> None:
        self._banner.hide()
        self._session.bridge.call(
            self, lambda a: a.change_settings(change), failed=self._banner.fail
        )

    def _choose_theme(self, index: int) -> None:
        self._change(lambda settings: settings.model_copy(update={"theme": _THEMES[index]}))

    def _set_local(self, name: str, value: object) -> None:
        def change(settings: Settings) -> Settings:
            return settings.model_copy(
                update={"local": settings.local.model_copy(update={name: value})}
            )

        self._change(change)

    def _open_folder(self) -> None:
        async def folder(assistant: Assistant) -> str:
            return str(assistant.paths.agent_files)

        self._session.bridge.call(
            self, folder, lambda path: QDesktopServices.openUrl(QUrl.fromLocalFile(path))
        )
