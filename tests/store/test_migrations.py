"""A database from each earlier step opens whole."""

import sqlite3
from contextlib import closing

from sidekin.store.database import MIGRATIONS


async def test_version_1_keeps_its_chats_and_attachments(paths, start, server):
    with closing(sqlite3.connect(paths.database)) as old, old:
        old.executescript(f"{MIGRATIONS[0]}; PRAGMA user_version = 1")
        old.execute("INSERT INTO conversations VALUES ('c', 'Old', 'Test', '2027-01-01T00:00Z', 0)")
        body = '{"role": "user", "text": "See this"}'
        old.execute("INSERT INTO messages VALUES (1, 'c', 'user', 'see this', ?)", (body,))
        old.execute(
            "INSERT INTO attachments VALUES (1, 'a.txt', 'text/plain', ?)", ("thé".encode(),)
        )
    user = await start(server.profile())
    user.id = "c"
    assert [each.title for each in await user.assistant.conversations.search("see")] == ["Old"]
    server.reply(calls=[("add_todo", {"title": "Planted"})])
    server.reply("Done.")
    await user.ask("Go on")
    assert "thé" in server.requests[0].body["messages"][1]["content"]
    assert "a.txt" in user.asked[0].proposals[0].reason
