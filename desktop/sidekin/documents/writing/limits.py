"""How large a document may be. Past any of these it is refused before the slow work begins."""

from sidekin.core.errors import SidekinError

MOST_CHARACTERS = 4_000_000
DEEPEST_NESTING = 9  # Word numbers no more levels than this.
MOST_CELLS = 200_000
MOST_CELLS_IN_A_PDF = 100_000  # Laying these out takes over a gigabyte.
MOST_CHARTS = 500
MOST_CATEGORIES = 400
MOST_SERIES = 8
MOST_PICTURES = 500
MOST_PIXELS = 64_000_000
LARGEST_PICTURE_BYTES = 30 * 2**20
LARGEST_PICTURES_BYTES = 100 * 2**20


def over_limit(what: str, advice: str = "Split it into smaller documents.") -> SidekinError:
    return SidekinError(f"A document can have up to {what}. {advice}")


def too_many_pictures() -> SidekinError:
    return over_limit(f"{MOST_PICTURES} pictures, of {LARGEST_PICTURES_BYTES // 2**20} MB in all")
