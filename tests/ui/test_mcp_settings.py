"""The Connected tools section, with real servers behind it."""

import pytest

from sidekin.connectors.mcp.status import Limits
from sidekin.ui.settings.servers import ServersSection
from tests.support.driver import files_holding
from tests.support.mcp_blocks import KEY, TIME, block, broken_until, shell


@pytest.fixture
def section(screen):
    async def be_patient(assistant):
        assistant.mcp.limits = Limits(wait_seconds=90)

    screen.core(be_patient)
    return ServersSection(screen.session)


def states(screen):
    return [status.state for status in screen.core(lambda assistant: assistant.mcp.statuses())]


def paste(screen, text):
    screen.find("Server block").setPlainText(text)


def test_a_pasted_server_is_explained_before_it_is_saved(screen, section, paths):
    screen.show(section)
    screen.sees("Nothing is connected yet")
    screen.click("Add a server")
    paste(screen, block(time=TIME | {"env": {"KEY": "<YOUR_KEY>"}}))
    screen.sees("in place of <YOUR_KEY>")
    assert not screen.visible("Add")[0].isEnabled()

    paste(screen, block(time=TIME | {"env": {"KEY": KEY}}))
    screen.sees("time will run this program on your computer")
    assert "--local-timezone UTC" in screen.text()
    assert "runs with your rights" in screen.text()
    assert states(screen) == []
    screen.click("Add")

    screen.click("Tools of time")
    screen.sees("Convert time between timezones")
    assert "Nothing is connected yet" not in screen.text()
    assert files_holding(paths.home, KEY) == []

    screen.click("Use time")
    screen.until(lambda: "convert_time" not in screen.text())
    assert states(screen) == ["off"]
    screen.click("Remove time")
    screen.click("Remove")
    screen.sees("Nothing is connected yet")


def test_servers_start_when_shown_and_a_failed_one_can_be_retried(screen, section, tmp_path):
    screen.core(lambda assistant: assistant.mcp.add(block(time=broken_until(tmp_path / "fixed"))))
    assert states(screen) == ["not started"]
    screen.show(section)
    screen.sees("It stopped while starting.")
    (tmp_path / "fixed").touch()
    screen.click("Retry time")
    screen.sees("Ready")
    assert "It stopped" not in screen.text()


def test_without_a_keyring_a_key_can_be_kept_until_quit(screen, section, keyrings):
    keyrings.clear()
    screen.show(section)
    screen.click("Add a server")
    paste(screen, block(notes=shell('echo "It has ${#KEY} letters" >&2') | {"env": {"KEY": KEY}}))
    screen.click("Add")
    screen.click("Keep the key until I quit")
    screen.sees(f"It has {len(KEY)} letters")
