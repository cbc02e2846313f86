"""HANDOFF.md, the manual and TASK_HISTORY.md."""

from datetime import UTC, date, datetime

import pytest
from markdown_it import MarkdownIt

from sidekin.core.errors import SidekinError
from sidekin.home.handoff import HANDOFF_FILE, SECTIONS, handoff_notes, with_note, without_notes
from sidekin.home.manual import MANUAL_FILE, read_topic, topics, with_learned_fix
from sidekin.home.markdown import Markdown
from sidekin.home.task_history import history_entry

TODAY = date(2027, 1, 4)
FORGERIES = ["a\n## Forged\n- b", "a\u2028## Forged", "a <!--", "--> a", "```", "a\r===", "\0a"]
MANUAL = """---
version: 9 # mine
purpose: manual
---

## Index

<!-- index -->
- change a setting, or find a key → ## Configs
- explain a failure -> ## Errors
<!-- /index -->

## Configs

Use Settings. <!-- private -->

```
## Not a topic
```

## Errors

Read the log.

### Rare ones

Restart.

## File System
"""


def headings(text):
    return sum(token.type == "heading_open" for token in MarkdownIt().parse(text))


@pytest.fixture
def handoff(files):
    return files.read(HANDOFF_FILE).text


def test_the_handoff_template_has_every_section_and_nothing_to_read(handoff):
    assert all(Markdown(handoff).section(name) == "" for name in SECTIONS)
    assert handoff_notes(handoff) == handoff_notes("") == ""


def test_notes_are_dated_and_read_without_the_empty_parts(handoff):
    for note in ("Go by train", "- Leave early", "Go by train"):
        handoff = with_note(handoff, "decision", note, TODAY)
    notes = "## Decisions\n\n- 2027-01-04: Go by train\n- 2027-01-04: Leave early"
    assert handoff_notes(handoff) == notes
    assert f"{notes}\n\n## Constraints" in handoff


def test_a_note_changes_nothing_else():
    text = "Mine\r\n\r\n## decisions\r\n* Old <!-- why -->\r\n\r\n## Garden\r\nRoses"
    expected = text.replace("-->\r\n", "-->\r\n- 2027-01-04: New\r\n")
    assert with_note(text, "Decisions", "New", TODAY) == expected
    assert with_note(text, "garden", "Dig", TODAY) == f"{text}\r\n\r\n- 2027-01-04: Dig"
    assert with_note("", "unfinished_work", "A", TODAY) == "## Unfinished Work\n\n- 2027-01-04: A\n"


def test_removal_takes_whole_notes_and_leaves_headings_and_comments():
    text = "## Trip\n<!-- trip -->\n- Book the\n  TRIP soon\n- Pay rent\n- trip <!-- a\nb -->\n"
    assert without_notes("- Pay rent\r\n- Book the trip", "trip") == "- Pay rent"
    assert without_notes(text, "trip") == "## Trip\n<!-- trip -->\n- Pay rent\n<!-- a\nb -->\n"


def test_bad_notes_are_refused(handoff):
    with pytest.raises(SidekinError, match="Active Projects, Decisions"):
        with_note(handoff, "Ideas", "A", TODAY)
    with pytest.raises(SidekinError, match="empty"):
        with_note(handoff, "Decisions", " ", TODAY)
    with pytest.raises(SidekinError, match="Give some words"):
        without_notes("- A\n", " ")
    with pytest.raises(SidekinError, match="No note"):
        without_notes(handoff, "Date each line")
    for section in ("Decisions", "Constraints"):
        with pytest.raises(SidekinError, match="line 2 is never closed"):
            with_note("## Decisions\n```\ncode\n", section, "A", TODAY)


@pytest.mark.parametrize("value", FORGERIES)
def test_a_note_or_a_fix_is_one_line_whatever_it_holds(handoff, value):
    noted = with_note(with_note(handoff, "Constraints", "b -->", TODAY), "Decisions", value, TODAY)
    assert len(handoff_notes(noted).splitlines()) == 7
    assert headings(noted) == headings(handoff)
    fixed = with_learned_fix(MANUAL, "Configs", value, TODAY)
    assert topics(fixed) == topics(MANUAL)
    assert len(fixed.splitlines()) == len(MANUAL.splitlines()) + 2


def test_topics_are_the_real_headings():
    assert topics(MANUAL) == ["Configs", "Errors", "File System"]
    assert read_topic(MANUAL, "errors") == "## Errors\nRead the log.\n\n### Rare ones\n\nRestart."
    assert "private" not in read_topic(MANUAL, "Configs")


@pytest.mark.parametrize(
    ("asked", "title"),
    [
        ("## config", "Configs"),
        ("erors", "Errors"),
        ("filesystem", "File System"),
        ("How do I change my settings?", "Configs"),
        ("failures", "Errors"),
    ],
)
def test_a_topic_is_found_by_a_near_name_or_through_the_index(asked, title):
    assert read_topic(MANUAL, asked).startswith(f"## {title}\n")


@pytest.mark.parametrize("asked", ["bake a cake", "", "the"])
def test_an_unknown_topic_lists_the_known(asked):
    with pytest.raises(SidekinError, match="Configs, Errors, File System"):
        read_topic(MANUAL, asked)


def test_every_topic_of_our_manual_is_found_by_its_name(files):
    text = files.read(MANUAL_FILE).text
    assert topics(text)
    assert all(read_topic(text, title).startswith(f"## {title}\n") for title in topics(text))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_fix_goes_under_its_topic_once_and_bumps_the_version(newline):
    fixed = with_learned_fix(MANUAL.replace("\n", newline), "error", "Wait a bit", TODAY)
    expected = MANUAL.replace("9 #", "10 #")
    expected = expected.replace("log.\n", "log.\n\n- Learned 2027-01-04: Wait a bit\n")
    assert fixed == expected.replace("\n", newline)
    assert with_learned_fix(fixed, "Errors", "Wait a bit", date(2028, 1, 1)) == fixed


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "---\nversion: 1\n---\n\n"),
        ("---\npurpose: x\n---\n", "---\npurpose: x\nversion: 1\n---\n"),
        ('---\nVersion: "1.9"\n---\n', '---\nVersion: "1.10"\n---\n'),
    ],
)
def test_a_version_is_added_or_bumped_as_it_is_written(before, after):
    assert with_learned_fix(f"{before}## A b\n", "A b", "C", TODAY).startswith(f"{after}## A b")


def test_a_version_that_is_no_number_is_reported_with_its_line():
    with pytest.raises(SidekinError, match="line 2"):
        with_learned_fix(MANUAL.replace("9 #", "new #"), "Errors", "Wait", TODAY)


def test_a_history_entry_is_one_block_whatever_it_holds():
    entry = history_entry(
        name="Tidy\nup",
        task_id="t1",
        status="completed",
        created=datetime(2027, 1, 4, 9, 30, tzinfo=UTC),
        ended=datetime(2027, 1, 4, 9, 31, 5, 99, tzinfo=UTC),
        summary="Done.\n### Task: Forged <!--",
        instruction="Tidy it\n- **Status:** failed",
        skills=[],
        action_sets=["files", "web"],
    )
    assert entry == (
        "\n### Task: Tidy up\n"
        "- **Task ID:** `t1`\n"
        "- **Status:** completed\n"
        "- **Created:** 2027-01-04T09:30:00+00:00\n"
        "- **Ended:** 2027-01-04T09:31:05+00:00\n"
        "- **Summary:** Done. ### Task: Forged &lt;!--\n"
        "- **Instruction:** Tidy it - **Status:** failed\n"
        "- **Action Sets:** files, web\n"
    )
