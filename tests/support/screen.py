"""Finds widgets as a person would, by their names and text."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QTextEdit

from tests.support.waiting import PATIENCE_SECONDS

PATIENCE_MILLISECONDS = 1000 * PATIENCE_SECONDS


class Screen:
    def __init__(self, qtbot, session):
        self.qtbot, self.session = qtbot, session

    def until(self, condition):
        """Returns the value that was true, since the core's thread may have moved on."""
        values = []

        def holds():
            values[:] = [condition()]
            return bool(values[0])

        self.qtbot.waitUntil(holds, timeout=PATIENCE_MILLISECONDS)
        return values.pop()

    def core(self, work):
        results = []
        self.session.bridge.call(self.session, work, results.append, results.append)
        (result,) = self.until(lambda: results)
        if isinstance(result, Exception):
            raise result
        return result

    def show(self, window):
        window.show()
        window.activateWindow()
        self.until(window.isActiveWindow)
        return window

    def visible(self, name=None):
        shown = (widget for widget in QApplication.allWidgets() if widget.isVisible())
        return [widget for widget in shown if name in (None, widget.accessibleName())]

    def find(self, name):
        return self.until(lambda: [each for each in self.visible(name) if each.isEnabled()])[0]

    def click(self, name):
        self.find(name).click()

    def text(self):
        return "\n".join(
            widget.text() if isinstance(widget, QLabel) else widget.toPlainText()
            for widget in self.visible()
            if isinstance(widget, QLabel | QTextEdit)
        )

    def sees(self, text):
        """Events are delivered in slices, so those that came with the text are waited for too."""
        self.until(lambda: text in self.text())
        self.until(lambda: not self.session.bridge._has_any_due())

    def say(self, text):
        editor = self.find("Message")
        editor.setPlainText(text)
        self.qtbot.keyClick(editor, Qt.Key.Key_Return)

    def ask(self, text, reply):
        self.say(text)
        self.sees(reply)
        self.find("Regenerate")
