"""Checking what a job asks to be allowed, before it is shown for approval or saved."""

from datetime import UTC

from sidekin.agent.services import Services
from sidekin.core.errors import SidekinError
from sidekin.home.proactive.job import Job
from sidekin.schedule.permits import Permit
from sidekin.schedule.recurrence import next_after
from sidekin.web.addresses import parse_address

MOST_LISTED = 50


def checked_permit(services: Services, job: Job, wanted: Permit) -> Permit:
    """With folders resolved and hosts in their normal form."""
    if max(map(len, (wanted.folders, wanted.hosts, wanted.tools))) > MOST_LISTED:
        raise SidekinError(f"A job can list up to {MOST_LISTED} folders, hosts or tools.")
    now = services.records.now()
    if not next_after(job.timing, now.tzinfo or UTC, now):
        raise SidekinError("With these times and conditions it would never run.")
    if job.watch:
        parse_address(job.watch)
    if missing := [name for name in job.attached_skills if not services.skills.find(name)]:
        raise SidekinError(f"There is no skill named {missing[0][:64]}.")
    servers = tuple(f"{name}__" for name in services.mcp.names())
    if unknown := [name for name in wanted.tools if not name.startswith(servers)]:
        raise SidekinError(f"{unknown[0][:64]} is not a connected tool, such as server__tool.")
    return Permit(
        tuple(dict.fromkeys(_folder(services, each) for each in wanted.folders)),
        tuple(dict.fromkeys(parse_address(each).site for each in wanted.hosts)),
        tuple(dict.fromkeys(wanted.tools)),
    )


def _folder(services: Services, typed: str) -> str:
    place = services.reach.locate(typed)
    if not place.path.is_dir():
        raise SidekinError(f"There is no folder {place.shown}.")
    if services.reach.grantable(place) != place.path:
        raise SidekinError(
            f"{place.shown} cannot be listed. The workspace needs no leave, and your whole home "
            "folder or a hidden one is asked about each time."
        )
    return str(place.path)
