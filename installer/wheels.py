"""The dependencies as wheels, at the versions and hashes in uv.lock."""

import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from installer.places import CACHE, CHECKOUT, INSTALLER, fingerprint, output_of, run

LLAMA = "llama-cpp-python"
LLAMA_OPTIONS = INSTALLER / "llama.cmake"


def locked_requirements() -> list[str]:
    """One line each: the version, any marker, and the hashes."""
    uv = os.environ.get("UV", "uv")  # `uv run` says where it is.
    plain = ("--no-dev", "--no-emit-project", "--no-header", "--no-annotate")
    exported = output_of(uv, "export", "--locked", "--quiet", *plain, cwd=CHECKOUT)
    return exported.replace("\\\n", "").splitlines()


def without_hashes(requirement: str) -> str:
    return requirement.partition("--hash")[0].strip()


def collect_wheels(requirements: list[str], folder: Path, oldest_macos: str) -> None:
    (llama,) = (each for each in requirements if each.startswith(f"{LLAMA}=="))
    _pip_wheel([each for each in requirements if each != llama], folder)
    shutil.copy(_portable_llama(llama, oldest_macos), folder)


def _portable_llama(requirement: str, oldest_macos: str) -> Path:
    system = (platform.machine(), *platform.libc_ver(), oldest_macos)
    folder = CACHE / "llama" / fingerprint(requirement, LLAMA_OPTIONS, *system)
    if not any(folder.glob("*.whl")):
        print("Compiling llama.cpp. This takes a few minutes, once.", flush=True)
        options = LLAMA_OPTIONS.as_posix()
        _pip_wheel(
            [requirement],
            folder,
            "--no-cache-dir",  # pip's cache takes no account of the options.
            SKBUILD_CMAKE_DEFINE=f"LLAVA_BUILD=OFF;CMAKE_PROJECT_llama.cpp_INCLUDE={options}",
            MACOSX_DEPLOYMENT_TARGET=oldest_macos,
        )
    return next(folder.glob("*.whl"))


def _pip_wheel(requirements: list[str], folder: Path, *options: str, **variables: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        listing = Path(scratch, "requirements.txt")
        listing.write_text("\n".join(requirements), encoding="utf-8")
        run(
            *(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--require-hashes"),
            *("--wheel-dir", folder, "--requirement", listing, *options),
            env=os.environ | variables,
        )
