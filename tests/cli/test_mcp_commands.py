"""`sidekin mcp`, run as the real program."""

import json
import os
import subprocess

import pytest

from tests.support.desktop import SIDEKIN
from tests.support.mcp_blocks import KEY, TIME, block, shell


@pytest.fixture
def mcp(paths):
    def run(*words, stdin="", status=0):
        places = {"SIDEKIN_HOME": str(paths.home), "SIDEKIN_MODELS": str(paths.models)}
        no_keyring = {"PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
        done = subprocess.run(
            (SIDEKIN, "mcp", *map(str, words)),
            env=os.environ | places | no_keyring,
            input=stdin,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr

    return run


def test_servers_are_added_listed_switched_and_removed(mcp, tmp_path):
    (tmp_path / "time.json").write_text(block(time=TIME), encoding="utf-16")
    assert "Added time, which runs" in mcp("add", tmp_path / "time.json")
    noisy = shell(r"echo Not JSON; printf '\033[31mNo licence\n' >&2") | {"disabled": True}
    mcp("add", stdin=block(noisy=noisy))
    time, noisy = json.loads(mcp("list", "--json"))
    assert (time["state"], noisy["state"]) == ("ready", "off")
    assert "time__convert_time" in [tool["id"] for tool in time["tools"]]

    mcp("disable", "time")
    mcp("enable", "noisy")
    listed = mcp("list", status=1)
    assert "time: off" in listed
    assert "\n  It stopped while starting.\n  No licence\n" in listed
    mcp("remove", "noisy")
    assert "No server is called noisy. There is: time." in mcp("remove", "noisy", status=1)


def test_what_cannot_be_added_is_explained_and_nothing_is_saved(mcp, tmp_path):
    assert "cannot be read" in mcp("add", tmp_path / "missing.json", status=1)
    assert "keyring" in mcp("add", "-", stdin=block(time=TIME | {"env": {"KEY": KEY}}), status=1)
    assert "There are no servers" in mcp("list")
