"""What is sent, what is kept, and how each failure is worded."""

import gzip
import socket
import ssl
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from sidekin.core.errors import SidekinError
from sidekin.web import download
from sidekin.web import fetch as fetching
from sidekin.web.fetch import fetch
from tests.support.site_server import Reply, SiteServer

GZIPPED_TEXT = {"Content-Encoding": "gzip", "Content-Type": "text/plain"}


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        (Reply(status=404), "no such page"),
        (Reply(status=403), "refused to show"),
        (Reply(status=503), r"error \(503\)"),
        (Reply(b"half", headers={"Content-Length": "100"}), "broke off"),
        (Reply(b"not gzip", headers=GZIPPED_TEXT), "damaged"),
        (Reply(status=302, headers={"Location": "/page"}), "keeps redirecting"),
        (Reply(status=302, headers={"Location": "file:///notes.txt"}), "Only http"),
        (Reply(status=302, headers={"Location": "http://[broken"}), "not a.* web address"),
    ],
)
async def test_a_failure_is_put_in_plain_words(site, reply, complaint):
    with pytest.raises(SidekinError, match=complaint):
        await fetch(site.reply("/page", reply), {site.host})


async def test_being_offline_is_put_in_plain_words():
    with pytest.raises(SidekinError, match=r"could not be found.*internet connection"):
        await fetch("https://unknown.test/", set())
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{not_listening.getsockname()[1]}"
        with pytest.raises(SidekinError, match="could not be reached"):
            await fetch(host, {host})


async def test_a_page_that_never_ends_times_out(site, monkeypatch):
    monkeypatch.setattr(download, "TOTAL_SECONDS", 0.5)
    with pytest.raises(SidekinError, match="took too long"):
        await fetch(site.reply("/slow", Reply(b"start", stalls=True)), {site.host})


async def test_size_is_counted_after_decompression(site):
    small = site.reply("/small", Reply(gzip.compress(b"hello"), headers=GZIPPED_TEXT))
    assert (await fetch(small, {site.host})).text == "hello"
    packed = gzip.compress(b"a" * (download.LARGEST_BYTES + 1), compresslevel=1)
    with pytest.raises(SidekinError, match="too large"):
        await fetch(site.reply("/large", Reply(packed, headers=GZIPPED_TEXT)), {site.host})


async def test_no_cookie_password_or_fragment_is_sent(site, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login me password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    headers = {"Location": "/article#also", "Set-Cookie": "visitor=1"}
    url = site.reply("/in", Reply(status=302, headers=headers))
    page = await fetch(url + "#words", {site.host})
    assert (site.paths, page.address) == (["/in", "/article"], site.url + "/article")
    for seen in site.requests:
        assert set(seen.headers) == {"Host", "User-Agent", "Accept", "Accept-Encoding"}


async def test_reading_a_page_in_parts_downloads_it_once(site, monkeypatch):
    url, named = site.page("/news", "old"), {site.host}
    await fetch(url, named)
    site.page("/news", "new")
    assert (await fetch(url, named)).text == "old"
    assert (await fetch(url, named, fresh=True)).text == "new"

    site.page("/news", "newer")
    monkeypatch.setattr(fetching, "KEPT_SECONDS", 0)
    assert (await fetch(url, named)).text == "newer"


async def test_only_the_latest_pages_are_kept(site, monkeypatch):
    monkeypatch.setattr(fetching, "KEPT_PAGES", 2)
    for path in ("/a", "/b", "/c", "/c", "/b", "/a"):
        await fetch(site.page(path, "text"), {site.host})
    assert site.paths == ["/a", "/b", "/c", "/a"]


@pytest.fixture
def secure_site(tmp_path, names):
    """Serves as site.test, with the self-signed certificate in certificate.pem."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day = x509.Name.from_rfc4514_string("CN=site.test"), timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("site.test")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (tmp_path / "certificate.pem").write_bytes(certificate.public_bytes(pem))
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    (tmp_path / "key.pem").write_bytes(private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "key.pem")
    names["site.test"] = names["other.test"] = ["127.0.0.1"]
    with SiteServer(context) as site:
        yield site


async def test_a_certificate_must_be_trusted_and_fit_the_name(secure_site, tmp_path, monkeypatch):
    right, wrong = named = [f"{name}.test:{secure_site.port}" for name in ("site", "other")]
    with pytest.raises(SidekinError, match="No secure connection"):
        await fetch(f"https://{right}/article", named)

    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate.pem"))
    assert (await fetch(f"https://{right}/article", named)).title == "Tides explained"
    with pytest.raises(SidekinError, match="No secure connection"):
        await fetch(f"https://{wrong}/article", named)
