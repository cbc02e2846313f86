"""A field of an app: its type, and which values it takes."""

import math
import re
from datetime import date, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, model_validator
from pydantic import Field as Limits

FieldType = Literal[
    "text", "long_text", "number", "money", "yes_no", "date", "date_time", "choice", "rating",
    "link", "reference",
]  # fmt: skip
Value = str | int | float | bool | None
NUMERIC = ("number", "money", "rating")
DATED = ("date", "date_time")
LONGEST = {"text": 500, "long_text": 20_000, "link": 2_000}
LARGEST_NUMBER = 10**13  # With its cents, still exact in a browser.
STARS = 5

Name = Annotated[str, StringConstraints(pattern=r"^[^\W_][\w-]*$", max_length=60)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
# YAML reads an unquoted day as a date.
Written = Annotated[
    Value, BeforeValidator(lambda value: value.isoformat() if isinstance(value, date) else value)
]

_LINK = re.compile(r"(?i)https?://[^\s/?#]\S*|mailto:\S+@\S+|tel:\+?[\d().-]+")
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")


class WrongValueError(ValueError):
    """Its text is shown beside the field."""


class Part(BaseModel):
    """A part of a spec. One with a `name` and no `label` is labelled after its name."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _label_from_name(cls, written: Any) -> Any:
        if isinstance(written, dict) and "name" in written and not written.get("label"):
            return {**written, "label": str(written["name"]).replace("_", " ").capitalize()}
        return written


class Field(Part):
    name: Name
    label: Label
    type: FieldType
    required: bool = False
    default: Written = None
    min: int | float | None = None
    max: int | float | None = None
    choices: tuple[Label, ...] = Limits((), max_length=50)
    to: Name | None = None
    """The collection that a reference points into."""
    currency: Annotated[str, StringConstraints(pattern="^[A-Z]{3}$")] | None = None
    unit: Annotated[str, StringConstraints(max_length=20)] = ""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.type == "choice") != bool(self.choices):
            raise ValueError("a field has `choices` if, and only if, its type is choice")
        if len({choice.casefold() for choice in self.choices}) < len(self.choices):
            raise ValueError("two choices are the same")
        if (self.type == "reference") != bool(self.to):
            raise ValueError("a field has `to` if, and only if, its type is reference")
        if self.type not in NUMERIC and (self.min, self.max) != (None, None):
            raise ValueError("only a number, money or a rating has `min` and `max`")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("`min` is more than `max`")
        if self.type == "rating" and (self.max or STARS) not in range(2, 11):
            raise ValueError("a rating has from 2 to 10 stars")
        if self.type == "reference" and self.default is not None:
            raise ValueError("a reference has no default")
        try:
            self.checked(self.initial(datetime(2000, 1, 1)))  # noqa: DTZ001
        except WrongValueError as error:
            raise ValueError(f"the default does not fit. {error}") from None
        return self

    def initial(self, now: datetime) -> Value:
        """What a new record has, unless it is given something else."""
        if self.type in DATED and self.default in ("today", "now"):
            return now.strftime("%Y-%m-%d" if self.type == "date" else "%Y-%m-%dT%H:%M")
        return self.default

    def checked(self, value: object) -> Value:
        """The value as it is stored, or None for an empty one."""
        if value is None or (isinstance(value, str) and not value.strip()):
            return None
        if self.type in NUMERIC:
            return self._number(value)
        if self.type == "yes_no":
            _demand(isinstance(value, bool), "Choose yes or no.")
            return True if value else None
        if self.type == "reference":
            if type(value) is not int or not 0 < value < LARGEST_NUMBER:
                raise WrongValueError("Choose one from the list.")
            return value
        if not isinstance(value, str) or _NOT_TEXT.search(value):
            raise WrongValueError("Enter text.")
        if self.type in DATED:
            return self._moment(value)
        if self.type == "choice":
            _demand(value in self.choices, f"Choose one of: {', '.join(self.choices)}.")
            return value
        longest = LONGEST[self.type]
        _demand(len(value) <= longest, f"Use at most {longest:,} characters.")
        if self.type == "link":
            _demand(_LINK.fullmatch(value.strip()), "Enter a web address, such as https://….")
        return value if self.type == "long_text" else value.strip()

    def _number(self, value: object) -> int | float:
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise WrongValueError("Enter a number.")
        _demand(abs(value) < LARGEST_NUMBER and math.isfinite(value), "That number is too large.")
        if self.type == "rating":
            most = int(self.max or STARS)
            _demand(value in range(1, most + 1), f"Give a whole number from 1 to {most}.")
        _demand(self.min is None or value >= self.min, f"Enter {self.min} or more.")
        _demand(self.max is None or value <= self.max, f"Enter {self.max} or less.")
        return int(value) if value == int(value) else value

    def _moment(self, text: str) -> str:
        has_time = self.type == "date_time"
        complaint = f"Enter a date{' and a time' * has_time} that exists."
        pattern = r"\d{4}-\d\d-\d\d" + r"T\d\d:\d\d(:\d\d)?" * has_time
        _demand(re.fullmatch(pattern, text, re.ASCII), complaint)
        try:
            datetime.fromisoformat(text)
        except ValueError:
            raise WrongValueError(complaint) from None
        return text[:16]


def _demand(condition: object, complaint: str) -> None:
    if not condition:
        raise WrongValueError(complaint)
