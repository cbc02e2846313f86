"""From the name of a town to where it is."""

from pydantic import Field

from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line, shorten
from sidekin.home.accounts.brief import Place
from sidekin.web.weather.service import Said, ask

MOST_PLACES = 10
LONGEST_NAME = 200


class _Match(Said):
    """The service leaves out whatever is empty or zero."""

    name: str = Field(min_length=1)
    latitude: float = Field(default=0, ge=-90, le=90)
    longitude: float = Field(default=0, ge=-180, le=180)
    admin1: str = ""
    admin2: str = ""
    country: str = ""


class _Matches(Said):
    results: tuple[_Match, ...] = ()


async def find_places(service: str, typed: str) -> list[Place]:
    """At least one, the likeliest first."""
    typed = one_line(typed)
    if not 2 <= len(typed) <= LONGEST_NAME:
        raise SidekinError("Enter the name of a town, or a postcode.")
    # The service knows "Austin, Texas", but not every way of writing what follows the comma.
    for name in dict.fromkeys([typed, typed.partition(",")[0]]):
        if matches := (await ask(service, _Matches, name=name, count=MOST_PLACES)).results:
            return _places(matches[:MOST_PLACES])
    raise SidekinError(f"No place named “{shorten(typed)}” was found. Try a larger town nearby.")


def _places(matches: tuple[_Match, ...]) -> list[Place]:
    places: dict[str, Place] = {}
    for match in matches:
        name = _joined(match.name, match.admin1, match.country)
        if name in places:
            name = _joined(match.name, match.admin2, match.admin1, match.country)
        places.setdefault(
            name, Place(name=name, latitude=match.latitude, longitude=match.longitude)
        )
    return [*places.values()]


def _joined(*names: str) -> str:
    return shorten(", ".join(filter(None, dict.fromkeys(names))), LONGEST_NAME)
