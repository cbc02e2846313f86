"""`sidekin import` and `sidekin export`."""

import argparse
import shlex
import textwrap
from typing import TYPE_CHECKING

from sidekin.assistant import Assistant
from sidekin.cli.terminal import Commands, printable
from sidekin.home.paths import typed_path
from sidekin.home.settings import RemoteProfile
from sidekin.models.remote.providers import PROVIDERS

if TYPE_CHECKING:
    from sidekin.upkeep.importing.report import Report

MOST_NAMES = 200


def add_commands(commands: Commands) -> None:
    command = commands.add_parser("import", help="another agent's folder, skills, or an export")
    command.set_defaults(run=_import)
    command.add_argument("source", type=typed_path, metavar="DIR_OR_ZIP")
    command.add_argument("--dry-run", action="store_true", help="only show what it would do")
    command.add_argument(
        "--again", action="store_true", help="also bring back what was imported and then removed"
    )

    command = commands.add_parser("export", help="the whole home but its secrets, as a zip")
    command.set_defaults(run=_export)
    command.add_argument("target", type=typed_path, metavar="FILE.zip")


async def _import(assistant: Assistant, arguments: argparse.Namespace) -> int:
    transfer = assistant.transfer
    if arguments.dry_run:
        _show(await transfer.preview(arguments.source, again=arguments.again))
        print("\nThis was a dry run: nothing was changed.")
        return 0
    report = await transfer.bring_in(arguments.source, again=arguments.again)
    _show(report)
    if report.backup:
        print(f"\nWhat was here before is in {report.backup}")
        for profile in await transfer.waiting_models():
            print(printable(f"To use {profile.name}: {_setup_command(profile)}"))
    return 0


async def _export(assistant: Assistant, arguments: argparse.Namespace) -> int:
    print(printable(str(await assistant.transfer.export(arguments.target))))
    return 0


def _show(report: "Report") -> None:
    lines = [f"{report.headline}: {report.place}"]
    for outcome, group in report.groups().items():
        lines += ["", outcome]
        for line in group:
            lines += _wrapped(line.listed(MOST_NAMES), "  ") + _wrapped(line.detail, "      ")
    print(printable("\n".join(lines)))


def _wrapped(text: str, indent: str) -> list[str]:
    lines = textwrap.wrap(text, 90, break_long_words=False, break_on_hyphens=False)
    return [indent + line for line in lines]


def _setup_command(profile: RemoteProfile) -> str:
    words = ["sidekin", "setup", "--profile", profile.name, "--provider", profile.provider]
    words += ["--model", profile.model, "--base-url", profile.base_url]
    provider = PROVIDERS.get(profile.provider)
    return shlex.join(words + ["--key-stdin"] * bool(provider and provider.needs_key))
