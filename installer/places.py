"""The folders that a build uses, and how it runs other programs."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import platformdirs

CHECKOUT = Path(__file__).resolve().parents[1]
INSTALLER = CHECKOUT / "installer"
STAGE = CHECKOUT / "build" / "installer"
"""The project as Briefcase sees it."""
DIST = CHECKOUT / "dist"
CACHE = platformdirs.user_cache_path("sidekin-installer", appauthor=False)
"""What is slow to make, and outlives a checkout."""


def run(*command: object, **options: Any) -> None:
    subprocess.run([str(part) for part in command], check=True, **options)


def output_of(*command: object, **options: Any) -> str:
    words = [str(part) for part in command]
    return str(subprocess.check_output(words, encoding="utf-8", **options))


def run_on_bundle(packages: Path, *arguments: object) -> None:
    """Run Python with the bundle's own Sidekin and libraries ahead of the build's."""
    folders = os.pathsep.join(map(str, (packages.with_name("app"), packages)))
    environment = os.environ | {"PYTHONPATH": folders, "PYTHONDONTWRITEBYTECODE": "1"}
    run(sys.executable, *arguments, env=environment, cwd=CHECKOUT)


def fingerprint(*inputs: str | Path) -> str:
    """Changes when any of these texts does, or any of these files or folders."""
    digest = hashlib.sha256()
    for each in inputs:
        if isinstance(each, str):
            digest.update(each.encode())
            continue
        for path in sorted([each, *each.rglob("*")]):
            if path.is_file():
                digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]
