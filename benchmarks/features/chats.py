"""Chatting, and finding an old chat."""

from benchmarks.features import inputs
from benchmarks.features.app import App
from benchmarks.features.feature import Feature
from benchmarks.features.home import LAST_WORD
from benchmarks.memory_scale import write_home
from sidekin.assistant import Assistant
from sidekin.core.clock import system_clock
from sidekin.core.messages import Message
from sidekin.store.conversations import ConversationStore


class LongChat(Feature):
    name, act, usual = "chat", "A turn after {} messages", 40

    def fill(self) -> None:
        # So that the whole chat is sent, and none of it is summarised.
        self.home.server.pages["/v1/models"]["data"][0]["context_length"] = 200_000
        self.chat_id = inputs.add_chats(self.home, self.prose, 1, self.size // 2)

    def in_window(self, app: App) -> None:
        app.go_to(f"chat:{self.chat_id}")
        app.write(self.prose.sentence(5, 12))
        with self.timed():
            app.send()
        assert len(self.home.server.requests[-1].body["messages"]) > self.size

    def on_command_line(self) -> None:
        self.time_command("ask", "--continue", self.prose.sentence(5, 12), expect=LAST_WORD)
        assert len(self.home.server.requests[-1].body["messages"]) > self.size


class LongReply(Feature):
    name, act, usual = "chat", "A reply of {} paragraphs", 5

    def fill(self) -> None:
        paragraphs = (inputs.paragraph(self.prose, 5) for _ in range(self.size))
        self.home.server.otherwise = "\n\n".join([*paragraphs, LAST_WORD])

    def in_window(self, app: App) -> None:
        with self.timed():
            app.send()
        app.sees(LAST_WORD)

    def on_command_line(self) -> None:
        self.time_command("ask", self.prose.sentence(5, 12), expect=LAST_WORD)


class History(Feature):
    name, act, usual = "history", "Find one of {} chats", 300
    SAID = "The quokka sanctuary opens on Fridays"
    _is_logged = False

    def fill(self) -> None:
        chat_id = inputs.add_chats(self.home, self.prose, 1, 1)
        with inputs.database(self.home) as opened:
            ConversationStore(opened, system_clock).put(chat_id, Message("user", self.SAID))
        inputs.add_chats(self.home, self.prose, self.size - 1, 4)

    def in_window(self, app: App) -> None:
        box, chats = app.find("Search chats"), app.find("Chats")
        with self.timed():
            box.setText("quokka fridays")
            app.until(lambda: chats.count() == 1)
            app.settle()

    def on_command_line(self) -> None:
        """It has no list of chats, and finds what was said through the log of them."""
        if not self._is_logged:
            self._is_logged = self.home.arrange(self._log)
        self.time_command("memory", "search", "quokka fridays", expect=self.SAID)

    async def _log(self, assistant: Assistant) -> bool:
        write_home(assistant, self.prose, 8 * self.size)
        inputs.append(self.home, "CONVERSATION_HISTORY.md", f"[2026/01/01] [user]: {self.SAID}\n")
        await assistant.index.settle()
        return True
