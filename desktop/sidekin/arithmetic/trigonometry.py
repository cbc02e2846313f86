"""Trigonometry at the working precision. With floats, sin(pi) is not 0 and tan(90°) has a value."""

from decimal import Decimal
from functools import cache

from sidekin.arithmetic.numbers import TRUSTED_DIGITS
from sidekin.core.errors import SidekinError

_LARGEST_ANGLE = 10**15
_SERIES_TERMS = 45


@cache
def pi() -> Decimal:
    return 4 * arctangent(Decimal(1))


def sine(angle: Decimal) -> Decimal:
    if abs(angle) > _LARGEST_ANGLE:
        raise SidekinError("That angle is too large to work with.")
    term = result = within_a_turn = angle.remainder_near(2 * pi())
    for index in range(1, _SERIES_TERMS):
        term *= -within_a_turn * within_a_turn / (2 * index * (2 * index + 1))
        result += term
    is_noise = abs(result).scaleb(TRUSTED_DIGITS) < abs(angle)
    return Decimal(0) if is_noise else result


def cosine(angle: Decimal) -> Decimal:
    return sine(abs(angle) + pi() / 2)


def tangent(angle: Decimal) -> Decimal:
    if cosine(angle) == 0:
        raise SidekinError("The tangent of a right angle has no value.")
    return sine(angle) / cosine(angle)


def arctangent(slope: Decimal) -> Decimal:
    # Halving the angle four times makes the series converge quickly.
    for _ in range(4):
        slope /= 1 + (1 + slope * slope).sqrt()
    odd_numbers = range(1, 2 * _SERIES_TERMS, 2)
    terms = ((-1) ** (odd // 2) * slope**odd / odd for odd in odd_numbers)
    return 16 * sum(terms, Decimal(0))


def arcsine(value: Decimal) -> Decimal:
    value = _within_one(value)
    return 2 * arctangent(value / (1 + (1 - value * value).sqrt()))


def arccosine(value: Decimal) -> Decimal:
    value = _within_one(value)
    return pi() if value == -1 else 2 * arctangent(((1 - value) / (1 + value)).sqrt())


def _within_one(value: Decimal) -> Decimal:
    if abs(abs(value) - 1).scaleb(TRUSTED_DIGITS) < 1:
        return Decimal(1).copy_sign(value)
    if abs(value) > 1:
        raise SidekinError("asin and acos need a number from -1 to 1.")
    return value
