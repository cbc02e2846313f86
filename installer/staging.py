"""Lays the project out as Briefcase expects to find it."""

import shutil
import tomllib
from pathlib import Path
from typing import Any

import tomli_w

from installer.places import CHECKOUT, STAGE

Table = dict[str, Any]


def read_toml(name: str) -> Table:
    return tomllib.loads((CHECKOUT / name).read_text(encoding="utf-8"))


def configuration(dependencies: list[str]) -> Table:
    """briefcase.toml, with the project's own details and these dependencies."""
    project = read_toml("pyproject.toml")["project"]
    kept = {key: project[key] for key in ("name", "version", "description", "license")}
    added = {"dependencies": dependencies, "license-files": ["LICENSE"]}
    config = {"project": kept | added} | read_toml("briefcase.toml")
    app = app_table(config)
    # Briefcase would let a platform's list replace the common one.
    for platform in (app["linux"]["system"], app["windows"], app["macOS"]):
        platform["cleanup_paths"] = app["cleanup_paths"] + platform.get("cleanup_paths", [])
    return config


def app_table(config: Table) -> Table:
    return dict(config["tool"]["briefcase"]["app"]["sidekin"])


def stage(config: Table) -> None:
    (STAGE / "pyproject.toml").write_text(tomli_w.dumps(config), encoding="utf-8")
    for name in ("LICENSE", "CHANGELOG.md"):
        shutil.copy(CHECKOUT / name, STAGE)
    copy_source(STAGE / "src")


def copy_source(folder: Path) -> None:
    """Sidekin's package, arranged as in its wheel, in place of any earlier copy."""
    shutil.rmtree(folder / "sidekin", ignore_errors=True)
    layout = read_toml("pyproject.toml")["tool"]["hatch"]["build"]["targets"]["wheel"]["sources"]
    for source, target in layout.items():
        shutil.copytree(
            CHECKOUT / source, folder / target, ignore=shutil.ignore_patterns("__pycache__")
        )
