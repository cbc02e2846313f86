import re

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from sidekin.home.paths import bundled
from sidekin.ui.chat.markdown import split_blocks
from sidekin.ui.chat.text import MarkdownView, TextView, open_link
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


def test_every_icon_draws_in_the_colour_asked_for(qapp):
    for file in (bundled("resources") / "icons" / "phosphor").glob("*.svg"):
        picture = icon(file.stem, "#ff0000").pixmap(36).toImage()
        inks = {picture.pixelColor(x, y).getRgb() for x in range(36) for y in range(36)}
        assert (255, 0, 0, 255) in inks, file.name
