"""The Apps page, and opening an app from a chat."""

import zipfile

import httpx2
import pytest
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QFileDialog

from tests.support.small_apps import BOOKS, WITH_SCRIPT, add, column, edit_by_hand


@pytest.fixture
def opened(monkeypatch):
    addresses = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not addresses.append(url.url()))
    return addresses


@pytest.fixture
def library(screen, window):
    async def library_of(assistant):
        return assistant.apps.library

    return screen.core(library_of)


def title_at(address):
    return httpx2.get(f"{address}api/app", trust_env=False).json()["spec"]["title"]


def choose(screen, menu, command):
    (action,) = (each for each in screen.find(menu).menu().actions() if each.text() == command)
    action.trigger()


def pick(screen, window, path):
    (dialog,) = screen.until(lambda: [d for d in window.findChildren(QFileDialog) if d.isVisible()])
    dialog.fileSelected.emit(str(path))
    dialog.close()


def test_an_empty_page_offers_a_starter_which_opens_in_the_browser(screen, window, opened):
    screen.click("Apps")
    screen.sees("You have no apps yet")
    for title in ("Habits", "Habits 2"):
        screen.click("Start from Habits")
        screen.click(f"Open {title}")
        assert title_at(screen.until(lambda: opened).pop()) == title
    assert "no apps yet" not in screen.text()


def test_with_no_browser_the_address_is_copied(screen, window, library, monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: False)
    library.create("books", BOOKS)
    screen.click("Apps")
    screen.click("Open Books")
    screen.sees("No browser opened")
    assert title_at(QGuiApplication.clipboard().text()) == "Books"


def test_an_app_is_deleted_and_undone_with_its_items(screen, window, library):
    books = library.create("books", BOOKS)
    add(books, title="Dune")
    screen.click("Apps")
    choose(screen, "More for Books", "Delete")
    screen.sees("Deleted Books, with its 1 item")
    screen.sees("no apps yet")
    screen.click("Undo")
    screen.find("Open Books")
    assert column(books, "title") == ["Dune"]


def test_an_export_is_imported_only_after_its_script_is_disclosed(
    screen, window, library, tmp_path
):
    library.create("books", WITH_SCRIPT)
    screen.click("Apps")
    choose(screen, "More for Books", "Export as a zip…")
    pick(screen, window, tmp_path / "books.zip")
    screen.sees("Exported to books.zip")
    assert zipfile.is_zipfile(tmp_path / "books.zip")
    screen.click("Import")
    pick(screen, window, tmp_path / "books.zip")
    screen.sees("comes with a script")
    assert len(library.apps()) == 1
    screen.click("Import it")
    screen.sees("Imported books.zip")
    assert len(library.apps()) == 2


def test_a_broken_spec_shows_its_cause(screen, window, library):
    edit_by_hand(library.create("books", BOOKS), "sort: rating", "sort: stars")
    screen.click("Apps")
    screen.sees("stars is not one")


def test_a_described_app_is_made_in_a_chat_and_opens_from_its_receipt(
    screen, window, server, opened
):
    screen.click("Apps")
    screen.click("Make it")
    screen.sees("Say what you want to keep track of")
    server.reply(calls=[("create_app", {"idea": "my films"})])
    server.reply('{"title": "Films", "fields": [{"name": "Title", "type": "text"}]}')
    server.reply("It is ready.")
    screen.find("Describe it").setText("my films")
    screen.click("Make it")
    screen.until(lambda: server.requests)
    window.open_conversation(screen.until(lambda: [*screen.session.conversations])[0])
    screen.click("Open app")
    assert title_at(screen.until(lambda: opened)[0]) == "Films"
