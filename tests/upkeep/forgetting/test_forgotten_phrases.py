"""Where a phrase is found, and where it is not."""

import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidekin.core.errors import SidekinError
from sidekin.upkeep.forgetting.phrase import Phrase, Quotation


def found(phrase, text):
    return [text[start:end] for start, end in Phrase(phrase).spans(text)]


@pytest.mark.parametrize(
    ("phrase", "before", "spelling", "after"),
    [
        ("art", "modern ", "ART", "'s price"),
        ("Straße", "é" * 300 + " ", "STRASSE", " 5"),
        ("café", "ﬃ ", unicodedata.normalize("NFD", "CAFÉ"), "."),
        ("office", "", "ｏﬃｃｅ", ""),
        ("istanbul", "in ", "İSTANBUL", ""),
        ("ΟΔΟΣ", "", "οδος", ""),
        ("salary", "", "sal\u00adary", ""),
        ("new york", "to **", "New**\r\n   York", ""),
        ("new york", "", "new\u00a0\tyork", ""),
        ("New York", "memory/", "new-york", ".md"),
        ("new york", "id: ", "new_york", "_trip"),
        ("new york", "?q=", "new%20york", "&x"),
        ("O'Brien", "", "obrien", "-notes"),
        ("ada@example.com", "", "ada-example-com", ""),
        ("85,000", "£", "85000", " a year"),
        ("zebra", r'"line\n', "Zebra", '"'),
        ("zebra", "\x1b[1;31m", "Zebra", "\x1b[0m"),
        ("tom", "C:\\", "tom", "\\file"),
        ("müller straße", '"', json.dumps("MÜLLER\nStraße")[1:-1], '"'),
        ("müller", "", json.dumps(json.dumps("Müller"))[3:-3], ""),
        ("𠮷田", "", json.dumps("𠮷田")[1:-1], ""),
        ("東京", "私は", "東京", "に住む"),
        ("東京都", "私は", "東京\n都", "に住む"),
        ("Sony", "私は", "SONY", "で働く"),
        ("서울", "나는 ", "서울", "에 산다"),
        ("กรุงเทพ", "ฉันอยู่", "กรุงเทพ", "มานาน"),
        ("किताब", "मेरी ", "किताब", " है"),
        ("C++", "I write ", "c++", " daily"),
        ("my brother lives in a small old town", "“", "My brother lives in a small old t", "…”"),
    ],
)
def test_a_phrase_is_found_however_it_is_written(phrase, before, spelling, after):
    assert found(phrase, before + spelling + after) == [spelling]
    assert Phrase(phrase).holds(before + spelling + after)


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("art", "a party for an artist, smart"),
        ("cafe", "café"),
        ("85", "1985 and 850"),
        ("1.5", "15"),
        ("new york", "What is new? York is."),
        ("किताब", "किताबें"),
        ("사라", "사람"),
        ("C++", "vitamin C"),
        ("tea.*jam", "tea or jam"),
        ("my brother lives in a small old town", "My brother lives in a small old boat…"),
    ],
)
def test_other_words_are_left(phrase, text):
    assert found(phrase, text) == []


@pytest.mark.parametrize(
    "phrase", ["", " \n", "x", "é", "東", "?!", "the", "It's", "of the", "[forgotten]", "ab " * 200]
)
def test_a_phrase_that_would_take_too_much_is_refused(phrase):
    with pytest.raises(SidekinError, match=r"two letters|too common|up to 500"):
        Phrase(phrase)


@given(st.text(max_size=300), st.text(max_size=20), st.booleans())
def test_a_span_is_exact_whatever_stands_around_it(before, after, is_escaped):
    word = json.dumps("Żubrówka")[1:-1] if is_escaped else "Żubrówka"
    text = f"{before} {word} {after}"
    assert (len(before) + 1, len(before) + 1 + len(word)) in Phrase("żUBRÓWKA").spans(text)


def test_a_passage_owns_its_twin_but_not_an_entry_that_says_more():
    tea, yes = Quotation("I like tea."), Quotation("Yes")
    assert tea.owns("- **I like** tea")
    assert not tea.owns("I like tea with milk")
    assert tea.holds("Remember that I like tea")
    assert yes.holds("Remembered: yes")
    assert not yes.holds("Yes I do, and she said yes")
    assert Quotation("👍").holds("👍")
