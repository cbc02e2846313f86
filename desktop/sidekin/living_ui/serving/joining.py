"""The runtime as one script and one sheet: fetching its files singly doubles a page's work."""

import re
from functools import cache
from pathlib import Path

# The only forms of import and export that the runtime uses.
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) (\w+))", re.MULTILINE)
_SHEET = re.compile(r'^@import "(\.[^"]+)";$', re.MULTILINE)


@cache
def joined_styles(entry: Path) -> str:
    text = entry.read_text("utf-8")
    return _SHEET.sub(lambda found: (entry.parent / found[1]).read_text("utf-8"), text)


@cache
def joined_script(entry: Path) -> str:
    """Each module keeps a scope of its own, and comes after those that it imports."""
    names: dict[Path, str] = {}
    parts = []

    def include(path: Path) -> str:
        if path not in names:
            names[path] = f"module_{path.parent.name}_{path.stem}"
            text = _IMPORT.sub(
                lambda found: f"const {found[1]} = {include((path.parent / found[2]).resolve())};",
                path.read_text("utf-8"),
            )
            body = f"{_EXPORT.sub('', text)}return {{ {', '.join(_EXPORT.findall(text))} }};"
            parts.append(f"const {names[path]} = (() => {{\n{body}\n}})();\n")
        return names[path]

    include(entry)
    return "\n".join(parts)
