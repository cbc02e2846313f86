"""SKILL.md: read as people really write it, and written as the Agent Skills format asks."""

import re
import textwrap
from dataclasses import dataclass

from sidekin.core.errors import SidekinError
from sidekin.core.wording import slug
from sidekin.home.disk import decode

SKILL_FILE = "SKILL.md"
SKILLS_FOLDER = "skills"
LONGEST_NAME = 64
LONGEST_DESCRIPTION = 1024
LARGEST_SKILL_FILE = 256 * 2**10

_FRONT_MATTER = re.compile(r"\s*^-{3,}[ \t]*\n(.*?)^(?:-{3,}|\.\.\.)[ \t]*$", re.M | re.DOTALL)
_KEY = re.compile(r"[\"']?([A-Za-z][\w-]*)[\"']? *:(?!//)(.*)")
_QUOTED_OR_BLOCK = re.compile(r"[\"']|[|>][-+\d]*\s")
_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0", "")


@dataclass(frozen=True)
class SkillText:
    name: str
    """Empty if the file gives none."""
    description: str
    body: str
    action_sets: tuple[str, ...] | None
    model_may_choose: bool


@dataclass
class _Field:
    """One top-level key. Each is read alone, so a slip in one that we ignore does no harm."""

    key: str = ""
    line: int = 1
    source: str = ""

    def problem(self, what: str) -> SidekinError:
        return SidekinError(f"{SKILL_FILE}, line {self.line}: {self.key} {what}.")

    def value(self) -> object:
        import yaml

        try:
            # This loader builds only text, lists and maps, so a skill called "no" keeps its name.
            return yaml.load(f"value: {self.source}", yaml.BaseLoader)["value"]
        except (yaml.YAMLError, RecursionError):
            raise self.problem("cannot be read. Check its quotes and indentation") from None

    def text(self) -> str:
        if not isinstance(value := self.value(), str):
            raise self.problem("must be plain text")
        return value.strip()

    def prose(self) -> str:
        """Unquoted text is taken whole, though YAML would trip on a colon and stop at a #."""
        text = self.source.strip()
        if _QUOTED_OR_BLOCK.match(f"{text}\n"):
            try:
                text = self.text()
            except SidekinError:  # Such as: "Smart" replies to mail.
                text = text.lstrip("|>+-")
        return " ".join(text.split())


def skill_name(text: str) -> str:
    return slug(text, LONGEST_NAME)


def read_skill_text(data: bytes) -> SkillText:
    """Keys that are not read here have no effect, `allowed-tools` among them."""
    if len(data) > LARGEST_SKILL_FILE:
        raise SidekinError(f"{SKILL_FILE} is larger than {LARGEST_SKILL_FILE // 2**10} KB.")
    text = re.sub(r"\r\n?", "\n", decode(data, SKILL_FILE))
    front = _FRONT_MATTER.match(text)
    if not front:
        raise SidekinError(
            f"{SKILL_FILE} must begin with a name and a description, between two lines of ---."
        )
    fields = _fields(front[1], first_line=text.count("\n", 0, front.start(1)) + 1)
    description = fields.get("description", _Field()).prose()
    if not description:
        raise SidekinError(f"{SKILL_FILE} needs a description that says when to use it.")
    if len(description) > LONGEST_DESCRIPTION:
        description = f"{description[: LONGEST_DESCRIPTION - 1]}…"
    user_only = fields.get("disable-model-invocation", _Field())
    if (answer := user_only.text().lower()) not in _YES + _NO:
        raise user_only.problem("must be true or false")
    return SkillText(
        name=skill_name(fields.get("name", _Field()).text()),
        description=description,
        body=text[front.end() :].strip(),
        action_sets=_action_sets(fields.get("metadata", _Field())),
        model_may_choose=answer in _NO,
    )


def skill_file(name: str, description: str, instructions: str) -> tuple[str, str]:
    """A new skill: its file's name under agent_file_system, and its text."""
    import yaml

    name, description = skill_name(name), " ".join(description.split())
    if not (name and description and instructions.strip()):
        raise SidekinError("A skill needs a name, a description and instructions.")
    if len(description) > LONGEST_DESCRIPTION:
        raise SidekinError(f"Keep the description to {LONGEST_DESCRIPTION} characters.")
    front = "".join(
        # In quotes where YAML would need them, and on one line.
        yaml.safe_dump({key: value}, allow_unicode=True, width=2**16)
        for key, value in {"name": name, "description": description}.items()
    )
    text = f"---\n{front}---\n\n{instructions.strip()}\n"
    read_skill_text(text.encode(errors="replace"))  # Refuses what would not load.
    return f"{SKILLS_FOLDER}/{name}/{SKILL_FILE}", text


def _key(spelling: str) -> str:
    return re.sub(r"[_ ]", "-", spelling.lower())


def _fields(front_matter: str, first_line: int) -> dict[str, _Field]:
    fields: dict[str, _Field] = {}
    field = _Field()
    lines = textwrap.dedent(front_matter.replace("\t", "  ").replace("\xa0", " ")).split("\n")
    for number, line in enumerate(lines, first_line):
        if match := _KEY.match(line):
            field = _Field(_key(match[1]), number, match[2])
            if fields.setdefault(field.key, field) is not field:
                raise field.problem("is given twice. Remove one")
        elif not line.startswith("#"):
            field.source += f"\n{line}"
    return fields


def _action_sets(metadata: _Field) -> tuple[str, ...] | None:
    # The rest of the metadata is other programs' business, and need not be readable.
    if "action-sets" not in _key(metadata.source):
        return None
    values = metadata.value()
    if not isinstance(values, dict):
        raise metadata.problem("must have action-sets on a line of its own, indented")
    names = next((values[key] for key in values if _key(key) == "action-sets"), None)
    if names is None:
        return None
    names = names if isinstance(names, list) else [names]
    if not all(isinstance(name, str) for name in names):
        raise metadata.problem('must give action-sets as words, such as "files web"')
    return tuple(dict.fromkeys(re.findall(r"[^\s,;]+", " ".join(names).lower())))
