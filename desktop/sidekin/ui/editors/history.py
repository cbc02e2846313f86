"""The History tab: earlier versions, what going back to one would change, and Restore."""

from collections.abc import Callable

from PySide6.QtGui import QColor, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit, QWidget

from sidekin.core.errors import SidekinError
from sidekin.core.wording import counted
from sidekin.home.formats.reconcile import Change, DiffLine
from sidekin.ui.bridge import Bridge, Call
from sidekin.ui.forms import Dropdown
from sidekin.ui.theme import colours, fixed_font
from sidekin.ui.widgets import Button, column, label, row
from sidekin.upkeep.editing import Version

CONTEXT_LINES = 2
MOST_LINES = 2000
LONGEST_LINE = 2000


class HistoryView(QWidget):
    def __init__(self, bridge: Bridge, name: str, restore: Callable[[Version | None], object]):
        super().__init__()
        self._bridge, self._name, self._text = bridge, name, ""
        self._versions: list[Version | None] = []
        self._comparing: Call | None = None
        self._choice, self._summary, self._diff = Dropdown(), label(kind="muted"), DiffView()
        self._choice.setAccessibleName("Version")
        self._choice.activated.connect(self._compare)
        self._restore = Button(
            "Restore this version", lambda: restore(self._versions[self._choice.currentIndex()])
        )
        self._restore.setEnabled(False)
        top = row(self._choice, self._restore)
        top.setStretchFactor(self._choice, 1)
        self.setLayout(column(top, self._summary, self._diff))

    def show_text(self, text: str) -> None:
        """The saved text, with which the versions are compared."""
        self._text = text
        self._bridge.call(self, lambda a: a.editing.history(self._name), self._list, self._fail)

    def _list(self, versions: list[Version]) -> None:
        if [*versions, None] != self._versions:
            self._versions = [*versions, None]
            self._choice.clear()
            for version in versions:
                when = version.replaced
                self._choice.addItem(f"Before {when:%a} {when.day} {when:%b %Y, %H:%M:%S}")
            self._choice.addItem("The template that it began as")
        self._compare()

    def _compare(self) -> None:
        name, text, version = self._name, self._text, self._versions[self._choice.currentIndex()]
        if self._comparing:
            self._comparing.cancel()
        self._comparing = self._bridge.call(
            self, lambda a: a.editing.compare(name, text, version), self._show, self._fail
        )

    def _show(self, lines: list[DiffLine]) -> None:
        back = sum(line.change is Change.ADDED for line in lines)
        gone = sum(line.change is Change.REMOVED for line in lines)
        effects = [f"brings back {counted(back, 'line')} (+)"] if back else []
        effects += [f"removes {counted(gone, 'line')} (−)"] if gone else []
        summary = f"Restoring it {' and '.join(effects)}." if effects else "It is the same as now."
        if len(self._versions) == 1:
            summary += " Each time the file is saved, the version before is kept here."
        self._summary.setText(summary)
        self._restore.setEnabled(bool(back or gone))
        self._diff.show_lines(lines)

    def _fail(self, error: SidekinError) -> None:
        self._summary.setText(str(error))
        self._restore.setEnabled(bool(self._versions))
        self._diff.clear()


class DiffView(QTextEdit):
    """The changed lines, each marked by a sign as well as a colour, with a little around them."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setObjectName("diff")
        self.setAccessibleName("Differences")
        self.setFont(fixed_font())
        self.document().setDocumentMargin(8)

    def show_lines(self, lines: list[DiffLine]) -> None:
        tokens = colours()
        looks = {
            Change.SAME: (" ", tokens.muted, "transparent"),
            Change.ADDED: ("+", tokens.accent_text, tokens.accent_soft),
            Change.REMOVED: ("−", tokens.danger, tokens.danger_soft),
        }
        changed = (index for index, line in enumerate(lines) if line.change is not Change.SAME)
        near = {n for at in changed for n in range(at - CONTEXT_LINES, at + CONTEXT_LINES + 1)}
        shown = [index for index in range(len(lines)) if index in near or not near]
        rows: list[tuple[str, str, str]] = []
        for position, index in enumerate(shown[:MOST_LINES]):
            if position and index != shown[position - 1] + 1:
                rows.append(("  ⋯", tokens.faint, "transparent"))
            sign, ink, fill = looks[lines[index].change]
            rows.append((f"{sign} {lines[index].text[:LONGEST_LINE]}", ink, fill))
        if len(shown) > MOST_LINES:
            rows.append(("  ⋯ The rest is not shown.", tokens.faint, "transparent"))
        self._write(rows)

    def _write(self, rows: list[tuple[str, str, str]]) -> None:
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for position, (text, ink, fill) in enumerate(rows):
            block, letters = QTextBlockFormat(), QTextCharFormat()
            block.setBackground(QColor(fill))
            letters.setForeground(QColor(ink))
            if position:
                cursor.insertBlock()
            cursor.setBlockFormat(block)
            cursor.insertText(text, letters)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
