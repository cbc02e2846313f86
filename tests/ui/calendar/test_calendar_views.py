"""What the month, the week and the agenda show, and how they stay up to date."""

from datetime import UTC, date, datetime, time, timedelta

import pytest
from PySide6.QtCore import QLocale, QPoint, Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication

from sidekin.core.events import ScheduleChanged
from sidekin.schedule.entries import Entry
from sidekin.ui.calendar.feed import Feed
from sidekin.ui.calendar.looks import look_of
from sidekin.ui.window import MainWindow
from tests.support.calendar_page import january


def test_times_are_in_the_users_zone_and_the_week_begins_as_the_locales_does(user):
    user.diary.set_user(timezone="Pacific/Honolulu")  # It is still Sunday there, at 23:30.
    user.diary.write_job("brief", frequency="weekly", day="tuesday")
    user.app.remind("Stretch", minutes=45)
    QLocale.setDefault(QLocale("en_US"))
    user.open()
    user.shows(january(4), ("Stretch", "00:15", "upcoming"))
    user.shows(january(5), ("Brief", "10:00", "upcoming"))
    assert [*user.view.cells][::41] == [date(2026, 12, 27), date(2027, 2, 6)]
    assert user.view.accessibleDescription().startswith("Sunday 3 January 2027")


def test_paging_and_today_and_the_view_is_remembered(user, paths):
    user.open()
    user.click("Next")
    user.click("Next")
    user.sees("March 2027")
    user.show("Week")
    user.click("Previous")
    user.sees("February 2027")
    user.click("Today")
    user.until(lambda: user.view.snapshot.span.first == january(4))
    user.window.remember()
    again = user.app.show(MainWindow(user.app.session, paths.home / "window.ini"))
    assert user.until(lambda: again.calendar.view.snapshot).span.view == "Week"


def test_every_status_has_its_own_shape_and_words():
    statuses = ("waiting", "failed", "running", "missed", "upcoming", "done", "skipped")
    entries = [Entry("a", "job", "A", datetime.now(UTC), each) for each in statuses]
    entries.append(Entry("a", "job", "A", datetime.now(UTC), "done", late=True))
    looks = [look_of(entry) for entry in entries]
    assert len({look.icon for look in looks}) == len({look.words for look in looks}) == 8


def test_an_hourly_job_is_one_entry_that_unfolds_and_more_opens_the_day(user):
    user.diary.write_job("often", frequency="hourly")
    for number in range(9):
        user.diary.write_job(f"job{number}", time=f"1{number}:00")
    user.open()
    (more,) = [spot for spot in user.view.spots if spot.more and spot.day == january(5)]
    assert more.more + len(user.on(january(5))) == 10
    assert "Often" not in [title for title, _, _ in user.on(january(5))]
    user.click_at(more.area.center())
    user.until(lambda: len(user.rows("Entries of the day")) == 10)
    user.click_row("Entries of the day", "Often")
    user.click_row("24 runs on Tuesday 5 January", "13:00")
    user.sees("Tomorrow at 13:00  ·  Upcoming")
    user.show("Week")
    assert [title for title, _, _ in user.on(january(5))].count("Often") == 1


def test_a_crowded_hour_counts_what_it_leaves_out_and_nothing_overlaps(user):
    for number in range(5):
        user.diary.write_job(f"job{number}", time=f"10:5{number}")
    user.diary.write_job("after", time="11:00")
    user.open("Week")
    spots = [spot for spot in user.view.spots if spot.day == january(5)]
    assert sum(spot.more or bool(spot.entry) for spot in spots) == 6
    assert not any(a.area.intersects(b.area) for a in spots for b in spots if a is not b)


def test_on_the_day_that_the_clocks_change_entries_stand_at_the_time_on_the_wall(user, clock):
    user.diary.set_user(timezone="Europe/Berlin")
    clock.now = datetime(2027, 3, 26, 12, tzinfo=UTC)
    user.diary.write_job("night", time="02:30")
    user.diary.write_job("brief")
    user.open("Week")
    saturday, sunday = date(2027, 3, 27), date(2027, 3, 28)
    user.shows(sunday, ("Night", "03:00", "upcoming"), ("Brief", "10:00", "upcoming"))
    assert user.spot(sunday, "Brief").area.top() == user.spot(saturday, "Brief").area.top()
    user.view.setFocus()
    user.press(*["Up"] * 14)
    user.click_at(QPoint(user.spot(sunday, "Brief").area.left(), user.view.y_of(time(2, 10))))
    user.sees("Sunday 28 March 2027 at 03:00")


