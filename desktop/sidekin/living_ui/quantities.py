"""Numbers in words. Nothing is converted, so a unit that is not the field's is refused."""

import re

from sidekin.documents.table_numbers import currency_code, is_unit, readings
from sidekin.living_ui.fields import STARS, Field, WrongValueError

_SMALL_NUMBERS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
_MULTIPLIER = re.compile(
    r"(?i)k|m|bn|mn|mil|p|(hundred|thousand|\w+llion|dozen|grand|lakh|crore|cent|half|third)s?"
)
_SPELLINGS = (
    "kg kilo kilogram", "g gram", "mg milligram", "lb pound", "oz ounce", "stone",
    "km kilometre kilometer", "m metre meter", "cm centimetre centimeter",
    "mm millimetre millimeter", "mi mile", "ft foot feet", "in inch inches", "yd yard",
    "l litre liter", "ml millilitre milliliter", "gal gallon", "cup", "kcal cal calorie",
    "s sec second", "min minute", "h hr hour", "d day", "wk week", "month", "yr year", "% percent",
)  # fmt: skip
_UNITS = {word: line.split()[0] for line in _SPELLINGS for word in line.split()}
# Signs and names, with the currencies that each can stand for.
_CURRENCIES = {
    "$ dollar buck": "USD CAD AUD NZD SGD HKD TWD",
    "$ peso": "MXN ARS CLP COP",
    "euro": "EUR",
    "pound quid": "GBP",
    "¥ ￥ 円 yen": "JPY",
    "¥ ￥ 元 yuan": "CNY",
    "fr sfr franc": "CHF",
    "kr krona kronor krone kroner": "SEK NOK DKK ISK",
    "rs rupee": "INR PKR LKR NPR",
    "r$ real reais": "BRL",
    "r rand": "ZAR",
}


def read_number(field: Field, text: str) -> object:
    """What is no number comes back as text, for the field to refuse."""
    if field.type == "rating" and re.fullmatch("[★⭐*]+☆*", text := text.replace("\ufe0f", "")):
        return len(text.rstrip("☆"))
    scale = re.fullmatch(r"(.+?) ?(?:/|out of) ?(\d+)(?: stars)?", text)
    if scale and field.type == "rating" and scale[2] == str(field.max or STARS):
        text = scale[1]
    suffixed = re.fullmatch(r"(.+?)(?: |(?<=\d))([^\W\d]+)", text) if not readings(text) else None
    digits, word = suffixed.groups() if suffixed else (text, "")
    if digits.lower() in _SMALL_NUMBERS:
        digits = str(_SMALL_NUMBERS.index(digits.lower()))
    amounts = readings(digits)
    if not amounts:
        return text
    if len(amounts) > 1 and "," in digits:
        raise WrongValueError(f"{digits} could be two numbers. Write it as in 1234.5.")
    for unit in filter(None, (word, amounts[0].unit)):
        _check_unit(field, unit)
    return float(amounts[0].value)


def _check_unit(field: Field, unit: str) -> None:
    if own := field.currency or _labelled_currency(field):
        fits = own in _currencies(unit)
    elif own := field.unit or _labelled_unit(field):
        fits = _usual(unit) == _usual(own)
    elif field.type == "money":
        fits = is_unit(unit.upper()) or len(_currencies(unit)) > 1
    elif field.type == "rating":
        fits = _usual(unit) in ("star", "point")
    else:  # The word counts something, unless it multiplies the number.
        fits = not _MULTIPLIER.fullmatch(unit)
    if not fits:
        raise WrongValueError(f"Give the amount in {own}." if own else "Write it in digits only.")


def _currencies(unit: str) -> set[str]:
    spellings = {unit.lower(), unit.lower().removesuffix("s")}
    named = (codes for names, codes in _CURRENCIES.items() if spellings & {*names.split()})
    return {currency_code(unit), *" ".join(named).split()}


def _usual(unit: str) -> str:
    word = unit.lower()
    singular = word.removesuffix("s") if len(word) > 2 else word
    return _UNITS.get(word) or _UNITS.get(singular, singular)


def _labelled_currency(field: Field) -> str:
    words = re.findall(r"\b[A-Z]{3}\b|[€£]", field.label) if field.type == "money" else []
    return next((currency_code(word) for word in words if is_unit(word)), "")


def _labelled_unit(field: Field) -> str:
    """A sketched field has its unit only in its label: "Weight (kg)", "Minutes read"."""
    measured = re.split(r" (?:per|a|each) |/", field.label.lower())[0]
    words: list[str] = re.findall(r"\w+|%", measured) if field.type == "number" else []
    likely = (word for word in words if word == words[-1] or (len(word) > 2 and word[-1] == "s"))
    return next((word for word in likely if _usual(word) in _UNITS), "")
