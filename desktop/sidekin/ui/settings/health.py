"""The Health section of Settings: what `sidekin doctor` finds."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSystemTrayIcon, QWidget

from sidekin.ui.bridge import Bridge
from sidekin.ui.operation import Operation
from sidekin.ui.theme import icon
from sidekin.ui.widgets import STRETCH, Button, clear, column, frame, label, reveal, row
from sidekin.upkeep.doctor import Finding, tray_finding

_MARKS = {
    "ok": ("check-circle", "accent_hover"),
    "warning": ("info", "faint"),
    "problem": ("warning-circle", "#E5484D"),
}


class HealthSection(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._operation = Operation(bridge)
        self._lines = column(margins=(14, 12))
        self._card = frame(self._lines, "card")
        check = Button("Run a check", self._check)
        self.setLayout(column(row(check, STRETCH), self._operation, self._card, spacing=12))
        self._card.hide()

    def _check(self) -> None:
        self._card.hide()
        self._operation.run("Checking…", lambda assistant: assistant.doctor.examine(), self._show)

    def _show(self, findings: list[Finding]) -> None:
        clear(self._lines)
        for finding in (*findings, tray_finding(QSystemTrayIcon.isSystemTrayAvailable())):
            mark = QLabel(alignment=Qt.AlignmentFlag.AlignTop)
            mark.setPixmap(icon(*_MARKS[finding.status]).pixmap(18))
            mark.setAccessibleName(finding.status)
            mark.setFixedWidth(20)
            self._lines.addWidget(frame(row(mark, label(finding.detail))))
        self._card.show()
        reveal(self._card)
