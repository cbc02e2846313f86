"""Exact arithmetic on a written sum, worked out as it is parsed."""

from dataclasses import replace
from decimal import Context, localcontext

from sidekin.arithmetic import operations
from sidekin.arithmetic.numbers import WORKING_DIGITS, Number, derived, write_number
from sidekin.arithmetic.operations import CONSTANTS, OF_ONE, OF_SEVERAL
from sidekin.arithmetic.tokens import Token, Tokenizer
from sidekin.arithmetic.wording import tidy, with_notes
from sidekin.core.errors import SidekinError

DEEPEST_NESTING = 50

_PRODUCTS = {
    "*": operations.multiply,
    "of": operations.multiply,
    "/": operations.divide,
    "//": operations.floor_divide,
    "mod": operations.modulo,
}
_SCALES = {"k": 10**3, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_OF_ANGLES = ("sin", "cos", "tan")


def calculate(expression: str) -> str:
    """The answer, after "about" if it is not exact, and then any assumption in brackets."""
    number, notes = value_of(expression)
    return with_notes(write_number(number), notes)


def value_of(expression: str) -> tuple[Number, list[str]]:
    """With what was assumed."""
    with localcontext(Context(prec=WORKING_DIGITS)):
        tokenizer = Tokenizer(tidy(expression))
        parser = _Parser(tokenizer.tokens)
        return parser.whole(), tokenizer.notes + parser.notes


class _Parser:
    """One method for each level of precedence, loosest first."""

    def __init__(self, tokens: list[Token]) -> None:
        self.notes: list[str] = []
        self._left = tokens[::-1]
        self._depth = 0
        self._calls: list[str] = []
        self._degrees_seen = 0

    def whole(self) -> Number:
        result = self._sum()
        if self._left:
            raise self._unexpected()
        return result

    def _sum(self) -> Number:
        result = self._product()
        while sign := self._take("+", "-"):
            term = self._product()
            both_are_percentages = result.is_percentage and term.is_percentage
            if term.is_percentage and not result.is_percentage:
                term = operations.multiply(result, term)
            result = operations.add(result, term if sign == "+" else operations.negate(term))
            result = replace(result, is_percentage=both_are_percentages)
        return result

    def _product(self) -> Number:
        result, sign = self._signed(), ""
        while True:
            if result.is_percentage and self._take("off"):
                rest = operations.add(operations.ONE, operations.negate(result))
                result = operations.multiply(rest, self._signed())
            elif written := self._take(*_PRODUCTS):
                result, sign = _PRODUCTS[written](result, self._signed()), written
            elif self._next() in ("(", "√", "sqrt", *CONSTANTS):
                # People disagree on whether 6/2(1+2) is 9 or 1.
                if sign in ("/", "//", "mod"):
                    raise SidekinError("That can be read two ways. Add * or more brackets.")
                result = operations.multiply(result, self._signed())
            else:
                return result

    def _signed(self) -> Number:
        # Every kind of nesting comes through here.
        self._depth += 1
        if self._depth > DEEPEST_NESTING:
            raise SidekinError(f"That is nested over {DEEPEST_NESTING} deep. Work it out in parts.")
        if sign := self._take("+", "-"):
            result = self._signed() if sign == "+" else operations.negate(self._signed())
        elif self._take("√"):
            result = OF_ONE["sqrt"](self._signed())
        else:
            result = self._with_suffixes(self._operand())
            if self._take("^"):
                result = operations.power(result, self._signed())
        self._depth -= 1
        return result

    def _with_suffixes(self, number: Number) -> Number:
        if scale := self._take(*_SCALES):
            number = operations.multiply(number, derived(_SCALES[scale]))
        if self._take("%"):
            return replace(operations.divide(number, derived(100)), is_percentage=True)
        if self._take("!"):
            return operations.factorial(number)
        # Anywhere else, degrees are as likely to be a temperature.
        if self._calls and self._calls[-1] in _OF_ANGLES and self._take("degrees"):
            self._degrees_seen += 1
            return OF_ONE["radians"](number)
        return number

    def _operand(self) -> Number:
        if isinstance(number := self._next(), Number):
            self._left.pop()
            return number
        if self._take("("):
            result = self._sum()
            self._expect(")")
            return result
        if name := self._take(*CONSTANTS):
            return CONSTANTS[name]()
        if name := self._take(*OF_ONE, *OF_SEVERAL):
            return self._call(name)
        raise self._unexpected()

    def _call(self, name: str) -> Number:
        if not self._take("("):
            raise SidekinError(f"{name} needs brackets, as in {name}(…).")
        degrees_before = self._degrees_seen
        self._calls.append(name)
        arguments = self._arguments()
        self._calls.pop()
        self._expect(")")
        function, fewest, most = OF_SEVERAL.get(name) or (OF_ONE[name], 1, 1)
        if not fewest <= len(arguments) <= most:
            wanted = f"{fewest}" if fewest == most else f"{fewest} or {most}"
            raise SidekinError(f"{name} was given {len(arguments)} numbers, but takes {wanted}.")
        if name == "radians":
            self._degrees_seen += 1
        if name == "log" and len(arguments) == 1:
            self.notes.append("log is base 10")
        in_radians = name in _OF_ANGLES and self._degrees_seen == degrees_before
        if in_radians or (name in ("asin", "acos", "atan") and "degrees" not in self._calls):
            self.notes.append("angles in radians")
        return function(*arguments)

    def _arguments(self) -> list[Number]:
        arguments = [self._sum()]
        while self._take(","):
            arguments.append(self._sum())
        return arguments

    def _next(self) -> Token:
        return self._left[-1] if self._left else ""

    def _take(self, *words: str) -> str:
        return str(self._left.pop()) if self._next() in words else ""

    def _expect(self, word: str) -> None:
        if not self._take(word):
            raise self._unexpected()

    def _unexpected(self) -> SidekinError:
        token = self._next()
        if isinstance(token, Number):
            return SidekinError("A sign such as + or * is missing before a number.")
        if not token:
            return SidekinError("The sum ends too soon. A number or a closing bracket is missing.")
        shown = token[:20] if token.isprintable() else "?"
        return SidekinError(f"“{shown}” does not fit there. Write a sum like (12.5 + 3) * 4.")
