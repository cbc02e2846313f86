"""What the texts of calendars come to, on a clock in Berlin."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from sidekin.connectors.calendars import reading
from sidekin.connectors.calendars.event import Origin
from sidekin.connectors.calendars.lines import text_of
from sidekin.core.errors import SidekinError
from tests.support.calendar_server import event, ics

BERLIN = ZoneInfo("Europe/Berlin")
NEW_YORK = ";TZID=America/New_York:"
FINE = event("Fine", ":20270310T100000Z", ":20270310T110000Z")


def read(*parts):
    reader = reading.Reader(
        datetime(2027, 3, 1, tzinfo=BERLIN), datetime(2027, 4, 1, tzinfo=BERLIN)
    )
    reader.read(ics(*parts), Origin(own_addresses=frozenset({"sam@example.org"})))
    return reader


def times(*parts):
    reader = read(*parts)
    assert not reader.left_out
    return [each.times.in_words() for each in sorted(reader.events, key=lambda each: each.start)]


def zone(name, offset, rule=""):
    onset = f"DTSTART:16010101T000000\nTZOFFSETFROM:{offset}\nTZOFFSETTO:{offset}\n{rule}"
    return f"BEGIN:VTIMEZONE\nTZID:{name}\nBEGIN:STANDARD\n{onset}END:STANDARD\nEND:VTIMEZONE"


def test_a_series_keeps_its_own_clock_through_both_changes_and_has_its_exceptions():
    def instance(day, start, *more):
        named = f"RECURRENCE-ID{NEW_YORK}2027{day}T090000"
        return event("Call", f"{NEW_YORK}2027{start}", "", "DURATION:PT1H", named, *more)

    rule = ("RRULE:FREQ=WEEKLY;BYDAY=MO,FR", f"EXDATE{NEW_YORK}20270301T090000,20270305T090000")
    assert times(
        event("Call", f"{NEW_YORK}20200106T090000", f"{NEW_YORK}20200106T093000", *rule),
        instance("0312", "0313T120000"),
        instance("0319", "0319T090000", "STATUS:CANCELLED"),
        instance("0322", "0420T090000"),
        instance("0402", "0331T090000"),
    ) == [
        "Mon 08 Mar 15:00-15:30",
        "Sat 13 Mar 18:00-19:00",
        "Mon 15 Mar 14:00-14:30",
        "Fri 26 Mar 14:00-14:30",
        "Mon 29 Mar 15:00-15:30",
        "Wed 31 Mar 15:00-16:00",
    ]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ((";VALUE=DATE:20270328",), "Sun 28 Mar, all day"),
        ((":20270310", ":20270310"), "Wed 10 Mar, all day"),
        ((";VALUE=DATE:20270220", ";VALUE=DATE:20270303"), "Sat 20 Feb to Tue 02 Mar, all day"),
        ((";VALUE=DATE:16040310", "", "RRULE:FREQ=YEARLY"), "Wed 10 Mar, all day"),
        ((":20270201T100000Z", "", "DURATION:P30D"), "Mon 01 Feb 11:00 to Wed 03 Mar 11:00"),
        ((":20270310T080000", ":20270310T090000"), "Wed 10 Mar 08:00-09:00"),
        ((":20270310T080000Z ", ":20270310T090000Z\t"), "Wed 10 Mar 09:00-10:00"),
        ((":20270228T230000Z",), "Mon 01 Mar 00:00"),
        ((":20270328T000000Z", ":20270328T020000Z"), "Sun 28 Mar 01:00-04:00"),
        ((";TZID=Pacific Standard Time:20270310T080000",), "Wed 10 Mar 17:00"),
        ((":20270101T090000Z", "", "RDATE:20270310T120000Z"), "Wed 10 Mar 13:00"),
        ((":20270228T090000Z", "", "RRULE:FREQ=DAILY;UNTIL=20270301"), "Mon 01 Mar 10:00"),
        ((":20260130T090000Z", "", "RRULE:FREQ=MONTHLY;BYDAY=-1FR"), "Fri 26 Mar 10:00"),
        ((":20270228T225900Z", "", "RRULE:FREQ=MINUTELY;COUNT=2"), "Mon 01 Mar 00:00"),
    ],
)
def test_the_ways_of_writing_a_time(written, expected):
    assert times(event("It", *written)) == [expected]


def test_what_only_borders_on_the_time_is_not_in_it():
    assert not times(
        event("Before", ";VALUE=DATE:20270228", ";VALUE=DATE:20270301"),
        event("After", ":20270331T220000Z", ":20270331T230000Z"),
    )


def test_two_files_can_mean_different_zones_by_one_name():
    meeting = event("It", ';TZID="Customized, by Outlook":20270310T120000')
    assert times(meeting, zone("Customized\\, by Outlook", "+0530")) == ["Wed 10 Mar 07:30"]
    assert times(zone("Customized\\, by Outlook", "-0300"), meeting) == ["Wed 10 Mar 16:00"]


def test_a_feeds_own_zone_holds_for_its_series():
    weekly = event("It", ":20270322T090000Z", "", "RRULE:FREQ=WEEKLY")
    assert times("X-WR-TIMEZONE:Europe/Berlin", weekly) == ["Mon 22 Mar 10:00", "Mon 29 Mar 10:00"]


def test_events_that_share_a_uid_by_mistake_are_all_there():
    reader = read(*(event("Bins", f":2027030{day}", uid="same") for day in (1, 2, 2)))
    assert len({each.id for each in reader.events}) == len(reader.events) == 2


@pytest.mark.parametrize(
    "bad",
    [
        event("Bad", ":next Tuesday"),
        event("Bad", ":20270230T100000Z"),
        "BEGIN:VEVENT\nSUMMARY:No start\nEND:VEVENT",
        "BEGIN:VEVENT\nSUMMARY:No end\nDTSTART:20270310",
        *(
            event("Bad", ":20200101T100000Z", "", f"RRULE:{rule}")
            for rule in (
                "nonsense",
                "FREQ=SECONDLY",
                "FREQ=MINUTELY;INTERVAL=5",
                "FREQ=DAILY;INTERVAL=0",
                "FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30",
                "FREQ=HOURLY;BYSETPOS=2",
                "FREQ=SECONDLY;COUNT=1;BYMONTH=2;BYMONTHDAY=30",
                "FREQ=DAILY;BYHOUR=1,2,3,4,5;BYMINUTE=1,2,3,4,5;BYSECOND=1,2,3,4,5",
            )
        ),
    ],
)
def test_a_bad_event_is_counted_and_hides_no_other(bad):
    reader = read(bad, FINE)
    assert ([each.title for each in reader.events], reader.left_out) == (["Fine"], 1)


def test_a_zone_that_changes_every_second_is_not_followed():
    restless = zone("Restless", "+0900", "RRULE:FREQ=SECONDLY\n")
    assert times(restless, event("It", ";TZID=Restless:20270310T120000")) == ["Wed 10 Mar 12:00"]


def test_too_many_occurrences_are_refused(monkeypatch):
    monkeypatch.setattr(reading, "MOST_OCCURRENCES", 20)
    with pytest.raises(SidekinError, match="too many events"):
        read(event("Daily", ":20270301T100000Z", "", "RRULE:FREQ=DAILY"))


def test_an_invitation_through_a_mailing_list_is_one_too():
    who = ("ORGANIZER:mailto:ana@example.org", "ATTENDEE:mailto:team@example.org")
    assert read(event("a", ":20270310T100000Z", "", *who)).events[0].is_invitation


def test_who_takes_part_and_whether_it_takes_the_time():
    by_ana = (
        "ORGANIZER:mailto:ana@example.org",
        "ATTENDEE;PARTSTAT=DECLINED:MAILTO:Sam@example.org",
    )
    by_sam = ("ORGANIZER;EMAIL=sam@example.org:/1/principal/", "ATTENDEE:mailto:ana@example.org")
    invited, own = read(
        *(
            event(t, ":20270310T100000Z", "", *who)
            for t, who in zip("ab", (by_ana, by_sam), strict=True)
        )
    ).events
    assert invited.guests == own.guests == ("ana@example.org",)
    assert (invited.is_invitation, invited.is_declined, invited.is_busy) == (True, True, False)
    assert (own.is_invitation, own.is_declined, own.is_busy) == (False, False, True)


@pytest.mark.parametrize(
    ("data", "charset"),
    [(b"Caf\xc3\r\n \xa9", None), ("Café".encode("utf-16"), None), (b"Caf\xe9", "iso-8859-1")],
)
def test_bytes_become_text(data, charset):
    assert text_of(data, charset) == "Café"
