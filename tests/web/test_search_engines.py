"""Search through SearXNG on loopback, and through a fake in place of the ddgs client."""

from types import SimpleNamespace

import pytest
from ddgs.engines import ENGINES
from ddgs.exceptions import DDGSException

from sidekin.core.errors import SidekinError
from sidekin.web.addresses import addresses_in
from sidekin.web.search import PUBLIC_ENGINES, engine_name, search

TIDES = {"title": "Tides", "href": "https://a.example/Tides_(sea)", "body": "Twice\na day."}


@pytest.fixture(autouse=True)
def public(monkeypatch):
    fake = SimpleNamespace(asked=[], results={})

    def text(query, backend, max_results):
        fake.asked.append((backend, query))
        if backend not in fake.results:
            raise DDGSException(f"Failed to search for {query}")
        return fake.results[backend]

    monkeypatch.setattr("ddgs.DDGS", lambda timeout: SimpleNamespace(text=text))
    return fake


async def test_one_engine_sees_a_query_that_it_can_answer(public):
    public.results = {"duckduckgo": [TIDES], "startpage": [TIDES]}
    text = await search("when is high water")
    assert text == "1. [Tides](https://a.example/Tides_(sea))\n   Twice a day."
    assert public.asked == [("duckduckgo", "when is high water")]


async def test_the_second_engine_answers_when_the_first_fails(public):
    public.results = {"startpage": [TIDES]}
    assert addresses_in(await search("tides")) == {"a.example/Tides_(sea)"}


async def test_a_failure_names_the_engines_and_not_the_query():
    with pytest.raises(SidekinError, match="DuckDuckGo or Startpage") as caught:
        await search("composed.example/secret")
    assert "secret" not in str(caught.value)


async def test_an_engine_that_ddgs_has_dropped_is_not_asked_for(public, monkeypatch):
    assert set(PUBLIC_ENGINES) <= set(ENGINES["text"])
    monkeypatch.delitem(ENGINES["text"], "duckduckgo")
    public.results = {"duckduckgo": [TIDES], "startpage": [TIDES]}
    await search("tides")
    assert public.asked == [("startpage", "tides")]


async def test_searxng_gives_six_distinct_web_results_and_no_echo(site, public):
    pages = [{"title": "T", "url": f"https://a.example/{n // 2}"} for n in range(20)]
    site.results = [{"url": "magnet:?x"}, *[page | {"content": "word " * 500} for page in pages]]
    text = await search("composed.example/secret & café", site.url + "/search")
    assert addresses_in(text) == {f"a.example/{n}" for n in range(6)}
    assert len(text) < 2000
    assert (site.queries, public.asked) == (["composed.example/secret & café"], [])


async def test_a_query_cannot_ask_to_be_passed_on_to_another_site(site):
    assert (await search("!!shop \\tides", site.host)).startswith("No results")
    assert site.queries == ["shop tides"]


async def test_searxng_without_json_says_how_to_switch_it_on(site, public):
    site.json_format = False
    with pytest.raises(SidekinError, match=r"JSON format switched off.*search\.formats"):
        await search("tides", site.url)
    assert public.asked == []


@pytest.mark.parametrize("body", ["<html>Router</html>", "[]", '{"results": [1]}'])
async def test_another_kind_of_server_is_not_taken_for_searxng(site, body):
    site.page("/search", body)
    with pytest.raises(SidekinError, match="did not answer as SearXNG"):
        await search("tides", site.url)


async def test_searxng_cannot_redirect_to_another_private_address(site, other_site):
    site.redirect("/search", other_site.url + "/search")
    with pytest.raises(SidekinError, match="private network"):
        await search("tides", site.url)
    assert other_site.requests == []


@pytest.mark.parametrize("query", ["", " ! ", "word " * 100])
async def test_an_empty_or_huge_query_is_not_sent(public, query):
    with pytest.raises(SidekinError):
        await search(query)
    assert public.asked == []


def test_the_card_names_the_users_own_engine():
    assert engine_name("http://localhost:8888/searx/") == "SearXNG at localhost:8888"
    with pytest.raises(SidekinError, match="SearXNG address in Settings"):
        engine_name("my search")
