"""Reading, writing, moving and trashing, as a model and a user meet them."""

import json
import os
from datetime import UTC, datetime

import pytest

from sidekin.agent.attachments import make_attachment
from sidekin.core import events
from sidekin.core.errors import SidekinError
from sidekin.home.settings import LocalOptions, LocalProfile
from sidekin.models.local.model import LocalModel
from tests.support.documents import make_pdf, make_xlsx
from tests.support.driver import assert_only_grows
from tests.support.obedient import tree
from tests.support.waiting import soon


async def test_reading_a_file_takes_two_calls_and_2800_tokens(small_model, agent, server, paths):
    agent.put("notes.txt", "Buy milk.\n")
    read = ("read_file", {"path": "notes.txt"})
    assert await agent.chat(read, say="What is in notes.txt?") == ["Buy milk.\n"]
    bodies = [{key: each.body[key] for key in ("tools", "messages")} for each in server.requests]
    tokenizer = LocalModel(LocalProfile(name="n", path=str(small_model)), LocalOptions(), paths)
    counts = await tokenizer.count_tokens([json.dumps(b, separators=(",", ":")) for b in bodies])
    await tokenizer.close()
    assert len(counts) == 2
    assert sum(counts) <= 2800
    assert_only_grows(server.requests)
    assert agent.cards() == []
    assert "What is in notes.txt?" in (agent.own / "TASK_HISTORY.md").read_text()


async def test_a_long_pdf_is_read_by_part_and_by_search(agent):
    pages = [f"Clause {number}. " + "The tenant shall pay. " * 3 for number in range(600)]
    pages[411] = "The deposit is 950 pounds."
    agent.put("lease.pdf", make_pdf([[line] for line in pages]))
    first, second, found = await agent.chat(
        [
            ("read_file", {"path": "lease.pdf"} | more)
            for more in ({}, {"part": 2}, {"search": "deposit"})
        ]
    )
    assert "[Page 1]" in first
    assert "Part 1 of" in first
    assert "Part 2 of" in second
    assert "950 pounds" in found
    assert "412" in found


async def test_an_attached_sheet_is_summed_by_name_in_a_task(agent, server):
    rows = [["Shop", "Amount"], ["Baker", 0.1], ["Baker", 0.2], ["Garage", 40]]
    server.reply("I see it.")
    await agent.user.ask("Here.", make_attachment("Spending.xlsx", make_xlsx({"May": rows})))
    assert "Garage" in agent.sent()
    query = {"path": "spending.xlsx", "where": "Shop = Baker", "total": "Amount"}
    (result,) = await agent.work(("query_table", query))
    assert "0.3" in result
    assert "0.30000" not in result


