"""Writes down what each model call costs, and holds background work to its daily cap."""

from dataclasses import replace

from sidekin.agent.services import Services
from sidekin.core.errors import SidekinError
from sidekin.core.usage import Usage
from sidekin.home.settings import Profile
from sidekin.models.protocol import Request
from sidekin.schedule.routines import daily_cap
from sidekin.store.usage import CHAT, Purpose, Spent

SHORTEST_REPLY = 128
BACKGROUND_TASKS = Purpose("sidekin:tasks", "Background tasks")


class Meter:
    def __init__(self, services: Services, profile: Profile) -> None:
        self.purpose = CHAT
        self._services = services
        self._profile = profile
        self._is_remote = not profile.on_this_machine

    def admit(self, request: Request, prompt_tokens: int) -> Request:
        """With no more room for its reply than the cap leaves, so that no call can pass it."""
        services = self._services
        if self.purpose == CHAT:
            return request
        if not (cap := daily_cap(services.settings.read().schedule, self._profile)):
            return request
        today = services.records.now().date()
        room = cap - services.usage.background_tokens(today, remote=self._is_remote) - prompt_tokens
        if room < SHORTEST_REPLY:
            raise SidekinError(services.schedule.holds.reach_cap(today, cap))
        return replace(request, max_reply_tokens=min(request.max_reply_tokens, room))

    def record(self, usage: Usage) -> None:
        if usage != Usage():
            today, name = self._services.records.now().date(), self._profile.name
            self._services.usage.add(Spent(today, name, self._is_remote, self.purpose, usage))
