"""Finding calendars, keeping secrets, and servers that are down, slow or refuse."""

import asyncio
import socket
import ssl
import threading
from datetime import UTC, date, datetime

import httpx2
import pytest
import trustme

from sidekin.connectors.calendars import connection
from sidekin.connectors.calendars.presets import Access, new_account
from sidekin.core.errors import SidekinError
from sidekin.core.events import ScheduleChanged
from tests.support.calendar_server import PASSWORD, at, event, ics, subscribe
from tests.support.driver import files_holding
from tests.support.site_server import Reply, SiteServer, _Handler

WEEK = datetime(2027, 1, 4, tzinfo=UTC), datetime(2027, 1, 11, tzinfo=UTC)
CHOIR = ics(event("Choir", *at(5, "19:00", "21:00")))


async def titles(assistant):
    found = await assistant.calendars.events(*WEEK)
    return [each.title for each in found.events], " ".join(found.problems)


@pytest.fixture
def dav_site(site, monkeypatch):
    monkeypatch.setattr(_Handler, "do_PROPFIND", _Handler.do_GET, raising=False)
    return site


async def test_all_calendars_of_events_are_found_from_any_address(assistant, sam):
    sam.make("Work")
    sam.make("Chores", holds="VTODO")
    sam.put("a", event("Dentist", *at(6, "10:00", "11:00")))
    sam.put("b", event("Standup", *at(1, "08:00", "08:15"), "RRULE:FREQ=WEEKLY"), calendar="Work")
    for path in ("", "/.well-known/caldav", f"/{sam.name}/"):
        said = await assistant.calendars.test(*sam.account(path))
        assert said.startswith("Found 5 events in the next 30 days")
        assert ("Home" in said, "Work" in said, "Chores" in said) == (True, True, False)
    assert (await assistant.calendars.test(*sam.account(f"/{sam.name}/Work/"))).endswith("in Work.")
    await assistant.calendars.save(*sam.account())
    assert await titles(assistant) == (["Dentist", "Standup"], "")


async def test_secrets_are_in_the_keyring_alone_and_a_password_changes_by_itself(start, sam, site):
    user = await start()
    assistant = user.assistant
    await subscribe(assistant, f"{site.url}/private-abc123.ics")
    account, secret = sam.account(password="wrong one")
    await assistant.calendars.save(account, secret)
    _, problems = await titles(assistant)
    assert "Club could not be read. 127.0.0.1 has nothing at that address" in problems
    assert "Mine could not be read. 127.0.0.1 refused the user name or the password" in problems
    await assistant.calendars.save(account, Access("", PASSWORD).secret, "Mine")
    assert "Mine" not in (await titles(assistant))[1]
    for hidden in ("abc123", "wrong one", "ssword 7"):
        assert hidden not in problems
        assert not files_holding(assistant.paths.home, hidden)
    assert len(user.keyring.entries) == 2


async def test_events_stay_fresh_for_five_minutes_and_outlast_a_failure(assistant, site, clock):
    await subscribe(assistant, site.page("/club.ics", CHOIR))
    assert not site.requests
    assert await asyncio.gather(titles(assistant), titles(assistant)) == [(["Choir"], "")] * 2
    clock.advance(minutes=4)
    await titles(assistant)
    assert len(site.requests) == 1
    clock.advance(minutes=2)
    site.reply("/club.ics", Reply(status=503))
    found, problem = await titles(assistant)
    assert found == ["Choir"]
    assert "(503)" in problem
    assert "as they were last seen" in problem
    site.page("/club.ics", ics())
    assert await titles(assistant) == ([], "")
    await assistant.calendars.set_enabled("Club", False)
    clock.advance(minutes=6)
    assert (await titles(assistant), len(site.requests)) == (([], ""), 3)


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Reply(b"BEGIN:VCAL", stalls=True), "did not answer in time"),
        (Reply(b"<html>Sign in</html>"), "something else than a calendar"),
        (Reply(CHOIR.encode()[:-20]), "cut off"),
        (Reply(b"x" * 3000), "too large"),
        (Reply(status=401), "asks for a user name"),
        (Reply(status=302, headers={"Location": "/bad.ics"}), "keeps redirecting"),
        (Reply(ics(event("Bad", ":soon")).encode()), "1 event that cannot be read"),
    ],
)
async def test_a_bad_subscription_is_named_and_hides_no_other(
    assistant, site, monkeypatch, reply, said
):
    monkeypatch.setattr(connection, "LARGEST_BYTES", 2000)
    await subscribe(assistant, site.page("/club.ics", CHOIR))
    await titles(assistant)
    if reply.stalls:
        monkeypatch.setattr(connection, "ANSWER_SECONDS", 0.1)
    await subscribe(assistant, site.reply("/bad.ics", reply), "School")
    found, problem = await titles(assistant)
    assert found == ["Choir"]
    assert "School" in problem
    assert said in problem


async def test_a_server_that_is_down_is_said_to_be(assistant):
    with socket.socket() as closed:  # It keeps the port, and takes no connection.
        closed.bind(("127.0.0.1", 0))
        await subscribe(assistant, f"http://127.0.0.1:{closed.getsockname()[1]}/club.ics")
        assert "127.0.0.1 cannot be reached" in (await titles(assistant))[1]


