"""A calendar elsewhere. Its address can be a secret too, so the keyring holds that as well."""

from typing import Literal

from sidekin.home.accounts.account import Account


class CalendarAccount(Account):
    kind: Literal["caldav", "ics"]
    host: str

    @property
    def target(self) -> tuple[object, ...]:
        return self.kind, self.host

    @property
    def summary(self) -> str:
        return f"{'CalDAV on' if self.kind == 'caldav' else 'Subscription from'} {self.host}"
