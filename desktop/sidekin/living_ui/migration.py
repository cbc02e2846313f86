"""Carrying records over to a changed spec."""

from sidekin.living_ui.spec import Spec
from sidekin.living_ui.store import Store


def migrate(store: Store, old: Spec, new: Spec) -> list[str]:
    """Returns a sentence for each thing that the user should know."""
    return []
