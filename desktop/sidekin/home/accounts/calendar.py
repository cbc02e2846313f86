"""A calendar elsewhere. Its address can be a secret too, so the keyring holds that as well."""

from typing import Literal

from sidekin.home.accounts.account import Account

CalendarKind = Literal["caldav", "ics"]


class CalendarAccount(Account):
    kind: CalendarKind
    host: str
    username: str = ""
    add_to: str = ""
    """Which of a CalDAV account's calendars gets new events. With none, the first that can."""

    @property
    def target(self) -> tuple[object, ...]:
        return self.kind, self.host

    @property
    def summary(self) -> str:
        return f"{'CalDAV on' if self.kind == 'caldav' else 'Subscription from'} {self.host}"
