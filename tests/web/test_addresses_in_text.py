"""Which addresses stand in a text, and which merely resemble one that does."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidekin.core.errors import SidekinError
from sidekin.web.addresses import addresses_in, normal_address, parse_address


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Read https://Example.COM/Path/.", {"example.com/Path"}),
        ("Is it on example.com? Or www.b.example/x!", {"example.com", "www.b.example/x"}),
        ("[a.example/x](https://b.example/y?q=1#top)", {"a.example/x", "b.example/y?q=1"}),
        ("(see https://a.example/Mercury_(planet)).", {"a.example/Mercury_(planet)"}),
        ("[Acme](https://a.example/Acme_Inc.)", {"a.example/Acme_Inc."}),
        ("<http://nas/files>, “http://nas:5000”", {"nas/files", "nas:5000"}),
        ("**localhost:8080/a** or `192.168.1.1`", {"localhost:8080/a", "192.168.1.1"}),
        ("http://[::1]:8000/x and [fe80::1]", {"[::1]:8000/x", "[fe80::1]"}),
        ("['https://a.example/1','https://b.example/2']", {"a.example/1", "b.example/2"}),
        ('{"url":"https://a.example/?x[]=1\\nnext"}', {"a.example?x[]=1"}),
        ("请看https://例え.jp/道。谢谢", {"例え.jp/道"}),
        ("Done.https://a.example", {"a.example"}),
        ("https://a.example/go?to=http://localhost:1", {"a.example/go?to=http://localhost:1"}),
        ("first.last+tag@mail.example, ftp://files.example/a.zip, /home/me/a.txt", set()),
        ("http://me:secret@a.example/ http://a.example@b.example/", set()),
        ("Pi is 3.14, e.g. at 10:30 in v1.2.3 [1] localhost:99999 localhosts", set()),
    ],
)
def test_addresses_are_found_whole(text, expected):
    assert addresses_in(text) == expected


@pytest.mark.parametrize(
    ("url", "stands"),
    [
        ("http://SHOP.example.com/a/b?id=1#reviews", True),
        ("shop.example.com/a/b?id=1", True),
        ("https://shop.example.com/a/b", False),
        ("https://shop.example.com/a/b?id=12", False),
        ("https://shop.example.com/a/b?id=1&note=secret", False),
        ("https://shop.example.com/A/b?id=1", False),
        ("https://shop.example.com:8443/a/b?id=1", False),
        ("https://example.com/a/b?id=1", False),
        ("https://shop.example.com", False),
    ],
)
def test_only_the_very_address_stands_in_a_text(url, stands):
    found = addresses_in("Buy at https://shop.example.com/a/b?id=1, today.")
    assert (normal_address(url) in found) is stands


@given(
    st.from_regex(r"[a-z]{1,8}\.example(:[1-9][0-9]{0,3})?", fullmatch=True),
    st.from_regex(r"(/[\w%,.~-]{0,5}[a-zA-Z]){0,3}(\?[a-z]=[a-z0-9&=+]{1,9})?", fullmatch=True),
    st.sampled_from(["", "http://", "HTTPS://"]),
    st.sampled_from(["{}", "See {}.", "({})", "[it]({})", '"{}",', "<{}>", "| {} |", "'{}'?"]),
)
def test_an_address_is_found_in_any_setting(host, rest, scheme, setting):
    assert addresses_in(setting.format(scheme + host + rest)) == {host + rest}


@pytest.mark.parametrize(
    ("url", "complaint"),
    [
        ("file:///notes.txt", "Only http"),
        ("mailto:a@b.example", "Only http"),
        ("https://me:secret@a.example", "password"),
        ("https://a.example/" + "x" * 9000, "longer than"),
        *[
            (nonsense, "not a web address")
            for nonsense in ("", "the weather", "weather", "http://", "http://[1]", "a.example:0")
        ],
        ("http://a.example/x\r\nHost: b", "not a web address"),
    ],
)
def test_what_is_not_a_web_address_is_refused(url, complaint):
    with pytest.raises(SidekinError, match=complaint):
        normal_address(url)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.com/a#b", "https://example.com/a"),
        ("localhost:8080", "http://localhost:8080/"),
        ("printer.local", "http://printer.local/"),
        ("192.168.1.1:443", "https://192.168.1.1:443/"),
    ],
)
def test_a_missing_scheme_is_the_likely_one(typed, url):
    assert parse_address(typed).url == url


@pytest.mark.timeout(60)
@pytest.mark.parametrize("unit", ["a", "a.", "a.b:", "[", "http://", "a.bc/(", "a.bc/)", "(a.bc/["])
def test_a_megabyte_of_near_addresses_does_not_hang(unit):
    assert "end.example" in addresses_in(unit * (2**20 // len(unit)) + " end.example")
