"""From the few things that a small model can say about an app to a whole spec."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten, slug, stems
from sidekin.living_ui.fields import DATED, FieldType
from sidekin.living_ui.matching import meant
from sidekin.living_ui.spec import Spec
from sidekin.living_ui.spec_file import STARTERS, checked_spec, plain, starter

Written = dict[str, Any]
# As the model is given them.
TYPES: dict[str, FieldType] = {
    "text": "text",
    "long text": "long_text",
    "number": "number",
    "money": "money",
    "yes/no": "yes_no",
    "date": "date",
    "date and time": "date_time",
    "choice": "choice",
    "rating": "rating",
    "link": "link",
}
MOST_FIELDS = 12
# "Due date" and "Phone number" say no more than "Due" and "Phone".
_FILLERS = "a an the of on in to at by for is my date day name number"
_WORDS = {"type": "string", "minLength": 1, "maxLength": 40}
_FIELD = {"name": _WORDS, "type": {"enum": [*TYPES]}}
_CHOICES = {"type": "array", "items": _WORDS, "maxItems": 10}
SKETCH_SCHEMA: dict[str, Written] = {
    "title": _WORDS,
    "item": _WORDS,
    "fields": {
        "type": "array",
        "minItems": 1,
        "maxItems": MOST_FIELDS,
        "items": {
            "type": "object",
            "properties": _FIELD | {"choices": _CHOICES},
            "required": [*_FIELD],
        },
    },
    "starter": {"enum": ["none", *STARTERS]},
}


def name_for(label: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", slug(label, 40)))


def new_field(label: str, kind: str, choices: Sequence[str] = ()) -> Written:
    """A choice with nothing to choose from is text."""
    label = shorten(label.replace("_", " "), 80)
    options = [*{each.casefold(): each for each in map(shorten, choices) if each}.values()]
    field_type = TYPES.get(kind) or (kind if kind in TYPES.values() else "text")
    field: Written = {"name": name_for(label), "label": label[:1].upper() + label[1:]}
    if field_type in ("choice", "text") and len(options) > 1:
        return field | {"type": "choice", "choices": options}
    return field | {"type": "text" if field_type == "choice" else field_type}


def spec_from_sketch(sketch: Written, request: str) -> Spec:
    """Not every model keeps to the schema, so nothing in the sketch is taken for granted."""
    title, item = (shorten(str(sketch.get(key) or ""), 40) for key in ("title", "item"))
    fields = _fields(sketch.get("fields"))
    is_starter = sketch.get("starter") in STARTERS and _is_about(
        sketch["starter"], f"{request} {title} {item}"
    )
    if not name_for(title) or not (fields or is_starter):
        raise SidekinError("No app could be designed. Ask the user what each entry should hold.")
    title = title[:1].upper() + title[1:]
    if is_starter:
        return checked_spec(_from_starter(sketch["starter"], fields, request) | {"title": title})
    naming = next((each for each in fields if each["type"] == "text"), None)
    # A log of weights or of moods is named by its day.
    first = next((each for each in fields[:1] if each["type"] in DATED), naming or fields[0])
    first["required"] = True
    if first["type"] in DATED:
        first["default"] = "today"
    fields = [first, *(each for each in fields if each is not first)]
    name = name_for(title)
    collection = {"name": name, "label": title, "item": item.lower() or "item", "fields": fields}
    views = [view | {"collection": name} for view in _views(fields)]
    return checked_spec({"title": title, "collections": [collection], "views": views})


def _fields(listed: object) -> list[Written]:
    fields: dict[str, Written] = {}
    for each in listed[:MOST_FIELDS] if isinstance(listed, list) else ():
        if isinstance(each, dict) and name_for(label := str(each.get("name") or "")):
            choices = each.get("choices")
            options = [*map(str, choices[:50])] if isinstance(choices, list) else []
            kind = str(each.get("type"))
            # Small models fall back on these two, even for a field that is named after its type.
            if kind in ("text", "number") and label.lower() in ("rating", "date", "link", "money"):
                kind = label.lower()
            fields.setdefault(name_for(label), new_field(label, kind, options))
    return [*fields.values()]


def _is_about(name: str, words: str) -> bool:
    """A small model takes a starter too readily. Its own fields serve better than a wrong one."""
    spec = starter(name)
    telling = [word for word in slug(spec.title).split("-") if len(word) > 4]
    subjects = {word.removesuffix("s") for word in (name, spec.collections[0].item, *telling)}
    return any(word.removesuffix("s") in subjects for word in re.findall(r"\w+", words.lower()))


def _from_starter(name: str, fields: list[Written], request: str) -> Written:
    """With those of the sketch's fields that the user asked for, or that it has nothing like."""
    spec = starter(name)
    have = [field for collection in spec.collections for field in collection.fields]
    written = plain(spec)
    main = written["collections"][0]
    known = " ".join([_FILLERS, main["item"], *(f"{each.name} {each.label}" for each in have)])
    asked = stems(request) - stems(known)
    for field in fields:
        if field is fields[0] and field["type"] == "text":
            continue  # It names a record, as the starter's first field does.
        is_named = any(meant(each.name, [(field["name"], each)]) for each in have)
        is_covered = field["type"] != "text" and any(each.type == field["type"] for each in have)
        is_new = field is not fields[0] and not is_named and not is_covered
        if is_new or stems(field["label"]) & asked:
            add_field(written, main, field)
    return written


def add_field(written: Written, collection: Written, field: Written) -> None:
    """Tables and forms that list their fields get it too."""
    collection["fields"].append(field)
    for view in written["views"]:
        shows_it = view["collection"] == collection["name"] and view["type"] in ("table", "form")
        if shows_it and view.get("fields"):
            view["fields"].append(field["name"])


def _views(fields: list[Written]) -> Iterator[Written]:
    def first(*types: str) -> Written | None:
        return next((each for kind in types for each in fields if each["type"] == kind), None)

    group, day, amount = first("choice", "rating"), first(*DATED), first("money", "number")
    measures = {"money": "sum", "rating": "average", "number": "average"}
    totals = [
        {"label": f"{each['label'][:60]}, {word}", "measure": measure, "value": each["name"]}
        for each in fields
        if (measure := measures.get(each["type"]))
        for word in ["in all" if measure == "sum" else "on average"]
    ]
    order = {"sort": day["name"], "descending": True} if day and day is fields[0] else {}
    yield {"name": "list", "type": "table", "totals": totals[:3], **order}
    if group:
        label = shorten(f"By {group['label'].lower()}")
        yield {"name": "board", "label": label, "type": "board", "group_by": group["name"]}
    if day:
        yield {"name": "calendar", "type": "calendar", "date": day["name"]}
    if by := (day or group) if amount else (group or day):
        chart = {"name": "chart", "type": "chart", "group_by": by["name"]}
        if amount and amount["type"] == "money":
            chart |= {"measure": "sum", "value": amount["name"]}
        elif amount:
            chart |= {"measure": "average", "value": amount["name"]}
            chart |= {"chart": "line", "per": "day"} if by is day else {}
        yield chart
