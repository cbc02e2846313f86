"""The style's format codes, given the currency and the decimal places that a column needs."""

import re
from functools import lru_cache

from sidekin.home.formats.style import NumberFormats

_LITERAL = r'"[^"]*"|\[[^\]]*\]|[\\_*].'
_DIGITS = re.compile(rf"{_LITERAL}|([#0][#0,]*)(?:\.([0#]+))?")
_CURRENCY = re.compile(r' ?(?:\[\$[^\]]*\]|"[^"]*[^"\s-][^"]*"|\\?[$£¥\u20a0-\u20bf]) ?')


@lru_cache(maxsize=256)
def number_format(formats: NumberFormats, places: int, before: str, after: str) -> str:
    """It never shows fewer places than were written. `before` and `after` hold the unit."""
    if "%" in before + after:
        return _adapted(formats.percent, places)
    if before or after:
        code = _CURRENCY.sub("", formats.currency)
        return _adapted(code, places, _quoted(before), _quoted(after), is_whole=not places)
    return _adapted(formats.decimal, places) if places else formats.integer


def exactly(places: int) -> str:
    """For numbers that are names, such as years."""
    return f"0.{'0' * places}" if places else "0"


def _adapted(
    code: str, places: int, before: str = "", after: str = "", *, is_whole: bool = False
) -> str:
    def digits(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        fraction = "" if is_whole else "0" * places + (found[2] or "")[places:]
        return f"{before}{found[1]}{'.' if fraction else ''}{fraction}{after}"

    if not any(found[1] for found in _DIGITS.finditer(code)):  # Such as General.
        code = "0"
    return _DIGITS.sub(digits, code)


def _quoted(unit: str) -> str:
    return f'"{unit}"' if unit else ""
