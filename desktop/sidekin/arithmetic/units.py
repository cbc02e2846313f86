"""An amount in one everyday unit, given in another."""

import re
from dataclasses import dataclass
from fractions import Fraction

from sidekin.arithmetic.numbers import to_decimal
from sidekin.arithmetic.sums import value_of
from sidekin.arithmetic.wording import with_notes
from sidekin.core.errors import SidekinError

SHOWN_DIGITS = 6
# What is shown | its other names = its size. Where there are two, they are British and American.
_KINDS = {
    "length": """
        mm|millimet(?:re|er) = .001; cm|centimet(?:re|er) = .01; m|met(?:re|er) = 1
        km|kilomet(?:re|er) = 1000; inches|inch|in|["”] = .0254; feet|foot|ft|['’] = .3048
        yards|yard|yd = .9144; miles|mile|mi = 1609.344""",
    "weight": """
        mg|milligram = .001; g|gram(?:me)? = 1; kg|kilo(?:gram(?:me)?)? = 1000; tonnes|tonne = 1e6
        ounces|ounce|oz = 28.349523125; pounds|pound|lb = 453.59237; stone|st = 6350.29318""",
    "volume": """
        ml|millilit(?:re|er) = 1; cl|centilit(?:re|er) = 10; litres|lit(?:re|er)|l = 1000
        teaspoons|teaspoon|tsp = 5 4.92892159375; tablespoons|tablespoon|tbsp = 15 14.78676478125
        fl oz|fluid ounce|floz = 28.4130625 29.5735295625; cups|cup = 250 236.5882365
        pints|pint|pt = 568.26125 473.176473; quarts|quart = 1136.5225 946.352946
        gallons|gallon|gal = 4546.09 3785.411784""",
    "area": """
        square metres|sq(?:uare)? ?(?:m|met(?:re|er))|m² = 1; acres|acre = 4046.8564224
        square feet|sq(?:uare)? ?(?:ft|feet|foot)|ft² = .09290304; hectares|hectare|ha = 10000""",
    "speed": """
        km/h|kph|kmh|kilomet(?:re|er)s? (?:per|an) hour = 1; mph|miles? (?:per|an) hour = 1.609344
        knots|knot = 1.852""",
    "time": """
        seconds|second|sec = 1; minutes|minute|min = 60; hours|hour|hr = 3600; days|day = 86400
        weeks|week = 604800; fortnights|fortnight = 1209600""",
    "data": """
        bytes|byte = 1; KB|kilobyte = 1e3; MB|megabyte = 1e6; GB|gigabyte = 1e9
        TB|terabyte = 1e12""",
    "temperature": """
        °C|(?:° ?|deg(?:rees?)? )?(?:c|celsius|centigrade) = 1
        °F|(?:° ?|deg(?:rees?)? )?(?:f|fahrenheit) = 5/9""",
}
_FREEZING = {"°F": 32}
_COUNTRIES = {"UK": "uk|british|imperial", "US": "us|american"}


@dataclass(frozen=True)
class _Unit:
    kind: str
    names: str
    sizes: tuple[Fraction, ...]

    @property
    def shown(self) -> str:
        return self.names.partition("|")[0]


_UNITS = [
    _Unit(kind, names.strip(), tuple(map(Fraction, sizes.split())))
    for kind, table in _KINDS.items()
    for names, sizes in re.findall(r"([^;\n=]+)=([^;\n]+)", table)
]
_MAYBE_A_COUNTRY = f"(?:(?:{'|'.join(_COUNTRIES.values())}) )?"
_ANY_UNIT = "|".join(unit.names.lower() for unit in _UNITS)
_NAME = rf"{_MAYBE_A_COUNTRY}(?!ms)(?:{_ANY_UNIT})s?(?![a-z/])"  # "ms" is not metres.
_PART = re.compile(rf" ?(?:and )?(an? |[-+*/().,\d ]*[\d)]) ?({_NAME})")
_QUESTIONS = (
    rf"(?:convert )?(?P<given>.+) (?:in|to|into|as) (?P<wanted>{_NAME})",
    rf"(?:how many )?(?P<wanted>{_NAME}) (?:are |is )?(?:there )?in (?P<given>.+)",
)


def convert(question: str) -> str | None:
    """Of a tidied question. None if it is about something else."""
    for form in _QUESTIONS:
        if (found := re.fullmatch(form, question)) and (parts := _parts(found["given"])):
            return _converted(parts, found["wanted"], question)
    return None


def _parts(given: str) -> list[tuple[str, str]]:
    """Each amount with its unit, as in "5 ft 10 in"."""
    parts, end = [], 0
    while part := _PART.match(given, end):
        parts.append((part[1].strip(), part[2]))
        end = part.end()
    return parts if end == len(given) else []


def _converted(parts: list[tuple[str, str]], name: str, question: str) -> str:
    wanted, notes, amounts = _unit(name), [], []
    if wanted.kind == "temperature" and len(parts) > 1:
        raise SidekinError("Convert one temperature at a time.")
    for written, each in parts:
        if (unit := _unit(each)).kind != wanted.kind:
            raise SidekinError(f"That is a {unit.kind}, and {wanted.shown} is for {wanted.kind}.")
        if re.fullmatch(r"[\d.,/]+ ?- ?[\d.,/]+", amount := _with_fraction(written)):
            raise SidekinError(f"{written} may be a range, so convert one amount at a time.")
        number, assumed = value_of("1" if amount.isalpha() else amount)
        amounts.append((number.value - _FREEZING.get(unit.shown, 0), _sizes(unit, each, question)))
        notes += assumed
    answers = {
        country: sum(amount * sizes[country] for amount, sizes in amounts) / size
        + _FREEZING.get(wanted.shown, 0)
        for country, size in _sizes(wanted, name, question).items()
    }
    british, american = (f"{_written(each)} {wanted.shown}" for each in answers.values())
    both = british if british == american else f"{british} in UK measures, or {american} in US ones"
    return with_notes(both, notes)


def _with_fraction(amount: str) -> str:
    return re.sub(r"^(\d+)[- ](\d+/\d+)$", r"\1 + \2", amount)


def _unit(name: str) -> _Unit:
    forms = ((unit, rf"{_MAYBE_A_COUNTRY}(?:{unit.names.lower()})s?") for unit in _UNITS)
    return next(unit for unit, form in forms if re.fullmatch(form, name))


def _sizes(unit: _Unit, name: str, question: str) -> dict[str, Fraction]:
    """By country. One that is named, for this unit or else anywhere, holds for both."""
    sizes = {"UK": unit.sizes[0], "US": unit.sizes[-1]}
    for text in (name, question):
        for country, words in _COUNTRIES.items():
            if re.search(rf"\b(?:{words}) ", text):
                return dict.fromkeys(sizes, sizes[country])
    return sizes


def _written(value: Fraction) -> str:
    shown = to_decimal(value, max(SHOWN_DIGITS, len(str(abs(int(value))))))
    return f"{'about ' * (Fraction(shown) != value)}{shown.normalize():f}"
