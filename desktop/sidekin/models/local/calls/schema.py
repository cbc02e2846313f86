"""JSON schemas reduced to the few shapes that calls need. What is not understood is any value."""

from typing import Any

Json = dict[str, Any]

ANY: Json = {}
MOST_DEPTH = 12
MOST_ALTERNATIVES = 64
_TYPES: dict[type, str] = {
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    list: "array",
    dict: "object",
    type(None): "null",
}


def alternatives(schema: Any, root: Json, depth: int = 0) -> list[Json]:
    """Each is ANY, or has an `enum`, or has exactly one `type`."""
    if not isinstance(schema, dict) or depth > MOST_DEPTH:
        return [ANY]
    if "const" in schema:
        return [{"enum": [schema["const"]]}]
    if values := _listed(schema.get("enum")):
        return [{"enum": values}]
    if "properties" in schema:
        nullable = "null" in _listed(schema.get("type"))
        return [schema | {"type": "object"}, *[{"type": "null"}] * nullable]
    if schema.get("type") in _TYPES.values():
        return [schema]

    found: list[Json] = []
    for option in _options(schema, root):
        found += alternatives(option, root, depth + 1)
        # This also ends a schema that is its own alternative, or that multiplies them.
        if ANY in found or len(found) > MOST_ALTERNATIVES:
            return [ANY]
    return found or [ANY]


def properties(shape: Json) -> tuple[Json, Json] | None:
    """An object's required and optional keys with their schemas. None if any key will do."""
    named = shape.get("properties")
    if not isinstance(named, dict) or (not named and shape.get("additionalProperties")):
        return None
    needed = [key for key in _listed(shape.get("required")) if isinstance(key, str)]
    required = {key: named.get(key, ANY) for key in [*named, *needed] if key in needed}
    return required, {key: schema for key, schema in named.items() if key not in needed}


def parameters(tool: Json) -> tuple[Json, Json] | None:
    shapes = alternatives(tool["parameters"], tool["parameters"])
    return properties(shapes[0]) if len(shapes) == 1 else None


def permits(shapes: list[Json], value: Any) -> bool:
    """Going by its type alone."""
    kind = _TYPES[type(value)]
    kinds = (kind, "number") if kind == "integer" else (kind,)
    return any(
        shape == ANY or shape.get("type") in kinds or value in _listed(shape.get("enum"))
        for shape in shapes
    )


def _options(schema: Json, root: Json) -> list[Any]:
    if isinstance(reference := schema.get("$ref"), str):
        return [_resolve(reference, root)]
    if len(parts := _listed(schema.get("allOf"))) == 1:
        return parts
    kinds = [schema | {"type": kind} for kind in _listed(schema.get("type"))]
    return kinds or _listed(schema.get("anyOf")) or _listed(schema.get("oneOf"))


def _resolve(reference: str, root: Json) -> Any:
    """Only within the schema: an address is never fetched."""
    document, *path = reference.split("/")
    target: Any = root if document == "#" else None
    for key in path:
        key = key.replace("~1", "/").replace("~0", "~")
        target = target.get(key) if isinstance(target, dict) else None
    return target


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
