"""`sidekin skills`: list, install, remove, enable and disable."""

import argparse
import json
import textwrap

from sidekin.assistant import Assistant
from sidekin.cli.terminal import Commands, printable
from sidekin.core.errors import SidekinError
from sidekin.home.paths import typed_path
from sidekin.skills.library import SkillExistsError

_LISTED = ("name", "description", "built_in", "enabled", "problem", "model_may_choose")


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("skills", help="list, install, remove or switch off skills")
    actions = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    command = actions.add_parser("list", help="every skill, with any problem")
    command.set_defaults(run=_list)
    command.add_argument("--json", action="store_true", help="print JSON")

    command = actions.add_parser("install", help="from a folder, SKILL.md, .zip or .skill")
    command.set_defaults(run=_install)
    command.add_argument("path", type=typed_path, metavar="PATH")
    command.add_argument("--replace", action="store_true", help="replace skills of the same name")

    command = actions.add_parser("remove", help="move a skill to the backups")
    command.set_defaults(run=_remove)
    command.add_argument("name", metavar="NAME")

    for word, state in {"enable": "on", "disable": "off"}.items():
        command = actions.add_parser(word, help=f"turn a skill {state}")
        command.set_defaults(run=_switch, state=state)
        command.add_argument("name", metavar="NAME")


async def _list(assistant: Assistant, arguments: argparse.Namespace) -> int:
    skills = assistant.skills.survey()
    if arguments.json:
        rows = [
            {key: getattr(skill, key) for key in _LISTED}
            | {"action_sets": skill.action_sets, "folder": str(skill.folder)}
            for skill in skills
        ]
        print(json.dumps(rows))
        return 0
    width = max((len(skill.name) for skill in skills), default=0)
    for skill in skills:
        state = "broken" if skill.problem else "on" if skill.enabled else "off"
        origin = "built in" if skill.built_in else "yours"
        detail = skill.problem or textwrap.shorten(skill.description, 100, placeholder="…")
        print(printable(f"/{skill.name:<{width}}  {state:<8}{origin:<10}{detail}"))
    return 0


async def _install(assistant: Assistant, arguments: argparse.Namespace) -> int:
    try:
        names = await assistant.skills.install(arguments.path, replace=arguments.replace)
    except SkillExistsError as error:
        raise SidekinError(f"{error} Add --replace to install it anyway.") from None
    print(f"Installed {', '.join(f'/{name}' for name in names)}")
    return 0


async def _remove(assistant: Assistant, arguments: argparse.Namespace) -> int:
    await assistant.skills.remove(arguments.name)
    print(f"Removed. A copy is in {assistant.skills.backups}")
    return 0


async def _switch(assistant: Assistant, arguments: argparse.Namespace) -> int:
    await assistant.skills.set_enabled(arguments.name, arguments.state == "on")
    print(f"{arguments.name} is {arguments.state}.")
    return 0
