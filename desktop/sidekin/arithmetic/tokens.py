"""A sum as people type it, cut into numbers, names and signs."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction

from sidekin.arithmetic.numbers import MOST_DIGITS, TOO_LARGE, TOO_SMALL, Number, derived
from sidekin.arithmetic.operations import OF_SEVERAL
from sidekin.core.errors import SidekinError

Token = Number | str

_CURRENCY_CODES = {"usd": "$", "eur": "€", "gbp": "£", "jpy": "¥", "inr": "₹", "chf": "CHF"}
_SPELLINGS = {
    **dict.fromkeys(["×", "x", "·", "⋅", "∗", "times", "multiplied by"], "*"),
    **dict.fromkeys(["÷", "∕", "divided by"], "/"),
    **dict.fromkeys(["°", "deg", "degree"], "degrees"),
    **dict.fromkeys(["average", "avg"], "mean"),
    **{"plus": "+", "minus": "-", "**": "^", "percent": "%", "modulo": "mod", "π": "pi"},
    **{"[": "(", "]": ")", "ceiling": "ceil"},
}
_TOKEN = re.compile(
    r"(?P<digits>(?:[0-9]{1,3}(?: [0-9]{3})+(?![0-9])|[0-9]+|(?=\.[0-9]))(?:[.,'’_][0-9]+)*)"
    r"(?:e(?P<exponent>[+-]?[0-9]+))?"
    r"|(?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹]+)|(?P<remainder>%(?= ?[0-9(.])|(?<= )%(?= -[0-9]))"
    r"|(?:divided|multiplied) by|log10|log2|[a-z]+|\*\*|//|\S"
)
_PLAIN = re.compile(r"\d*\.?\d+")
# The second form is the Indian one: 12,34,567.
_COMMA_GROUPS = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?")
_POINT_GROUPS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


class Tokenizer:
    def __init__(self, text: str) -> None:
        """`text` is in lower case, with single spaces."""
        self.tokens: list[Token] = []
        self.notes: list[str] = []
        """How each number that could mean something else was taken."""
        self._doubtful: list[str] = []
        self._has_decimal_comma = False
        self._in_list = [False]
        self._currencies: set[str] = set()
        if re.search(r"(?<![\d.,])0x[\da-f]", text):
            raise SidekinError("Write numbers in ordinary decimal digits.")
        # Models write lists as in Python: sum([1, 2]).
        text = re.sub(r"\(\[([^\[\]]*)\]\)", r"(\1)", text)
        for match in _TOKEN.finditer(text):
            self._take(match)
        if len(self._currencies) > 1:
            raise SidekinError("That mixes currencies. Convert to one, and leave out the signs.")
        if self._has_decimal_comma and self._doubtful:
            raise _ambiguous(self._doubtful[0])

    def _take(self, match: re.Match[str]) -> None:
        word = _SPELLINGS.get(match[0], match[0])
        if match["digits"]:
            self._take_digits(match)
        elif match["raised"]:
            self.tokens += ["^", _number(unicodedata.normalize("NFKC", word))]
        elif match["remainder"]:
            self.tokens.append("mod")
        elif word in _CURRENCY_CODES or unicodedata.category(word[0]) == "Sc":
            self._currencies.add(_CURRENCY_CODES.get(word, word))
        else:
            if word == "(":
                self._in_list.append(self._follows_list_function())
            elif word == ")" and len(self._in_list) > 1:
                self._in_list.pop()
            self.tokens.append(word)

    def _follows_list_function(self) -> bool:
        before, name = ["", "", *self.tokens[-2:]][-2:]
        # After a number, mod is the operator and not the function.
        is_operator = name == "mod" and (isinstance(before, Number) or before == ")")
        return name in OF_SEVERAL and not is_operator

    def _take_digits(self, match: re.Match[str]) -> None:
        written, parts = match["digits"], [match["digits"]]
        if self._in_list[-1] and "," in written:
            # A comma here may part two numbers. Spaces after its neighbours show that it does not.
            text = match.string
            is_spaced = text.endswith(", ", 0, match.start()) or text.startswith(", ", match.end())
            is_money = match.start() > 0 and unicodedata.category(text[match.start() - 1]) == "Sc"
            is_grouped = bool(_COMMA_GROUPS.fullmatch(written))
            if not is_grouped and not is_spaced:
                parts = written.split(",")
            elif not (is_grouped and (is_spaced or is_money)):
                raise SidekinError(
                    f"{written[:30]} could be one number or several. "
                    "Put a space after each comma between numbers, and no commas inside them."
                )
        for part in parts[:-1]:
            self.tokens += [_number(self._plain_digits(part)), ","]
        self.tokens.append(_number(self._plain_digits(parts[-1]), match["exponent"] or "0"))

    def _plain_digits(self, written: str) -> str:
        digits = re.sub(r"[ '’_](?=\d{3}(?!\d))", "", written)
        if _EITHER_WAY.fullmatch(digits):
            self._doubtful.append(written)
        if _PLAIN.fullmatch(digits):
            return digits
        if _COMMA_GROUPS.fullmatch(digits):
            plain = digits.replace(",", "")
        elif _POINT_GROUPS.fullmatch(digits) or re.fullmatch(r"\d+,\d+", digits):
            plain = digits.replace(".", "").replace(",", ".")
            self._has_decimal_comma = True
        else:
            raise SidekinError(f"{written[:30]} is not a number. Write it like 1234.5.")
        if re.fullmatch(r"\d+,\d+", digits):
            self.notes.append(f"{written} read as {plain}")
        return plain


def _number(digits: str, exponent: str = "0") -> Number:
    if len(digits) > MOST_DIGITS or len(exponent.lstrip("+-")) > 4:
        raise SidekinError(TOO_SMALL if exponent.startswith("-") else TOO_LARGE)
    return derived(Fraction(Decimal(f"{digits}e{exponent}")))


def _ambiguous(written: str) -> SidekinError:
    as_decimal, as_whole = written.replace(",", "."), re.sub("[.,]", "", written)
    return SidekinError(
        f"{written} could mean {as_whole} or {as_decimal} here. "
        "Write every number with a decimal point and no thousands separator."
    )
