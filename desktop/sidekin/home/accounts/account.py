"""What every account has."""

from abc import abstractmethod

from pydantic import Field

from sidekin.home.stored import Stored


class Account(Stored):
    name: str = Field(min_length=1, max_length=254)
    enabled: bool = True
    secret_id: str | None = None

    @property
    @abstractmethod
    def target(self) -> tuple[object, ...]:
        """All that decides where the secret is sent. To change it, the secret is typed again."""

    @property
    @abstractmethod
    def summary(self) -> str:
        """One line for a list of accounts."""
