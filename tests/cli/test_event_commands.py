"""Adding calendars, and listing events and free time, from the command line."""

import io
import json

import pytest

from sidekin.cli.main import _parser
from sidekin.core.errors import SidekinError
from tests.support.calendar_server import PASSWORD, at, event, ics, radicale
from tests.support.site_server import SiteServer


async def test_calendars_are_added_and_read(start, capsys, monkeypatch, clock):
    async def run(*words, stdin="", status=0):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        arguments = _parser().parse_args(words)
        assert await arguments.run(assistant, arguments) == status
        return capsys.readouterr()

    assistant, sam = (await start()).assistant, radicale().new_user()
    with pytest.raises(SidekinError, match="No calendar is connected"):
        await run("events", "list")
    sam.put("a", event("Dentist", *at(5, "10:00", "11:00")))
    adding = ("accounts", "add", "calendar")
    caldav = ("Mine", "--caldav", sam.server.url, "--user", sam.name)
    with pytest.raises(SidekinError, match="refused"):
        await run(*adding, *caldav, stdin="wrong\n")
    assert "Added Mine. Found 1 event" in (await run(*adding, *caldav, stdin=PASSWORD)).out
    with SiteServer() as site:
        choir = event("Choir\x1b[2J", *at(5, "17:00", "19:00"))
        await run(*adding, "Club", stdin=site.page("/club.ics", ics(choir)) + "\n")
        assert (await run("events", "list")).out == "No events.\n"
        assert "Choir[2J" in (await run("events", "list", "this", "week")).out
        free = await run("events", "free", "tomorrow", "--minutes", "90", "--json")
        assert json.loads(free.out) == [
            {"start": "2027-01-05T11:00:00+00:00", "end": "2027-01-05T17:00:00+00:00"}
        ]
        del site.replies["/club.ics"]
        clock.advance(minutes=6)
        listed = await run("events", "list", "Tuesday", "--json", status=1)
    assert json.loads(listed.out)[0]["title"] == "Dentist"
    assert "Club could not be read" in listed.err
