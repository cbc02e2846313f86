"""The design tokens, in light and dark, and the icons drawn in them."""

import sys
from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from sidekin.home.paths import bundled

ICON_SIZE = 18


@dataclass(frozen=True)
class Colours:
    background: str
    surface: str
    raised: str
    hover: str
    selected: str
    bubble: str
    border: str
    border_strong: str
    text: str
    muted: str
    faint: str
    accent: str
    accent_hover: str
    accent_text: str
    accent_soft: str
    danger: str
    danger_soft: str
    alert: str
    alert_soft: str
    private: str
    private_text: str


LIGHT = Colours(
    background="#FFFFFF",
    surface="#F6F7F8",
    raised="#FFFFFF",
    hover="#EDEFF1",
    selected="#E6E9EC",
    bubble="#EEF1F3",
    border="#E4E7EA",
    border_strong="#D0D5DA",
    text="#1B1F23",
    muted="#5F6872",
    faint="#8A929B",
    accent="#0F766E",
    accent_hover="#0C655E",
    accent_text="#0F766E",
    accent_soft="#E0F2EF",
    danger="#B42318",
    danger_soft="#FDEFED",
    alert="#8A5300",
    alert_soft="#FDF1D8",
    private="#2E2A45",
    private_text="#EEEBFF",
)
DARK = Colours(
    background="#191B1E",
    surface="#131517",
    raised="#222529",
    hover="#2A2E33",
    selected="#2D3237",
    bubble="#2A2E33",
    border="#2B2F34",
    border_strong="#3D434A",
    text="#E8EAED",
    muted="#A0A8B1",
    faint="#78808A",
    accent="#0F8177",
    accent_hover="#12938A",
    accent_text="#4FD1C0",
    accent_soft="#16332F",
    danger="#FF9C91",
    danger_soft="#3A2220",
    alert="#F2C14E",
    alert_soft="#3A3018",
    private="#3D3666",
    private_text="#EEEBFF",
)


def colours() -> Colours:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def icon(name: str, colour: str = "muted") -> QIcon:
    """A Phosphor icon in one of the tokens' colours, or in a literal one."""
    now = colours()
    return _drawn(name, getattr(now, colour, colour), now.faint)


@cache
def _drawn(name: str, colour: str, disabled: str) -> QIcon:
    """An icon font and its library would cost a fifth of the app's memory."""
    drawing = (bundled("resources") / "icons" / "phosphor" / f"{name}.svg").read_text("utf-8")
    made = QIcon()
    scales = {1.0, 2.0, *(screen.devicePixelRatio() for screen in QApplication.screens())}
    for mode, fill in ((QIcon.Mode.Normal, colour), (QIcon.Mode.Disabled, disabled)):
        for size in {round(ICON_SIZE * scale) for scale in scales}:
            sized = drawing.replace(
                'fill="currentColor"', f'fill="{fill}" width="{size}" height="{size}"'
            )
            picture = QPixmap()
            picture.loadFromData(sized.encode())
            made.addPixmap(picture, mode)
    return made


def app_icon() -> QIcon:
    return QIcon(str(bundled("resources") / "icons" / "sidekin.svg"))


def fixed_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPixelSize(13)
    return font


class Theme(QObject):
    def __init__(self, app: QApplication) -> None:
        super().__init__(app)
        self._app = app
        self._choice = "system"
        self._applied: Colours | None = None
        app.setStyle("Fusion")
        font = app.font()
        if sys.platform == "linux":
            font.setFamilies(["Inter", *font.families()])
        font.setPixelSize(14)
        app.setFont(font)
        app.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def choose(self, choice: str) -> None:
        self._choice = choice
        self._apply()

    def _apply(self) -> None:
        system_is_dark = self._app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = system_is_dark if self._choice == "system" else self._choice == "dark"
        tokens = DARK if dark else LIGHT
        if tokens is self._applied:
            return
        self._applied = tokens
        palette = QPalette(QColor(tokens.raised), QColor(tokens.background))
        roles = QPalette.ColorRole
        for role, colour in {
            roles.Base: tokens.raised,
            roles.Text: tokens.text,
            roles.Link: tokens.accent_text,
            roles.Highlight: tokens.accent,
            roles.PlaceholderText: tokens.faint,
        }.items():
            palette.setColor(role, QColor(colour))
        # Given one sheet in place of another, Qt styles each widget again for every ancestor.
        self._app.setStyleSheet("")
        self._app.setPalette(palette)
        sheet = Template((bundled("resources") / "style.qss").read_text(encoding="utf-8"))
        icons = (bundled("resources") / "icons").as_posix()
        self._app.setStyleSheet(sheet.substitute(asdict(tokens), icons=icons))
