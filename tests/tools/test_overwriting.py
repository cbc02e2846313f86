"""A whole-file write asks before it drops most of a file that the model has not seen."""

import pytest

LIST = "milk\nbread\nbutter\n"
EGGS = ("write_file", {"path": "list.md", "content": "eggs\n"})
READ = ("read_file", {"path": "./list.md"})
WRITE = ("write_file", {"path": "list.md", "content": f"{LIST}jam\n"})


@pytest.mark.parametrize(("answer", "left"), [("declined", LIST), ("allowed", "eggs\n")])
async def test_one_card_shows_what_would_be_lost(agent, answer, left):
    file, agent.user.answer = agent.put("list.md", LIST), answer
    await agent.chat(EGGS, say="Add eggs to list.md")
    (card,) = agent.cards()
    assert "-bread" in card
    assert "would be lost" in card
    assert file.read_text() == left


@pytest.mark.parametrize(
    ("steps", "asks"),
    [
        ([READ, EGGS], False),
        ([WRITE, EGGS], False),
        ([("use_tool", {"name": READ[0], "arguments": READ[1]}), EGGS], False),
        ([[READ, EGGS]], True),
        ([("read_file", {"path": "list.md", "search": "milk"}), EGGS], True),
        ([("edit_file", {"path": "list.md", "new": "jam"}), EGGS], True),
    ],
)
async def test_only_a_file_that_was_read_or_written_whole_is_known(agent, steps, asks):
    agent.put("list.md", LIST)
    await agent.chat(*steps)
    assert len(agent.cards()) == asks


async def test_what_was_written_is_not_known_once_the_user_has_changed_it(agent):
    await agent.chat(WRITE)
    agent.put("list.md", LIST)
    await agent.chat(EGGS)
    assert len(agent.cards()) == 1


async def test_a_blank_file_is_replaced_unasked(agent):
    file = agent.put("list.md", "\n")
    await agent.chat(EGGS)
    assert (file.read_text(), agent.cards()) == ("eggs\n", [])


async def test_a_document_from_another_chat_is_guarded_too(agent):
    await agent.chat(("write_file", {"path": "list.docx", "content": LIST}))
    agent.user.new_chat()
    await agent.chat(("write_file", {"path": "list.docx", "content": "eggs"}))
    assert "-milk" in agent.cards()[0]


async def test_a_document_that_cannot_be_read_counts_as_lost(agent):
    agent.put("scan.pdf", b"%PDF-1.4 \0\0")
    await agent.chat(("write_file", {"path": "scan.pdf", "content": "eggs"}))
    assert "would be lost" in agent.cards()[0]
