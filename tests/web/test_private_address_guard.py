"""Private addresses are reached only where the user named them. Only our own servers are asked."""

from ipaddress import ip_address

import pytest

from sidekin.core.errors import SidekinError
from sidekin.web import guard
from sidekin.web.addresses import addresses_in, parse_address
from sidekin.web.fetch import fetch

REFUSED = "private network"


@pytest.mark.parametrize(
    "ip",
    [
        *("127.0.0.1", "127.9.9.9", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1"),
        *("169.254.1.1", "100.64.0.1", "192.0.0.100", "198.18.0.1", "224.0.0.1", "255.255.255.255"),
        *("::1", "::", "fe80::1", "fd00::1", "fec0::1", "ff0e::1", "2001::1", "::10.0.0.1"),
        *("::ffff:10.0.0.1", "::ffff:100.64.0.1", "64:ff9b::a00:1", "2002:c0a8:101::1"),
    ],
)
def test_addresses_that_are_not_global_are_private(ip):
    assert not guard.is_public(ip_address(ip))


@pytest.mark.parametrize(
    "ip", ["93.184.216.34", "172.32.0.1", "2606:2800::1", "::ffff:93.0.0.1", "64:ff9b::5db8:d822"]
)
def test_global_addresses_are_public(ip):
    assert guard.is_public(ip_address(ip))


@pytest.mark.parametrize(
    ("typed", "url", "allowed"),
    [
        ("http://nas:5000/photos", "http://NAS:5000/music", True),
        ("http://nas:5000", "http://nas:5001", False),
        ("http://nas:5000", "http://nas", False),
        ("192.168.1.1?page=1", "https://192.168.1.1/", True),
        ("192.168.1.1", "http://192.168.1.1:80/", True),
        ("192.168.1.1", "http://192.168.1.1:22/", False),
        ("192.168.1.10", "http://192.168.1.1/", False),
        ("localhost:8080", "http://127.0.0.1:8080/", False),
    ],
)
def test_naming_covers_one_host_and_port(typed, url, allowed):
    assert guard.is_named(parse_address(url), addresses_in(typed)) is allowed


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "127.1", "2130706433", "0x7f.0.0.1", "[::ffff:127.0.0.1]", "site.test"]
)
async def test_no_spelling_of_an_unnamed_private_address_is_requested(site, names, host):
    names["site.test"] = ["127.0.0.1"]
    with pytest.raises(SidekinError, match=REFUSED):
        await fetch(f"http://{host}:{site.port}/article", set())
    assert site.requests == []


async def test_a_redirect_is_followed_only_to_a_named_port(site, other_site):
    url = site.redirect("/away", other_site.url + "/article")
    with pytest.raises(SidekinError, match=REFUSED):
        await fetch(url, {site.host})
    assert other_site.requests == []

    page = await fetch(url, {site.host, other_site.host})
    assert page.address == other_site.url + "/article"


async def test_a_kept_page_is_not_shown_to_a_chat_that_did_not_name_it(site, other_site):
    url = site.redirect("/away", other_site.url + "/article")
    await fetch(url, {site.host, other_site.host})
    for named in (set(), {site.host}, {other_site.host}):
        with pytest.raises(SidekinError, match=REFUSED):
            await fetch(url, named)


async def test_a_name_is_looked_up_once_and_still_sent_as_the_host(site, names):
    names["site.test"] = ["127.0.0.1", "a second lookup would fail"]
    host = f"site.test:{site.port}"
    page = await fetch(f"http://{host}/article", {host})
    assert page.address == f"http://{host}/article"
    assert site.requests[0].headers["Host"] == host


async def test_a_private_address_never_goes_through_a_proxy(site, other_site, monkeypatch):
    monkeypatch.setenv("http_proxy", other_site.url)
    await fetch(site.url + "/article", {site.host})
    assert (site.paths, other_site.paths) == (["/article"], [])


@pytest.fixture
def proxy(other_site, names, monkeypatch):
    """A proxy in the environment, and a name for our own site that counts as public."""
    names["public.test"] = ["127.0.0.1"]
    monkeypatch.setattr(guard, "is_public", lambda ip: True)
    monkeypatch.setenv("all_proxy", other_site.url)
    return other_site


async def test_a_proxy_is_given_the_checked_address_and_not_the_name(site, proxy):
    await fetch(f"http://public.test:{site.port}/article", set())
    with pytest.raises(SidekinError, match="proxy would not connect"):
        await fetch(f"https://public.test:{site.port}/article", set())
    assert proxy.paths == [site.url + "/article", site.host]
    assert site.requests == []


async def test_no_proxy_is_matched_against_the_name(site, proxy, monkeypatch):
    monkeypatch.setenv("no_proxy", "public.test")
    await fetch(f"http://public.test:{site.port}/article", set())
    assert (site.paths, proxy.paths) == (["/article"], [])


async def test_a_proxy_that_cannot_be_used_is_not_skipped(site, proxy, monkeypatch):
    monkeypatch.setenv("all_proxy", f"gopher://{proxy.host}")
    with pytest.raises(SidekinError, match="proxy or certificate settings"):
        await fetch(f"http://public.test:{site.port}/article", set())
    assert site.requests == []
