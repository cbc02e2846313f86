"""The lines, labels and names that are Sidekin's own. They say nothing of the user, and stay."""

import re
from functools import cache
from pathlib import PurePosixPath

from sidekin.home.files import FOLDERS, templates
from sidekin.home.markdown import Markdown, name_key
from sidekin.upkeep.forgetting.phrase import Phrase

# Kinds of entry and their sources, and the values of settings.
_WORDS = """
action assistant background chat dark error event fact had human inferred light local me message
note observed person plan preference remote system
"""
_FOLDERS = "agent_file_system archive backups imported revisions tasks unsaved SKILL.md INDEX.md"
_STAMPED_NAME = re.compile(r"(?:EVENT-|reset-|import-)?\d{4}-?\d\d-?\d\d[\d\w.-]*")
_IMPORTED = re.compile(r" \(imported(?: \d+)?\)")


def is_own_line(line: str) -> bool:
    return line.strip() in _lines()


def is_own_label(label: str) -> bool:
    """A heading, or the label of a value."""
    return name_key(label) in _labels()


def is_own_wording(text: str) -> bool:
    """Such as "user message", or "you, in chat". Numbers count for nothing."""
    return set(re.findall(r"\b[^\W\d_]+\b", text.casefold())) <= _words()


def plain_name(name: str) -> str:
    """A file's name, without what an import adds to keep it from its namesake."""
    return _IMPORTED.sub("", PurePosixPath(name).name)


def is_template(name: str) -> bool:
    return any(plain_name(name) == each.name for each in templates())


def is_named(path: str, phrase: Phrase) -> bool:
    """Whether the phrase is in a part of the path that the user or the model chose."""
    for part in map(plain_name, PurePosixPath(path).parts):
        if part not in _names() and not _STAMPED_NAME.fullmatch(part):
            name = PurePosixPath(part)
            if phrase.owns(name.stem) or (phrase.owns(part) and not phrase.owns(name.suffix)):
                return True
    return False


@cache
def _texts() -> list[str]:
    return [template.read_text("utf-8") for template in templates()]


@cache
def _lines() -> frozenset[str]:
    return frozenset(line.strip() for text in _texts() for line in text.splitlines())


@cache
def _labels() -> frozenset[str]:
    documents = [Markdown(text) for text in _texts()]
    labels = (each.label for text in documents for each in text.labelled() if each.emphasised)
    headings = (each.title for text in documents for each in text.headings())
    return frozenset(map(name_key, (*labels, *headings)))


@cache
def _words() -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d_]+", " ".join([_WORDS, *_texts()]).casefold()))


@cache
def _names() -> frozenset[str]:
    folders = (part for folder in FOLDERS for part in folder.split("/"))
    return frozenset([*folders, *_FOLDERS.split(), *(each.name for each in templates())])
