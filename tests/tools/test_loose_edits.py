"""Edits and new names, given as people say them."""

import pytest


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ("Milk\nEggs\n", "milk", "Cream", "Cream\nEggs\n"),
        ("Milk\nmilk\n", "milk", "tea", "Milk\ntea\n"),
        ("Milk\nMILK\n", "milk", "tea", "Milk\nMILK\n"),
        ("Milk\r\nEggs\r\nJam\r\n", "eggs", "", "Milk\r\nJam\r\n"),
        ("- Milk\n- [ ] Eggs\n- Jam\n", "Eggs", "", "- Milk\n- Jam\n"),
        ("Oat milk\nJam\n", "Oat ", "", "milk\nJam\n"),
    ],
)
async def test_an_edit_takes_any_case_and_leaves_no_empty_line(agent, before, old, new, after):
    path = agent.put("list.txt", before.encode())
    await agent.work(("edit_file", {"path": "list.txt", "old": old, "new": new}))
    assert path.read_bytes() == after.encode()


@pytest.mark.parametrize(
    ("destination", "made"),
    [("b.txt", "in/b.txt"), ("./b.txt", "b.txt"), ("a.txt", "a.txt"), ("Old", "Old/a.txt")],
)
async def test_a_bare_new_name_keeps_a_file_in_its_folder(agent, destination, made):
    agent.put("in/a.txt")
    await agent.work(("move_files", {"paths": ["in/a.txt"], "destination": destination}))
    assert (agent.workspace / made).is_file()
