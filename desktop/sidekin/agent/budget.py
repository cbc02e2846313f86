"""What one run may spend in steps, tokens and time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from sidekin.agent.meter import Meter
from sidekin.agent.services import Services
from sidekin.core.errors import Remedy, SidekinError
from sidekin.core.usage import Usage
from sidekin.core.wording import counted
from sidekin.home.settings import Profile


class Budget:
    """A sub-agent spends from its parent's."""

    def __init__(self, services: Services, profile: Profile) -> None:
        self.meter = Meter(services, profile)
        self.usage = Usage()
        self.on_spend: Callable[[], object] = tuple
        self._options = services.settings.read().agent
        self._clock = services.records.clock
        self._steps = 0
        self._deadline = self._clock() + timedelta(minutes=self._options.most_minutes)

    def spend(self, usage: Usage) -> None:
        self.usage += usage
        self.meter.record(usage)
        self.on_spend()

    def take_step(self) -> None:
        options = self._options
        if self._steps >= options.most_steps:
            raise _spent(counted(options.most_steps, "step"))
        if self.usage.paid_tokens >= options.most_tokens:
            raise _spent(f"{options.most_tokens:,} tokens")
        if self._clock() > self._deadline:
            raise _spent(counted(options.most_minutes, "minute"))
        self._steps += 1

    @contextmanager
    def waiting_for_user(self) -> Iterator[None]:
        began = self._clock()
        yield
        self._deadline += self._clock() - began


def _spent(limit: str) -> SidekinError:
    return SidekinError(f"It was stopped at its limit of {limit}, set in Settings.", Remedy.RETRY)
