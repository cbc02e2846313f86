"""`sidekin render`. It is started without the rest of Sidekin, and reads only FORMAT.md."""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

from sidekin.computer.failures import plainly
from sidekin.core.clock import system_clock
from sidekin.core.errors import SidekinError
from sidekin.core.wording import size_in_words
from sidekin.documents.kinds import plain_text
from sidekin.documents.writing.limits import LARGEST_PICTURE_BYTES, MOST_CHARACTERS
from sidekin.documents.writing.rendering import render, type_of
from sidekin.home.disk import write_atomically
from sidekin.home.files import AgentFiles
from sidekin.home.markdown import Markdown
from sidekin.home.paths import Paths

_HELP = "make a document in the style of FORMAT.md"
_TYPES = ".docx, .pptx, .xlsx, .pdf, .html or .md"


def add_commands(commands: Any) -> None:
    async def run(_assistant: object, arguments: argparse.Namespace) -> int:
        return _run(arguments)

    _with_arguments(commands.add_parser("render", help=_HELP)).set_defaults(run=run)


def run_alone(words: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="sidekin render", description=_HELP)
    return _run(_with_arguments(parser).parse_args(words))


def _with_arguments(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument("source", type=Path, metavar="IN.md", help="the text, in Markdown")
    parser.add_argument("target", type=Path, metavar="OUT.ext", help=f"ending in {_TYPES}")
    return parser


def _run(arguments: argparse.Namespace) -> int:
    try:
        _render_file(arguments.source, arguments.target)
    except SidekinError as error:
        _tell(str(error))
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _tell(text: str) -> None:
    print(f"sidekin: {text}", file=sys.stderr)


def _render_file(source: Path, target: Path) -> None:
    from sidekin.home.formats.format_file import FORMAT_FILE, resolve_style

    kind = type_of(target.name)
    if kind is None:
        raise SidekinError(f"{target} must end in {_TYPES}.")
    if type_of(source.name) not in (None, "md"):  # Most likely the two names were swapped.
        raise SidekinError(f"{source} is not Markdown. Name the Markdown first, then the document.")
    markdown = plain_text(source.name, _read(source, 4 * MOST_CHARACTERS))
    format_file = AgentFiles(Paths.from_environment(), system_clock).read(FORMAT_FILE).text
    style = resolve_style(Markdown(format_file), kind)

    def load_image(name: str) -> bytes:
        return _read(source.parent / name, LARGEST_PICTURE_BYTES)

    with plainly(f"{target} cannot be written"):
        is_new = not target.exists()
        if not is_new and target.samefile(source):
            raise SidekinError(f"{target} is the text itself. Give the document another name.")
        write_atomically(target, render(markdown, kind, style, load_image, _tell))
        if is_new:  # It is to be shared, so it gets the permissions of any other new file.
            os.umask(mask := os.umask(0o077))
            target.chmod(0o666 & ~mask)


def _read(path: Path, limit: int) -> bytes:
    with plainly(f"{path} cannot be read"), path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise SidekinError(f"{path} is larger than the limit of {size_in_words(limit)}.")
    return data
