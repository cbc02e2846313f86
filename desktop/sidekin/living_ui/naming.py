"""Which app, list and fields a model means by the words that it uses for them."""

from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal

from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten
from sidekin.living_ui.app import App
from sidekin.living_ui.fields import NUMERIC, Field, Value, WrongValueError
from sidekin.living_ui.guide import describe_field
from sidekin.living_ui.layout import MissingError
from sidekin.living_ui.library import Library
from sidekin.living_ui.matching import meant
from sidekin.living_ui.spec import Collection, Spec
from sidekin.living_ui.store import Record
from sidekin.living_ui.words import Words


def find_app(library: Library, words: str) -> tuple[App, str]:
    """Also the collection, if the words name one: "habits/check_ins", or "check-ins"."""
    name, _, collection = words.partition("/")
    try:
        return library.app(name), collection
    except MissingError:
        specs = library.outlines()
        titles = [(each, (app, collection)) for app in specs for each in (app, specs[app].title)]
        lists = [(c.label, (app, c.name)) for app in specs for c in specs[app].collections]
        for options in (titles, lists):
            found = {*(meant(name, options) or meant(name.removesuffix("s"), options))}
            if len(found) == 1:
                app, collection = found.pop()
                return library.app(app), collection
        raise


def find_collection(spec: Spec, words: str, values: Mapping[str, object] = {}) -> Collection:
    """Unless it is named, the first of those that have the most of these fields."""
    if not words.strip():
        return max(spec.collections, key=lambda each: _fields_known(each, values))
    names = ((name, c) for c in spec.collections for name in (c.name, c.label, c.item))
    found = {each.name: each for each in meant(words, names)}
    if len(found) != 1:
        known = ", ".join(each.name for each in spec.collections)
        raise SidekinError(f"{spec.title} has no list {shorten(words)}. It has: {known}.")
    return found.popitem()[1]


def collection_to_add_to(spec: Spec, words: Words, values: Mapping[str, object]) -> Collection:
    """Where lists fit equally, a habit that exists is checked in, and not added again."""

    def refers(collection: Collection) -> bool:
        for key, value in values.items():
            field = find_field(collection, key)
            with suppress(WrongValueError):
                if field and field.to and words.read(field, value):
                    return True
        return False

    return max(spec.collections, key=lambda each: (_fields_known(each, values), refers(each)))


def _fields_known(collection: Collection, values: Mapping[str, object]) -> int:
    return sum(bool(find_field(collection, key)) for key in values)


def find_field(collection: Collection, words: str) -> Field | None:
    names = ((name, field) for field in collection.fields for name in (field.name, field.label))
    found = {field.name: field for field in meant(words, names)}
    return collection.field(words) or (found.popitem()[1] if len(found) == 1 else None)


def fields_in_words(collection: Collection) -> str:
    return f"The fields of {collection.name}: {', '.join(map(describe_field, collection.fields))}."


def read_values(
    words: Words, collection: Collection, given: Mapping[str, object], before: Record | None = None
) -> tuple[dict[str, Value], list[str]]:
    """The values by field name, and the keys that no field was found for.

    A number that is given as "+3" is added to what the record had `before`.
    """
    fields = {key: find_field(collection, key) for key in given}
    first = collection.fields[0]
    if not before and first not in fields.values():
        # Whatever the model calls it, the first thing that it says of a record is its name.
        with suppress(StopIteration):
            key = next(k for k, v in given.items() if not fields[k] and isinstance(v, str))
            fields[key] = first if first.default is None else None
    values, problems = {}, []
    for key, field in fields.items():
        try:
            if field:
                value = words.read(field, given[key])
                if before and field.type in NUMERIC and str(given[key]).lstrip().startswith("+"):
                    terms = (before.values.get(field.name), value)
                    value = float(sum(Decimal(str(each or 0)) for each in terms))
                values[field.name] = value
        except WrongValueError as error:
            problems.append(f"{key}: {error}")
    if problems or not values:
        raise SidekinError(" ".join(["Nothing was saved.", *problems, fields_in_words(collection)]))
    if not before:  # A model fills what it does not know with nothing, which would hide a default.
        values = {name: value for name, value in values.items() if value is not None}
    return values, [key for key, field in fields.items() if not field and given[key]]
