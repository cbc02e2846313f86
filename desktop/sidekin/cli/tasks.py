"""`sidekin tasks`: starting, listing and steering tasks."""

import argparse
import json
from dataclasses import asdict
from datetime import datetime
from typing import get_args

from sidekin.agent.chat import AsTask
from sidekin.agent.drafts import Draft
from sidekin.assistant import Assistant
from sidekin.cli.following import Following
from sidekin.cli.terminal import Commands, by_short_id, printable
from sidekin.core.cards import TaskMode
from sidekin.core.messages import new_conversation_id

_STEERING = {
    "tell": "answer its question, or ask for changes",
    "accept": "accept its result, and so end it",
    "stop": "end it unfinished",
    "resume": "go on after a crash, a failure or a stop",
}


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("tasks", help="start, list and steer tasks")
    actions = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    output = argparse.ArgumentParser(add_help=False)
    output.add_argument("--json", action="store_true", help="print JSON")

    actions.add_parser("list", parents=[output], help="open ones first").set_defaults(run=_list)

    command = actions.add_parser("start", parents=[output], help="run one in a new chat")
    command.set_defaults(run=_start)
    command.add_argument("--mode", choices=get_args(TaskMode), default="simple")
    command.add_argument("--skill", metavar="NAME")
    command.add_argument("--action-set", action="append", default=[], metavar="NAME")
    command.add_argument("--profile", default="", metavar="NAME", help="the model to use")
    command.add_argument("text", nargs="+", metavar="TEXT")

    for verb, description in _STEERING.items():
        command = actions.add_parser(verb, parents=[output], help=description)
        command.set_defaults(run=_steer, verb=verb)
        command.add_argument("id", metavar="ID")
        if verb == "tell":
            command.add_argument("text", nargs="+", metavar="TEXT")


async def _list(assistant: Assistant, arguments: argparse.Namespace) -> int:
    tasks = await assistant.tasks.listed()
    if arguments.json:
        print(json.dumps([asdict(task) for task in tasks], default=datetime.isoformat))
    for task in () if arguments.json else tasks:
        print(f"{task.id[:8]}  {task.status:<10}{task.mode:<12}{printable(task.title)}")
    return 0


async def _start(assistant: Assistant, arguments: argparse.Namespace) -> int:
    draft = Draft(new_conversation_id(), " ".join(arguments.text), profile=arguments.profile)
    task = AsTask(arguments.mode, arguments.skill, arguments.action_set)
    following = Following(assistant, draft.conversation_id, as_json=arguments.json)
    return await following.until_rest(assistant.chat.send(draft, task=task))


async def _steer(assistant: Assistant, arguments: argparse.Namespace) -> int:
    tasks = assistant.tasks
    task = by_short_id(await tasks.listed(), arguments.id, "task")
    following = Following(assistant, task.chat_id, as_json=arguments.json)
    if arguments.verb == "tell":
        return await following.until_rest(tasks.tell(task.id, " ".join(arguments.text)))
    steer = {"accept": tasks.accept, "stop": tasks.stop, "resume": tasks.resume}[arguments.verb]
    return await following.until_rest(steer(task.id))
