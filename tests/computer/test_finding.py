"""Listing, searching and wildcards."""

import os
import re

import docx
import pytest

from sidekin.computer import finding, walking
from sidekin.computer.finding import expand, grep, list_files, split_wildcards
from sidekin.core.errors import SidekinError
from tests.computer.trees import make


def names(text):
    return [re.sub(r" \(.*\)$", "", line) for line in text.splitlines()]


def expanded(reach, text):
    return [place.shown for place in expand(reach, text)]


def test_a_listing_has_one_level_with_sizes_and_dates(reach, workspace):
    make(workspace, {"a/Notes.txt": "x" * 1536, "a/z/deep.txt": "", "empty/": ""})
    os.utime(workspace / "a/Notes.txt", (0, 1_798_804_800))
    assert re.fullmatch(
        r"z/\nNotes.txt \(1.5 KB, 2027-01-0[12]\)", list_files(reach, reach.locate("a"))
    )
    assert list_files(reach, reach.locate("empty")) == "The folder is empty."
    with pytest.raises(SidekinError, match="Did you mean empty"):
        list_files(reach, reach.locate("emty"))


def test_a_pattern_or_a_word_is_found_at_any_depth_in_any_case(reach, workspace):
    make(workspace, {"Tax.PDF": "", "a/b/bill.pdf": "", "a/tax [2].txt": ""})
    top = reach.locate("")
    for pattern in ("*.pdf", "**/*.pdf"):
        assert names(list_files(reach, top, pattern)) == ["Tax.PDF", "a/b/bill.pdf"]
    assert names(list_files(reach, top, "TAX")) == ["Tax.PDF", "a/tax [2].txt"]
    assert names(list_files(reach, top, "[2]")) == ["a/tax [2].txt"]
    assert list_files(reach, top, "*.png") == "Nothing matches *.png."


def test_a_folder_that_is_the_only_match_is_opened(reach, workspace):
    make(workspace, {"a/Soups/leek.txt": "", "a/Soups/cold/pea.txt": "", "b/Stews/lamb.txt": ""})
    top = reach.locate("")
    assert names(list_files(reach, top, "soup")) == [
        "a/Soups/",
        "a/Soups/cold/",
        "a/Soups/leek.txt",
    ]
    assert names(list_files(reach, top, "s*s")) == ["a/Soups/", "b/Stews/"]


def test_grep_reads_documents_and_counts_what_it_cannot(reach, workspace):
    make(
        workspace,
        {"a.txt": "one\r\nThe Rent (due)\r\n", "b.bin": b"\x89PNG\r\n\x1a\n\0\0", "c": ""},
    )
    letter = docx.Document()
    letter.add_paragraph("x" * 500 + " rent (DUE) in May")
    letter.save(workspace / "letter.docx")
    first, second, skipped = grep(reach, reach.locate(""), "rent (due)").splitlines()
    assert first == "a.txt:2: The Rent (due)"
    assert re.fullmatch(r"letter.docx:1: …x{1,99} rent \(DUE\) in May", second)
    assert skipped == "Skipped 1 unreadable file."
    assert grep(reach, reach.locate(""), "r.nt", "*.txt") == "No matches."
    assert grep(reach, reach.locate("a.txt"), "one") == "a.txt:1: one"
    with pytest.raises(SidekinError):
        grep(reach, reach.locate(""), " ")


@pytest.mark.parametrize("start", ["", "~/Documents"])
def test_no_search_names_anything_in_a_stricter_zone(reach, paths, user, start):
    folder = reach.locate(start).path
    make(folder, {"open.txt": "word"})
    make(user.path, {"Other/secret.txt": "word", "Documents/.secret/a.txt": "word"})
    make(user.path, {"Documents/secret.pem": "word"})
    make(paths.home, {"settings.json": "word", "agent_file_system/MEMORY.md": "word"})
    (folder / "secret-folder").symlink_to(user.path / "Other")
    (folder / "secret-file").symlink_to(user.path / "Other/secret.txt")
    (folder / "secret-key").symlink_to(user.path / "Documents/secret.pem")
    (folder / "secret-memory").symlink_to(paths.agent_files / "MEMORY.md")
    (folder / "secret-settings").hardlink_to(paths.settings)
    (folder / "circle").symlink_to(folder)
    place = reach.locate(start)
    for text in (
        list_files(reach, place),
        list_files(reach, place, "*"),
        grep(reach, place, "word"),
        " ".join(expanded(reach, f"{folder}/**")),
    ):
        assert text.count("open.txt") == 1
        assert "secret" not in text
    assert "Left out: " in list_files(reach, place)


def test_a_search_from_above_stays_out_of_the_home_and_the_records(reach, paths, tmp_path):
    make(paths.agent_files, {"SOUL.md": "word", "MEMORY.md": "word", "memory/a.md": "word"})
    assert grep(reach, reach.locate(str(tmp_path)), "word").startswith("No matches.")
    found, note = grep(reach, reach.locate(".."), "word").splitlines()
    assert found.endswith("SOUL.md:1: word")
    assert note.startswith("Left out: 2 ")


@pytest.mark.parametrize(
    ("module", "limit", "value"), [(walking, "MOST_ENTRIES", 5), (walking, "SECONDS", -1)]
)
def test_a_search_that_stops_early_says_so(reach, workspace, monkeypatch, module, limit, value):
    make(workspace, {f"{number}.txt": "word" for number in range(10)})
    monkeypatch.setattr(module, limit, value)
    top = reach.locate("")
    for text in (list_files(reach, top), list_files(reach, top, "txt"), grep(reach, top, "word")):
        assert "Stopped early" in text
    with pytest.raises(SidekinError, match="covers too much"):
        expand(reach, "*.txt")


def test_many_matches_are_cut_with_a_notice(reach, workspace):
    make(workspace, {"a.txt": "word\n" * 500})
    lines = grep(reach, reach.locate(""), "word").splitlines()
    assert len(lines) == finding.MOST_MATCHING_LINES + 1
    assert lines[-1].startswith("Stopped early")


def test_wildcards_expand_and_real_names_win(reach, workspace):
    make(workspace, dict.fromkeys(["a1.txt", "a[1].txt", "B.TXT", ".c.txt", "p [2]/q/d.txt"], ""))
    assert expanded(reach, "*.txt") == ["B.TXT", "a1.txt", "a[1].txt"]
    assert expanded(reach, "a[1].txt") == ["a[1].txt"]
    assert expanded(reach, "a[12].txt") == ["a1.txt"]
    assert expanded(reach, "p [2]/*/*.txt") == expanded(reach, "**/d.*") == ["p [2]/q/d.txt"]
    assert expanded(reach, "missing.txt") == ["missing.txt"]
    assert split_wildcards(reach, "~/Downloads/*.pdf") == (reach.locate("~/Downloads"), ["*.pdf"])
    for text in ("*.png", "*/../../../*"):
        with pytest.raises(SidekinError, match="Nothing matches"):
            expand(reach, text)


def test_a_search_finds_names_as_well_as_lines(reach):
    top = reach.locate("")
    (top.path / "Oven Warranty.txt").write_text("Two years")
    (top.path / "list.txt").write_text("find the warranty")
    found = set(grep(reach, top, "warranty").splitlines())
    assert found == {"Oven Warranty.txt: in its name", "list.txt:1: find the warranty"}
