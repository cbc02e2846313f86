"""Sums as people type them, checked against Python's fractions and its math module."""

import math
import operator
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidekin.arithmetic.sums import calculate
from sidekin.core.errors import SidekinError

ANSWERS = {
    "0.1 + 0.2": "0.3",
    "What is 6 × 7 − 4 ÷ 8 =": "41.5",
    "3x4 + 2(1 + 1) + ５²": "41",
    "-2^2 + 2**3**2 + 2^-1": "508.5",
    "-7 // 2": "-4",
    "17 mod 5 + 10 % 3": "3",
    "2^100": "1267650600228229401496703205376",
    "15% of 80": "12",
    "80 + 15%": "92",
    "80 - 10% - 3": "69",
    "80 + 15% of 20": "83",
    "15% + 5%": "0.2",
    "20% off $80": "64",
    "£1,234.50 + £1,000,000": "1001234.5",
    "1.234,50 € + 1 000 €": "2234.5",
    "12,34,567 + 1'000": "1235567",
    "1,200 * 3": "3600 (1,200 read as 1200)",
    "2,5 * 2": "5 (2,5 read as 2.5)",
    "3 million / 1.5k + 1e-2": "2000.01",
    "max(1,5) + min(3, 2) + sum([1,2,3]) + abs(-1)": "14",
    "mean(1, 2, 6) + median(9, 1, 2, 4)": "6",
    "round(1,234.565, 2)": "1234.57",
    "round(2.675,2)": "2.68",
    "round(-2.5) + round(1250, -2)": "1297",
    "floor(-1.5) + ceil(1.2) + 5!": "120",
    "sqrt(2.25) + √16 + (-8)^(1/3)": "3.5",
    "log(1000) + log(8, 2) + log2(0.5)": "5 (log is base 10)",
    "1/3": "about 0.333333333333 (exactly 1/3)",
    "1/3 * 3": "1",
    "10^13 / 3": "about 3333333333333.33",
    "2^1000": "about 1.07150860719e+301",
    "sqrt(2)": "about 1.41421356237",
    "round(sqrt(2), 2)": "1.41",
    "sqrt(2)^2 - 2": "about 0",
    "floor(sqrt(3)^2)": "about 3",
    "sin(30°)": "about 0.5",
    "sin(pi)": "about 0 (angles in radians)",
    "degrees(acos(-1))": "about 180",
    "round(1000 * (1 + 5%/365)^(365*30), 2)": "4481.23",
    "(1 + 1e-100)^1e100": "about 2.71828182846",
}
REFUSALS = {
    **dict.fromkeys(["1/0", "1 mod 0", "1 // (2 - 2)", "0^-1", "1/sin(pi)"], "divides by zero"),
    **dict.fromkeys(["9**9**9", "1e999999999", "99999!", "exp(1e900)", "9" * 2000], "too large"),
    **dict.fromkeys(["(" * 99 + "1" + ")" * 99, "-" * 99 + "1", "1^" * 99 + "1"], "nested"),
    "0.5^1e9": "close to zero",
    "1+" * 5000 + "1": "characters",
    "sum(100,200)": "one number or several",
    "sum(1,50, 2,50)": "one number or several",
    "1.200 + 3,50": "could mean 1200",
    "1,2,3": "not a number",
    "6/2(1+2)": "two ways",
    "$5 + €3": "mixes currencies",
    "0x10": "decimal digits",
    "sqrt(-4)": "negative",
    "ln(0)": "above 0",
    "tan(90 degrees)": "right angle",
    "asin(2)": "-1 to 1",
    "round(1, 2, 3)": "takes 1 or 2",
    "(1 + 2": "ends too soon",
    "2 3": "missing",
    "__import__('os')": "does not fit",
    " ": "Say what",
}


@pytest.mark.parametrize("expression", ANSWERS)
def test_a_sum_is_worked_out(expression):
    assert calculate(expression) == ANSWERS[expression]


@pytest.mark.timeout(30)
@pytest.mark.parametrize("expression", REFUSALS, ids=lambda text: text[:20])
def test_a_sum_with_no_sure_answer_is_refused(expression):
    with pytest.raises(SidekinError, match=REFUSALS[expression]):
        calculate(expression)


OPERATORS = {
    "+": (1, operator.add),
    "-": (1, operator.sub),
    "*": (2, operator.mul),
    "/": (2, operator.truediv),
    "//": (2, operator.floordiv),
    "mod": (2, operator.mod),
}


def joined(parts):
    """Text with only the brackets that precedence needs, its value, and its precedence."""
    (left, left_value, left_level), sign, (right, right_value, right_level) = parts
    level, function = OPERATORS[sign]
    if right_value == 0:
        return left, left_value, left_level
    left = f"({left})" if left_level < level else left
    right = f"({right})" if right_level <= level else right
    return f"{left} {sign} {right}", Fraction(function(left_value, right_value)), level


SUMS = st.recursive(
    st.decimals(-9999, 9999, places=2).map(lambda number: (f"{number:,}", Fraction(number), 3)),
    lambda inner: st.tuples(inner, st.sampled_from(list(OPERATORS)), inner).map(joined),
    max_leaves=8,
)


@settings(max_examples=300)
@given(SUMS)
def test_answers_equal_fractions_or_say_about(case):
    text, expected, _ = case
    answer = calculate(text)
    shown = Fraction(answer.removeprefix("about ").split()[0])
    if answer.startswith("about"):
        assert 0 < abs(shown - expected) <= abs(expected) / 10**11
    else:
        assert shown == expected


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [
        *[(name, -100, 100) for name in ("sin", "cos", "tan", "atan", "exp", "cbrt")],
        *[(name, -1, 1) for name in ("asin", "acos")],
        *[(name, 1e-9, 1e9) for name in ("sqrt", "log10", "log2")],
    ],
)
@settings(max_examples=30)
@given(share=st.integers(0, 1000))
def test_functions_agree_with_the_math_module(name, low, high, share):
    number = low + (high - low) * share / 1000
    shown = calculate(f"{name}({number!r})").removeprefix("about ").split()[0]
    assert float(shown) == pytest.approx(getattr(math, name)(number), rel=1e-9)


PIECES = [*"0129.,()+-*/^%!√²$e ", "1e999", "1e-999", "pi", "°", "mod", "off"]
PIECES += [f"{name}(" for name in ("sqrt", "log", "round", "tan", "acos", "atan", "mean", "exp")]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=8))
def test_any_text_gets_an_answer_or_a_plain_error(text):
    with suppress(SidekinError):
        assert calculate(text + ")" * (text.count("(") - text.count(")")))
