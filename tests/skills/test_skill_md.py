"""SKILL.md as people write it, and as Sidekin does."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from sidekin.core.errors import SidekinError
from sidekin.skills.skill_md import SkillText, read_skill_text, skill_file
from tests.support.skill_files import skill_text

PLAIN = "---\nname: pay-bills\ndescription: Use when: bill #2 is due\n---\n\nPay.\n---\nDone.\n"


@pytest.mark.parametrize(
    "data",
    [
        PLAIN.encode(),
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        f"\n{PLAIN}".replace("name: pay-bills", "Name:Pay Bills").encode(),
        PLAIN.replace("description: ", "DESCRIPTION: >-\n\t").encode(),
        PLAIN.replace(" is due", "\n  is due").encode(),
        PLAIN.replace("Use when: bill #2 is due", '"Use when: bill #2 is due" # mine').encode(),
        PLAIN.replace("name:", "argument-hint: [a] [b]\nallowed-tools: *\n# Mine\nname:").encode(),
        PLAIN.replace("name:", "metadata: {broken\nname:").encode(),
    ],
)
def test_every_spelling_reads_the_same(data):
    expected = SkillText("pay-bills", "Use when: bill #2 is due", "Pay.\n---\nDone.", None, True)
    assert read_skill_text(data) == expected


@pytest.mark.parametrize(
    ("metadata", "sets"),
    [
        ('{action-sets: "files web"}', ("files", "web")),
        ("\n  Action_Sets: Files, web", ("files", "web")),
        ("\n  action-sets:\n  - web", ("web",)),
        ('\n  action-sets: ""', ()),
        ("\n  version: 2", None),
    ],
)
def test_action_sets_come_from_the_metadata(metadata, sets):
    text = skill_text("a", more=f"metadata: {metadata}\n")
    assert read_skill_text(text.encode()).action_sets == sets


@pytest.mark.parametrize(("answer", "chosen"), [("true", False), ('"Yes"', False), ("no", True)])
def test_a_skill_can_be_kept_for_the_user(answer, chosen):
    text = skill_text("a", more=f"disable-model-invocation: {answer}\n")
    assert read_skill_text(text.encode()).model_may_choose is chosen


def test_a_long_description_is_cut_to_the_limit():
    text = f"---\ndescription: {'word ' * 500}\n---\n"
    assert len(read_skill_text(text.encode()).description) == 1024


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Just words", "must begin with a name"),
        ("---\nname: a\n---\n", "needs a description"),
        (skill_text("[a, b]"), "line 2: name must be plain text"),
        (skill_text("a", more="name: b\n"), "line 4: name is given twice"),
        (skill_text("a", more="metadata: {action-sets: [\n"), "line 4: metadata cannot be read"),
        (skill_text("a", more="disable-model-invocation: maybe\n"), "line 4: .* true or false"),
        pytest.param(skill_text("a", "x" * 300_000), "256 KB", id="large"),
    ],
)
def test_what_cannot_be_read_is_explained(text, message):
    with pytest.raises(SidekinError, match=message):
        read_skill_text(text.encode())


@given(st.text(max_size=200).filter(str.split) | st.just("a: b\n---\nname: other"))
def test_a_saved_skill_is_strict_yaml_and_reads_back(description):
    path, text = skill_file("../No", description, "Step 1\n---\nStep 2")
    description = " ".join(description.split())
    assert path == "skills/no/SKILL.md"
    assert next(yaml.safe_load_all(text)) == {"name": "no", "description": description}
    expected = SkillText("no", description, "Step 1\n---\nStep 2", None, True)
    assert read_skill_text(text.encode()) == expected


@pytest.mark.parametrize("parts", [("..", "a", "b"), ("a", " ", "b"), ("a", "x" * 1025, "b")])
def test_a_skill_that_would_not_be_valid_is_not_written(parts):
    with pytest.raises(SidekinError):
        skill_file(*parts)
