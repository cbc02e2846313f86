from datetime import datetime

from sidekin.connectors.accounts import Accounts
from sidekin.connectors.calendars.event import FoundEvents
from sidekin.home.accounts.calendar import CalendarAccount


class Calendars(Accounts[CalendarAccount]):
    group = "calendars"
    noun = "calendar"

    async def _try(self, account: CalendarAccount, secret: str) -> str:
        raise NotImplementedError

    async def events(self, start: datetime, end: datetime) -> FoundEvents:
        return FoundEvents()

    async def take_back(self, subject: str, before: str) -> None:
        raise NotImplementedError

    async def close(self) -> None:
        pass
