"""What the morning brief looks at besides the accounts."""

from sidekin.home.stored import Stored


class BriefOptions(Stored):
    feeds: tuple[str, ...] = ()
