"""Time zones: the system's, one that the user names, and the one where they live. All offline."""

import difflib
import lzma
import re
import unicodedata
import warnings
import zoneinfo
from dataclasses import dataclass
from functools import cache

import tzlocal

from sidekin.core.errors import SidekinError
from sidekin.home.paths import bundled

PLACES_FILE = bundled("resources") / "places" / "places.tsv.xz"
LONGEST_LOCATION = 200
# The share of people who must keep the same time before we answer for all of them.
DOMINANT_SHARE = 0.75
# A place weighs this many times less under a translation, a code or a former name.
OTHER_NAME_DISCOUNT = 5

_NOTE_AFTER_ZONE = re.compile(r"[(\[,;#–—]| - |(?<=[a-z]) (?:utc|gmt)\b")
# Letters that have no accent to strip, and marks that people leave out.
_PLAIN_LETTERS = str.maketrans("øłđðħı", "olddhi", "'’‘ʻʼ`")
_SHORT_WORDS = {"saint": "st", "sainte": "ste", "fort": "ft", "mount": "mt"}


def system_zone() -> str:
    """The computer's zone at this moment, or "UTC" when it has no IANA name."""
    try:
        with warnings.catch_warnings(action="ignore"):
            # tzlocal remembers its first answer, and laptops travel.
            tzlocal.reload_localzone()
        name = tzlocal.get_localzone_name()
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        return "UTC"
    return name if name in _zones().values() and name != "Etc/UTC" else "UTC"


def zone_names() -> list[str]:
    """Every name that `clean_zone` and `system_zone` can return, sorted."""
    return sorted(_zones().values())


def clean_zone(text: str) -> str:
    """The IANA spelling of a zone as a person might write it: "america/new york (EST)"."""
    written = _NOTE_AFTER_ZONE.split(" ".join(text.casefold().split()))[0]
    key = "/".join(part.strip(" `\"'") for part in written.split("/")).replace(" ", "_")
    if key in _zones():
        return _zones()[key]
    nearest = _nearest_zone(key[:LONGEST_LOCATION])
    advice = f"Did you mean {nearest}?" if nearest else "Use a name such as Europe/Lisbon."
    raise SidekinError(f"“{text.strip()[:LONGEST_LOCATION]}” is not a known time zone. {advice}")


def zone_for_location(text: str, prefer: str = "") -> str | None:
    """The zone of a town, region or country, or None when the text does not settle it.

    A name that several places share means the one in the `prefer` zone, or else the largest.
    """
    if len(text) > LONGEST_LOCATION:
        return None
    names = _names_in(text)
    # An address runs from small to large, so an unknown village falls back on its surroundings.
    for position, name in enumerate(names):
        if zone := _zone_of(name, names[position + 1 :], prefer):
            return zone
    return None


def fold_name(text: str) -> str:
    """A name as the places file stores it: no case, accents, punctuation or postcodes."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    bare = "".join(letter for letter in letters if unicodedata.category(letter)[0] != "M")
    words = [word for word in re.findall(r"[^\W_]+", bare) if word.isalpha()]
    return " ".join(_SHORT_WORDS.get(word, word) for word in words)


@cache
def _zones() -> dict[str, str]:
    names = zoneinfo.available_timezones() - {"Factory", "localtime"}
    return {name.casefold(): name for name in names}


def _nearest_zone(key: str) -> str | None:
    # Offsets are left out: "UTC+2" looks like Etc/GMT+2, which is four hours from it.
    if re.search(r"\d", key):
        return None
    if zone := zone_for_location(key.rpartition("/")[2]):
        return zone
    spellings = {name.rpartition("/")[2].casefold(): name for name in zone_names()} | _zones()
    close = difflib.get_close_matches(key, spellings, n=1, cutoff=0.75)
    return spellings[close[0]] if close else None


@dataclass(frozen=True)
class _Place:
    """A row of the places file, as found under one of its names."""

    kind: str
    country: str
    region: str
    zones: list[str]  # The main one first. Empty for an area where none dominates.
    weight: int
    by_own_name: bool

    def holds(self, other: "_Place") -> bool:
        # Only a region is strict: the town in "Camden, London" just tells the country.
        same_region = self.kind != "region" or self.region == other.region
        return self.country == other.country and same_region


@cache
def _table() -> bytes:
    # Searched as it is: a dictionary of the names would take ten times the memory.
    return lzma.decompress(PLACES_FILE.read_bytes())


def _places_named(name: str) -> list[_Place]:
    table, places = _table(), []
    for match in re.finditer(re.escape(f"|{name}|".encode()), table):
        row = table[table.rfind(b"\n", 0, match.start()) + 1 : match.end()].decode()
        kind, country, region, zones, thousands, names = row.split("\t")
        own = names == f"|{name}|"
        weight = int(thousands) * (OTHER_NAME_DISCOUNT if own else 1)
        places.append(_Place(kind, country, region, zones.split(), weight, own))
    return places


def _areas_named(name: str) -> list[_Place]:
    """After a comma, "Oregon" is the state and never the town in Ohio."""
    places = _places_named(name)
    return [place for place in places if place.kind != "town"] or places


def _names_in(text: str) -> list[str]:
    parts = [fold_name(part) for part in re.split(r"[,;/()，、]| [-–—] ", text)]
    return [name for part in parts if part for name in _split_off_areas(part)]


def _split_off_areas(part: str) -> list[str]:
    """Supplies the missing commas in "portland or usa"."""
    if _places_named(part):
        return [part]
    words = part.split()
    for cut in range(max(1, len(words) - 5), len(words)):
        area = " ".join(words[cut:])
        if any(place.kind != "town" for place in _places_named(area)):
            before = _split_off_areas(" ".join(words[:cut]))
            # A code must follow a real place, or "near me" would be in Maine.
            return [*before, area] if len(area) > 3 or _places_named(before[-1]) else [part]
    return [part]


def _zone_of(name: str, surroundings: list[str], prefer: str) -> str | None:
    places = _places_named(name)
    if not places:
        return None
    areas = [_areas_named(area) for area in surroundings]
    for meanings in filter(None, areas):
        places = [place for place in places if any(area.holds(place) for area in meanings)]
    # "Roma" is Rome despite Roma, Texas, but Kitchener is no longer a Berlin.
    heaviest_own = max((place.weight for place in places if place.by_own_name), default=0)
    places = [place for place in places if place.by_own_name or place.weight > heaviest_own]
    if not places:
        return None
    if any(prefer in place.zones for place in places):
        return prefer
    zones = max(places, key=lambda place: place.weight).zones
    # Beside an area that we do not know, the largest will do only if it dwarfs its namesakes.
    if zones and (all(areas) or _dominates(zones[0], places)):
        return zones[0]
    return None


def _dominates(zone: str, places: list[_Place]) -> bool:
    in_zone = sum(place.weight for place in places if zone in place.zones)
    return in_zone >= DOMINANT_SHARE * sum(place.weight for place in places)
