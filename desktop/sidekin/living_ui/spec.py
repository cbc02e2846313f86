"""What an app is: collections of typed fields, views of them, and its own design choices."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import Field as Limits
from pydantic import StringConstraints, model_validator

from sidekin.living_ui.fields import DATED, NUMERIC, Field, Label, Name, Part, Written

Rule = Literal["reorder", "search", "bulk", "shortcuts", "counts", "timestamps", "undo"]
Measure = Literal["count", "sum", "average", "min", "max"]
ViewType = Literal["table", "board", "calendar", "form", "totals", "chart", "custom"]
Color = Annotated[str, StringConstraints(pattern="^#[0-9A-Fa-f]{6}$")]
PERIODS = ("today", "week", "month", "year", "past", "future")
GROUPING = ("choice", "yes_no", "reference", "rating")
LONGEST_HTML = 200_000


class Collection(Part):
    name: Name
    label: Label
    item: Label = "item"
    """What one record is called, as in "Add book"."""
    fields: tuple[Field, ...] = Limits(min_length=1, max_length=40)
    """The first one names a record."""

    def field(self, name: str | None) -> Field | None:
        return next((each for each in self.fields if each.name == name), None)


class Condition(Part):
    field: Name
    test: Literal["is", "is_not", "empty", "filled", "at_least", "at_most", "within"] = "is"
    value: Written = None


class Total(Part):
    label: Label
    measure: Measure = "count"
    value: Name | None = None
    filter: tuple[Condition, ...] = Limits((), max_length=10)


class View(Part):
    name: Name
    label: Label
    type: ViewType
    collection: Name
    fields: tuple[Name, ...] = ()
    filter: tuple[Condition, ...] = Limits((), max_length=10)
    sort: Name | None = None
    descending: bool = False
    group_by: Name | None = None
    date: Name | None = None
    totals: tuple[Total, ...] = Limits((), max_length=12)
    chart: Literal["bar", "line", "pie"] = "bar"
    per: Literal["day", "week", "month", "year"] = "month"
    measure: Measure = "count"
    value: Name | None = None
    html: Annotated[str, StringConstraints(max_length=LONGEST_HTML)] = ""


class Design(Part):
    """Whatever is left out follows GLOBAL_LIVING_UI.md."""

    primary_color: Color | None = None
    secondary_color: Color | None = None
    accent_color: Color | None = None
    background_style: Literal["Plain", "Tinted", "Gradient"] | None = None
    theme_mode: Literal["System", "Light", "Dark"] | None = None
    font_family: Label | None = None
    border_radius: Literal["Square", "Slight", "Rounded", "Very rounded"] | None = None
    spacing: Literal["Compact", "Comfortable", "Spacious"] | None = None
    rules: dict[Rule, bool] = Limits(default_factory=dict)


class Spec(Part):
    title: Label
    description: Annotated[str, StringConstraints(max_length=500)] = ""
    collections: tuple[Collection, ...] = Limits(min_length=1, max_length=10)
    views: tuple[View, ...] = Limits(min_length=1, max_length=20)
    design: Design = Limits(default_factory=Design)

    def collection(self, name: str | None) -> Collection | None:
        return next((each for each in self.collections if each.name == name), None)

    @property
    def custom_views(self) -> list[View]:
        return [view for view in self.views if view.type == "custom"]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _check_unique("collections", self.collections)
        _check_unique("views", self.views)
        for collection in self.collections:
            _check_unique(f"fields of {collection.name}", collection.fields)
            for field in collection.fields:
                if field.to and not self.collection(field.to):
                    raise ValueError(f"{field.name} refers to {field.to}, which is no collection")
        for view in self.views:
            shown = self.collection(view.collection)
            if shown is None:
                raise ValueError(f"view {view.name} shows {view.collection}, which does not exist")
            check_view(view, shown)
        return self


def check_view(view: View, collection: Collection) -> None:
    def need(key: str, name: str | None, types: Sequence[str] = ()) -> Field:
        field = collection.field(name)
        if field is None or (types and field.type not in types):
            kind = f" of type {' or '.join(types)}" if types else ""
            found = f", and {name} is not one" if name else ""
            raise ValueError(
                f"view {view.name}: `{key}` must be a field{kind} in {collection.name}{found}"
            )
        return field

    for name in view.fields:
        need("fields", name)
    if view.sort:
        need("sort", view.sort)
    if view.group_by or view.type in ("board", "chart"):
        need("group_by", view.group_by, GROUPING if view.type == "board" else ())
    if view.date or view.type == "calendar":
        need("date", view.date, DATED)
    parts: tuple[View | Total, ...] = (view, *view.totals)
    for part in parts:
        if part.value or part.measure != "count":
            need("value", part.value, NUMERIC)
        for condition in part.filter:
            field = need("filter", condition.field, DATED if condition.test == "within" else ())
            if complaint := _complaint(condition, field):
                raise ValueError(f"view {view.name}: the filter on {field.name} {complaint}")
    if view.type == "totals" and not view.totals:
        raise ValueError(f"view {view.name} needs a list of `totals`")
    if (view.type == "custom") != bool(view.html):
        raise ValueError(f"view {view.name} has `html` if, and only if, its type is custom")


def _complaint(condition: Condition, field: Field) -> str:
    if condition.test in ("empty", "filled"):
        return ""
    if condition.test == "within":
        return "" if condition.value in PERIODS else f"takes one of {', '.join(PERIODS)}"
    try:
        field.model_copy(update={"min": None}).checked(condition.value)
    except ValueError as error:
        return f"has a value that does not fit. {error}"
    return "needs a `value`" if condition.value is None else ""


def _check_unique(kind: str, parts: Sequence[Collection | View | Field]) -> None:
    names = [part.name for part in parts]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(f"two {kind} are named {twice}")
