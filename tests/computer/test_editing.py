"""Replacing a passage, and the diff on an approval card."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidekin.computer.editing import diff, replace_once
from sidekin.core.errors import SidekinError


@pytest.mark.parametrize(
    ("text", "old", "new", "result"),
    [
        ("a.b a+b", "a+b", r"\1", r"a.b \1"),
        ("a\r\nb\r\nc\r\n", "\nb\n", "\nx\ny\n", "a\r\nx\r\ny\r\nc\r\n"),
        ("a\r\nb\r\nc\r\n", "b", "x", "a\r\nx\r\nc\r\n"),
        ("a\nb\nc\r\n", "a\r\nb", "x\r\ny", "x\ny\nc\r\n"),
    ],
)
def test_one_passage_is_replaced_and_line_ends_are_kept(text, old, new, result):
    assert replace_once(text, old, new, "a.txt") == result


@pytest.mark.parametrize(
    ("old", "message"),
    [
        ("", "exact text"),
        ("four", "not in a.txt"),
        ("one two", "other spacing or case"),
        ("two", "lines 1 and 2"),
        ("aa", "more than once"),
    ],
)
def test_anything_but_one_match_is_explained(old, message):
    with pytest.raises(SidekinError, match=message):
        replace_once("One  two\ntwo\naaa", old, "x", "a.txt")


def test_a_diff_shows_the_change_with_its_surroundings():
    before = "".join(f"{number}\r\n" for number in range(20))
    after = before.replace("10", "ten")
    assert diff(before, after) == "@@ -8,7 +8,7 @@\n 7\n 8\n 9\n-10\n+ten\n 11\n 12\n 13"
    assert diff(before, before) == diff("", "") == ""


def test_nothing_invisible_is_hidden():
    assert diff("a\n", "a\r\n").endswith("-a\n+a\\r")
    assert diff("a\n", "a").endswith("+a\n\\ No newline at end of file")
    assert diff("", "a\u2028 b\x1b[2K\U000e0041\n").endswith("+a\\u2028 b\\x1b[2K\\U000e0041")


def patched(lines, changes):
    result, position = [], 0
    for line in changes.splitlines():
        if header := re.fullmatch(r"@@ -(\d+),(\d+) .*", line):
            start = int(header[1]) - (header[2] != "0")
            result += lines[position:start]
            position = start
            continue
        if line[0] != "+":
            assert lines[position] == line[1:]
            position += 1
        if line[0] != "-":
            result.append(line[1:])
    return result + lines[position:]


LINES = st.lists(st.sampled_from([*"abcdefghijkl", "", "-- a", "++ b", "@@"]), max_size=40)


@given(LINES, LINES)
def test_applying_a_diff_gives_the_new_text(old, new):
    changes = diff(*("".join(f"{line}\n" for line in lines) for lines in (old, new)))
    assert patched(old, changes) == new


@pytest.mark.timeout(60)
@pytest.mark.parametrize("distinct", [150, 100_000])
def test_a_large_file_with_many_changes_is_shown_completely(distinct):
    old = [str(number % distinct) for number in range(100_000)]
    new = [line if number % 9 else "changed" for number, line in enumerate(old)]
    assert patched(old, diff("\n".join(old) + "\n", "\n".join(new) + "\n")) == new