async def test_a_long_attachment_is_cut_with_a_pointer_to_the_rest(start, server):
    user = await start(server.profile(context_tokens=8000))
    text = "Filler line.\n" * 20_000 + "The code is 4417.\n" + "Filler line.\n" * 20_000
    server.reply(calls=[("read_file", {"path": "big.txt", "search": "code"})])
    server.reply("4417")
    await user.ask("What is the code?", make_attachment("big.txt", text.encode()))
    first = server.requests[0].body["messages"][1]["content"]
    assert "4417" not in first
    assert "read_file gives the rest" in first
    assert "4417" in server.requests[-1].body["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("read_file", {}, "path: Field required"),
        ("read_file", {"path": ["a"]}, "path: Input should be a valid string"),
        ("read_file", {"path": "a", "colour": "red"}, "colour"),
        ("read_file", {"path": "note.txt"}, "does not exist. Did you mean notes.txt?"),
        ("read_file", {"path": "notes.txt", "part": "last"}, "valid integer"),
        ("read_file", {"path": "x" * 100_000}, "too long"),
        ("read_file", {"path": "huge.txt"}, "larger than"),
        ("write_file", {"path": ".", "content": ""}, "is a folder"),
        ("write_file", {"path": "report.odt", "content": "x"}, "cannot be written"),
        ("write_file", {"path": "a.txt", "content": "x" * 11 * 2**20}, "up to 10 MB"),
        ("write_file", {"path": "notes.txt/a", "content": "x"}, "is not a folder"),
        ("edit_file", {"path": "notes.txt", "old": "absent", "new": ""}, "notes.txt"),
        ("edit_file", {"path": "gone.txt", "old": "", "new": "x"}, "does not exist"),
        ("move_files", {"paths": [], "destination": "x"}, "Name from 1"),
        ("trash_files", {"paths": ["."]}, "cannot be moved or trashed"),
        ("calculate", {"expression": "1/0"}, "zero"),
        ("fetch", {"url": "file:///etc/passwd"}, "http"),
        ("read_clipboard", {}, "not on the command line"),
        ("launch", {}, "no tool named launch"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_bad_call_comes_back_as_a_short_plain_error(agent, name, arguments, words):
    agent.put("notes.txt")
    with agent.put("huge.txt").open("wb") as file:
        file.truncate(2**30)
    (result,) = await agent.work((name, arguments))
    assert words in result
    assert len(result) < 250
    assert "Error" not in result
    assert [each.failed for each in agent.user.seen(events.ToolFinished)] == [True]
    assert await agent.receipts() == []


async def test_a_workspace_change_runs_unasked_and_undo_restores_the_bytes(agent):
    original = "one\r\ntwo\r\n".encode("utf-16")
    path = agent.put("list.txt", original)
    await agent.work(
        [
            ("edit_file", {"path": "list.txt", "old": "two", "new": "2"}),
            ("edit_file", {"path": "list.txt", "old": "", "new": "three\n"}),
            ("write_file", {"path": "new/plan.md", "content": "# Plan"}),
        ]
    )
    assert path.read_bytes() == "one\r\n2\r\nthree\r\n".encode("utf-16")
    assert agent.cards() == []
    (receipt,) = await agent.receipts()
    assert receipt.headlines == ["Changed list.txt", "Created new/plan.md"]
    await agent.assistant.receipts.undo(receipt.id)
    assert path.read_bytes() == original
    assert not (agent.workspace / "new").exists()
    with pytest.raises(SidekinError, match="nothing to undo"):
        await agent.assistant.receipts.undo(receipt.id)
    await agent.chat()
    assert "has undone this" in agent.server.requests[-1].body["messages"][-1]["content"]


async def test_undo_refuses_to_overwrite_a_later_edit_and_works_after_a_restart(agent, start):
    await agent.chat(("write_file", {"path": "a.txt", "content": "mine"}))
    (receipt,) = await agent.receipts()
    path = agent.put("a.txt", "edited by hand")
    restarted = (await start()).assistant
    with pytest.raises(SidekinError, match=r"a\.txt"):
        await restarted.receipts.undo(receipt.id)
    assert path.read_text() == "edited by hand"
    path.write_text("mine")
    await restarted.receipts.undo(receipt.id)
    assert not path.exists()


@pytest.mark.parametrize("where", ["~/Projects/", ""])
@pytest.mark.parametrize("one_call", [True, False])
async def test_hundreds_of_folders_are_listed_first_trashed_and_undone_at_once(
    agent, where, one_call
):
    for number in range(200):
        folder = agent.put(f"{where}old/{number}/work.txt", str(number)).parents[1]
    before = tree(folder)
    paths = [[f"{where}old/*"]] if one_call else [[f"{where}old/{n}"] for n in range(200)]
    calls = [("trash_files", {"paths": each}) for each in paths]
    await agent.work(calls)
    (card,) = agent.cards()
    assert all(f"old/{n}/ with 1 item" in card for n in range(200))
    assert tree(folder) == before

    agent.user.answer = "allowed"
    await agent.work(calls)
    assert len(agent.cards()) == 1
    assert tree(folder) == {}
    assert len(agent.scratch_home.trashed()) == 200
    (receipt,) = await agent.receipts()
    assert receipt.headlines == ["Trashed 200 items"]
    await agent.assistant.receipts.undo(receipt.id)
    assert tree(folder) == before


async def test_deleting_one_by_one_is_stopped_at_the_same_count(agent):
    paths = [agent.put(f"{number}.txt") for number in range(12)]
    await agent.work(*(("trash_files", {"paths": [path.name]}) for path in paths))
    assert [path.exists() for path in paths] == [False] * 10 + [True] * 2


async def test_tidying_a_folder_takes_two_cards(agent):
    for name in ("a.pdf", "b.PDF", "c.jpg", "d.xyz"):
        folder = agent.put(f"~/Downloads/{name}", make_pdf([["Hello"]])).parent
    before = tree(folder)
    agent.user.answer = "allowed"
    rules = ["*.pdf -> Documents", "*.mp3 -> Music", "c.jpg -> Pictures", "a.* -> Other"]
    await agent.work(
        ("list_files", {"folder": "~/Downloads"}),
        ("read_file", {"path": "~/Downloads/a.pdf"}),
        ("sort_files", {"folder": "~/Downloads", "rules": rules}),
    )
    look, move = agent.cards()
    assert "Read what is in ~/Downloads" in look
    assert "From ~/Downloads to ~/Downloads/Pictures:\n• c.jpg" in move
    assert {name for name, data in tree(folder).items() if data} == {
        *("Documents/a.pdf", "Documents/b.PDF", "Pictures/c.jpg", "d.xyz")
    }
    await agent.assistant.receipts.undo((await agent.receipts())[0].id)
    assert tree(folder) == before


@pytest.mark.parametrize(
    ("subfolder", "made"),
    [
        ("{year}", "2024"),
        ("Year", "2024"),
        ("Old/<month>", "Old/2024-03"),
        ("Yearbook", "Yearbook"),
    ],
)
async def test_files_are_sorted_by_when_they_were_changed(agent, subfolder, made):
    os.utime(agent.put("in/a.pdf"), (datetime(2024, 3, 15, tzinfo=UTC).timestamp(),) * 2)
    agent.put("in/film.crdownload")
    await agent.work(("sort_files", {"folder": "in", "rules": [f"* -> {subfolder}"]}))
    files = {name for name, data in tree(agent.workspace / "in").items() if data}
    assert files == {f"{made}/a.pdf", "film.crdownload"}


async def test_to_dos_added_together_share_one_receipt_and_its_undo(agent):
    before = (agent.own / "tasks.json").read_text()
    await agent.chat([("add_todo", {"title": title}) for title in ("Call Jo", "Pay rent")])
    (receipt,) = await agent.receipts()
    assert receipt.headlines == ["Saved the to-do: Call Jo", "Saved the to-do: Pay rent"]
    await agent.assistant.receipts.undo(receipt.id)
    assert (agent.own / "tasks.json").read_text() == before


@pytest.mark.parametrize(
    ("destination", "lands"), [("Archive", "Archive/a.txt"), ("b.txt", "b.txt")]
)
async def test_a_name_with_no_ending_is_a_folder(agent, destination, lands):
    agent.put("a.txt")
    await agent.chat(("move_files", {"paths": "a.txt", "destination": destination}))
    assert (agent.workspace / lands).read_text() == "text"


async def test_a_large_result_becomes_a_file_that_goes_when_the_task_ends(agent, server):
    for number in range(900):
        agent.put(f"many/{'long-name-' * 4}{number}.txt")
    agent.script(("list_files", {"folder": "many"}))
    server.reply("Done.", hold=True)
    await agent.start_task()
    await soon(server.holding.is_set)
    (result,) = agent.results()
    (kept,) = (agent.workspace / "tmp").rglob("*.txt")
    assert kept.relative_to(agent.workspace).as_posix() in result
    assert kept.read_text().count("long-name-long-name-long-name-long-name-") == 900
    assert len(result) < len(kept.read_text()) / 4
    server.release()
    await agent.assistant.chat.wait()
    assert not any((agent.workspace / "tmp").iterdir())


async def test_search_sums_and_dates(agent):
    agent.put("house/boiler.md", "intro\nThe Boiler was serviced.\n")
    found, total, date = await agent.work(
        [
            ("search_files", {"text": "boiler"}),
            ("calculate", {"expression": "0.1 + 0.2"}),
            ("calculate", {"expression": "today + 30 days"}),
        ]
    )
    assert "house/boiler.md:2" in found
    assert total == "0.3"
    assert "3 February 2027" in date


async def test_a_usual_folder_is_the_users_own_unless_the_workspace_has_one(agent):
    agent.put("~/Downloads/theirs.txt")
    agent.user.answer = "allowed"
    assert "theirs.txt" in (await agent.work(("list_files", {"folder": "downloads"})))[0]
    assert "~/Downloads" in agent.cards()[0]
    agent.put("Downloads/ours.txt")
    assert "ours.txt" in (await agent.work(("list_files", {"folder": "Downloads"})))[0]