def test_the_agenda_lists_days_in_words_and_opens_an_entry(user):
    user.diary.write_job("brief", frequency="weekly", day="tuesday")
    user.app.remind("<b>Stretch</b>", minutes=15)
    user.open("Agenda")
    assert user.rows("Agenda list") == [
        "Today, Monday 4 January",
        "<b>Stretch</b>, 09:45, Upcoming",
        "Tomorrow, Tuesday 5 January",
        "Brief, 10:00, Every Tuesday, Upcoming",
        "Tuesday 12 January",
        "Brief, 10:00, Every Tuesday, Upcoming",
    ]
    user.click_row("Agenda list", "<b>")
    user.sees("<b>Stretch</b>")


def test_delete_takes_the_row_with_the_keyboard_and_not_the_one_opened_before(user):
    user.app.remind("First", minutes=15)
    user.app.remind("Second", minutes=20)
    user.open("Agenda")
    user.click_row("Agenda list", "First")
    user.find("Agenda list").setFocus()
    user.press("Down", "Delete")
    user.sees("Deleted “Second”.")


def test_a_burst_of_changes_loads_once_and_a_hidden_page_does_nothing(user, clock):
    user.open()
    feed, loads = user.window.calendar.findChild(Feed), []

    def rest():
        user.app.rest()
        user.until(lambda: not (feed._settling.isActive() or feed._loading))

    rest()
    feed.loaded.connect(loads.append)

    def burst():
        for _ in range(30):
            user.app.session.bridge.happened.emit(ScheduleChanged())
        rest()

    burst()
    assert len(loads) == 1
    user.click("Chat")
    burst()
    assert len(loads) == 1
    assert not any(timer.isActive() for timer in feed.findChildren(QTimer))
    clock.advance(days=31)
    user.click("Calendar")
    user.sees("February 2027")


def test_today_moves_on_at_midnight_while_the_page_is_open(user, clock):
    clock.now = datetime(2027, 1, 31, 23, 59, 59, tzinfo=UTC)
    user.open()
    user.sees("January 2027")
    clock.advance(seconds=2)
    user.sees("February 2027")


def test_in_the_smallest_window_the_panel_takes_the_views_place_until_escape(user):
    user.diary.write_job("brief")
    user.open(size=(760, 520))
    user.until(lambda: not user.app.visible("Close the panel"))
    user.choose(january(5), "Brief")
    assert not user.view.isVisible()
    user.press("Escape")
    assert user.view.isVisible()
    assert user.view.hasFocus()
    assert user.window.calendar.minimumSizeHint().width() <= user.window.calendar.width() == 504


def test_the_keyboard_alone_adds_opens_moves_and_deletes(user):
    user.open()
    user.view.setFocus()
    user.press("Right", "Down", "Return")
    user.app.show(user.until(user.dialogs)[0])
    user.app.qtbot.keyClicks(QApplication.focusWidget(), "Stretch")
    user.press("Return")
    user.shows(january(12), ("Stretch", "09:00", "upcoming"))
    user.app.show(user.window)
    assert "Tuesday 12 January 2027. 1 item. Stretch, 09:00" in user.view.accessibleDescription()
    user.view.setFocus()
    user.press("Space", "Return", "M")
    user.app.show(user.until(user.dialogs)[0])
    user.press("Up", "Return")
    user.shows(january(13), ("Stretch", "09:00", "upcoming"))
    user.app.show(user.window)
    user.press("Delete")
    user.shows(january(13))
    user.press("Z", modifier=Qt.KeyboardModifier.ControlModifier)
    user.shows(january(13), ("Stretch", "09:00", "upcoming"))
    user.view.setFocus()
    user.press("Down", "Down", "Down")
    user.sees("February 2027")
    user.press("T", "3")
    assert user.rows("Agenda list")[0] == "Today, Monday 4 January"


@pytest.mark.parametrize("tab", ["Goals", "Ideas", "Jobs"])
def test_tab_reaches_every_control_and_each_has_a_name(user, tab):
    user.diary.write_job("brief")
    user.open()
    user.click(tab)
    user.app.settle()
    page, reached = user.window.calendar, []
    page.setFocus()
    for _ in range(40):
        user.app.qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        reached.append(QApplication.focusWidget())
    own = [each for each in reached if page.isAncestorOf(each)]
    assert all(each.accessibleName() for each in own)
    buttons = [each for each in page.findChildren(QAbstractButton) if each.isVisible()]
    assert {user.view, *(each for each in buttons if not each.isCheckable())} <= {*own}


def test_a_file_that_cannot_be_read_is_named_and_the_page_recovers(user):
    good = user.diary.file.read_bytes()
    user.diary.file.write_bytes(b"\x00\x01\xff\xfe\x00" * 9)
    user.app.open("calendar")
    user.find("Open the file")
    user.diary.file.write_bytes(good)
    user.app.session.bridge.happened.emit(ScheduleChanged())
    user.sees("Nothing is planned yet")


def test_a_past_day_opens_its_list_instead_of_the_form(user):
    user.open()
    user.click_at(user.empty_part(january(4) - timedelta(days=2)))
    user.sees("Nothing on this day.")
    assert not user.dialogs()
