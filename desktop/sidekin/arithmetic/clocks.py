"""The ways in which a time of day and a time zone are written."""

import re
from datetime import time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from sidekin.arithmetic.days import MONTH, WEEKDAY
from sidekin.arithmetic.scanner import Scanner
from sidekin.arithmetic.spans import UNIT
from sidekin.core.errors import SidekinError
from sidekin.home.places import clean_zone, zone_for_location

# People write EST all year round, and mean whatever the clocks in New York say.
_ABBREVIATIONS = {
    **dict.fromkeys(["et", "est", "edt", "eastern"], "America/New_York"),
    **dict.fromkeys(["ct", "cdt", "central"], "America/Chicago"),
    **dict.fromkeys(["mt", "mdt", "mountain"], "America/Denver"),
    **dict.fromkeys(["pt", "pst", "pdt", "pacific"], "America/Los_Angeles"),
    **dict.fromkeys(["cet", "cest"], "Europe/Paris"),
    **dict.fromkeys(["utc", "gmt", "z"], "UTC"),
    "bst": "Europe/London",
    "jst": "Asia/Tokyo",
}
_AMBIGUOUS = ("cst", "ist", "mst", "ast")
_OTHER_WORDS = (
    "in|to|and|on|at|until|till|plus|minus|next|last|this|the|end|start|noon|midday|midnight|time|now|today|tomorrow|yesterday"
    f"|{MONTH}|{WEEKDAY}"
)
_PLACE_WORD = rf"(?!(?:{_OTHER_WORDS})\b)[^\W\d]++(?>(?:(?:[/'.]|-(?!(?:now|today)\b))[^\W\d]++)*)"
PLACE = rf"{_PLACE_WORD}(?>(?:[.,]? {_PLACE_WORD})*)"
# Not the start of "UTC+2 hours", which adds two hours.
_OFFSET = rf"(?P<sign>[+-])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?(?![\d:.]| ?(?:{UNIT})\b)"


def spell_out_offsets(text: str) -> str:
    """The end of an ISO timestamp is a zone, while the end of 17:30-09:00 is a subtraction."""
    return re.sub(r"(\dt\d\d:[\d:.]+)(?=[+-]\d\d:?\d\d\b)", r"\1 utc", text)


def read_time(scanner: Scanner) -> time | None:
    if match := scanner.take(r"(?:at )?(noon|midday|midnight)"):
        return time(0 if match[1] == "midnight" else 12)
    match = scanner.take(
        r"(?:at )?(?=\d\d?(?::\d\d|(?:\.\d\d)? ?[ap]\.?m\b))"
        r"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))?"
        r"(?::(?P<second>\d\d)(?:\.\d+)?)?(?: ?(?P<half>[ap])\.?m\b\.?)?"
    )
    if not match:
        return None
    hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
    if hour not in (range(1, 13) if match["half"] else range(24)) or max(minute, second) > 59:
        raise SidekinError(f"There is no such time of day as {match[0].removeprefix('at ')}.")
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    return time(hour, minute, second)


def read_zone(scanner: Scanner, own: tzinfo | None) -> tzinfo | None:
    """An IANA name, a place, a common abbreviation or UTC+2. `own` settles shared place names."""
    if match := scanner.take(rf"(?:utc|gmt){_OFFSET}"):
        offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
        return timezone(offset if match["sign"] == "+" else -offset)
    if scanner.take(r"(?:my|local) time(?: ?zone)?"):
        return own
    if not (match := scanner.take(rf"({PLACE})(?: time)?")):
        return None
    name = match[1]
    if name in _AMBIGUOUS:
        raise SidekinError(f"{name.upper()} names more than one time zone. Give a city instead.")
    known = _ABBREVIATIONS.get(name) or ("/" not in name and zone_for_location(name, str(own)))
    return ZoneInfo(known or clean_zone(name))
