"""Finding and checking time zones."""

import lzma
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidekin.core.errors import SidekinError
from sidekin.home.places import (
    PLACES_FILE,
    clean_zone,
    fold_name,
    system_zone,
    zone_for_location,
    zone_names,
)


@pytest.mark.parametrize(
    ("location", "zone"),
    [
        ("Porto", "Europe/Lisbon"),
        ("porto, portugal", "Europe/Lisbon"),
        ("Portland", "America/Los_Angeles"),
        ("Portland, Maine", "America/New_York"),
        ("Portland OR", "America/Los_Angeles"),
        ("portland me usa", "America/New_York"),
        ("São Paulo", "America/Sao_Paulo"),
        ("Sao Paulo", "America/Sao_Paulo"),
        ("München", "Europe/Berlin"),
        ("Tromso", "Europe/Oslo"),
        ("Roma", "Europe/Rome"),
        ("Bruges", "Europe/Brussels"),
        ("東京", "Asia/Tokyo"),
        ("London", "Europe/London"),
        ("London, Ontario", "America/Toronto"),
        ("Camden, London", "Europe/London"),
        ("Leeds, UK", "Europe/London"),
        ("Perth, Scotland", "Europe/London"),
        ("Perth WA", "Australia/Perth"),
        ("El Paso, TX 79901", "America/Denver"),
        ("Saint Louis", "America/Chicago"),
        ("NYC", "America/New_York"),
        ("Munich, Bavaria", "Europe/Berlin"),
        ("Germany", "Europe/Berlin"),
        ("Deutschland", "Europe/Berlin"),
        ("Argentina", "America/Argentina/Buenos_Aires"),
        ("Texas", "America/Chicago"),
        ("Nosuchville, Japan", "Asia/Tokyo"),
        ("Nosuchville, Oregon, USA", "America/Los_Angeles"),
        ("Paris, Japan", "Asia/Tokyo"),
    ],
)
def test_a_location_gives_its_zone(location, zone):
    assert zone_for_location(location) == zone


@pytest.mark.parametrize(
    "location",
    [
        "",
        " , ",
        "USA",
        "Australia",
        "Nosuchville",
        "Nosuchville, Canada",
        "Springfield, nowhere-land",
        "near me",
        "|\t.*",
        "Porto, " * 1000,
    ],
    ids=lambda location: location[:30],
)
def test_a_location_that_does_not_settle_the_zone_gives_none(location):
    assert zone_for_location(location) is None


@pytest.mark.parametrize(
    ("location", "prefer", "zone"),
    [
        ("Portland", "America/New_York", "America/New_York"),
        ("Springfield, nowhere-land", "America/New_York", "America/New_York"),
        ("Georgia", "Asia/Tbilisi", "Asia/Tbilisi"),
        ("Texas", "America/Denver", "America/Denver"),
        ("Portland", "Asia/Tokyo", "America/Los_Angeles"),
        ("Portland, Oregon", "America/New_York", "America/Los_Angeles"),
        ("Berlin", "America/Toronto", "Europe/Berlin"),
        ("USA", "America/Chicago", None),
    ],
)
def test_the_preferred_zone_only_settles_ambiguity(location, prefer, zone):
    assert zone_for_location(location, prefer) == zone


@given(st.text())
def test_any_text_gives_a_real_zone_or_none(text):
    assert zone_for_location(text) in [None, *zone_names()]


def test_the_places_file_is_small_and_matches_the_code():
    assert PLACES_FILE.stat().st_size < 1_000_000
    lines = lzma.decompress(PLACES_FILE.read_bytes()).decode().splitlines()
    rows = [line.split("\t") for line in lines]
    assert {zone for row in rows for zone in row[3].split()} <= set(zone_names())
    own_names = [row[5].split("|")[1] for row in rows]
    assert [name for name in own_names if fold_name(name) != name] == []


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        (" europe/LISBON\n", "Europe/Lisbon"),
        ("America / New York", "America/New_York"),
        ("Europe/Lisbon (UTC+0)", "Europe/Lisbon"),
        ("Asia/Tokyo UTC+9", "Asia/Tokyo"),
        ("`Asia/Tokyo` - at home", "Asia/Tokyo"),
        ("utc", "UTC"),
    ],
)
def test_a_loosely_written_zone_is_cleaned(text, zone):
    assert clean_zone(text) == zone


def test_every_offered_zone_loads_and_cleans_to_itself():
    names = zone_names()
    assert names == sorted(names)
    assert {"UTC", "Asia/Kolkata"} <= set(names)
    assert [ZoneInfo(clean_zone(name.lower())).key for name in names] == names


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("Europe/Lisbn", "Did you mean Europe/Lisbon?"),
        ("Europe/Porto", "Did you mean Europe/Lisbon?"),
        ("Tokyo", "Did you mean Asia/Tokyo?"),
        ("GMT +2", "Use a name such as"),
        ("../../zone", "Use a name such as"),
        ("", "Use a name such as"),
    ],
)
def test_an_unknown_zone_is_named_with_advice(text, advice):
    with pytest.raises(SidekinError) as refusal:
        clean_zone(text)
    assert f"“{text}”" in str(refusal.value)
    assert advice in str(refusal.value)


def test_the_system_zone_follows_changes_and_falls_back_to_utc(monkeypatch):
    for zone in ("Asia/Tokyo", "Europe/Lisbon"):
        monkeypatch.setenv("TZ", zone)
        assert system_zone() == zone
    monkeypatch.setenv("TZ", "XYZ-3")
    assert system_zone() == "UTC"
