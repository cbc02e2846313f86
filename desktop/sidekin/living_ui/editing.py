"""Changes to a spec that a model can ask for in a few words. Code mends the views to match."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.core.wording import shorten
from sidekin.living_ui.fields import NUMERIC, Field
from sidekin.living_ui.matching import is_same_name
from sidekin.living_ui.sketch import TYPES, Written, add_field, new_field
from sidekin.living_ui.spec import Collection, Spec, View
from sidekin.living_ui.spec_file import checked_spec, plain


def with_field(
    spec: Spec,
    collection: Collection,
    field: Field | None,
    label: str,
    kind: str,
    choices: Sequence[str],
) -> Spec:
    """Adds a field, or changes `field`. A renamed one keeps its name, and gets a new label."""
    written = plain(spec)
    holder = written["collections"][spec.collections.index(collection)]
    if field is None:
        add_field(written, holder, new_field(label, kind, choices))
        return checked_spec(written)
    entry = holder["fields"][collection.fields.index(field)]
    entry["label"] = label or field.label
    field_type = TYPES.get(kind) or ("choice" if choices else field.type)
    if field_type != field.type:
        bounds = {"min", "max"} if {field_type, field.type} <= {*NUMERIC} - {"rating"} else set()
        for key in set(entry) - {"name", "label", "required", *bounds}:
            del entry[key]
    entry["type"] = field_type
    if choices:
        entry["choices"] = _choices(field.choices, choices)
        if entry.get("default") not in entry["choices"]:
            entry.pop("default", None)
    return _mended(written, spec)


def _choices(old: Sequence[str], given: Sequence[str]) -> list[str]:
    """A list that hardly overlaps the old one names additions, and is not the whole new list."""
    new = [each for each in given if not any(is_same_name(each, other) for other in old)]
    shared = len(given) - len(new)
    is_addition = not shared or (shared == 1 and new and len(given) < len(old))
    return [*old, *new] if is_addition else [*given]


def without_field(spec: Spec, collection: Collection, field: Field) -> Spec:
    written = plain(spec)
    del written["collections"][spec.collections.index(collection)]["fields"][
        collection.fields.index(field)
    ]
    return _mended(written, spec)


def merged(spec: Spec, changes: Written, remove: Sequence[str]) -> Spec:
    """A collection or a view replaces the one of its name, or is added. `design` is merged."""
    written = plain(spec)
    for key, value in changes.items():
        if key in ("collections", "views"):
            if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
                raise SidekinError(f"{key} must be a list of objects.")
            value = [*{str(e.get("name")): e for e in (*written[key], *value)}.values()]
        elif key == "design" and isinstance(value, dict):
            rules = value.get("rules", {})
            rules = spec.design.rules | rules if isinstance(rules, dict) else rules
            value = written.get("design", {}) | value | {"rules": rules}
        written[key] = value
    for name in remove:
        # A view often has the name of its collection, and is the smaller loss.
        holders = (written["views"], written["collections"])
        found = [(parts, each) for parts in holders for each in parts if each.get("name") == name]
        if not found:
            raise SidekinError(f"There is no view or collection named {shorten(name)}.")
        found[0][0].remove(found[0][1])
    return _mended(written, spec)


def _mended(written: Written, before: Spec) -> Spec:
    """An earlier view loses what no longer fits, or goes. A new one has to be right."""
    first = written["collections"][0].get("name") if written["collections"] else ""
    table = {"name": "list", "type": "table", "collection": first}
    checked_spec(written | {"views": [table]})

    def fits(view: Written) -> bool:
        with suppress(SidekinError):
            return bool(checked_spec(written | {"views": [view]}))
        return False

    def mended(view: Written) -> Written:
        optional = ("fields", "totals", "filter", "sort")
        core: dict[str, Any] = {key: value for key, value in view.items() if key not in optional}
        probe = {"name": "probe", "type": "table", "collection": view["collection"]}
        for key in ("fields", "totals", "filter"):
            core[key] = [each for each in view.get(key, ()) if fits(probe | {key: [each]})]
        if fits(probe | {"sort": view.get("sort")}):
            core["sort"] = view.get("sort")
        return core

    earlier, views = plain(before)["views"], []
    for view in written["views"]:
        if view not in earlier or fits(view):
            views.append(view)
        elif fits(repaired := mended(view)):
            views.append(repaired)
    return checked_spec(written | {"views": views or [table]})


def differences(old: Spec, new: Spec) -> list[str]:
    """Such as "added the field Room"."""

    def parts(spec: Spec) -> dict[tuple[str, ...], Field | View | Collection]:
        return {
            **{("field", c.name, f.name): f for c in spec.collections for f in c.fields},
            **{("list", c.name): c.model_copy(update={"fields": ()}) for c in spec.collections},
            **{("view", view.name): view for view in spec.views},
        }

    before, after = parts(old), parts(new)
    fields_changed = old.collections != new.collections
    found = [
        f"{'changed' if key in before else 'added'} the {key[0]} {part.label}"
        for key, part in after.items()
        # Views follow their fields, which goes without saying.
        if before.get(key) != part and not (key[0] == "view" and key in before and fields_changed)
    ]
    others = ("title", "description", "design")
    found += [f"changed the {key}" for key in others if getattr(old, key) != getattr(new, key)]
    found = [*found[:8], f"{len(found) - 8} more changes"] if len(found) > 9 else found
    # What is lost is named in full, however much it is.
    for key, part in before.items():
        if key not in after:
            is_chart = isinstance(part, View) and part.type == "chart"
            found.append(f"removed the {'chart' if is_chart else key[0]} {part.label}")
        elif lost := _lost(part, after[key]):
            found.append(f"the {key[0]} {part.label} lost {' and '.join(lost)}")
    return found


def _lost(old: Field | View | Collection, new: Field | View | Collection) -> list[str]:
    if isinstance(old, Field) and isinstance(new, Field):
        keys = ("default", "currency", "unit", "min", "max")
        return [
            f"its {key}"
            for key in keys
            if getattr(old, key) not in (None, "") and getattr(new, key) in (None, "")
        ]
    if isinstance(old, View) and isinstance(new, View):
        totals, filters = {t.label for t in new.totals}, {each.field for each in new.filter}
        return [
            *(f"the figure {each.label}" for each in old.totals if each.label not in totals),
            *(f"its filter on {each.field}" for each in old.filter if each.field not in filters),
            *(["its order"] if old.sort and not new.sort else []),
        ]
    return []
