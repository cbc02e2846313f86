"""An assistant with a bot, and its owner's phone."""

import pytest

from sidekin.home.accounts.telegram import Owner, TelegramBot
from sidekin.telegram import backoff, conversation
from sidekin.telegram.phone import Phone
from tests.support.diary import Diary
from tests.support.telegram_server import SAM, TOKEN, TelegramServer
from tests.support.waiting import soon


class Handset:
    def __init__(self, agent, telegram, start):
        self.agent, self.telegram, self._start = agent, telegram, start
        self._read = 0

    @property
    def assistant(self):
        return self.agent.assistant

    def status(self):
        return self.assistant.bots.status(self.assistant.now())

    async def invite(self):
        return await self.assistant.bots.invite(self.assistant.now())

    async def gets(self, words):
        """The next message with those words, once the app knows that it has arrived."""

        def found():
            unread = enumerate(self.telegram.texts()[self._read :], self._read + 1)
            return next((number for number, text in unread if words in text), 0)

        self._read = await soon(found)
        await soon(lambda: not self.assistant.phone.next_unsent())
        return self.telegram.sent[self._read - 1]

    async def ask(self, text, *steps, **fields):
        """The last step is the model's reply."""
        self.agent.script(*steps)
        self.telegram.write(text, **fields)
        return await self.gets(steps[-1])

    async def catch_up(self):
        """Updates are taken, and messages sent, in order: so all before this are done."""
        self.telegram.write("/help")
        await self.gets("/new")
        return [text for text in self.telegram.texts() if "/new" not in text]

    async def restart(self, closed=False):
        if not closed:
            await self.assistant.close()
        self.agent.user = user = await self._start()
        self.agent.assistant, user.answer = user.assistant, None
        Phone(self.assistant).start()


@pytest.fixture
def telegram(monkeypatch):
    monkeypatch.setattr(backoff, "FIRST_SECONDS", 0.01)
    monkeypatch.setattr(backoff, "LONGEST_SECONDS", 0.05)
    monkeypatch.setattr(conversation, "GATHERING_SECONDS", 0)
    monkeypatch.setattr(conversation, "BUSY_SECONDS", 0.01)
    with TelegramServer() as server:
        yield server


@pytest.fixture
async def unpaired(telegram, agent, start):
    agent.user.answer = None
    Phone(agent.assistant).start()
    await agent.assistant.bots.save(TelegramBot(api_address=telegram.address), TOKEN)
    return Handset(agent, telegram, start)


@pytest.fixture
async def phone(unpaired, clock):
    owner = Owner(id=SAM["id"], name="Sam", since=clock())
    unpaired.assistant.bots.change("Phone", lambda bot: bot.model_copy(update={"owner": owner}))
    await unpaired.gets("Paired.")
    return unpaired


@pytest.fixture
def diary(phone, clock):
    diary = Diary(phone.agent, clock)
    diary.set_user(messaging_platform="telegram, please")
    return diary
