"""Markdown as entities, and splitting at Telegram's limit."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidekin.telegram.markdown import from_markdown
from sidekin.telegram.text import Run, messages, plain, units


def covered(message):
    encoded = message["text"].encode("utf-16-le")
    return [
        (e["type"], encoded[2 * e["offset"] : 2 * (e["offset"] + e["length"])].decode("utf-16-le"))
        for e in message["entities"]
    ]


@pytest.mark.parametrize(
    ("source", "text", "styles"),
    [
        ("😀 **a `b`** ~~c~~", "😀 a b c", [("bold", "a "), ("code", "b"), ("strikethrough", "c")]),
        ("# Plan\n3. a\n   - b\n4. c", "Plan\n\n3. a\n    • b\n4. c", [("bold", "Plan")]),
        ("```sh\nls *_\n```", "ls *_", [("pre", "ls *_")]),
        ("a|b\n-|-\n1|2", "a | b\n1 | 2", [("pre", "a | b\n1 | 2")]),
        ("[bank.example](https://other.example)", "bank.example (https://other.example)", []),
        (
            "![x](https://a.example/p) <https://b.example>",
            "x (https://a.example/p) https://b.example",
            [],
        ),
        ("<b>2 * 3</b> snake_case", "<b>2 * 3</b> snake_case", []),
        ("> said\n\nhalf \ud83d", "> said\n\nhalf \ufffd", []),
        ("[only]: https://a.example", "[only]: https://a.example", []),
    ],
    ids=range(9),
)
def test_markdown_becomes_plain_text_with_entities(source, text, styles):
    (message,) = messages(from_markdown(source))
    assert (message["text"], covered(message)) == (text, styles)


def test_markdown_nested_beyond_reason_still_arrives():
    assert "deep" in plain(from_markdown("*" * 3000 + "deep" + "*" * 3000))


_PIECES = st.sampled_from(["a", "😀", "word ", "line\n", "é😀\n\n"])
_RUNS = st.builds(
    lambda piece, times, styles: Run(piece * times, styles),
    *(_PIECES, st.integers(1, 3000), st.sampled_from([(), ("pre",)])),
)


@settings(max_examples=40)
@given(st.lists(_RUNS, max_size=5))
def test_splitting_loses_no_word_and_no_style(text):
    parts = messages(text)
    assert all(units(part["text"]) <= 4096 for part in parts)
    assert "".join(part["text"] for part in parts).split() == plain(text).split()
    marked = "".join(words for part in parts for _, words in covered(part))
    assert "".join(marked.split()) == "".join(plain([r for r in text if r.styles]).split())
