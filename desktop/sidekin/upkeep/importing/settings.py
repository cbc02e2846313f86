"""Settings. Nothing that arrives can reach a server or start a program until the user says so."""

import json
import os
import uuid
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sidekin.connectors.mcp.pasted import read_block
from sidekin.connectors.mcp.servers import MOST_SERVERS
from sidekin.core.errors import SidekinError, describe_invalid
from sidekin.core.wording import shorten
from sidekin.home.settings import (
    SETTINGS_VERSION,
    LocalProfile,
    McpServer,
    RemoteProfile,
    Settings,
)
from sidekin.models.remote.providers import PROVIDERS, clean_base_url
from sidekin.upkeep.importing.plan import Plan
from sidekin.upkeep.importing.record import is_same_model
from sidekin.upkeep.importing.source import Node, RefusedError

_TARGET = "settings"
_OTHER_NAMES = {"google": "gemini", "lmstudio": "lm-studio"}
_MERGED_APART = {
    *("version", "profiles", "default_profile", "mcp_servers", "disabled_skills"),
    *("mail_accounts", "calendars", "telegram_bots", "place", "feeds"),
}


def switch_heartbeat_off(plan: Plan) -> None:
    _change(plan, {"schedule": {"heartbeat": {"enabled": False}}})
    plan.tell("Switched off", "The heartbeat", "Read HEARTBEAT.md before you switch it on.")


def switch_skills_off(plan: Plan, names: list[str]) -> None:
    if names:
        off = sorted({*plan.settings.agent.disabled_skills, *names})
        _change(plan, {"agent": {"disabled_skills": off}})


def offer_model(
    plan: Plan, provider: object, model: object, address: object, name: str = ""
) -> None:
    """From another program's words for it. Its key is never read."""
    with plan.reading(f"Model “{shorten(str(name or model))}”"):
        if not isinstance(model, str) or not model.strip():
            raise SidekinError("It does not say which model it is.")
        id = _OTHER_NAMES.get(str(provider).lower(), str(provider).lower())
        known = PROVIDERS.get(id)
        url = clean_base_url(str(address)) if address else known.base_url if known else ""
        if not url:
            raise SidekinError(f"Sidekin does not know the service {shorten(str(provider))}.")
        if not known or (id == "openai" and url != known.base_url):
            id = "openai-compatible"
        profile = RemoteProfile(
            name=shorten(name or model), provider=id, model=model.strip(), base_url=url
        )
        let_wait(plan, profile)


def let_wait(plan: Plan, profile: RemoteProfile) -> None:
    """A remote model stays out of the settings, where any chat or job could come to use it."""
    known = (*plan.settings.profiles, *plan.record.waiting_models)
    is_new = plan.is_new(_TARGET, "model", profile.base_url, profile.model)
    if is_new and not any(is_same_model(profile, each) for each in known):
        plan.record.waiting_models.append(profile.model_copy(update={"secret_id": None}))
        detail = "Nothing is sent to a model until you set it up, with its key."
        plan.tell("Switched off", f"Model “{profile.name}”", detail)


def offer_server(plan: Plan, name: str, entry: object) -> None:
    """From an entry as `mcpServers` blocks have them."""
    with plan.reading(f"Connected tool “{shorten(name)}”"):
        (pasted,) = read_block(json.dumps({"mcpServers": {name: entry}}))
        assert isinstance(entry, dict)
        had_keys = pasted.launch.needs_keyring or bool(entry.get("auth"))
        add_server(plan, pasted.launch.public(pasted.name), had_keys)


def add_server(plan: Plan, server: McpServer, had_keys: bool) -> None:
    label, ours = f"Connected tool “{server.name}”", plan.settings.mcp_servers
    if not plan.is_new(_TARGET, "server", server.name, server.target):
        return
    if own := next((each for each in ours if each.name == server.name), None):
        if own.target != server.target:
            plan.tell("Kept as it is here", label, "You have one of that name.")
        return
    if len(ours) >= MOST_SERVERS:
        raise SidekinError(f"Sidekin can have {MOST_SERVERS} servers.")
    # No keyring has this id, so the server asks for its keys and never starts without them.
    changes = {"enabled": False, "secret_id": uuid.uuid4().hex if had_keys else None}
    servers = (*ours, server.model_copy(update=changes))
    plan.settings = plan.settings.model_copy(update={"mcp_servers": servers})
    advice = "Add it again in Settings, with its keys." if had_keys else "Switch it on in Settings."
    plan.tell("Switched off", label, advice)


