"""What the morning brief looks at besides the accounts."""

from typing import Literal

from pydantic import Field

from sidekin.home.stored import Stored

MOST_FEEDS = 10

Units = Literal["metric", "imperial"]


class Place(Stored):
    name: str = Field(min_length=1)
    latitude: float = Field(ge=-90, le=90)
    longitude: float = Field(ge=-180, le=180)


class BriefOptions(Stored):
    place: Place | None = None
    """Until there is one, the weather service is not contacted."""
    units: Units = "metric"
    feeds: tuple[str, ...] = Field(default=(), max_length=MOST_FEEDS)
    """In the file, whatever looks like a key is blanked out."""
    secret_id: str | None = None
    """The keyring entry with the whole of those addresses."""
    forecast_address: str = "https://api.open-meteo.com/v1/forecast"
    geocoding_address: str = "https://geocoding-api.open-meteo.com/v1/search"
