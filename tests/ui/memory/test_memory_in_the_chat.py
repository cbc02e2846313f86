"""The line that shows what was recalled, and the lines of the memory tools."""

import pytest

from tests.support.memory_page import memory

FACT, QUESTION = "My sister Marta was born on 3 May", "When was my sister Marta born?"


def test_a_recalled_memory_is_one_line_that_leads_to_the_page(user):
    file = user.write(memory(FACT), memory("I take my tea black"))
    user.chat(QUESTION)
    assert FACT not in user.text()
    user.click("Used 1 memory")
    user.click(f"Show in Memory: {FACT}")
    user.lists(FACT)
    file.write_text(memory("I take my tea black").written())
    user.sees("That memory is gone")
    user.click("Show all memories")
    user.lists("I take my tea black")


def test_recall_can_be_switched_off(user):
    user.write(memory(FACT))
    user.app.open("settings:Your data")
    user.click("Use relevant memories in replies")
    user.chat(QUESTION)
    assert (user.app.visible("Used 1 memory"), FACT in user.agent.sent()) == ([], False)


@pytest.mark.parametrize(
    ("call", "line"),
    [
        (("remember", {"fact": "I keep bees"}), "Remember · I keep bees"),
        (("remind", {"when": "at 6pm", "text": "Call"}), "Set a reminder · Call, at 6pm"),
        (
            ("use_tool", {"name": "memory_search", "arguments": {"query": "my car"}}),
            "Search memory · my car",
        ),
        (("use_tool", {"name": "list_todos", "arguments": 7}), "List todos"),
    ],
)
def test_a_tool_line_says_what_was_done(user, call, line):
    user.chat("Go on", call)
    user.find(line)


def test_an_open_fold_survives_a_change_to_the_schedule(user):
    user.write(memory(FACT))
    user.chat(QUESTION, [("remember", {"fact": "I keep bees"}), ("list_todos", {})])
    user.click("Used 1 memory")
    user.app.remind("Later", days=1)
    user.app.settle()
    user.app.settle()
    assert FACT in user.text()
