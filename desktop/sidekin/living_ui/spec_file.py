"""A spec as the text of app.yaml, and the starters that ship as such files."""

import re
from collections import Counter
from typing import Any

import yaml
from pydantic import ValidationError

from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line, shorten
from sidekin.home.paths import bundled
from sidekin.living_ui.layout import SPEC_FILE
from sidekin.living_ui.spec import Spec

LARGEST_SPEC = 2**20
STARTERS = ("todo", "kanban", "habits", "expenses", "contacts")


class _Loader(yaml.SafeLoader):
    def compose_node(self, parent: Any, index: Any) -> Any:
        # A few lines of aliases can stand for gigabytes.
        if self.check_event(yaml.AliasEvent):
            raise yaml.MarkedYAMLError(None, None, "aliases cannot be used", self.get_mark())
        return super().compose_node(parent, index)

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        keys = [key.value for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
        for twice in (key for key, count in Counter(keys).items() if count > 1):
            problem = f"{shorten(twice)} is given twice"
            raise yaml.MarkedYAMLError(None, None, problem, node.start_mark)
        return super().construct_mapping(node, deep)


def _only_plain_numbers(loader: _Loader, node: yaml.ScalarNode) -> int | str:
    """YAML would read 10:30 in base sixty, and 007 in base eight."""
    return int(node.value) if re.fullmatch(r"[-+]?(0|[1-9]\d*)", node.value) else str(node.value)


def _only_true_and_false(loader: _Loader, node: yaml.ScalarNode) -> bool | str:
    """Choices such as Yes, No and Off are words."""
    return {"true": True, "false": False}.get(node.value.lower(), str(node.value))


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _as_block(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Loader.add_constructor("tag:yaml.org,2002:bool", _only_true_and_false)
_Loader.add_constructor("tag:yaml.org,2002:int", _only_plain_numbers)
_Dumper.add_representer(str, _as_block)


def parse_spec(text: str) -> Spec:
    if len(text) > LARGEST_SPEC:
        raise SidekinError(f"{SPEC_FILE} is larger than 1 MB.")
    try:
        written = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise SidekinError(f"{SPEC_FILE}, line {line}: {error.problem}.") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise SidekinError(f"{SPEC_FILE} cannot be read: {shorten(str(error), 100)}.") from None
    if not isinstance(written, dict):
        raise SidekinError(f"{SPEC_FILE} needs a title, collections and views.")
    return checked_spec(written, f"{SPEC_FILE}: ")


def checked_spec(written: dict[str, Any], prefix: str = "") -> Spec:
    try:
        return Spec.model_validate(written)
    except ValidationError as error:
        first = error.errors()[0]
        cause = one_line(first["msg"].removeprefix("Value error, ")).rstrip(".")
        place = _place(written, first["loc"])
        raise SidekinError(f"{prefix}{place}{': ' if place else ''}{cause}.") from None


def plain(spec: Spec) -> dict[str, Any]:
    """Lists and dictionaries, with nothing that goes without saying."""
    written = spec.model_dump(mode="json", exclude_defaults=True)
    return {key: value for key, value in written.items() if value}


def spec_text(spec: Spec) -> str:
    return yaml.dump(plain(spec), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)


def starter(name: str) -> Spec:
    if name not in STARTERS:
        raise SidekinError(f"There is no starter {shorten(name)}. Choose {', '.join(STARTERS)}.")
    path = bundled("resources") / "living_ui" / "starters" / f"{name}.yaml"
    return parse_spec(path.read_text("utf-8"))


def _place(written: Any, location: tuple[int | str, ...]) -> str:
    """Such as "collections > books > fields > rating", with names in place of list positions."""
    steps = []
    for step in location:
        try:
            written = written[step]
        except (KeyError, IndexError, TypeError):
            written = None
        name = written.get("name") if isinstance(written, dict) else None
        steps.append(shorten(str((name or step + 1) if isinstance(step, int) else step)))
    return " > ".join(steps)
