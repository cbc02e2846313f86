"""A new user's ten requests through the real window, with a real local model.

    .venv/bin/python benchmarks/first_week.py [--model ID] [--pictures FOLDER] [FLOW...]

It needs what `make setup-tests` installs. The requests and checks are in tests/first_week/flows.py.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from sidekin.core.cards import Approval
from sidekin.core.messages import Message
from sidekin.core.wording import counted, shorten
from sidekin.home.paths import Paths
from tests.first_week.flows import FLOWS, ON_REQUEST
from tests.first_week.scripts import scripts
from tests.first_week.user import User, new_user
from tests.support.mail_servers import MailServers
from tests.support.provider_server import ProviderServer

LONGEST_LINE = 300
ALL_FLOWS = FLOWS | ON_REQUEST


def attempt(user: User, name: str, seconds: float, pictures: Path | None) -> bool:
    began, failure = time.monotonic(), ""
    try:
        user.do(ALL_FLOWS[name], seconds)
    except AssertionError as error:
        failure = f"FAILED: {error}"
    except Exception as error:  # A model can leave any state, and the other flows still count.
        failure = f"FAILED: {error!r}"
    took, asked = time.monotonic() - began, counted(len(user.cards), "approval")
    print(f"{name:<15}{asked:<13}{took:5.1f} s  {failure or 'passed'}")
    for _, message in sorted(user.heard.items()):
        for line in lines_of(message):
            print(f"    {shorten(line, LONGEST_LINE)}")
    sys.stdout.flush()
    if pictures:
        user.photograph(pictures / f"{name}.png")
    if failure:
        user.give_up()
    return not failure


def lines_of(message: Message) -> Iterator[str]:
    if isinstance(card := message.card, Approval):
        yield f"card ({card.state}): {'; '.join(each.title for each in card.proposals)}"
    elif message.text:
        yield f"{message.role}: {message.text}"
    for call in message.tool_calls:
        yield f"call: {call.name} {call.arguments}"


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", default="smollm2-1.7b", help="a catalogue id or a GGUF file")
    parser.add_argument("--scripted", action="store_true", help="use the tests' scripted model")
    parser.add_argument("--installed", metavar="PROGRAM", help="such as /usr/bin/sidekin")
    parser.add_argument("--seconds", type=float, default=90, help="the deadline of each flow")
    parser.add_argument("--pictures", type=Path, help="a folder for them; needs ImageMagick")
    parser.add_argument("flows", nargs="*", metavar="FLOW", help=", ".join(ALL_FLOWS))
    arguments = parser.parse_args()
    names = arguments.flows or [*FLOWS]
    if unknown := [name for name in names if name not in ALL_FLOWS]:
        parser.error(f"There is no flow named {unknown[0]}. There are: {', '.join(ALL_FLOWS)}.")
    if arguments.pictures:
        arguments.pictures.mkdir(parents=True, exist_ok=True)
    passed = 0
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        paths = Paths(Path(folder), Paths.from_environment().models)
        server = stack.enter_context(ProviderServer()) if arguments.scripted else None
        model = server.setup_arguments if server else ("--local", arguments.model)
        mail = stack.enter_context(MailServers())
        user = stack.enter_context(new_user(paths, mail, *model, installed=arguments.installed))
        for name in names:
            if server:
                server.drop_script()
                server.script(*scripts(user.web.url)[name])
            passed += attempt(user, name, arguments.seconds, arguments.pictures)
        print(f"{passed} of {len(names)} passed", flush=True)
    return int(passed < len(names))


if __name__ == "__main__":
    sys.exit(main())
