"""Pages, feeds and documents come back as text, with links that can be followed."""

import io

import docx
import pytest

from sidekin.core.errors import SidekinError
from sidekin.web.addresses import addresses_in
from sidekin.web.fetch import fetch
from tests.support.site_server import ARTICLE, PARAGRAPH, RSS


@pytest.fixture
def read(site):
    async def read(body, content_type="text/html", path="/folder/page"):
        return await fetch(site.page(path, body, content_type), {site.host})

    return read


async def test_an_article_loses_its_menus_and_keeps_its_links(site):
    page = await fetch(site.url + "/article", {site.host})
    assert page.title == "Tides explained"
    assert page.text.count(PARAGRAPH.strip()) == 10
    assert addresses_in(page.text) == {f"{site.host}/tables?port=7"}
    for clutter in ("our shop", "Cookie settings", "script text"):
        assert clutter not in page.text


async def test_line_breaks_in_the_source_count_only_in_preformatted_text(read):
    wrapped = ARTICLE.replace(", and", ",\n    and")
    page = await read(wrapped.replace("</article>", "<pre>low 06:10\nhigh 12:25</pre></article>"))
    assert page.text.count(PARAGRAPH.strip()) == 10
    assert "low 06:10\nhigh 12:25" in page.text
    assert "our shop" not in page.text


@pytest.mark.parametrize("teaser", ["", PARAGRAPH * 4])
async def test_an_index_page_keeps_every_link(site, read, teaser):
    stories = [
        f'<article><h2><a href="story {n}">Story {n}</a></h2><p>{n} {teaser}</p></article>'
        for n in range(8)
    ]
    page = await read(f"<html><body><main>{''.join(stories)}</main></body></html>")
    assert addresses_in(page.text) == {f"{site.host}/folder/story%20{n}" for n in range(8)}


async def test_links_follow_the_base_and_the_feed_is_named(read):
    page = await read(
        '<head><base href="https://a.example/docs/">'
        '<link rel="alternate" type="application/rss+xml" href="../rss"></head>'
        '<a href="one">One</a> <a href="javascript:go()">Two</a> <a href="http://[">Three</a>'
    )
    assert addresses_in(page.text) == {"a.example/docs/one", "a.example/rss"}
    assert "Two Three" in page.text


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ("Café €5", "text/html"),
        ("<p>Café €5</p>", "text/html; charset=nonsense"),
        ("<html><body>Café €5</body></html>", "application/octet-stream"),
        ('<?xml version="1.0" encoding="UTF-8"?><p>Café €5</p>', "application/xhtml+xml"),
        ("<p>Café €5</p>".encode("cp1252"), "text/html; charset=ISO-8859-1"),
        ('<meta charset="iso-8859-15"><p>Café €5</p>'.encode("iso-8859-15"), "text/html"),
        ("Café €5".encode("utf-16"), "text/plain; charset=utf-16"),
    ],
)
async def test_a_short_page_is_read_in_its_own_encoding(read, body, content_type):
    assert (await read(body, content_type)).text == "Café €5"


@pytest.mark.parametrize("path", ["/rss", "/atom", "/feed.json"])
async def test_a_feed_is_a_dated_list_with_links(site, path):
    page = await fetch(site.url + path, {site.host})
    assert page.title == "Harbour news"
    assert page.text.splitlines() == [
        f"1. 2027-01-04 [New ferry]({site.url}/ferry)",
        "   It sails hourly.",
        "2. [Quay closed](https://harbour.example/quay)",
    ]


async def test_a_mislabelled_and_sloppy_feed_is_still_a_feed(read):
    page = await read(RSS.replace("Quay closed", "Quay & pier closed"), "text/html")
    assert "2. [Quay & pier closed]" in page.text


async def test_a_feed_cannot_pull_in_a_local_file(read, tmp_path):
    (tmp_path / "diary").write_text("private words")
    doctype = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{(tmp_path / "diary").as_uri()}">]>'
    feed = RSS.replace("<rss", f"\n{doctype}\n<rss").replace("New ferry", "&x;")
    page = await read(feed, "application/rss+xml")
    assert "2. [Quay closed]" in page.text
    assert "private words" not in page.text


async def test_documents_and_data_are_read_as_files_are(read):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph("Mooring fees rise in May.")
    document.save(saved)
    page = await read(saved.getvalue(), "application/octet-stream", "/Port%20fees.docx")
    assert (page.title, page.text.strip()) == ("Port fees.docx", "Mooring fees rise in May.")
    assert (await read('{"a": "<b>"}', "application/json", "/data")).text == '{"a": "<b>"}'
    assert (await read("<html>source", "text/plain", "/source")).text == "<html>source"


@pytest.mark.parametrize(
    ("body", "content_type", "complaint"),
    [
        ("", "text/html", "no text"),
        ("<title>App</title><div id=app></div><script>run()</script>", "text/html", "real browser"),
        (b"\x89PNG", "image/png", "picture"),
        (b"\x7fELF\0\0\0\x01", "application/octet-stream", "not a page or a document"),
        (b"%PDF-1.7 cut short", "application/pdf", "damaged"),
        ('{"version": "https://jsonfeed.org/version/1", "items": 3}', "text/json", "damaged"),
        pytest.param("<p>a</p>" * 2**20 + "a", "text/html", "too large", id="huge"),
    ],
)
async def test_what_has_no_text_says_so(read, body, content_type, complaint):
    with pytest.raises(SidekinError, match=complaint):
        await read(body, content_type)
