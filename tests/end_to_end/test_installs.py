"""Sidekin as it is installed, away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sidekin.home.settings import LocalOptions, LocalProfile
from sidekin.models.local.model import LocalModel

CHECKOUT = Path(__file__).parents[2]
UV = CHECKOUT / ".tools/bin/uv"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def as_wheel(folder):
    run(UV, "build", "--out-dir", folder, CHECKOUT)  # By way of the source distribution.
    return next(folder.glob("*.whl"))


def as_git_address(folder):
    listed = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT)
    for name in listed.splitlines():
        if (CHECKOUT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=0")
    for step in (("init",), ("add", "."), (*author, "commit", "-m", "Snapshot")):
        run("git", *step, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [as_wheel, as_git_address])
def test_an_install_runs_outside_the_checkout(source, tmp_path, small_model):
    """The dependencies are borrowed from the test environment, to spare a second compile."""
    site = tmp_path / "site"
    install = (UV, "pip", "install", "--python", sys.executable, "--no-deps", "--target", site)
    run(*install, source(tmp_path / "source"))
    environment = os.environ | {"PYTHONPATH": str(site), "SIDEKIN_HOME": str(tmp_path / "home")}
    outside = {"env": environment, "cwd": tmp_path}
    where = "from sidekin.home.paths import bundled as b; print(b('templates'), b('resources'))"
    found = run(sys.executable, "-c", where, **outside).split()
    assert found == [str(site / "sidekin" / name) for name in ("templates", "resources")]
    for folder in ("templates", "resources"):
        shipped = {path.name for path in (site / "sidekin" / folder).iterdir()}
        assert shipped == {path.name for path in (CHECKOUT / folder).iterdir()}
    run(site / "bin/sidekin", "setup", "--name", "Ada", "--local", small_model, **outside)
    assert "Full Name:** Ada" in run(site / "bin/sidekin", "prompt", "hi", **outside)


async def test_the_worker_starts_when_the_executable_is_the_app_itself(
    paths, small_model, tmp_path, monkeypatch
):
    """A packaged launcher always runs Sidekin, whatever its arguments."""
    launcher = tmp_path / "Sidekin"
    launcher.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m sidekin "$@"\n')
    launcher.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(launcher))
    model = LocalModel(LocalProfile(name="n", path=str(small_model)), LocalOptions(), paths)
    assert await model.count_tokens(["hello"]) == [1]
    await model.close()
