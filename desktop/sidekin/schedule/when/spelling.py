"""Rewrites the many ways of saying a number or a length of time as one."""

import re

from sidekin.arithmetic.days import MONTH, WEEKDAY
from sidekin.arithmetic.wording import tidy

LONGEST_PHRASE = 200
CRON = re.compile(
    r"(?:cron:? )?(?=.*[*-])"
    rf"((?:[\d*][\d*,/-]* ){{2}}(?:(?:[\d*,/#lw-]|{MONTH}|{WEEKDAY})+(?: |$)){{3}})"
)
ISO = re.compile(
    r"(?:(?:at|on) )?(\d{4}-\d\d-\d\d[t ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?|\d{8}t\d{4}(?:\d\d)?)"
    r" ?(z|[+-]\d\d(?::?\d\d)?)?"
)

_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_PLACES = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"),
    *("tenth", "eleventh", "twelfth", *(f"{word}th" for word in _SMALL[13:]), "twentieth"),
)
_CARDINALS = {word: number for number, word in enumerate(_SMALL)} | {
    word: number * 10 for number, word in enumerate(_TENS, start=2)
}
_ORDINALS = {word: number for number, word in enumerate(_PLACES, start=1)} | {"thirtieth": 30}
_NUMBER = re.compile(
    rf"\b(?:(?P<tens>{'|'.join(_TENS)})[ -]?(?P<unit>{'|'.join(_SMALL[1:10] + _PLACES[:9])})"
    rf"|(?P<alone>{'|'.join(_CARDINALS | _ORDINALS)}))\b"
)

_REPEATED = rf"[a-z]*day|{WEEKDAY}|week(?:end)?|month|year|morning|afternoon|evening|night"
_BEFORE_NUMBERS = (
    (r"[\"“”()]|\b(?:please|pls|sharp|exactly|approximately|roughly)\b", " "),
    (r"\b([ap])\. ?m\b\.?", r"\1m"),
    (r"\b(?:(?:to|2)mm?orr?ow?|tmrw?|tmw|tomoz)\b", "tomorrow"),
    (r"\b(?:tonite|2nite|2night)\b", "tonight"),
    (r"\barvo\b", "afternoon"),
    (r"\bmorn\b", "morning"),
    (rf"\b(this|every|tomorrow|{WEEKDAY}) eve\b", r"\1 evening"),
    (rf"\b(tomorrow|{WEEKDAY}) am$", r"\1 morning"),
    (rf"\b(tomorrow|{WEEKDAY}) pm$", r"\1 afternoon"),
    (r"(?<=\d)[ -]?ish\b|\bsometime\b|\bfrom now on\b", " "),
    (r"\b(at \d\d?(?::\d\d)?[ap])\b", r"\1m"),
    (r"\bweeknight(s?)\b", r"weekday\1 night"),
    (r"\bschool ?day", "weekday"),
    (r"\bduring (?:work(?:ing)?|office|business) hours\b", "from 9am to 5pm on weekdays"),
    (r"\b(?:at|around) lunch\b(?! time)", "lunchtime"),
    (r"\beveryday\b", "every day"),
    (r"\beach\b", "every"),
    (rf"\b(?:every )?alternat(?:e|ing) ({_REPEATED})s?\b", r"every other \1"),
    (rf"\b(\d+|an?|one|every) second\b(?! (?:{_REPEATED}))", r"\1 sec"),
    (r"\bbi-weekly\b", "biweekly"),
    (r"@", " at "),
    (r"^(?:for|about) |(?<=\bat )about ", ""),
    (r"&", " and "),
    (r" +", " "),
)
_AFTER_NUMBERS = (
    (r"\b(\d\d?) oh? (\d)\b", r"\1:0\2"),
    (r"\bat ([1-9])([0-5]\d)$", r"at \1:\2"),
    (r"\b(quarter|5|10|20|25) after (?=\d\d?(?: ?[ap]m)?$)", r"\1 past "),
    (r"\bquarter till? (?=\d)", "quarter to "),
    (rf"^(?:on )?(tomorrow|{WEEKDAY}) week\b", r"1 week after \1"),
    (r"\b(?:a|1) week (today|tomorrow)\b|^week from (today|tomorrow)\b", r"1 week after \1\2"),
    (r"\bthe (morning|afternoon|evening|night) before (?=\d|the \d)", r"\1 1 day before "),
    (r"\b(?:a )?couple(?: of)?\b", "2"),
    (r"\b3 quarters of an hour\b", "45 minutes"),
    (r"\b(?:a |1 )?quarter(?: of an |[ -])hour\b", "15 minutes"),
    (r"\ban? (minute|hour|day|week|year) and a half\b", r"1.5 \1s"),
    (r"\b(\d+) (minute|hour|day|week|year)s? and a half\b", r"\1.5 \2s"),
    (r"\b(\d+)(?: and a half| 1/2| ?½)", r"\1.5"),
    (r"(?:\b(?:a )?half|\b1/2|½)(?: an? |[ -])(minute|hour|day|year)\b", r"0.5 \1s"),
    (r"\b(\d+)\.5 days?\b", r"\1 days 12 hours"),
    (r"\b(in \d+) ?h(?:ours?|rs?)? ?(\d\d)(?![\d:]| ?[a-z])", r"\1 hours \2 minutes"),
    (r"\b(\d\d?)h(\d\d)\b(?! ?m(?:in\w*)?\b)", r"\1:\2"),
    (r"\bat (\d\d?) ?h\b", r"at \1"),
    (rf"\bat (\d\d?) (?=(?:{MONTH}) \d\d?(?:st|nd|rd|th)?\b(?!:| [ap]m))", r"at \1, "),
    (r"(\d) ?m(?![a-z])", r"\1 minutes "),
    (r"(?<=\d)s\b", " seconds"),
    (r"\b(minutes?|hours?|days?|weeks?|months?|years?|fortnight)(?:['’]s?)? time\b", r"\1"),
    (rf"\b(?:the )?({WEEKDAY}|week) after next\b", r"1 week after next \1"),
    (r"\bthe (day|week|month) (before|after)\b(?! (?:tomorrow|yesterday))", r"1 \1 \2"),
    (r" +", " "),
)


def plain_words(words: str) -> str:
    """Lower case, with numbers as digits and places as "1th", "2th" and so on."""
    text = _rewritten(tidy(words), _BEFORE_NUMBERS)
    text = _rewritten(_NUMBER.sub(_digits, text), _AFTER_NUMBERS)
    return text.strip(" .,;!?'‘’`")


def _rewritten(text: str, rules: tuple[tuple[str, str], ...]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def _digits(words: re.Match[str]) -> str:
    last = words["unit"] or words["alone"]
    number = _CARDINALS.get(words["tens"], 0) + (_CARDINALS | _ORDINALS)[last]
    return f"{number}th" if last in _ORDINALS else str(number)
