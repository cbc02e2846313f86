"""Mission indexes: made from the template, kept up to date, and listed."""

from datetime import date

import pytest

from sidekin.core.errors import SidekinError
from sidekin.home.missions import (
    MISSION_TEMPLATE,
    Mission,
    index_path,
    list_missions,
    new_index,
    with_progress,
)
from sidekin.home.notes import Notes

TODAY, LATER = date(2027, 1, 4), date(2027, 2, 1)


@pytest.fixture
def template(files):
    return files.read(MISSION_TEMPLATE).text


def save(workspace, name, data):
    path = workspace / "missions" / name / "INDEX.md"
    path.parent.mkdir()
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def test_a_new_index_has_every_section_and_no_placeholder(template, paths):
    text = new_index(template, "Move house", "Be in by May", TODAY)
    assert "[" not in text
    assert "\n\n\n" not in text
    assert Notes(text).titles(2) == Notes(template).titles(2)
    path = save(paths.workspace, "move", text)
    expected = Mission("move", "Move house", "Be in by May", "planning", "2027-01-04", "", (), path)
    assert list_missions(paths.workspace) == [expected]


def test_the_users_own_template_keeps_its_words_links_and_line_ends():
    template = "# [Name]\n\n## Budget\n- [Item]: [cost]\n- [ ] See [bank](b.md)\n"
    text = new_index(template.replace("\n", "\r\n"), r"A \1", "Fix [this] too", TODAY)
    assert text.startswith("# A \\1\r\n\r\n## Budget\r\n- [ ] See [bank](b.md)\r\n")
    assert "- Fix [this] too\r\n" in text
    assert "\n" not in text.replace("\r\n", "")
    assert new_index("", "A", "B", TODAY).startswith("# A\n\n## Goal\n\n- B\n\n## Status\n")


@pytest.mark.parametrize("title", ["Move house", "Next steps", "Status"])
def test_findings_add_up_and_next_steps_are_replaced(template, title):
    text = new_index(template, title, "Be in by May", TODAY)
    text = with_progress(text, TODAY, summary="Rang", findings=["A"], next_steps=["Old", "Older"])
    text = text.replace("1. Old", "<!-- mine -->\n1. Old")
    text = with_progress(
        text, LATER, phase="waiting", findings=["A", "B"], tried=["C"], next_steps=["1. Pack", "Go"]
    )
    assert text.startswith(f"# {title}\n\n## Goal\n\n- Be in by May\n")
    assert (
        "- **Current phase:** waiting\n- **Last updated:** 2027-02-01\n"
        "- **Last task summary:** Rang\n\n## Key Findings\n\n- A\n- B\n\n"
        "## What's Been Tried\n\n- C\n\n## Next Steps\n\n<!-- mine -->\n\n1. Pack\n2. Go\n\n## Res"
    ) in text
    assert with_progress(text, LATER, next_steps=[" "]) == text


@pytest.mark.parametrize("value", ["a\n## Forged\n- b", "<!-- a", "a -->", "```", "# a"])
def test_no_value_forges_a_heading_or_an_entry(template, value):
    text = new_index(template, value, value, TODAY)
    lists = {"findings": [value], "tried": [value], "next_steps": [value]}
    notes = Notes(with_progress(text, TODAY, phase=value, summary=value, **lists))
    assert len(notes.titles(1)) == 1
    assert notes.titles(2) == Notes(template).titles(2)
    assert [len(notes.entries(title)) for title in notes.titles(2)] == [1, 3, 1, 1, 1, 0, 0]


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("Mum's 80th!", "mums-80th"),
        ("../../up", "up"),
        ("引っ越し 計画", "引っ越し-計画"),
        ("NUL", "nul-1"),
        ("𠀀" * 99, "𠀀" * 60),
    ],
)
def test_a_name_becomes_a_safe_folder(tmp_path, name, folder):
    assert index_path(tmp_path, name) == tmp_path / "missions" / folder / "INDEX.md"


def test_a_name_with_no_letters_is_refused(tmp_path):
    with pytest.raises(SidekinError, match="letter"):
        index_path(tmp_path, "..")


def test_a_mission_that_was_copied_by_hand_is_found_and_shows_no_placeholders(template, paths):
    path = save(paths.workspace, "My Trip", template)
    assert index_path(paths.workspace, "my trip") == path
    assert list_missions(paths.workspace) == [Mission(*["My Trip"] * 2, *[""] * 4, (), path)]


def test_unreadable_and_linked_missions_are_listed_with_their_problem(files, paths, tmp_path):
    save(paths.workspace, "broken", b"# A\n\xff\xff\xff")
    (tmp_path / "INDEX.md").write_text("# Secret")
    (paths.workspace / "missions/linked").symlink_to(tmp_path)
    (paths.workspace / "missions/empty").mkdir()
    (paths.workspace / "missions/note.txt").touch()
    broken, linked = list_missions(paths.workspace)
    assert "line 2" in broken.problem
    assert linked.title == "linked"
    assert "leaves the workspace" in linked.problem
    with pytest.raises(SidekinError, match="leaves the workspace"):
        index_path(paths.workspace, "Linked")
