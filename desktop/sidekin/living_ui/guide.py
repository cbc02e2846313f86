"""LIVING_UI.md: what an app holds, kept up by code, above notes that are the user's."""

import re
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line
from sidekin.home.disk import decode, write_atomically
from sidekin.living_ui.fields import Field
from sidekin.living_ui.layout import GUIDE_FILE
from sidekin.living_ui.spec import Spec

_START, _END = "<!-- Written from app.yaml, up to the end mark. -->", "<!-- end -->"
_WRITTEN = re.compile(rf"{re.escape(_START)}.*?^{_END}", re.DOTALL | re.MULTILINE)
_NOTES = "\n\n## Notes\n\n<!-- Write here how you use this app. The agent can read it. -->\n"


def describe_field(field: Field) -> str:
    kind = " | ".join(field.choices) or (f"one of {field.to}" if field.to else field.type)
    return f"{field.name} ({kind.replace('_', ' ')}{', required' * field.required})"


def write_guide(folder: Path, spec: Spec) -> None:
    """A file whose marks were taken out, or that is no text, is left as it is."""
    lists = (
        f"- **{each.label}:** {', '.join(map(describe_field, each.fields))}"
        for each in spec.collections
    )
    views = (f"- **{view.label}:** {view.type} of {view.collection}" for view in spec.views)
    parts = [f"# {spec.title}", spec.description, "## Lists", *lists, "## Views", *views]
    body = re.sub(
        r"(?m)^(- .*)\n\n(?=- )", r"\1\n", "\n\n".join(map(one_line, filter(None, parts)))
    )
    written, path = f"{_START}\n{body}\n{_END}", folder / GUIDE_FILE
    if not path.exists():
        write_atomically(path, f"{written}{_NOTES}".encode())
    elif _WRITTEN.search(text := _text(path)):
        write_atomically(path, _WRITTEN.sub(lambda _: written, text, count=1).encode())


def read_notes(folder: Path) -> str:
    text = _WRITTEN.sub("", _text(folder / GUIDE_FILE), count=1)
    return re.sub(r"(?s)<!--.*?-->|## Notes\b", "", text).strip()


def _text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), GUIDE_FILE)
    except (OSError, SidekinError):
        return ""
