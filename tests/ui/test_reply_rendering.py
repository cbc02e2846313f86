import re
from itertools import pairwise

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from sidekin.home.paths import bundled
from sidekin.ui.chat import code as colouring
from sidekin.ui.chat import markdown
from sidekin.ui.chat.markdown import split_blocks
from sidekin.ui.chat.text import MarkdownView, TextView, open_link
from sidekin.ui.slices import settle_layouts
from sidekin.ui.theme import icon


def rendered(text):
    return "".join(block.content for block in split_blocks(text) if block.kind != "code")


@pytest.mark.parametrize(
    "text",
    [
        "![x](http://127.0.0.1:9/leak.png)",
        "![x](/etc/picture.png)",
        "![x][ref]\n\n[ref]: data:image/png;base64,AAAA",
        "[![x](http://a.example/b.png)](http://c.example)",
        '<img src="file:///etc/picture.png"> <table background="x"><a href="x">y</a>',
        '| a |\n|---|\n| <img src="x"> |',
        '- item\n  ```"><img src=x>\n  <img src=x>\n  ```',
    ],
)
def test_nothing_in_a_reply_can_load_an_image(text):
    assert not re.search(r"<img|<table background|<a href=\"x", rendered(text))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("[your bank](https://evil.example/a)", "your bank (evil.example)"),
        ("[https://bank.example](https://evil.example)", "https://bank.example (evil.example)"),
        ("<https://bank.example@evil.example>", "https://bank.example@evil.example (evil.example)"),
        ("https://example.org/a and notes.md", "https://example.org/a and notes.md"),
        ("[run](smb://host/x)", "run (smb://host/x)"),
        ("<b>bold</b>", "<b>bold</b>"),
    ],
)
def test_links_show_their_real_target_and_html_stays_text(theme, text, shown):
    view = TextView()
    view.show_html(lambda: rendered(text))
    assert view.toPlainText().strip() == shown


