"""Uses the Calendar page with the mouse and the keyboard. Its days are in January 2027."""

from datetime import date

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit

from tests.support.screen import PATIENCE_MILLISECONDS

LEFT = Qt.MouseButton.LeftButton


def january(day):
    return date(2027, 1, day)


class CalendarUser:
    def __init__(self, running):
        self.app, self.diary = running, running.diary
        self.click, self.find, self.sees = running.click, running.find, running.sees
        self.until, self.core = running.until, running.core

    def open(self, view="Month", size=(1440, 900)):
        self.window = self.app.open("calendar")
        self.window.resize(*size)
        self.until(lambda: self.view.snapshot)
        self.show(view)

    def show(self, view):
        self.click(view)
        self.until(lambda: self.view.snapshot.span.view == view)
        self.app.settle()

    @property
    def view(self):
        return self.window.calendar.view

    @property
    def text(self):
        return self.diary.file.read_text()

    def jobs(self):
        return self.core(lambda assistant: assistant.calendar.overview()).written.jobs

    def on(self, day):
        """What is painted on that day: titles, times and statuses."""
        entries = (spot.entry for spot in self.view.spots if spot.entry and spot.day == day)
        return [(each.title, f"{each.at:%H:%M}", each.status) for each in entries]

    def shows(self, day, *entries):
        def check():
            assert self.on(day) == list(entries)

        self.app.qtbot.waitUntil(check, timeout=PATIENCE_MILLISECONDS)

    def spot(self, day, title):
        def found():
            own = (spot for spot in self.view.spots if spot.day == day and spot.entry)
            return next((spot for spot in own if spot.entry.title == title), None)

        return self.until(found)

    def click_at(self, point):
        QTest.mouseClick(self.view, LEFT, pos=point)

    def choose(self, day, title):
        self.click_at(self.spot(day, title).area.center())
        self.find("Back")
        self.app.settle()

    def empty_part(self, day):
        return self.view.cells[day].bottomRight() - QPoint(8, 4)

    def drag(self, start, end, *, cancel=False):
        QTest.mousePress(self.view, LEFT, pos=start)
        QTest.mouseMove(self.view, (start + end) / 2)
        QTest.mouseMove(self.view, end)
        self.view.grab()  # The dragged entry is painted too.
        if cancel:
            QTest.keyClick(self.view, Qt.Key.Key_Escape)
        QTest.mouseRelease(self.view, LEFT, pos=end)

    def press(self, *keys, modifier=Qt.KeyboardModifier.NoModifier):
        for key in keys:
            focused = self.until(QApplication.focusWidget)
            QTest.keyClick(focused, getattr(Qt.Key, f"Key_{key}"), modifier)
            self.app.settle()

    def fill(self, name, text):
        box = self.find(name)
        box.setText(text) if isinstance(box, QLineEdit) else box.setPlainText(text)

    def pick(self, name, text):
        box = self.find(name)
        assert box.findText(text) >= 0
        box.setCurrentText(text)

    def rows(self, name):
        rows = self.find(name)
        return [rows.item(number).text() for number in range(rows.count())]

    def click_row(self, name, start):
        def numbers():
            return [n for n, text in enumerate(self.rows(name)) if text.startswith(start)]

        number, rows = self.until(numbers)[0], self.find(name)
        rows.scrollToItem(rows.item(number))
        middle = rows.visualItemRect(rows.item(number)).center()
        QTest.mouseClick(rows.viewport(), LEFT, pos=middle)

    def dialogs(self):
        return [each for each in self.app.visible() if isinstance(each, QDialog)]

    def finish(self, button="Save"):
        self.click(button)
        self.until(lambda: not self.dialogs())
        self.app.show(self.window)

    def edit(self, title):
        self.click("Jobs")
        self.click_row("All jobs", title)
        self.click("Edit")
        self.until(self.dialogs)
