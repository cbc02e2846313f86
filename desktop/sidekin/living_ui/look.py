"""How one app looks and behaves: GLOBAL_LIVING_UI.md, under the app's own choices."""

import re
from dataclasses import asdict, replace
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.home.files import AgentFiles
from sidekin.home.formats.design_tokens import design_tokens
from sidekin.home.formats.living_ui import LIVING_UI_FILE, LivingUi
from sidekin.home.markdown import Markdown
from sidekin.living_ui.spec import Design, Rule

# The user may reword a rule, so each switch is known by its key words.
SWITCHES: dict[Rule, str] = {
    "reorder": r"drag|re-?order",
    "search": r"search",
    "bulk": r"bulk|batch|multi-?select",
    "shortcuts": r"shortcut|hotkey",
    "counts": r"counts?\b",
    "timestamps": r"time ?stamp",
    "undo": r"undo",
}


def global_choices(files: AgentFiles) -> LivingUi:
    """A file that cannot be read counts as an empty one. `files check` reports it."""
    try:
        return LivingUi(Markdown(files.read(LIVING_UI_FILE).text))
    except SidekinError:
        return LivingUi(Markdown(""))


def look(choices: LivingUi, design: Design) -> dict[str, Any]:
    own = design.model_dump(exclude_none=True, exclude={"rules", "font_family"})
    if design.font_family:
        own["font_families"] = (design.font_family,)
    preferences = replace(choices.preferences, **own)
    return {
        "theme": preferences.theme_mode.lower(),
        "light": asdict(design_tokens(preferences, dark=False)),
        "dark": asdict(design_tokens(preferences, dark=True)),
        "rules": _switches(choices) | design.rules,
    }


def rules_for_the_model(choices: LivingUi) -> list[str]:
    """The ticked rules that no switch stands for."""
    _, optional, custom = choices.rule_lists()
    unknown = [item for item in optional.items if not _switch_of(item.text)]
    return [item.text for item in (*unknown, *custom.items) if item.checked is not False]


def _switches(choices: LivingUi) -> dict[Rule, bool]:
    """One whose line is gone is as in the template: all on but timestamps."""
    switches = {rule: rule != "timestamps" for rule in SWITCHES}
    for item in reversed(choices.rule_lists()[1].items):
        if rule := _switch_of(item.text):
            switches[rule] = item.checked is not False
    return switches


def _switch_of(text: str) -> Rule | None:
    found = {rule: re.search(rf"(?i)\b(?:{words})", text) for rule, words in SWITCHES.items()}
    starts = {rule: match.start() for rule, match in found.items() if match}
    return min(starts, key=starts.__getitem__, default=None)