async def test_the_page_never_waits_for_a_server(start, sam):
    user, may_answer = await start(), threading.Event()
    sam.put("a", event("Dentist", *at(6, "10:00", "11:00")))
    sam.server.around = lambda _, answer: may_answer.wait(10) and answer()
    await user.assistant.calendars.save(*sam.account())
    wednesday, announced = date(2027, 1, 6), asyncio.Event()
    user.assistant.listen(lambda e: isinstance(e, ScheduleChanged) and announced.set())
    assert (await user.assistant.calendar.days(wednesday, wednesday, 8))[0].total == 0
    may_answer.set()
    await asyncio.wait_for(announced.wait(), 10)
    (day,) = await user.assistant.calendar.days(wednesday, wednesday, 8)
    assert [(each.kind, each.title) for each in day.entries] == [("event", "Dentist")]


async def test_tls_is_verified_and_never_given_up(assistant, site, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)

    def test(path):
        address = f"webcal://{secure.host}{path}"
        return assistant.calendars.test(*new_account("Club", "ics", address, "sam", "pw"))

    with SiteServer(context) as secure:
        secure.page("/club.ics", CHOIR)
        secure.redirect("/plain", site.page("/club.ics", CHOIR))
        with pytest.raises(SidekinError, match="cannot be trusted"):
            await test("/club.ics")
        assert not secure.requests
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert "Found 1 event" in await test("/club.ics")
        with pytest.raises(SidekinError, match="without encryption"):
            await test("/plain")
        assert not site.requests


async def test_a_password_follows_no_redirect_to_another_server(assistant, dav_site):
    with SiteServer() as other:
        moved = dav_site.redirect("/moved", other.page("/club.ics", CHOIR))
        with pytest.raises(SidekinError, match="password was not sent"):
            await assistant.calendars.test(*new_account("A", "caldav", moved, "sam", "pw"))
        assert not other.requests
        assert "1 event" in await assistant.calendars.test(
            *new_account("A", "ics", moved, "s", "p")
        )
        assert "Authorization" in dav_site.requests[-1].headers
        assert "Authorization" not in other.requests[0].headers


async def test_a_nextcloud_whose_usual_path_redirects_wrongly_is_found(assistant, sam, monkeypatch):
    def behind_a_proxy(environ, respond):
        if environ["PATH_INFO"] in ("/.well-known/caldav", "/"):
            respond("301 Moved", [("Location", f"{other.url}/remote.php/dav/")])
            return []
        path = environ["PATH_INFO"].removeprefix("/remote.php/dav")
        return application(environ | {"PATH_INFO": path}, respond)

    application = sam.server._application
    monkeypatch.setattr(sam.server, "_application", behind_a_proxy)
    with SiteServer() as other:
        assert (await assistant.calendars.test(*sam.account())).endswith("in Home.")
        assert not other.requests


async def test_an_answer_with_entities_is_not_taken(assistant, dav_site):
    dav_site.page(
        "/dav/",
        '<!DOCTYPE m [<!ENTITY e "Grown">]><multistatus xmlns="DAV:"><response><href>/dav/</href>'
        "<propstat><prop><displayname>&e;</displayname><resourcetype>"
        '<calendar xmlns="urn:ietf:params:xml:ns:caldav"/></resourcetype></prop></propstat>'
        "</response></multistatus>",
    )
    with pytest.raises(SidekinError, match="No CalDAV server"):
        await assistant.calendars.test(
            *new_account("A", "caldav", f"{dav_site.url}/dav/", "s", "p")
        )


@pytest.mark.parametrize(
    ("typed", "other", "is_own"),
    [
        ("https://caldav.icloud.com", "https://p42-caldav.icloud.com:443/1/calendars/", True),
        ("https://example.org", "https://dav.example.org/", True),
        ("https://example.org", "http://example.org/", False),
        ("https://example.org", "https://badexample.org/", False),
        ("https://sam.example.org", "https://eve.example.org/", False),
        ("https://example.org", "https://p42-caldav.icloud.com/", False),
        ("https://caldav.icloud.com", "https://p42-caldav.icloud.com.example.org/", False),
    ],
)
def test_where_a_password_may_go(typed, other, is_own):
    assert connection.is_own(httpx2.URL(typed), httpx2.URL(other)) == is_own


def test_addresses_as_people_paste_them():
    account, secret = new_account("", "ics", " <WEBCAL://sam:p%40ss@Example.org/a.ics?k=1> ")
    assert (account.name, account.username) == ("example.org", "sam")
    assert Access.from_secret(secret) == Access("https://Example.org/a.ics?k=1", "p@ss")
    assert new_account("A", "caldav", "icloud")[0].host == "caldav.icloud.com"
    for bad in ("", "my calendar", "http://example.org/a.ics", "file:///a.ics", "example.org:x"):
        with pytest.raises(SidekinError, match="https://"):
            new_account("A", "ics", bad)
