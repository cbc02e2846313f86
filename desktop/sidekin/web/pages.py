"""A web page as text: just the article if it has one, and otherwise all that it shows."""

import re
from typing import Any

from sidekin.core.wording import one_line
from sidekin.documents.read_html import html_text
from sidekin.web.listing import Entry, link_target, list_entries

SHORTEST_PARAGRAPH = 100
SHORTEST_ARTICLE = 500
# An extract that is a smaller share of the page than this has probably missed the point.
SMALLEST_SHARE = 0.2

_HEADLINES = "//*[self::h1 or self::h2 or self::h3]//a[@href] | //a[@href][.//h1 | .//h2 | .//h3]"
_SPACING = re.compile(r"(<pre\b.*?(?:</pre>|\Z))|\s{2,}|\n", re.DOTALL)
_FEEDS = "//link[@rel='alternate'][contains(@type, 'rss') or contains(@type, 'atom')]/@href"


def read_page(markup: str, url: str) -> tuple[str, str]:
    import trafilatura
    from lxml.html import tostring

    # Without a document type, a short fragment is turned down as not being HTML.
    tree = trafilatura.load_html(f"<!doctype html>{markup}")
    if tree is None:
        return "", ""
    base = link_target(tree.xpath("string(//base/@href)"), url) or url
    _make_links_absolute(tree, base)
    title = one_line(tree.findtext(".//title") or "")
    feed = link_target(tree.xpath(f"string({_FEEDS})"), base)
    headlines = {link.get("href"): link.text_content() for link in tree.xpath(_HEADLINES)}

    # trafilatura keeps the line breaks of the source, which would cut paragraphs up.
    markup = _SPACING.sub(lambda found: found[1] or " ", tostring(tree, encoding="unicode"))
    text = html_text(markup)
    if text == title:  # All that a page built by scripts has.
        return title, ""
    article = trafilatura.extract(markup, include_links=True, favor_recall=True) or ""
    if _is_an_article(article, text):
        # A front page with long teasers passes for an article, and its links are its point.
        lost = [
            Entry(label, address, "")
            for address, label in headlines.items()
            if address not in article and address != url
        ]
        text = f"{article}\n\nAlso on the page:\n{list_entries(lost)}" if lost else article
    return title, f"{text}\n\nFeed: <{feed}>" if feed else text


def _make_links_absolute(tree: Any, base: str) -> None:
    for link in tree.xpath("//a[@href]"):
        written = link.attrib.pop("href")
        if written.startswith(("mailto:", "tel:")) and written.isprintable():
            link.set("href", written)
        elif not written.startswith("#") and (target := link_target(written, base)):
            link.set("href", target)


def _is_an_article(extract: str, whole_page: str) -> bool:
    """trafilatura drops the links of an index page and most of a short one, so it needs prose."""
    extract, whole_page = (re.sub(r"https?://\S+", "", text) for text in (extract, whole_page))
    prose = sum(len(line) for line in extract.splitlines() if len(line) >= SHORTEST_PARAGRAPH)
    return prose >= SHORTEST_ARTICLE and len(extract) >= SMALLEST_SHARE * len(whole_page)
