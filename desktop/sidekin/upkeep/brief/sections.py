"""Each source, as the lines that the user reads."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from sidekin.agent.services import Services
from sidekin.connectors.calendars.event import CalendarEvent
from sidekin.connectors.mail.letters import MAILBOX, Heading, Query, source_of
from sidekin.core.actions import Source
from sidekin.core.alerts import Alert
from sidekin.core.errors import SidekinError
from sidekin.core.masking import HIDDEN
from sidekin.core.wording import shorten, visible
from sidekin.home.accounts.brief import BriefOptions, Place
from sidekin.home.todos import TODOS_FILE, Todo, open_todo_words, read_todos
from sidekin.schedule.alerts import MARKS
from sidekin.schedule.entries import Entries, Entry
from sidekin.upkeep.brief.facts import Line, Section, line
from sidekin.upkeep.brief.feeds import OUT_OF_REACH
from sidekin.web.addresses import parse_address
from sidekin.web.fetch import fetch
from sidekin.web.weather.forecast import CREDIT, CREDIT_ADDRESS, forecast

MAIL = "Mail"
MOST_EVENTS = 30
MOST_REMINDERS = 30
MOST_TODOS = 10
MOST_MAILS = 8
MOST_HEADLINES = 3
MAILS_LOOKED_AT = 200

# An entry, as `list_entries` writes it.
_HEADLINE = re.compile(
    r"^\d+\. (?:(?P<day>\d{4}-\d\d-\d\d) )?(?:\[(?P<linked>.*)\]\((?P<link>\S+)\)|(?P<bare>.+))$",
    re.MULTILINE,
)


async def events(services: Services, now: datetime) -> Section:
    start = datetime.combine(now.date(), time(), now.tzinfo)
    found = await services.calendars.events(start, start + timedelta(days=1))
    going = [each for each in found.events if not each.is_declined]
    lines = tuple(_event(each, start) for each in going[:MOST_EVENTS])
    remark = _more(going, lines) if going or found.problems else "No events today."
    return Section("Calendar", lines, remark, found.problems, found.sources)


async def reminders(services: Services, now: datetime) -> Section:
    """Today's that are still to come or still ring, and older ones that were never ticked off."""
    schedule, today = services.schedule, now.date()
    older = [each for each in schedule.alerts.pending() if _day(each.at, now) < today]
    (day,) = Entries(schedule, now).days(today, today, most=10_000)
    due = [e for e in day.entries if e.kind == "reminder" and e.status in ("upcoming", "waiting")]

    def title(each: Alert | Entry) -> str:
        """A brief may go to the phone, and to a model online."""
        return "A private reminder" if schedule.is_private(each.id) else each.title

    listed = [
        *(f"{each.at:%H:%M} {title(each)}" + " (repeats)" * (each.count > 1) for each in due),
        *(f"Overdue since {_day(each.at, now):%a %d %b}: {title(each)}" for each in older[::-1]),
    ]
    lines = tuple(map(line, listed[:MOST_REMINDERS]))
    titles = [each.title for each in due] + [each.title for each in older]
    sources = services.marks.sources(MARKS, "\n".join(titles))
    return Section("Reminders", lines, _more(listed, lines), sources=sources, is_fetched=False)


async def todos(services: Services) -> Section:
    text = services.records.files.read(TODOS_FILE).text
    undone = [todo for todo in read_todos(text) if todo.status != "done"]
    undone.sort(key=lambda todo: todo.status == "waiting")
    lines = tuple(map(_todo, undone[:MOST_TODOS]))
    sources = services.marks.sources(TODOS_FILE, open_todo_words(text))
    return Section("To-dos", lines, _more(undone, lines), sources=sources, is_fetched=False)


async def mail(services: Services, since: datetime) -> Section:
    """Senders and subjects only. Newsletters are counted, and not listed."""
    found = await services.mail.search(Query(since=since, unread=True, most=MAILS_LOOKED_AT))
    shown = [each for each in found.headings if not each.is_bulk][:MOST_MAILS]
    bulk = sum(each.is_bulk for each in found.headings)
    remark = f"{found.total or 'Nothing'} unread since {since:%a %H:%M}"
    remark += f", including {bulk} from newsletters or automatic senders." if bulk else "."
    sources = (MAILBOX, *(source_of(each.sender) for each in shown))
    is_known = found.total or not found.problems
    lines = tuple(map(_heading, shown))
    return Section(MAIL, lines, remark if is_known else "", found.problems, sources)


async def weather(options: BriefOptions, place: Place, now: datetime) -> Section:
    told = await forecast(options.forecast_address, place, options.units, now.date())
    town = place.name.partition(",")[0]
    return Section("Weather", (line(f"{town}: {told}"),), credit=Line(CREDIT, CREDIT_ADDRESS))


async def headlines(feed: str, since: datetime) -> Section:
    if HIDDEN in feed:
        raise SidekinError(OUT_OF_REACH)
    address = parse_address(feed)
    page = await fetch(feed, {address.normal}, fresh=True)
    if not page.is_feed:
        raise SidekinError("That address is a page, not an RSS, Atom or JSON feed.")
    first_day = since.date().isoformat()
    new = [each for each in _HEADLINE.finditer(page.text) if (each["day"] or "9") >= first_day]
    new.sort(key=lambda each: each["day"] or "", reverse=True)
    lines = tuple(line(e["linked"] or e["bare"], e["link"] or "") for e in new[:MOST_HEADLINES])
    # A feed chooses its own title, and must not pass for the calendar or the mail.
    name = f"News: {visible(shorten(page.title))}"
    return Section(name, lines, "" if lines else "Nothing new.", sources=(Source(address.host),))


def _event(event: CalendarEvent, day_start: datetime) -> Line:
    began_before = event.start < day_start
    ends_later = event.end > day_start + timedelta(days=1)
    if event.all_day or (began_before and ends_later):
        when = "All day:"
    elif began_before:
        when = f"Until {event.end:%H:%M}"
    elif ends_later:
        when = f"{event.start:%H:%M} to {event.end:%a %H:%M}"
    else:
        when = f"{event.start:%H:%M}" + f"–{event.end:%H:%M}" * (event.end > event.start)
    where = f" ({shorten(event.location, 80)})" if event.location.strip() else ""
    return line(f"{when} {shorten(event.title, 120)}{where}")


def _todo(todo: Todo) -> Line:
    waits = " (waiting)" * (todo.status == "waiting")
    if todo.is_private:
        return line(f"A private to-do{waits}")
    return line(todo.title + waits + (todo.next_action and f". Next: {todo.next_action}"))


def _heading(heading: Heading) -> Line:
    """With the address, since anyone can give any name."""
    address = shorten(heading.sender)
    who = f"{shorten(heading.sender_name, 40)} ({address})" if heading.sender_name else address
    return line(f"{who}: {heading.subject or '(no subject)'}")


def _day(moment: datetime, now: datetime) -> date:
    return moment.astimezone(now.tzinfo).date()


def _more(everything: Sequence[object], shown: Sequence[object]) -> str:
    rest = len(everything) - len(shown)
    return f"And {rest:,} more." if rest else ""
