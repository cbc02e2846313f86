"""The prompt registry: built-in texts, and overrides from code or from installed packages."""

import logging
import re
import threading

from sidekin.context import prompts

ENTRY_POINT_GROUP = "sidekin.prompts"

_log = logging.getLogger(__name__)
_lock = threading.Lock()
_texts: dict[str, str] = {name: text for name, text in vars(prompts).items() if name.isupper()}


def register_prompt(name: str, text: str) -> None:
    """Replace a prompt, or add one. It applies from the next model call."""
    if not isinstance(text, str):
        raise TypeError(f"The prompt {name} must be text, not {type(text).__name__}.")
    with _lock:
        _texts[name] = text


def get_prompt(name: str, default: str | None = None) -> str:
    """The registered text, else the built-in one, else `default`."""
    with _lock:
        text = _texts.get(name, default)
    if text is None:
        raise KeyError(f"No prompt is named {name}.")
    return text


def fill_prompt(prompt: str, /, **values: object) -> str:
    """One pass, so braces in a value, or unknown ones in an override, stay as they are."""
    return re.sub(r"\{(\w+)\}", lambda mark: str(values.get(mark[1], mark[0])), get_prompt(prompt))


def load_installed_prompts() -> None:
    """Call each function that an installed package names in the entry point group."""
    from importlib.metadata import entry_points

    for entry_point in entry_points(group=ENTRY_POINT_GROUP):
        try:
            entry_point.load()()
        except Exception:
            _log.exception("[CONTEXT] The prompts of %s could not be loaded", entry_point.value)
