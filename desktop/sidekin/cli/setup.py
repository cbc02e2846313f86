"""`sidekin setup`: onboarding without the wizard."""

import argparse
import getpass
import sys
from dataclasses import replace
from pathlib import Path

from sidekin.assistant import Assistant
from sidekin.cli.terminal import show_status
from sidekin.core.errors import SidekinError
from sidekin.home.paths import typed_path
from sidekin.home.places import clean_zone
from sidekin.home.settings import MINIMUM_CONTEXT_TOKENS, LocalProfile, Profile, RemoteProfile
from sidekin.models.local.catalogue import find_entry, load_catalogue
from sidekin.models.local.install import DownloadRefusedError, import_model, install_model
from sidekin.models.protocol import Waiting
from sidekin.models.remote.providers import PROVIDERS, clean_base_url
from sidekin.upkeep.profiles import ModelChoice


async def setup(assistant: Assistant, arguments: argparse.Namespace) -> int:
    before = await assistant.onboarding.current()
    after = before.with_presets()
    user = after.user
    if name := " ".join((arguments.name or "").split()):
        unchanged = name in (user.full_name, user.preferred_name)
        user = user if unchanged else replace(user, full_name=name, preferred_name=name)
    if arguments.timezone:
        user = replace(user, timezone=clean_zone(arguments.timezone))
    if not user.name:
        raise SidekinError("Please give your name with --name.")

    choice = await _model_choice(assistant, arguments)
    if choice is None and not (await assistant.settings()).profiles:
        included = next((each for each in load_catalogue() if each.is_included), None)
        offer = f" {included.label} is already here: use --local {included.id}" if included else ""
        raise SidekinError(f"Please choose a model with --local or --provider.{offer}")
    await assistant.onboarding.finish(before, replace(after, user=user), choice)
    show_status("Preparing the model…")
    await assistant.chat.drafts.read_prefix()
    show_status("")
    print(f"Sidekin is ready, with {(await assistant.settings()).default_profile}.")
    return 0


async def _model_choice(assistant: Assistant, arguments: argparse.Namespace) -> ModelChoice | None:
    if not arguments.provider and (arguments.model or arguments.base_url or arguments.key_stdin):
        raise SidekinError("--model, --base-url and --key-stdin go with --provider.")
    if arguments.context_tokens is not None and arguments.context_tokens < MINIMUM_CONTEXT_TOKENS:
        raise SidekinError(f"--context-tokens must be at least {MINIMUM_CONTEXT_TOKENS}.")
    profile: Profile
    if arguments.local:
        profile = await _local_profile(assistant.paths.models, arguments.local)
    elif arguments.provider:
        profile = _remote_profile(arguments)
    else:
        return None
    name = (arguments.profile or "").strip() or profile.name
    old = (await assistant.settings()).profile(name)
    size = arguments.context_tokens or (old.context_tokens if old else None)
    profile = profile.model_copy(update={"name": name, "context_tokens": size})
    return ModelChoice(profile, _read_key() if arguments.key_stdin else "", replacing=name)


async def _local_profile(models: Path, wanted: str) -> LocalProfile:
    def report(waiting: Waiting) -> None:
        show_status(waiting.text)

    source = typed_path(wanted)
    try:
        if entry := find_entry(wanted):
            return LocalProfile(
                name=entry.label, path=str(await install_model(entry, models, report))
            )
        if not source.exists():
            ids = ", ".join(each.id for each in load_catalogue())
            raise SidekinError(f"{wanted} is neither a file nor one of these: {ids}.")
        path = await import_model(source, models, report)
        return LocalProfile(name=path.stem, path=str(path))
    except DownloadRefusedError as refusal:
        offer = f" Try --local {refusal.next_entry.id}" if refusal.next_entry else ""
        raise SidekinError(f"{refusal}{offer}") from None
    finally:
        show_status("")


def _remote_profile(arguments: argparse.Namespace) -> RemoteProfile:
    provider = PROVIDERS[arguments.provider]
    if not (model := (arguments.model or "").strip()):
        raise SidekinError("--provider needs --model.")
    if not (arguments.base_url or provider.base_url):
        raise SidekinError(f"{provider.id} needs --base-url.")
    address = clean_base_url(arguments.base_url) if arguments.base_url else provider.base_url
    return RemoteProfile(name=model, provider=provider.id, model=model, base_url=address)


def _read_key() -> str:
    key = getpass.getpass("Key: ") if sys.stdin.isatty() else sys.stdin.read(65_536)
    if not key.strip():
        raise SidekinError("--key-stdin was given, but standard input held no key.")
    return key
