"""General settings: models, files, appearance and health."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from sidekin.assistant import Assistant
from sidekin.ui.forms import Field, NumberBox, Segments
from sidekin.ui.opening import open_path
from sidekin.ui.session import Session
from sidekin.ui.settings.form import SettingsForm
from sidekin.ui.settings.health import HealthSection
from sidekin.ui.settings.models import ModelsSection
from sidekin.ui.tabs import section
from sidekin.ui.widgets import STRETCH, Button, column, row

_THEMES = ("system", "light", "dark")


class GeneralSettings(SettingsForm):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "local")
        self._theme = Segments(["Follow the system", "Light", "Dark"])
        switches = {
            "read_while_typing": QCheckBox(
                "Read my message while I type, so the reply starts sooner"
            ),
            "use_gpu": QCheckBox("Use the graphics card, where this build supports it"),
        }
        numbers = {
            "unload_after_minutes": NumberBox(1, 1440, " min"),
            "cache_megabytes": NumberBox(0, 1_000_000, " MB"),
            "threads": NumberBox(0, 512, when_lowest="Automatic"),
        }
        names = ("Free memory when idle for", "Cache on disk", "Processor threads")
        files = row(
            Button("Run setup again", partial(session.wanted.emit, "setup")),
            Button("Open the folder", self._open_folder),
            STRETCH,
        )
        content = column(
            self._banner,
            section(
                "Models", "New chats use the default. Any chat can switch.", ModelsSection(session)
            ),
            section(
                "You and your assistant",
                "Your profile and its character are plain text files that you can edit.",
                files,
            ),
            section("Appearance", "Light or dark colours.", row(self._theme, STRETCH)),
            section(
                "Models on this computer",
                "The defaults suit most laptops.",
                *switches.values(),
                row(*map(Field, names, numbers.values()), spacing=16),
            ),
            section(
                "Health",
                "Try the model, the keyring and the files.",
                HealthSection(session.bridge),
            ),
            spacing=28,
        )
        self.setLayout(content)
        self._theme.chosen.connect(self._choose_theme)
        self._bind(switches, numbers)

    def _refresh(self) -> None:
        super()._refresh()
        self._theme.choose(_THEMES.index(self._session.settings.theme))

    def _choose_theme(self, index: int) -> None:
        self._change(lambda settings: settings.model_copy(update={"theme": _THEMES[index]}))

    def _open_folder(self) -> None:
        async def folder(assistant: Assistant) -> Path:
            return assistant.paths.agent_files

        self._session.bridge.call(self, folder, open_path)
