"""`sidekin accounts add telegram` and `sidekin telegram`, beside a running app."""

import argparse
import io
import re
import subprocess
import sys

import pytest

from sidekin.cli import accounts
from sidekin.cli import telegram as telegram_commands
from sidekin.core.errors import SidekinError
from sidekin.telegram.phone import Phone
from tests.support.telegram_server import TOKEN
from tests.support.waiting import soon


async def test_the_bot_is_added_paired_and_removed(telegram, start, capsys, monkeypatch):
    app, terminal = (await start()).assistant, (await start()).assistant
    Phone(app).start()
    parser = argparse.ArgumentParser()
    commands = parser.add_subparsers()
    accounts.add_commands(commands)
    telegram_commands.add_commands(commands)

    async def run(words):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"{TOKEN} \r\n".encode())))
        arguments = parser.parse_args(words.split())
        assert await arguments.run(terminal, arguments) == 0
        await app.scheduler.notice_changes()  # As the app's file watcher does.
        return capsys.readouterr().out

    with pytest.raises(SidekinError, match="no Telegram bot yet"):
        await run("telegram pair")
    said = await run(f"accounts add telegram --api-address {telegram.address}/")
    assert TOKEN not in said
    telegram.write("/start " + re.search(r"t\.me/sams_bot\?start=(\S+)", said)[1])
    await soon(lambda: telegram.sent)
    assert "@sams_bot, paired with Sam" in await run("accounts list")
    assert "Paired with Sam" in await run("accounts add telegram")
    assert "forwarded to you" in await run("telegram others forward")
    assert "also go to the phone" in await run("telegram notices on")
    assert "Platform:** Telegram" in app.files.read("USER.md").text
    assert "obeys nobody" in await run("telegram unpair")
    assert "Notices stay on this computer" in await run("telegram status")
    await run("accounts disable Phone")
    with pytest.raises(SidekinError, match="turned off"):
        await run("telegram pair")


def test_without_a_bot_nothing_is_imported_or_started(tmp_path):
    script = """
import asyncio, pathlib, sys
from sidekin.assistant import Assistant
from sidekin.home.paths import Paths
from sidekin.telegram.phone import Phone

async def main():
    assistant = Assistant(Paths(pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[1], "models")))
    Phone(assistant).start()
    print(len(asyncio.all_tasks()), *{"httpx2", "sidekin.telegram.line"} & {*sys.modules})

asyncio.run(main())
"""
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True) == "1\n"
