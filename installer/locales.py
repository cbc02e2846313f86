"""Babel ships a thousand locales, and Sidekin reads month and language names from a few."""

from pathlib import Path

from babel.core import get_global

from sidekin.documents.table_dates import LANGUAGES


def used_locales() -> list[str]:
    """With those that they inherit from."""
    parents = get_global("parent_exceptions")
    return sorted({"en", "root", *LANGUAGES, *(parents.get(each, "root") for each in LANGUAGES)})


def remove_unused_locales(packages: Path) -> None:
    used = used_locales()
    for path in [*(packages / "babel" / "locale-data").glob("*.dat")]:
        if path.stem not in used:
            path.unlink()
