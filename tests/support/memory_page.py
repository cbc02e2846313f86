"""Uses the Memory page as a person would. It is Monday 4 January 2027, 09:30 UTC."""

from datetime import datetime, timedelta

from PySide6.QtCore import Qt

from sidekin.home.memories import Memory, read_memories
from sidekin.ui.memory.result import Result
from tests.support.screen import PATIENCE_MILLISECONDS


def memory(text, days_ago=1, **about):
    when = datetime.fromisoformat("2027-01-04 08:00") - timedelta(days=days_ago)
    return Memory(when, "fact", text, **about)


class MemoryUser:
    def __init__(self, running):
        self.app, self.agent = running, running.diary.agent
        self.click, self.find, self.sees = running.click, running.find, running.sees
        self.until, self.core, self.text = running.until, running.core, running.text

    def open(self):
        self.window = self.app.open("memory")
        self.find("Memory settings")

    def write(self, *memories, name="MEMORY.md"):
        """As a text editor would."""
        path = self.agent.own / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as file:
            file.writelines(each.written() for each in memories)
        return path

    def stored(self, name="MEMORY.md"):
        return read_memories((self.agent.own / name).read_text())

    def listed(self):
        rows = (each for each in self.app.visible() if isinstance(each, Result))
        return [each.passage.text for each in sorted(rows, key=lambda each: each.y())]

    def lists(self, *texts):
        def check():
            assert self.listed() == list(texts)

        self.app.qtbot.waitUntil(check, timeout=PATIENCE_MILLISECONDS)

    def search(self, text):
        self.find("Search memory").clear()
        self.app.qtbot.keyClicks(self.find("Search memory"), text)

    def pick(self, name, words):
        box = self.find(name)

        def lines():
            return [n for n in range(box.count()) if box.itemText(n).strip() == words]

        box.setCurrentIndex(self.until(lines)[0])
        box.activated.emit(box.currentIndex())

    def enter(self, name, text):
        self.find(name).setPlainText(text)
        self.app.qtbot.keyClick(self.find(name), Qt.Key.Key_Return)

    def chat(self, text, *steps, reply="Noted."):
        self.app.clock.advance(minutes=5)
        self.window = self.app.open("window")
        self.click("New chat")
        self.until(lambda: not self.window.chat.messages.messages)
        self.agent.script(*steps, reply)
        self.app.ask(text, reply)
