"""Exporting, importing, deleting and forgetting, for one app and with the whole home."""

import csv
import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

from sidekin.assistant import Assistant
from sidekin.core.errors import SidekinError
from sidekin.home.paths import Paths
from sidekin.living_ui.layout import HasScriptError
from sidekin.upkeep.apps import Apps
from tests.support.driver import files_holding
from tests.support.small_apps import BOOKS, WITH_SCRIPT, add, column, edit_by_hand, stored

STAMP = "2027-01-04T09:30:00Z"


@pytest.fixture
def apps(library):
    return Apps(library)


@pytest.fixture
def packed(tmp_path):
    def pack(files):
        with zipfile.ZipFile(tmp_path / "app.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        return tmp_path / "app.zip"

    return pack


def records(*values):
    record = {"id": 1, "collection": "books", "position": 1, "created": STAMP, "updated": STAMP}
    return json.dumps([record | {"values": each, "aside": {}} for each in values])


async def test_an_exported_app_comes_back_whole_beside_the_first(apps, books, tmp_path):
    add(books, title="Dune 🏜", pages="many", author=add(books, "authors", name="Herbert"))
    edit_by_hand(books, "pages, type: text", "pages, type: number")
    await apps.export("books", tmp_path / "out.zip")
    copy = apps.library.app(await apps.bring_in(tmp_path / "out.zip"))
    assert (copy.name, copy.state().text) == ("books-2", books.state().text)
    assert stored(copy) == stored(books)
    assert add(copy, title="Emma") == 3


async def test_csv_keeps_formulas_as_text_and_names_references(apps, books, tmp_path):
    herbert = add(books, "authors", name="@Herbert")
    add(books, title='=1+1, "é"', pages="-2+3", price=9.5, author=herbert)
    await apps.export("books", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["Title"], row["Pages"], row["Author"]) == ('\'=1+1, "é"', "'-2+3", "'@Herbert")
    assert (row["Price"], row["Lent"]) == ("9.50", "no")


@pytest.mark.parametrize(
    ("files_in_it", "cause"),
    [
        ({"notes.txt": "x"}, "has no app.yaml"),
        ({"app.yaml": "title: ["}, "line 1"),
        ({"app.yaml": BOOKS + " " * 2**20}, "larger than"),
        ({"app.yaml": BOOKS, "../outside.txt": "x"}, "outside"),
        ({"app.yaml": BOOKS, "data.db": "x"}, "Export the app"),
        ({"app.yaml": BOOKS, "records.json": "[{}]"}, "not as Sidekin writes it"),
        ({"app.yaml": BOOKS, "records.json": records({"rating": 9})}, "record 1, rating"),
        ({"app.yaml": BOOKS, "records.json": records({"author": 1})}, "refers to nothing"),
        ({"app.yaml": BOOKS, "records.json": records({}, {})}, "the same id"),
    ],
)
async def test_a_wrong_zip_is_refused_and_leaves_nothing(apps, packed, files_in_it, cause):
    with pytest.raises(SidekinError, match=cause):
        await apps.bring_in(packed(files_in_it))
    assert [*apps.library.folder.iterdir()] == []


async def test_a_script_is_disclosed_before_it_is_imported(apps, packed):
    source = packed({"books/app.yaml": WITH_SCRIPT})
    with pytest.raises(HasScriptError, match="a script, in the view Own"):
        await apps.bring_in(source)
    assert await apps.summaries() == []
    await apps.bring_in(source, allow_script=True)
    assert [app.has_script for app in await apps.summaries()] == [True]


async def test_a_deleted_app_can_be_restored_for_thirty_days(apps, books, clock):
    add(books, title="Dune")
    kept = await apps.delete("books")
    await apps.create("Books", "todo")
    assert column(apps.library.app(await apps.restore(kept)), "title") == ["Dune"]
    kept = await apps.delete("books-2")
    clock.advance(days=31)
    assert [app.name for app in await apps.summaries()] == ["books"]
    assert not kept.exists()


async def test_a_damaged_app_is_listed_with_its_problem_beside_the_others(apps, books):
    await apps.create("Spending", "expenses")
    (books.folder / "data.db").write_bytes(b"not a database" * 100)
    broken, sound = await apps.summaries()
    assert ("cannot be used" in broken.problem, sound.problem) == (True, "")


async def test_the_homes_export_has_no_half_of_a_change(start, books, tmp_path):
    add(books, title="Dune")
    assistant = (await start()).assistant
    with closing(sqlite3.connect(books.folder / "data.db")) as busy:
        busy.execute("DELETE FROM records")
        await assistant.transfer.export(tmp_path / "home.zip")
    with zipfile.ZipFile(tmp_path / "home.zip") as archive:
        assert not any(name.endswith("-journal") for name in archive.namelist())
    other = Assistant(Paths(tmp_path / "other", tmp_path / "models"))
    try:
        await other.transfer.bring_in(tmp_path / "home.zip")
        assert column(other.apps.library.app("books"), "title") == ["Dune"]
    finally:
        await other.close()


async def test_forgetting_lists_an_app_and_clears_what_is_kept_of_a_deleted_item(
    start, books, paths
):
    forgetting = (await start()).assistant.forgetting
    record = add(books, title="Letters to Zed")
    edit_by_hand(books, "title: Books", "title: Shelf")
    traces = await forgetting.forget("Zed", everywhere=True)
    assert traces.documents == ("workspace/living_ui/books/data.db",)
    assert column(books, "title") == ["Letters to Zed"]
    with books.writing("user") as writing:
        writing.delete([record])
    assert (await forgetting.forget("Zed", everywhere=True)).documents == ()
    assert files_holding(paths.workspace, "Zed") == []
