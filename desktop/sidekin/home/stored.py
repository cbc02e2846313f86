"""The base of everything in settings.json."""

from pydantic import BaseModel, ConfigDict


class Stored(BaseModel):
    # Keys that this release does not know are kept for the one that does.
    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)
