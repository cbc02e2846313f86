"""How a colour, a font or a choice is found among other words, and what it means."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.core.wording import one_line, shorten, visible
from sidekin.home.formats.fields import Control
from sidekin.home.markdown import Passage

LONGEST_VALUE = 400
QUOTES = "`'\"“”‘’*_ "
HEX = r"#\w+"
WHOLE = r"(?P<value>.+)"
_FONT_NAME = r"[^\W_](?:(?!\s[-–]\s|\s\d+(?:\.\d+)?\s?p[tx]\b)[\w\s.&+-]){0,63}(?<![\s.])"


@dataclass(frozen=True)
class ValueType:
    control: Control
    patterns: tuple[str, ...]
    """The first that matches at the start finds the value, which is all that an edit replaces."""
    parse: Callable[[str], Any]
    """Raises ValueError."""
    hint: str
    choices: tuple[str, ...] = ()

    def read(self, passage: Passage) -> tuple[Passage, Any]:
        """The value and its meaning. If it is unreadable, the whole passage and None."""
        passage = passage.stripped()
        if match := self._match(passage.raw):
            value = passage.part(*match.span("value")).stripped()
            try:
                return value, self.parse(value.text)
            except (ValueError, ZeroDivisionError):
                pass
        return passage, None

    def checked(self, label: str, typed: str) -> str:
        """What to write for something typed, which must be one value with no other words."""
        text = re.sub(r"^`([^`]*)`$", r"\1", one_line(typed))
        value, meaning = self.read(Passage(0, text))
        match = self._match(text)
        if meaning is None or not match or value.start or match.end() < len(text):
            raise SidekinError(self.complaint(label, typed))
        return text

    def complaint(self, label: str, text: str) -> str:
        shown = f"“{visible(shorten(text))}”" if text.strip() else "empty"
        return f"{label} cannot be {shown}. Use {self.hint}."

    def _match(self, text: str) -> re.Match[str] | None:
        text = text[:LONGEST_VALUE]
        flags = re.IGNORECASE | re.DOTALL
        matches = (re.match(f"[{QUOTES}]*+(?:{each})", text, flags) for each in self.patterns)
        return next(filter(None, matches), None)


def parse_color(text: str) -> str:
    if re.fullmatch(r"#?[0-9a-fA-F]{6}", text):
        return f"#{text.lstrip('#').upper()}"
    from PIL.ImageColor import getrgb

    channels = getrgb(text.replace(" ", ""))
    if len(channels) != 3 or max(channels) > 255:
        raise ValueError(text)
    return f"#{bytes(channels).hex().upper()}"


def parse_fonts(text: str) -> tuple[str, ...]:
    if text.casefold() == "none":
        return ()
    names = tuple(name.strip(QUOTES) for name in re.split(r",\s*(?:or |then )?| or ", text))
    if not all(re.fullmatch(_FONT_NAME, name) for name in names):
        raise ValueError(text)
    return names


def choice(words: dict[str, str], pattern: str = WHOLE, hint: str = "") -> ValueType:
    """Each choice has a pattern of the words that mean it. The earliest in the text wins."""

    def parse(text: str) -> str:
        text = re.sub(r"(?<=\w)\s*\(.*", "", text)
        found = (
            (match.start(), -match.end(), name)
            for name, each in words.items()
            if (match := re.search(rf"\b(?:{each})\b", text, re.IGNORECASE))
        )
        return min(found)[2]

    *most, last = words
    hint = hint or f"{', '.join(most)} or {last}"
    return ValueType(Control.CHOICE, (pattern,), parse, hint, tuple(words))


COLOR = ValueType(
    Control.COLOR,
    (
        r"(?P<value>rgb\s*\([^)]*\)|[0-9a-f]{6}\b)",
        rf"[^#]*+(?P<value>{HEX})",
        r"(?P<value>[a-z]+(?: [a-z]+){0,2})",
    ),
    parse_color,
    "a colour code such as #0F766E",
)
# Fallbacks may follow the name, as in CSS.
FONT = ValueType(
    Control.FONT,
    (rf"(?P<value>{_FONT_NAME})(?!\w)(?:[{QUOTES}]*+,(?P<rest>[\w\s.,&+'\"-]*))?",),
    str,
    "the name of a font, such as Georgia",
)
FONTS = ValueType(
    Control.LINE,
    (r"(?P<value>[^(`;—]+)",),
    parse_fonts,
    "names of fonts with commas between them, or None",
)
SWITCH = choice(
    {"on": "on|true|yes|x|1|checked", "off": "off|false|no|0|unchecked"}, r"(?P<value>\w+)"
)
