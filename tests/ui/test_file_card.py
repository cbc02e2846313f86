"""The card of a document that the agent made."""

import pytest

from sidekin.ui import opening


@pytest.fixture
def opened(monkeypatch):
    paths = []
    monkeypatch.setattr(opening, "open_path", paths.append)
    return paths


def make(screen, server, name):
    server.reply(calls=[("write_file", {"path": name, "content": "# Plan\n\nBake more."})])
    server.reply("Here it is.")
    screen.say("Write the plan")
    screen.sees("Here it is.")


def test_a_document_is_opened_shown_in_its_folder_and_undone(screen, window, server, paths, opened):
    make(screen, server, "work/plan.docx")
    screen.sees("Created · Word document · ")
    screen.click("Open")
    screen.click("Show in folder")
    assert opened == [paths.workspace / "work/plan.docx", paths.workspace / "work"]
    screen.click("Undo")
    screen.sees("Undone")
    assert not screen.visible("Open")
    assert not opened[0].exists()


def test_a_web_page_opens_only_while_nothing_in_it_can_run(screen, window, server, paths, opened):
    make(screen, server, "plan.html")
    page = paths.workspace / "plan.html"
    screen.click("Open")
    page.write_text(page.read_text() + "<script></script>")
    screen.click("Open")
    assert opened == [page, paths.workspace]