def merge_own_settings(plan: Plan, node: Node) -> None:
    """A preference comes in wherever this home still has the default."""
    try:
        theirs = Settings.model_validate(node.json())
    except ValidationError as error:
        raise SidekinError(f"It cannot be used. {describe_invalid(error)}.") from None
    if theirs.version > SETTINGS_VERSION:
        raise RefusedError("That is from a newer Sidekin. Please upgrade.")
    added = []
    for profile in theirs.profiles:
        if isinstance(profile, RemoteProfile):
            let_wait(plan, profile)
        elif _add_local_model(plan, profile):
            added.append(profile.name)
    if added and not plan.settings.default_profile:
        default = theirs.default_profile if theirs.default_profile in added else added[0]
        _change(plan, {"default_profile": default})
    for server in theirs.mcp_servers:
        with plan.reading(f"Connected tool “{server.name}”"):
            add_server(plan, server, had_keys=bool(server.secret_id))
    ours = plan.settings
    here = {each.name for each in (*ours.mail_accounts, *ours.calendars, *ours.telegram_bots)}
    for account in (*theirs.mail_accounts, *theirs.calendars, *theirs.telegram_bots):
        if account.name not in here:
            advice = "Its password stayed in the keyring. Add it again under Settings, Accounts."
            plan.tell("Left out", f"Account “{shorten(account.name)}”", advice)
    _name_addresses_left_out(plan, theirs)
    before = plan.settings
    off = theirs.agent.disabled_skills
    switch_skills_off(plan, [name for name in off if plan.is_new(_TARGET, "off", name)])
    dumps = (each.model_dump() for each in (theirs, plan.settings, Settings()))
    _change(plan, _preferences(plan, (), added, *dumps))
    if plan.settings != before:
        plan.tell("Merged", "Settings", "Any that you have changed here stay as they are.")


def _name_addresses_left_out(plan: Plan, theirs: Settings) -> None:
    """Sidekin would contact each of these unasked, so only the user may enter them."""
    new, own = theirs.brief, plan.settings.brief
    if (new.place and not own.place) or not {*new.feeds} <= {*own.feeds}:
        advice = "Enter them again under Settings, Accounts."
        plan.tell("Left out", "The morning brief’s place and feeds", advice)
    if theirs.agent.search_address and not plan.settings.agent.search_address:
        advice = "Searches use public engines until you enter it again in Settings."
        plan.tell("Left out", "Your search server", advice)


def _add_local_model(plan: Plan, profile: LocalProfile) -> bool:
    label = f"Model “{profile.name}”"
    if plan.settings.profile(profile.name):
        return False
    # On another computer, the same download is at the same place inside the models folder.
    parts = profile.path.replace("\\", "/").split("/")
    places = [Path(profile.path), *(plan.paths.models.joinpath(*parts[-n:]) for n in (1, 2))]
    found = next((path for path in places if os.path.isfile(path)), None)  # noqa: PTH113
    if not found:
        plan.tell("Left out", label, "Its file is not on this computer. Download it again.")
    elif plan.is_new(_TARGET, "model", profile.name):
        profiles = (*plan.settings.profiles, profile.model_copy(update={"path": str(found)}))
        plan.settings = plan.settings.model_copy(update={"profiles": profiles})
        plan.tell("Added", label)
        return True
    return False


def _preferences(
    plan: Plan,
    path: tuple[str, ...],
    models: list[str],
    theirs: dict[str, Any],
    ours: dict[str, Any],
    usual: dict[str, Any],
) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for key, value in theirs.items():
        own, default = ours.get(key), usual.get(key)
        # A setting that this release does not know may hold anything, or switch anything on.
        if key in _MERGED_APART or key not in usual or key.endswith(("secret_id", "_address")):
            continue
        if isinstance(default, dict) and isinstance(value, dict) and isinstance(own, dict):
            changes[key] = _preferences(plan, (*path, key), models, value, own, default)
        elif value != default and plan.is_new(_TARGET, *path, key, str(value)) and own == default:
            switches_on = key == "enabled" and value
            if not switches_on and (key != "profile" or value in models):
                changes[key] = value
    return changes


def _change(plan: Plan, changes: dict[str, Any]) -> None:
    def merged(values: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
        inner = {k: merged(values[k], v) if isinstance(v, dict) else v for k, v in new.items()}
        return values | inner

    plan.settings = Settings.model_validate(merged(plan.settings.model_dump(), changes))
