"""Listing, searching and reading, against a real Dovecot."""

import base64
from datetime import timedelta

import pytest

from sidekin.connectors.mail.letters import Query
from sidekin.connectors.mail.parsing import Letter, Person
from sidekin.core.errors import SidekinError
from tests.support.mail_servers import MONDAY, letter


async def subjects(mail, **query):
    return [each.subject for each in (await mail.search(Query(**query))).headings]


async def test_today_is_listed_newest_first_and_reading_marks_nothing(agent, box, mail, clock):
    clock.now = MONDAY + timedelta(hours=2)
    box.put(letter("Late", "Second thoughts"), at=MONDAY + timedelta(hours=1))
    box.put(letter("Yesterday"), at=MONDAY - timedelta(hours=8, seconds=1))
    box.put(letter("Offers", sender="shop@example.com", List_Id="<l>"), flags=["\\Seen"])
    listed, read = await agent.work(("check_mail", {"days": 1}), ("read_mail", {"id": 1}))
    assert listed.splitlines()[:3] == [
        "[1] Ana <ana@example.org>: Late (today 09:00, unread)",
        "  Second thoughts",
        "[3] <shop@example.com>: Offers (today 08:00, bulk)",
    ]
    assert "Yesterday" not in listed
    assert read.endswith("Subject: Late\n\nSecond thoughts")
    assert [flags for _, flags in box.held()] == [set(), set(), {b"\\Seen"}]
    assert agent.cards() == []


async def test_words_are_found_in_any_script_and_in_the_archive(box, mail):
    box.put(letter("Rechnung", "Die Gebühr für März"), letter("Tea", sender="bo@example.net"))
    box.put(letter("Old tea"), folder="Archive", at=MONDAY - timedelta(days=400))
    assert await subjects(mail, words="gebühr märz") == ["Rechnung"]
    assert await subjects(mail, words="tea") == ["Tea", "Old tea"]
    assert await subjects(mail, words='from: "bo@example.net"') == ["Tea"]
    assert await subjects(mail, words='tea") OR ALL\r\nx DELETE Archive') == []
    assert (await mail.read("Archive/1")).header("Subject") == "Old tea"
    found = await mail.search(Query(folder="Receipts"))
    assert "There is no folder named Receipts. There are: " in found.problems[0]


async def test_a_long_list_says_how_much_was_left_out(agent, box, mail):
    box.put(*(letter(f"Number {n}") for n in range(45)))
    (listed,) = await agent.work(("check_mail", {"unread": True}))
    assert "Number 44" in listed.splitlines()[0]
    assert " of 45." in listed


async def test_html_and_attachments_are_read_as_text(agent, box, mail):
    message = letter(text="View this in your browser")
    message.add_alternative("<style>p{}</style><p>Your bill is <b>£41</b></p>", subtype="html")
    message.add_attachment(b"item,cost\ngas,41\n", "text", "csv", filename="Gas März.csv")
    box.put(message)
    whole, attached, missing = await agent.work(
        [("read_mail", {"id": "[1]", "attachment": name}) for name in ("", "gas", "lease")]
    )
    assert "Attachment: Gas März.csv" in whole
    assert "£41" in whole
    assert "<p>" not in whole
    assert "gas,41" in attached
    assert missing == "It has no attachment of that name. It has: Gas März.csv."


async def test_two_mailboxes_are_one_list_with_ids_of_their_own(agent, box, mail, mail_servers):
    other = await mail_servers.new_box().connect(agent.assistant)
    box.put(letter("Home"))
    other.put(letter("Work"), at=MONDAY + timedelta(minutes=1))
    work, home = (await mail.search(Query())).headings
    assert (work.id, home.id) == (f"{other.address}:1", f"{box.address}:1")
    with pytest.raises(SidekinError, match="whole id"):
        await mail.read("1")
    await agent.work(("draft_mail", {"text": "Yes", "reply_to": work.id}))
    assert (len(other.held("Drafts")), box.held("Drafts")) == (1, [])


@pytest.mark.parametrize("id", ["", "0", "1:*", "1,2", "٣", "9" * 30, "77"])
async def test_a_wrong_id_is_refused(mail, id):
    with pytest.raises(SidekinError, match=r"not the id|no message with that id"):
        await mail.read(id)


@pytest.mark.parametrize(
    ("header", "body"),
    [
        (b"Content-Type: text/plain; charset=utf-8", "“Café” €5".encode()),
        (b"Content-Type: text/plain; charset=iso-8859-1", "“Café” €5".encode("cp1252")),
        (b"Content-Type: text/plain; charset=no-such-set", "“Café” €5".encode()),
        (b"X-Mailer: names no type", "“Café” €5".encode()),
        (b"Content-Type: TEXT/HTML", b"<p>&ldquo;Caf&eacute;&rdquo; &euro;5</p>"),
        (b"Content-Transfer-Encoding: base64", b"4oCcQ2Fmw6nigJ0g4oKsNQ"),
    ],
)
@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_mail_as_programs_really_write_it_reads_the_same(header, body, end):
    subject = b"Subject: =?iso-8859-1?q?Caf=E9?=" + end + b" au lait"
    read = Letter(end.join([subject, header, b"", body]))
    assert (read.header("Subject"), read.text) == ("Café au lait", "“Café” €5")


def test_a_name_cannot_pose_as_an_address():
    read = Letter(b"From: =?utf-8?q?boss=40example.org=2C?= <eve@example.net>\n\nHi")
    assert [each.address for each in read.people("From")] == ["eve@example.net"]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Doe, Jo", "Doe, Jo"),
        ('"Doe, Jo"', "Doe, Jo"),
        ("Shop [News]", "Shop [News]"),
        ("Jo @ Shop", "Jo @ Shop"),
        ("=?utf-8?q?M=C3=BCller,_Jo?=", "Müller, Jo"),
    ],
)
def test_the_sender_is_found_whatever_is_in_the_name(written, name):
    read = Letter(f"From: {written} <jo@example.net>\n\nHi".encode())
    assert read.people("From") == [Person(name, "jo@example.net")]


@pytest.mark.parametrize(
    ("named", "used", "text"), [("windows-874", "cp874", "สวัสดี"), ("Shift_JIS", "cp932", "①髙")]
)
def test_a_character_set_is_read_as_mailers_mean_it(named, used, text):
    assert Letter(f"Content-Type: text/plain; charset={named}\n\n{text}".encode(used)).text == text


async def test_the_start_of_a_long_encoded_mail_is_readable_wherever_it_is_cut(box, mail):
    start = "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Transfer-Encoding: base64"
    text = base64.encodebytes("Grüße ".encode() * 2000)
    box.put(*(f"{start}\nX: {'x' * n}\n\n".encode() + text for n in range(4)))
    assert [each.preview[:5] for each in (await mail.search(Query())).headings] == ["Grüße"] * 4


async def test_an_old_id_never_opens_another_message(agent, box, mail, mail_servers):
    box.put(letter("Old"), folder="Bills")
    assert await subjects(mail, folder="Bills") == ["Old"]
    with box.client() as app:
        app.delete_folder("Bills")
    box.put(letter("New"), folder="Bills")
    with pytest.raises(SidekinError, match="out of date"):
        await mail.read("Bills/1")
    assert await subjects(mail, folder="Bills") == ["New"]
    assert (await mail.read("Bills/1")).header("Subject") == "New"

    await mail.remove(box.address)
    (await mail_servers.new_box().connect(agent.assistant)).put(letter(), folder="Bills")
    with pytest.raises(SidekinError, match="out of date"):
        await mail.read("Bills/1")
