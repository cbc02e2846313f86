"""The operators and functions of a sum. Decimal steps use the context that `calculate` sets."""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import reduce

from sidekin.arithmetic import trigonometry
from sidekin.arithmetic.numbers import (
    BY_ZERO,
    LIMIT,
    MOST_DIGITS,
    TOO_LARGE,
    TOO_SMALL,
    TRUSTED_DIGITS,
    Number,
    derived,
    to_decimal,
)
from sidekin.core.errors import SidekinError

ZERO, HALF, ONE, TWO, TEN = (Number(Fraction(each)) for each in ("0", "1/2", "1", "2", "10"))


def add(left: Number, right: Number) -> Number:
    total = derived(left.value + right.value, left, right)
    # Approximations that cancel leave only their noise.
    if not total.exact and abs(total.value) * 10**TRUSTED_DIGITS < abs(left.value):
        return Number(Fraction(0), exact=False)
    return total


def negate(number: Number) -> Number:
    return Number(-number.value, number.exact, number.is_percentage)


def multiply(left: Number, right: Number) -> Number:
    return derived(left.value * right.value, left, right)


def divide(left: Number, right: Number) -> Number:
    if right.value == 0:
        raise SidekinError(BY_ZERO)
    return derived(left.value / right.value, left, right)


def floor(number: Number) -> Number:
    return derived(math.floor(number.settled), number)


def floor_divide(left: Number, right: Number) -> Number:
    return floor(divide(left, right))


def modulo(left: Number, right: Number) -> Number:
    if left.exact and right.exact and right.value:
        return derived(left.value % right.value)
    return add(left, negate(multiply(right, floor_divide(left, right))))


def power(base: Number, exponent: Number) -> Number:
    times = exponent.settled
    if base.value == 0:
        return divide(ONE, base) if times < 0 else derived(int(times == 0), base, exponent)
    if base.value < 0:
        if times.denominator % 2 == 0 or (times.denominator > 1 and not exponent.exact):
            raise SidekinError("A negative number has no such root or power among real numbers.")
        size = power(negate(base), exponent)
        return negate(size) if times.numerator % 2 else size
    # The size of the answer is judged before any work is done on it.
    logarithm = _ln(base.value) * to_decimal(exponent.value)
    if abs(logarithm) > (MOST_DIGITS + 1) * math.log(10):
        raise SidekinError(TOO_LARGE if logarithm > 0 else TOO_SMALL)
    root = _exact_root(base.value, times.denominator) if base.exact and exponent.exact else None
    if root is not None and _is_affordable(root, times.numerator):
        return derived(root**times.numerator)
    return derived(logarithm.exp())


def _ln(value: Fraction) -> Decimal:
    # Close to 1, rounding the value would lose the little that matters.
    if abs(value - 1) * 10**40 < 1:
        return to_decimal(value - 1 - (value - 1) ** 2 / 2)
    return to_decimal(value).ln()


def _is_affordable(base: Fraction, times: int) -> bool:
    bits = max(base.numerator, base.denominator).bit_length() - 1
    return bits * abs(times) <= LIMIT.bit_length()


def _exact_root(value: Fraction, degree: int) -> Fraction | None:
    if degree == 1 or value == 1:
        return value
    top, bottom = (
        math.isqrt(part) if degree == 2 else round((_ln(Fraction(part)) / degree).exp())
        for part in value.as_integer_ratio()
    )
    root = Fraction(top, bottom)
    return root if _is_affordable(root, degree) and root**degree == value else None


def logarithm(number: Number, base: Number = TEN) -> Number:
    if number.value <= 0 or base.value <= 0 or base.settled == 1:
        raise SidekinError("A logarithm needs a number above 0, and a base above 0 that is not 1.")
    result = _ln(number.value) / _ln(base.value)
    whole = round(result)
    is_whole = _is_affordable(base.value, whole) and base.value**whole == number.value
    return derived(whole if is_whole else result, number, base)


def factorial(number: Number) -> Number:
    if number.settled < 0 or number.settled.denominator != 1:
        raise SidekinError("A factorial needs a whole number that is not negative.")
    if number.value > MOST_DIGITS:
        raise SidekinError(TOO_LARGE)
    return derived(math.factorial(int(number.settled)), number)


def round_half_up(number: Number, places: Number = ZERO) -> Number:
    """Halves go away from zero, as at school and in spreadsheets."""
    if places.value.denominator != 1 or abs(places.value) > TRUSTED_DIGITS:
        raise SidekinError(f"Round to a whole number of places, {TRUSTED_DIGITS} at most.")
    step = Fraction(10) ** -int(places.value)
    steps = math.floor(abs(number.settled) / step + HALF.value)
    rounded = steps * step if number.value >= 0 else -steps * step
    # Once the doubtful digits are gone, what is left is the exact answer to the question.
    return derived(rounded) if steps < 10 ** (TRUSTED_DIGITS // 2) else derived(rounded, number)


def total(*numbers: Number) -> Number:
    return reduce(add, numbers)


def median(*numbers: Number) -> Number:
    ordered = sorted(numbers, key=lambda number: number.value)
    return divide(add(ordered[len(ordered) // 2], ordered[(len(ordered) - 1) // 2]), TWO)


def _approximate(function: Callable[[Decimal], Decimal]) -> Callable[[Number], Number]:
    return lambda number: derived(function(to_decimal(number.value)))


CONSTANTS: dict[str, Callable[[], Number]] = {
    "pi": lambda: derived(trigonometry.pi()),
    "e": lambda: derived(Decimal(1).exp()),
}
OF_ONE: dict[str, Callable[[Number], Number]] = {
    "sqrt": lambda number: power(number, HALF),
    "cbrt": lambda number: power(number, Number(Fraction(1, 3))),
    "abs": lambda number: derived(abs(number.value), number),
    "floor": floor,
    "ceil": lambda number: negate(floor(negate(number))),
    "factorial": factorial,
    "exp": lambda number: power(CONSTANTS["e"](), number),
    "ln": lambda number: logarithm(number, CONSTANTS["e"]()),
    "log10": logarithm,
    "log2": lambda number: logarithm(number, TWO),
    "sin": _approximate(trigonometry.sine),
    "cos": _approximate(trigonometry.cosine),
    "tan": _approximate(trigonometry.tangent),
    "asin": _approximate(trigonometry.arcsine),
    "acos": _approximate(trigonometry.arccosine),
    "atan": _approximate(trigonometry.arctangent),
    "degrees": _approximate(lambda angle: angle * 180 / trigonometry.pi()),
    "radians": _approximate(lambda angle: angle * trigonometry.pi() / 180),
}
# Each with the fewest and the most numbers that it takes.
OF_SEVERAL: dict[str, tuple[Callable[..., Number], int, float]] = {
    "round": (round_half_up, 1, 2),
    "log": (logarithm, 1, 2),
    "pow": (power, 2, 2),
    "mod": (modulo, 2, 2),
    "min": (lambda *numbers: min(numbers, key=lambda number: number.value), 1, math.inf),
    "max": (lambda *numbers: max(numbers, key=lambda number: number.value), 1, math.inf),
    "sum": (total, 1, math.inf),
    "mean": (lambda *numbers: divide(total(*numbers), derived(len(numbers))), 1, math.inf),
    "median": (median, 1, math.inf),
}
