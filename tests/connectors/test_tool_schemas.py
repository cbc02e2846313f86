"""What a model is shown of a tool's schema, and how a call is checked."""

import json
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from sidekin.connectors.mcp.schemas import LONGEST_SCHEMA, check_arguments, trim_schema
from sidekin.core.errors import SidekinError


class Line(BaseModel):
    title: str = Field(description="What   it\nsays.", examples=["Milk"])


class Note(BaseModel):
    lines: list[Line]
    size: int | None = Field(default=None, ge=1)


def test_noise_goes_and_references_are_written_out():
    line = {
        "type": "object",
        "properties": {"title": {"type": "string", "description": "What it says."}},
        "required": ["title"],
    }
    assert trim_schema(Note.model_json_schema()) == {
        "type": "object",
        "properties": {
            "lines": {"type": "array", "items": line},
            "size": {"type": "integer", "minimum": 1},
        },
        "required": ["lines"],
    }


@pytest.mark.parametrize("value", [{"$ref": "#"}, {"type": "string", "description": "Word " * 900}])
@pytest.mark.parametrize("count", [1, 30, 900])
def test_a_huge_or_circular_schema_is_bounded_and_keeps_what_is_required(value, count):
    properties = {f"field{number}": value for number in range(count)}
    last = f"field{count - 1}"
    trimmed = trim_schema({"type": "object", "properties": properties, "required": [last]})
    assert len(json.dumps(trimmed)) <= LONGEST_SCHEMA
    assert trimmed["required"] == [last]
    assert last in trimmed["properties"]


KEYWORDS = st.sampled_from(["type", "properties", "required", "items", "anyOf", "allOf", "$ref"])
JUNK = st.recursive(
    st.sampled_from([None, True, 1, "#", "array", "object"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYWORDS, inner),
)


@given(st.dictionaries(KEYWORDS, JUNK))
def test_a_malformed_schema_still_gives_an_object(schema):
    assert trim_schema(schema)["type"] == "object"


def test_wrong_arguments_get_a_short_error_that_names_the_place():
    with pytest.raises(SidekinError, match=r"lines\.0\.title: .* is not of type 'string'") as error:
        check_arguments(Note.model_json_schema(), {"lines": [{"title": ["x"] * 5000}]})
    assert len(str(error.value)) < 120


def test_null_is_dropped_only_where_the_schema_refuses_it():
    schema = {"properties": {"a": {"type": "string"}, "b": {"type": ["string", "null"]}}}
    assert check_arguments(schema, {"a": None}) == {}
    assert check_arguments(schema, {"b": None}) == {"b": None}


def test_a_remote_reference_is_never_fetched():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/schema.json"
        schema = {"properties": {"a": {"$ref": address}}}
        assert check_arguments(schema, {"a": 1}) == {"a": 1}
        assert trim_schema(schema)["properties"] == {"a": {}}
        with pytest.raises(BlockingIOError):
            listener.accept()
