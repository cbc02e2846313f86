"""Logs as other agents write them, and as the viewer pages through them."""

from datetime import datetime

import pytest

from sidekin.home.formats import log_pages
from sidekin.home.formats.log_pages import read_page
from sidekin.home.logs import CONVERSATION_HISTORY, LogEntry, read_entries, read_task_history
from sidekin.home.markdown import Markdown

WHEN = datetime.fromisoformat("2027-01-04 09:30:00")


def entry(text):
    return str(LogEntry(WHEN, "user", text))


def pages(files, **options):
    page = read_page(files, CONVERSATION_HISTORY, **options)
    yield page.entries
    while page.earlier is not None:
        page = read_page(files, CONVERSATION_HISTORY, before=page.earlier, **options)
        yield page.entries


def test_a_message_keeps_lines_that_were_not_indented():
    text = "[2027/01/04 09:30:00] [agent]: Plan:\n\n1. Pack\n\n[2027/01/04\xa009:30] [user]: ok \n "
    assert [each.text for each in read_entries(text)] == ["Plan:\n\n1. Pack", "ok"]


def test_a_stray_line_among_memories_joins_none_of_them():
    text = "- [2027-01-04] [work] Bakes\n  daily\nstray\n[2027-13-40 09:30:00] [x] bad\n  too\n"
    assert read_entries(text) == [LogEntry(WHEN.replace(hour=0, minute=0), "work", "Bakes\ndaily")]


def test_task_history_is_read_by_block():
    text = (
        "## History\n### Task: Tidy: desk\n* **Task ID**: `t1`\n- **Status:** failed\n### Task: B\n"
    )
    assert read_task_history(Markdown(text)) == [
        {"Task": "Tidy: desk", "Task ID": "t1", "Status": "failed"},
        {"Task": "B"},
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_paging_back_gives_each_entry_once_and_whole(files, monkeypatch, encoding, ending):
    monkeypatch.setattr(log_pages, "CHUNK_BYTES", 150)
    entries = ["# Log\n", *(entry(f"東京 {number}\nmore") for number in range(40))]
    data = "".join(entries).replace("\n", ending).encode(encoding)
    files.path(CONVERSATION_HISTORY).write_bytes(data)
    found = list(pages(files, count=7))
    assert [len(page) for page in found] == [7, 7, 7, 7, 7, 6]
    assert [f"{each}\n" for page in reversed(found) for each in page] == entries


def test_a_log_past_the_size_limit_opens_and_is_searched_in_any_case(files):
    filler = entry("x" * 2000) * 9000
    text = entry("Die STRASSE") + filler + entry("two\nstraße") + entry("newest")
    files.path(CONVERSATION_HISTORY).write_bytes(text.encode() + b"\xff")
    assert "newest" in next(pages(files, count=1))[0]
    found = [page[0] for page in pages(files, count=1, containing="Straße")]
    assert found == [entry("two\nstraße").strip(), entry("Die STRASSE").strip()]


def test_an_endless_line_comes_in_pieces_and_a_missing_log_is_empty(files):
    files.path(CONVERSATION_HISTORY).write_text("東" * 200_000, "utf-8")
    assert "".join(page[0] for page in pages(files, count=1)) == "東" * 200_000
    files.path(CONVERSATION_HISTORY).unlink()
    assert list(pages(files)) == [()]
