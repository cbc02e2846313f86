"""Long texts are read by part and by search."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidekin.core.errors import SidekinError
from sidekin.documents.excerpts import excerpt

FILLER = "The tenant shall keep the rooms in good order.\n"


def paged(extras):
    return "\n".join(f"[Page {n}]\n{FILLER * 30}{extras.get(n, '')}\n" for n in range(1, 21))


def bodies(text, size):
    count = int(re.findall(r"\[Part 1 of (\d+)", excerpt(text, size))[-1])
    for part in range(1, count + 1):
        shown = excerpt(text, size, part)
        assert len(shown) <= size
        yield re.sub(r"\A\[.*, continued\]\n", "", shown).rpartition("\n")[0]


def test_text_that_fits_has_nothing_added_and_an_empty_one_says_so():
    assert excerpt(" milk\n", 6) == excerpt(" milk\n", 6, search="eggs") == " milk\n"
    assert excerpt("", 500) == excerpt(" \n", 500) == "[There is no text in it.]"


PIECES = st.sampled_from(
    ["word ", "\n", "\n\n", "x" * 90, "語。", "\n[Page 7]\n", "\n[Sheet: A]\n"]
)


@given(st.lists(PIECES, min_size=20, max_size=150), st.integers(200, 600))
def test_parts_lose_nothing_and_nothing_is_over_the_size(pieces, size):
    text = "".join(pieces) + "end " * 160
    assert "".join(bodies(text, size)) == text
    for search in ("word", "語", "xxx end", "absent " * 50):
        assert len(excerpt(text, size, search=search)) <= size


def test_a_part_ends_at_a_line_and_says_where_it_begins():
    text = paged({})
    assert all(body.endswith("\n") for body in bodies(text, 1000))
    assert excerpt(text, 1000, 2).startswith("[Page 1, continued]\nThe tenant")
    assert excerpt(text, 2000, 2).startswith("[Page 2]\nThe tenant")
    assert excerpt(text, 2000).endswith("\n[Part 1 of 20. Ask for part 2, or search.]")
    assert excerpt(text, 2000, 20).endswith("\n[Part 20 of 20. This is the end.]")


@pytest.mark.parametrize("part", [0, 21])
def test_a_part_that_does_not_exist_says_which_do(part):
    with pytest.raises(SidekinError, match="from 1 to 20"):
        excerpt(paged({}), 2000, part)


def test_search_ranks_the_phrase_then_rare_words_and_names_page_and_part():
    text = paged(
        {3: "A deposit is due.", 9: "Pet food, and a deposit.", 15: "The pet deposit is 90."}
    )
    found = excerpt(text, 2000, search="the pet deposit")
    assert re.findall(r"\[Page \d+, part \d+\]", found)[:3] == [
        f"[Page {n}, part {n}]" for n in (15, 9, 3)
    ]
    assert "The pet deposit is 90." in found


@pytest.mark.parametrize(
    ("written", "search"),
    [
        ("Le CAFÉ est fermé", "cafe"),
        ("Łódź Straße", "LODZ strasse"),
        ("Nebenkostenabrechnung", "Abrechnung"),
        ("One invoice", "invoices?"),
        ("It cost 1,234.56 in all", "1,234.56"),
        ("押金为三个月的房租", "押金是多少"),
        ("敷金は家賃の二か月分です", "家賃"),
        ("Written in C++ (mostly)", "c++ ("),
    ],
)
def test_search_finds_words_however_they_are_written(written, search):
    text = f"{FILLER * 200}{written}\n{FILLER * 200}"
    assert excerpt(text, 1000, search=search).startswith(f"[Line 201, part 12]\n{written}\n")


def test_search_says_when_nothing_matches():
    assert excerpt(paged({}), 2000, search="zebra").startswith("[No match.")


def test_a_word_is_found_wherever_an_endless_line_is_cut():
    for position in range(700, 740):
        assert (
            "needle" in excerpt("x" * position + "needle" + "x" * 3000, 1000, search="needle")[:500]
        )


def test_a_huge_endless_line_does_not_hang():
    text = "x" * 10_000_000 + "needle"
    assert excerpt(text, 4000, 2).startswith("x" * 3000)
    assert "xneedle" in excerpt(text, 4000, search="needle")
