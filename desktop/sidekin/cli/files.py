"""`sidekin files`: read, change and check the agent's files, as the forms do."""

import argparse
import json
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

from sidekin.assistant import Assistant
from sidekin.cli.terminal import Commands, printable
from sidekin.core.errors import SidekinError
from sidekin.home.markdown import Markdown

# The formats are imported by the commands that use them, or every other command would wait too.
if TYPE_CHECKING:
    from sidekin.home.formats.catalogue import AgentFile

MOST_ENTRIES = 10_000


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("files", help="read, change or check the agent's files")
    actions = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    named = argparse.ArgumentParser(add_help=False)
    named.add_argument("name", metavar="NAME", help="such as USER.md, or just user")

    command = actions.add_parser("list", help="every file, and what it is for")
    command.set_defaults(run=_list)

    command = actions.add_parser("get", parents=[named], help="a file's values, as JSON")
    command.set_defaults(run=_get)

    command = actions.add_parser("set", parents=[named], help="change one value")
    command.set_defaults(run=_set)
    command.add_argument("key", metavar="KEY", help='a label: "Primary Color", or docx/Margins')
    command.add_argument("value", metavar="VALUE")

    command = actions.add_parser("check", help="problems, with their line numbers")
    command.set_defaults(run=_check)
    command.add_argument("names", nargs="*", metavar="NAME", help="default: every file")
    command.add_argument("--json", action="store_true", help="print JSON")

    command = actions.add_parser("history", parents=[named], help="past versions, newest first")
    command.set_defaults(run=_history)

    command = actions.add_parser("restore", parents=[named], help="put a past version back")
    command.set_defaults(run=_restore)
    command.add_argument("number", type=int, metavar="NUMBER", help="as history lists it")

    command = actions.add_parser("reset", parents=[named], help="put one file's template back")
    command.set_defaults(run=_reset)


def _editable(name: str) -> "AgentFile":
    from sidekin.home.formats.catalogue import FileKind, find_file

    file = find_file(name)
    if file.kind is FileKind.LOG:
        raise SidekinError(f"{file.name} is a record that Sidekin keeps, and is not edited here.")
    return file


async def _list(assistant: Assistant, arguments: argparse.Namespace) -> int:
    from sidekin.home.formats.catalogue import CATALOGUE

    width = max(len(file.name) for file in CATALOGUE)
    for file in CATALOGUE:
        print(f"{file.name:<{width}}  {file.purpose}")
    return 0


async def _get(assistant: Assistant, arguments: argparse.Namespace) -> int:
    from sidekin.home.formats.catalogue import FileKind, find_file
    from sidekin.home.formats.log_pages import read_page

    file = find_file(arguments.name)
    if file.kind is FileKind.LOG:
        page = read_page(assistant.files, file.name, count=MOST_ENTRIES)
        document = Markdown("\n".join(page.entries))
        if page.earlier:
            print(f"These are the newest {MOST_ENTRIES:,} entries.", file=sys.stderr)
    else:
        document = Markdown(assistant.files.read(file.name).text)
    print(json.dumps(file.values(document), indent=2))
    for problem in file.problems(document):
        print(printable(f"{file.name}, {problem}"), file=sys.stderr)
    return 0


async def _set(assistant: Assistant, arguments: argparse.Namespace) -> int:
    file, key, value = _editable(arguments.name), arguments.key, arguments.value
    assistant.files.edit({file.name: lambda document: file.with_value(document, key, value)})
    return 0


async def _check(assistant: Assistant, arguments: argparse.Namespace) -> int:
    from sidekin.home.formats.catalogue import CATALOGUE, check_file, find_file

    chosen = [find_file(name) for name in arguments.names] or CATALOGUE
    reports = [check_file(assistant.files, file) for file in chosen]
    findings = [
        {"file": report.name, "level": level, **asdict(each)}
        for report in reports
        for level, found in (("problem", report.problems), ("warning", report.warnings))
        for each in found
    ]
    if arguments.json:
        print(json.dumps(findings))
    elif not findings:
        print("No problems.")
    else:
        for each in findings:
            note = "(warning) " if each["level"] == "warning" else ""
            print(printable(f"{each['file']}, line {each['line']}: {note}{each['text']}"))
    return int(any(report.problems for report in reports))


async def _history(assistant: Assistant, arguments: argparse.Namespace) -> int:
    from sidekin.home.formats.catalogue import find_file

    name = find_file(arguments.name).name
    versions = assistant.files.history(name)
    for number, version in enumerate(versions, 1):
        print(f"{number:>3}  replaced {version.replaced.astimezone():%Y-%m-%d %H:%M:%S}")
    if not versions:
        print(f"{name} has no past versions.")
    return 0


async def _restore(assistant: Assistant, arguments: argparse.Namespace) -> int:
    name = _editable(arguments.name).name
    versions = assistant.files.history(name)
    if not 1 <= arguments.number <= len(versions):
        raise SidekinError(f"There is no such version. `sidekin files history {name}` lists them.")
    assistant.files.restore(name, versions[arguments.number - 1])
    print(f"Version {arguments.number} of {name} is back. What it replaced is in its history.")
    return 0


async def _reset(assistant: Assistant, arguments: argparse.Namespace) -> int:
    name = _editable(arguments.name).name
    assistant.files.reset(name)
    print(f"The template of {name} is back. What it replaced is in its history.")
    return 0
