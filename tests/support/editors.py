"""Using the Files page as a person would."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit

from sidekin.home.formats.catalogue import find_file
from sidekin.ui.editors.page import FilesPage


class Editors:
    def __init__(self, screen, paths):
        self.screen, self.folder = screen, paths.agent_files
        screen.core(lambda assistant: assistant.settings())  # The files are seeded by now.
        self.page = FilesPage(screen.session)
        self.page.resize(824, 720)
        screen.show(self.page)

    def open(self, name, content=None):
        if content is not None:
            self.write(name, content)
        if self.screen.visible("All files"):
            self.screen.click("All files")
        self.screen.click(find_file(name).title)
        self.screen.find("All files")

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def value(self, name):
        box = self.screen.find(name)
        return box.currentText() if isinstance(box, QComboBox) else box.text()

    def shows(self, name, text):
        self.screen.until(lambda: self.value(name) == text)

    def hint(self, name):
        box = self.screen.find(name)
        return (box if isinstance(box, QLineEdit) else box.lineEdit()).placeholderText()

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.screen.qtbot.keyClick(self.page.window().focusWidget(), key, modifier)

    def fill(self, name, text):
        box, qtbot = self.screen.find(name), self.screen.qtbot
        box.setFocus()
        qtbot.keyClick(box, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        qtbot.keyClick(box, Qt.Key.Key_Delete)
        qtbot.keyClicks(box, text)
        if completions := QApplication.activePopupWidget():
            completions.hide()

    def append(self, name, text):
        box = self.screen.find(name)
        box.setFocus()
        self.screen.qtbot.keyClick(box, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
        self.screen.qtbot.keyClicks(box, text)

    def save(self):
        self.screen.click("Save")
        self.screen.until(lambda: not self.has_edits)

    @property
    def has_edits(self):
        return self.screen.visible("Save")[0].isEnabled()
