import random
import re
from datetime import UTC, datetime

import pytest

from sidekin.arithmetic.expression import evaluate
from sidekin.core.errors import SidekinError

NOW = datetime(2027, 3, 26, 14, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("180c in fahrenheit", "356 °F"),
        ("-40 °F to °C", "-40 °C"),
        ("98.6 degrees F in celsius?", "37 °C"),
        ("5 ft 10 in to cm", "177.8 cm"),
        ("5'10\" in cm", "177.8 cm"),
        ("12 in in cm", "30.48 cm"),
        ("11 stone 4 lb in kg", "about 71.6676 kg"),
        ("Convert 26.2 miles to kilometers", "about 42.1648 km"),
        ("how many minutes in 3 hours", "180 minutes"),
        ("ounces in a pound", "16 ounces"),
        ("2 hours and 30 mins in minutes", "150 minutes"),
        ("1 1/2 kg in g", "1500 g"),
        ("1-1/2 kg in g", "1500 g"),
        ("3 * 250 ml in litres", "0.75 litres"),
        ("1,500 m in km", "1.5 km (1,500 read as 1500)"),
        ("100 km/h in mph", "about 62.1371 mph"),
        ("2 acres in sq ft", "87120 square feet"),
        ("3 TB in bytes", "3000000000000 bytes"),
        ("1 gallon in pints", "8 pints"),
        ("2 pints in ml", "about 1136.52 ml in UK measures, or about 946.353 ml in US ones"),
        ("2 US pints in ml", "about 946.353 ml"),
        ("1 US cup in tbsp", "16 tablespoons"),
        ("1 imperial gallon in US gallons", "about 1.20095 gallons"),
    ],
)
def test_units(question, answer):
    assert evaluate(question, NOW) == answer


def test_dates_and_sums_are_left_alone():
    assert evaluate("in 3 days", NOW) == "Monday 29 March 2027"
    assert evaluate("today to 9 April in weeks", NOW).startswith("2 weeks")
    assert evaluate("min(3, 4)", NOW) == "3"


def test_units_of_different_kinds_are_refused():
    with pytest.raises(SidekinError, match="volume, and g is for weight"):
        evaluate("2 cups in grams", NOW)
    with pytest.raises(SidekinError):
        evaluate("500 ms in feet", NOW)


@pytest.mark.parametrize("question", ["180-200 c in f", "2–3 cups in ml", "70 f - 50 f in c"])
def test_a_range_is_not_taken_for_a_subtraction(question):
    with pytest.raises(SidekinError, match="at a time"):
        evaluate(question, NOW)


def test_there_and_back():
    dice = random.Random(1)
    for first, second in [("kg", "stone"), ("c", "f"), ("yards", "km"), ("knots", "mph")] * 20:
        amount = dice.randint(1, 5000) / 10
        there = evaluate(f"{amount} {first} in {second}", NOW).removeprefix("about ")
        back = re.search(r"[\d.]+", evaluate(f"{there} in {first}", NOW))[0]
        assert float(back) == pytest.approx(amount, rel=1e-4, abs=1e-3)


def test_a_long_question_does_not_hang():
    with pytest.raises(SidekinError):
        evaluate("1 " * 2400 + "x in kg", NOW)
