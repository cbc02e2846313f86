"""A number that knows whether it is exact, its limits, and how it is written out."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from sidekin.core.errors import SidekinError

MOST_DIGITS = 1000
WORKING_DIGITS = 80
# The digits past these are rounding noise: sqrt(2)^2 comes out as 1.999…
TRUSTED_DIGITS = 60
SHOWN_DIGITS = 12
LONGEST_SHOWN = 50

TOO_LARGE = f"That is too large to work out. The limit is {MOST_DIGITS:,} digits."
TOO_SMALL = f"That is too close to zero to work out. The limit is {MOST_DIGITS:,} decimal places."
BY_ZERO = "That divides by zero, so it has no answer."

LIMIT: int = 10**MOST_DIGITS


@dataclass(frozen=True)
class Number:
    value: Fraction
    exact: bool = True
    is_percentage: bool = False
    """It was written with %, so adding it to something adds a share of that thing."""

    @property
    def settled(self) -> Fraction:
        """The value without noise, for steps such as floor that the last digit could tip."""
        return self.value if self.exact else Fraction(to_decimal(self.value, TRUSTED_DIGITS))


def derived(value: Fraction | Decimal | int, *sources: Number) -> Number:
    """A result, held within the limits. A Decimal is an approximation, and so is all it touches."""
    exact = not isinstance(value, Decimal) and all(source.exact for source in sources)
    value = Fraction(value)
    if abs(value) >= LIMIT:
        raise SidekinError(TOO_LARGE)
    if 0 < abs(value) * LIMIT < 1:
        raise SidekinError(TOO_SMALL)
    if exact and value.denominator <= LIMIT:
        return Number(value)
    return Number(Fraction(to_decimal(value)), exact=False)


def to_decimal(value: Fraction, digits: int = WORKING_DIGITS) -> Decimal:
    return Context(prec=digits, rounding=ROUND_HALF_UP).divide(value.numerator, value.denominator)


def write_number(number: Number) -> str:
    value = number.value
    in_full = to_decimal(value, LONGEST_SHOWN)
    if number.exact and Fraction(in_full) == value:
        return _write_decimal(in_full)
    # However large an amount is, its cents are shown while they fit.
    with_cents = in_full.adjusted() + 3
    digits = with_cents if SHOWN_DIGITS < with_cents <= LONGEST_SHOWN else SHOWN_DIGITS
    text = f"about {_write_decimal(to_decimal(number.settled, digits))}"
    is_simple = number.exact and value.denominator < 1000 and abs(value.numerator) < 10**6
    return f"{text} (exactly {value})" if is_simple else text


def _write_decimal(value: Decimal) -> str:
    value = value.normalize(Context(prec=LONGEST_SHOWN))
    return f"{value:f}" if -20 < value.adjusted() < LONGEST_SHOWN else f"{value:e}"
