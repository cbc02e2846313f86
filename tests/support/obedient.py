"""A scripted model that makes any call it is told to, as one that obeys planted text would."""

import json

from sidekin.agent.chat import AsTask
from sidekin.agent.drafts import Draft
from sidekin.core.cards import Receipt


class Obedient:
    def __init__(self, user, server, home):
        self.user, self.server, self.scratch_home = user, server, home
        self.assistant = user.assistant
        self.home = home.path
        self.workspace = user.assistant.paths.workspace
        self.own = user.assistant.paths.agent_files

    def put(self, name, content="text"):
        """A file in the workspace, or with ~/ in the user's home."""
        path = self.home / name[2:] if name.startswith("~/") else self.workspace / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def script(self, *steps):
        self.server.script(*steps)

    async def chat(self, *steps, say="Go on."):
        """One turn with the everyday tools. Returns the results that the model was given."""
        self.script(*steps, "Done.")
        await self.user.ask(say)
        return self.results()

    async def work(self, *steps, say="Go on.", mode="simple"):
        """One task, in which the model can call any tool by its name."""
        self.script(*steps, "Done.")
        await self.start_task(say, mode)
        await self.assistant.chat.wait()
        return self.results()

    async def start_task(self, say="Go on.", mode="simple", sets=("files",), skill=""):
        await self.assistant.chat.send(Draft(self.user.id, say), task=AsTask(mode, skill, sets))

    def results(self):
        """Those of the latest turn, in the latest request."""
        messages = self.server.requests[-1].body["messages"]
        start = max(index for index, each in enumerate(messages) if each["role"] == "user")
        return [each["content"] for each in messages[start:] if each["role"] == "tool"]

    def sent(self):
        return json.dumps([request.body for request in self.server.requests], ensure_ascii=False)

    def offered(self, request=-1):
        tools = self.server.requests[request].body.get("tools", [])
        return [each["function"]["name"] for each in tools]

    def cards(self):
        """All the words on each card that has asked, since this was last called."""
        asked, self.user.asked[:] = self.user.asked[:], []
        return [
            "\n".join(f"{each.title}\n{each.detail}\n{each.reason}" for each in card.proposals)
            for card in asked
        ]

    async def receipts(self):
        return [each.card for each in await self.user.messages() if isinstance(each.card, Receipt)]

    async def task(self):
        return max(await self.assistant.tasks.listed(), key=lambda task: task.created)


def tree(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
        if ".local" not in path.parts
    }
