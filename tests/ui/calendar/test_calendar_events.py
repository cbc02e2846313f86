"""The user's own calendars: their events on the page, and their form in Settings."""

from datetime import time

from PySide6.QtCore import QPoint

from sidekin.ui.settings.accounts.calendars import calendars_section
from tests.support.calendar_page import january
from tests.support.calendar_server import PASSWORD, at, event, ics, radicale, subscribe
from tests.support.site_server import Reply

FEED = ics(
    event("Workshop", *at(5, "09:00", "12:00"), "LOCATION:<b>Hall</b>", "DESCRIPTION:Bring\\npens"),
    event("Call", *at(5, "10:00", "11:00")),
    event("Fair", ";VALUE=DATE:20270106", ";VALUE=DATE:20270108"),
    event("Night train", ":20270108T220000Z", ":20270109T070000Z"),
    *(event(f"Talk {number}", *at(7, "14:00", "15:00")) for number in range(5)),
)


def test_events_stand_beside_reminders_in_every_view_and_are_only_read(user, site):
    user.core(lambda assistant: subscribe(assistant, site.page("/club.ics", FEED)))
    user.app.remind("Stretch", days=1)
    user.open()
    tuesday = [("Workshop", "09:00"), ("Stretch", "09:30"), ("Call", "10:00")]
    user.shows(january(5), *((*each, "upcoming") for each in tuesday))
    assert [bool(user.on(january(day))) for day in (6, 8, 9, 10)] == [True, True, True, False]
    user.choose(january(5), "Workshop")
    for text in ("Tue 5 Jan 09:00-12:00", "<b>Hall</b>", "Bring\npens", "can only be read"):
        user.sees(text)
    user.press("E", "M", "Delete")
    user.drag(user.spot(january(5), "Call").area.center(), user.empty_part(january(12)))
    user.app.settle()
    assert not user.dialogs()
    assert not user.window.calendar._commands.strip.isVisible()

    user.show("Week")
    view, areas = user.view, [user.spot(january(5), title).area for title, _ in tuesday]
    assert (areas[0].top() - 1, areas[0].bottom() + 1) == (view.y_of(time(9)), view.y_of(time(12)))
    assert not any(a.intersects(b) for a in areas for b in areas if a is not b)
    assert user.spot(january(9), "Night train").area.bottom() + 1 == view.y_of(time(7))
    assert [spot.more for spot in view.spots if spot.more] == [3]
    user.click_at(user.spot(january(7), "Fair").area.center() + QPoint(5, 0))
    user.sees("Wed 6 Jan to Thu 7 Jan, all day")

    user.show("Agenda")
    assert "Talk 0, 14:00, until 15:00, Event" in user.rows("Agenda list")
    assert "Night train, 22:00, until Sat 07:00, Event" in user.rows("Agenda list")
    assert user.rows("Agenda list")[1] == "Fair, All day, Event"
    assert len(site.requests) == 1


def test_a_calendar_that_fails_is_a_notice_until_it_works(user, site):
    user.core(lambda assistant: subscribe(assistant, site.reply("/club.ics", Reply(status=503))))
    user.open()
    user.sees("The calendar Club could not be read.")
    assert len(site.requests) == 1
    site.page("/club.ics", FEED)
    user.click("Try again")
    user.spot(january(5), "Workshop")
    assert "could not be read" not in user.app.text()


def test_an_account_is_tested_saved_and_edited(screen):
    sam = radicale().new_user()
    section = screen.show(calendars_section(screen.session))
    screen.click("Add a calendar")
    screen.sees("secret address in iCal format")
    screen.click("Test")
    screen.sees("Enter an address")
    screen.find("Where is it?").setCurrentText("Another CalDAV server")
    for name, text in {"Address": sam.server.url, "User name": sam.name, "Password": "no"}.items():
        screen.find(name).setText(text)
    screen.click("Test")
    screen.sees("refused the user name or the password")
    screen.click("Save")
    screen.click("Save anyway")
    screen.sees("CalDAV on 127.0.0.1")
    screen.show(section)
    screen.click("Edit My calendar")
    screen.find("Password").setText(PASSWORD)
    screen.find("Calendar for new events").setText("Moon")
    screen.click("Test")
    screen.sees("There are: Home.")
    screen.find("Calendar for new events").setText("Home")
    screen.click("Save")
    screen.until(lambda: screen.session.settings.calendars[0].add_to == "Home")
    screen.click("Test My calendar")
    screen.sees("Found 0 events in the next 30 days, in Home.")
