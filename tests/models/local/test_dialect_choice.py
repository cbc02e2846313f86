"""Which form of call a chat template is found to know, and what its tools are said to add."""

import pytest

from sidekin.models.local.calls.guided import Guided
from sidekin.models.local.calls.native import FunctionForm, JsonForm
from sidekin.models.local.calls.prompter import Prompter
from sidekin.models.local.packets import tool_packets
from sidekin.models.local.template import ChatTemplate
from tests.models.local.steering import TEMPLATES, make_tool, template_with_calls

JSON, FUNCTION = TEMPLATES["json"], TEMPLATES["function"]
TAGS = {"type": "array", "items": {"enum": ["a", "b"]}}
TOOLS = tool_packets((make_tool("tag", ["tags"], tags=TAGS, depth={"type": "integer"}),))


def prompter(*sources):
    controls = ["<|im_start|>", "<|im_end|>"]
    return Prompter(*(ChatTemplate(each, {}, controls, list, None) for each in sources))


@pytest.mark.parametrize(
    ("source", "form"),
    [
        (JSON, JsonForm),
        (FUNCTION, FunctionForm),
        (FUNCTION.replace(">\n", ">").replace("\n</", "</"), FunctionForm),
        (TEMPLATES["guided"], Guided),
        (template_with_calls("[CALL]{{ c.function | tojson }}"), Guided),
        (JSON.replace("{{ t | tojson }}", ""), Guided),
        (JSON.replace("in messages", "in messages if m.role != 'tool'"), Guided),
        (JSON.replace("t | tojson", "t.function.parameters.properties.key.type ~ t"), Guided),
    ],
)
def test_a_form_is_used_only_if_the_template_shows_the_tools_calls_and_results(source, form):
    assert type(prompter(source).dialect(TOOLS)) is form


def test_a_separate_template_for_tools_is_used_only_with_tools():
    both = prompter("plain" + TEMPLATES["guided"], JSON)
    request = {"system": "s", "turns": [{"role": "user", "content": "a"}], "reply_schema": None}
    assert both.text(request | {"tools": []}).startswith("plain")
    assert '"name": "tag"' in both.text(request | {"tools": TOOLS})


def test_the_description_is_what_the_tools_add_and_no_more():
    native, guided = (prompter(TEMPLATES[name]).describe(TOOLS) for name in ("json", "guided"))
    assert native.startswith('{"type": "function"')
    assert native.endswith("}")
    assert guided.startswith("Tools:\ntag(tags: [a|b], depth?: integer) The tool tag.\n")
    assert "<|im" not in guided
