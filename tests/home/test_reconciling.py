"""Comparing two versions of a file, and merging three."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidekin.core.errors import SidekinError
from sidekin.home.formats.reconcile import Change, Keep, Origin, line_diff, merged, reconcile

BASE = "one\ntwo\nthree\nfour\n"
TEXTS = st.lists(st.sampled_from(["a", "b", "c", "d", ""]), max_size=7).map("\n".join)


def clashes(parts):
    return [part for part in parts if part.origin is Origin.CLASH]


def test_changes_to_neighbouring_lines_merge():
    parts = reconcile(BASE, BASE.replace("two", "2"), BASE.replace("three", "3") + "five\n")
    assert merged(parts) == "one\n2\n3\nfour\nfive\n"


def test_a_clash_is_the_users_to_settle():
    parts = reconcile(BASE, BASE.replace("two", "mine"), BASE.replace("two", "theirs"))
    assert [(p.base, p.mine, p.theirs) for p in clashes(parts)] == [("two\n", "mine\n", "theirs\n")]
    assert merged(parts, [Keep.MINE]) == BASE.replace("two", "mine")
    assert merged(parts, [Keep.BOTH]) == BASE.replace("two", "mine\ntheirs")
    with pytest.raises(SidekinError, match="Choose"):
        merged(parts)


def test_the_same_change_on_both_sides_is_made_once():
    assert merged(reconcile(BASE, f"{BASE}five\n", f"zero\n{BASE}five\n")) == f"zero\n{BASE}five\n"


def test_an_editor_that_changed_the_line_ends_clashes_with_nothing():
    theirs = BASE.replace("\n", "\r\n").rstrip()
    assert merged(reconcile(BASE, f"{BASE}five\n", theirs)).splitlines() == [*BASE.split(), "five"]


@given(TEXTS, TEXTS, TEXTS)
def test_the_parts_hold_all_three_versions_and_keeping_both_loses_no_new_line(base, mine, theirs):
    parts = reconcile(base, mine, theirs)
    for name, text in (("base", base), ("mine", mine), ("theirs", theirs)):
        assert "".join(getattr(part, name) for part in parts) == text
    result = merged(parts, [Keep.BOTH] * len(clashes(parts)))
    assert {*mine.split(), *theirs.split()} - set(base.split()) <= set(result.split())


@given(TEXTS, TEXTS)
def test_when_one_side_is_unchanged_the_other_is_the_result(base, changed):
    assert merged(reconcile(base, base, changed)) == changed
    assert merged(reconcile(base, changed, base)).splitlines() == changed.splitlines()


@given(TEXTS, TEXTS)
def test_a_diff_holds_every_line_of_both_versions(old, new):
    lines = line_diff(old, new)
    before = [line.text for line in lines if line.change is not Change.ADDED]
    after = [line.text for line in lines if line.change is not Change.REMOVED]
    assert before == old.splitlines()
    assert after == new.splitlines()


def test_one_change_in_a_huge_file_is_found_and_a_rewrite_does_not_hang():
    old = "".join(f"line {number}\n" for number in range(60_000))
    changes = [e for e in line_diff(old, old.replace("e 777\n", "!\n")) if e.change != Change.SAME]
    assert [line.text for line in changes] == ["line 777", "lin!"]
    assert len(clashes(reconcile(old, old.replace("0\n", "\n"), old.replace("1\n", "\n")))) == 1