def test_only_web_and_mail_links_open(theme, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    for address in (
        "file:///a",
        "smb://h/a",
        "a.txt",
        "https://example.org",
        "mailto:a@example.org",
    ):
        open_link(QUrl(address))
    assert opened == ["https://example.org", "mailto:a@example.org"]


def test_a_streamed_reply_reads_the_same_as_a_stored_one(theme, qtbot):
    text = (
        "# Title\n\n"
        + "A sentence. " * 150
        + "\n\n1. one\n\n2. two\n   ```sh\n   ls\n   ```\n3. three\n\n```python\nx = '<b>'\n\n"
        "y = 2\n```\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```\nplain\n```\n"
    ) * 2
    streamed, stored = MarkdownView(), MarkdownView()
    for start in range(0, len(text), 23):
        streamed.append(text[start : start + 23])
    stored.set_text(text)
    qtbot.waitUntil(lambda: not streamed._drawing.is_busy and not stored._drawing.is_busy)
    assert [block for block, _ in streamed._shown] == [block for block, _ in stored._shown]
    kinds = ["prose", "prose", "code", "prose", "code", "table", "code"]
    assert [block.kind for block, _ in stored._shown] == kinds * 2
    assert '<ol start="3">' in stored._shown[3][0].content
    assert "<table" in rendered(text)


def drawn(qtbot, text, piece=None):
    view = MarkdownView()
    qtbot.addWidget(view)
    view.setFixedWidth(600)
    view.show()
    for start in range(0, len(text), piece or len(text)):
        view.append(text[start : start + (piece or len(text))])
        qtbot.waitUntil(lambda: not view._drawing.is_busy)
    settle_layouts()
    view.adjustSize()
    return view


def list_items(view):
    """Each one's mark and text, and how far down it is."""
    for part in filter(TextView.isVisible, view.findChildren(TextView)):
        block = part.document().firstBlock()
        while block.isValid():
            top = part.y() + block.layout().position().y()
            if listed := block.textList():
                yield (listed.itemText(block), block.text().strip()), top
            block = block.next()


@pytest.mark.parametrize("item", ["- Item {}\n", "{}. Item\n", "{}. Item\n\n", "1. Item\n"])
@pytest.mark.parametrize("piece", [None, 13])
def test_a_long_list_that_is_cut_looks_like_a_whole_one(theme, qtbot, monkeypatch, item, piece):
    text = "".join(item.format(number) for number in range(1, 15))
    whole = drawn(qtbot, text)
    monkeypatch.setattr(markdown, "LIST_CHARACTERS", 40)
    cut = drawn(qtbot, text, piece)
    assert (len(cut._shown) > 2) == ("{}" in item)
    (cut_items, cut_tops), (items, tops) = (zip(*list_items(v), strict=True) for v in (cut, whole))
    assert cut_items == items
    gaps = [[below - above for above, below in pairwise(each)] for each in (cut_tops, tops)]
    assert gaps[0] == pytest.approx(gaps[1], abs=1)


def test_a_long_table_comes_in_parts_that_each_have_its_heading(theme, qtbot, monkeypatch):
    monkeypatch.setattr(markdown, "TABLE_ROWS", 2)
    text = "| Port |\n|--:|\n" + "".join(f"| {number} |\n" for number in range(5)) + "\nEnd"
    for view in (drawn(qtbot, text), drawn(qtbot, text, 4)):
        parts = [" ".join(widget.toPlainText().split()) for _, widget in view._shown]
        assert parts == ["Port 0 1", "Port 2 3", "Port 4", "End"]


def test_streamed_code_ends_in_the_colours_of_stored_code_in_either_theme(theme, qtbot):
    code = 'def f():\n\n\t"""One\n    two <b>🙂\u2029"""\n    return 1\n' * 12
    text = f"```python\n{code}```"
    streamed = drawn(qtbot, text, 37)
    view = streamed.findChild(TextView)

    def stored():
        whole = drawn(qtbot, text)
        return whole.findChild(TextView).document().toHtml()

    assert view.toPlainText() == code.rstrip().replace("\u2029", "\n")
    assert view.document().find("return").charFormat().foreground().color().name() == "#008000"
    light = stored()
    assert view.document().toHtml() == light
    theme.choose("dark")
    try:
        dark = stored()
        qtbot.waitUntil(lambda: view.document().toHtml() == dark != light)
    finally:
        theme.choose("system")


def test_every_icon_draws_in_the_colour_asked_for(qapp):
    for file in (bundled("resources") / "icons" / "phosphor").glob("*.svg"):
        picture = icon(file.stem, "#ff0000").pixmap(36).toImage()
        inks = {picture.pixelColor(x, y).getRgb() for x in range(36) for y in range(36)}
        assert (255, 0, 0, 255) in inks, file.name


@pytest.mark.parametrize(
    ("opening", "line"), [("| a | b |\n|-|-|\n", "| **{}** | x |\n"), ("```python\n", "x = {}\n")]
)
def test_a_frame_reads_only_the_end_of_a_long_block(theme, qtbot, monkeypatch, opening, line):
    count = 7 * markdown.TABLE_ROWS + 5
    view = drawn(qtbot, opening + "".join(line.format(number) for number in range(count)))
    read, state, lines = [], markdown._apply_rules, colouring._lines
    monkeypatch.setattr(markdown, "_apply_rules", lambda *a: read.append(a[1]) or state(*a))
    monkeypatch.setattr(colouring, "_lines", lambda t, n, x: read.append(t[n:]) or lines(t, n, x))
    view.append(line.format(count))
    qtbot.waitUntil(lambda: not view._drawing.is_busy)
    assert 0 < "".join(read).count("\n") < 10
    assert str(count) in view.findChildren(TextView)[-1].toPlainText()


def test_a_wide_line_of_code_scrolls_sideways(theme, qtbot):
    reply = drawn(qtbot, f"```\n{'word ' * 100}\n```")
    view = reply.findChild(TextView)
    assert view.document().firstBlock().layout().lineCount() == 1
    assert view.horizontalScrollBar().maximum() > 0


def test_a_finished_reply_resolves_a_link_that_is_defined_at_its_end(theme, qtbot):
    text = "[ferry][1]\n\n" + "```\nx\n```\n\n" * 3 + "[1]: https://example.org"
    view = drawn(qtbot, text, 10)
    view.set_text(text)
    qtbot.waitUntil(lambda: "ferry (example.org)" in view.findChild(TextView).toPlainText())
