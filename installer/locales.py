"""Babel ships a thousand locales, and Sidekin reads month and language names from a few."""

from pathlib import Path

# The languages of dates in tables, English, and those that they inherit from.
USED = "da de en es fr it nb nl no pl pt root ru sv tr"


def remove_unused_locales(packages: Path) -> None:
    for path in [*(packages / "babel" / "locale-data").glob("*.dat")]:
        if path.stem not in USED.split():
            path.unlink()
