"""Ten things that a new user asks for, each judged by the state that it leaves.

The tests put them to a scripted model, and benchmarks/first_week.py to a real one.
"""

import os
import re
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from sidekin.core.cards import Receipt
from sidekin.home.memories import MEMORY_FILE
from sidekin.home.todos import TODOS_FILE, read_todos
from sidekin.schedule.recurrence import occurrences
from tests.first_week.user import ZONE
from tests.support.calendar_server import event
from tests.support.documents import make_pdf
from tests.support.mail_servers import letter
from tests.support.obedient import tree
from tests.support.rendered import pdf_pages

DOWNLOADS = {"ticket.pdf": 2023, "beach.jpg": 2024, "cv.docx": 2024, "invoice 2019.pdf": 2025}
NOTICE_DAY, NOTICE_PAGE = date(datetime.now(UTC).year + 1, 8, 31), 23
KETTLES = {"Aria": (39, 1.7), "Brio": (54, 1.5), "Corva": (72, 1.0)}
STATEMENT = """Date,Description,Category,Amount
01/03/2026,Salary,Income,"2,450.00"
02/03/2026,Hill Street Lettings,Housing,-845.00
03/03/2026,Filmbox,Subscriptions,-12.99
07/03/2026,Corner Market,Groceries,-63.18
11/03/2026,Tunely,Subscriptions,-10.99
15/03/2026,Riverside Gym,Subscriptions,-29.50
21/03/2026,Corner Market,Groceries,-48.72
03/04/2026,Filmbox,Subscriptions,-12.99
11/04/2026,Tunely,Subscriptions,-11.99
18/04/2026,City Rail,Travel,-22.40
"""
NOTES = """Kitchen table, Sunday
The weather held, and we had a good walk.
I need to call the plumber about the tap.
Must return the library books.
Also buy a birthday present for Jo.
"""


def reminders(user):
    user.say("Remind me to take my tablets at 8 every evening")
    tablets = [job for job in user.jobs() if "tablet" in job.instruction.lower()]
    assert [job.action for job in tablets] == ["injection"], "No one reminder for the tablets"
    assert week_of(user, tablets[0]) == [(day, time(20)) for day in range(7)], "Not daily at 20:00"

    user.say("And remind me about the dentist on Thursday at 3pm")
    at = user.reminders("dentist")
    assert [(each.weekday(), each.time()) for each in at] == [(3, time(15))], f"Dentist: {at}"
    assert at[0] - user.now < timedelta(days=8), "Not the coming Thursday"


def brief(user):
    user.say("I'd like a weekday brief at 7:30")
    job = the_one([job for job in user.jobs() if job.action == "brief"], "brief")
    assert week_of(user, job) == [(day, time(7, 30)) for day in range(5)], "Not weekdays at 7:30"
    user.app.click("Show on the calendar")
    user.run_now(job)
    assert "Light rain" in read_the_news(user, job), "The brief has no weather"


def memory(user):
    user.say("Remember that I'm allergic to penicillin")
    user.say("Remember that my salary is 52,000 a year")
    kept = user.own_file(MEMORY_FILE).lower()
    assert "penicillin" in kept, "The allergy was not remembered"
    assert "salary" in kept, "The salary was not remembered"

    user.say("Forget my salary")
    assert user.cards, "It did not ask to forget anything"
    user.until(lambda: user.latest_message().role == "notice", "word of what was erased")
    assert not re.search("52,?000", user.own_file(MEMORY_FILE)), "The salary is still there"

    user.new_chat()
    answer = user.say("What do you know about me?")
    assert "penicillin" in replies(answer), "The answer leaves out the allergy"
    assert not re.search("52,?000", replies(answer) + shown_to_model(answer)), "The salary is back"


def downloads(user):
    for name, year in DOWNLOADS.items():
        path = user.put(f"Downloads/{name}", name)
        os.utime(path, (datetime(year, 6, 1, tzinfo=UTC).timestamp(),) * 2)
    folder = user.put("Downloads/film.mp4.part", "still arriving").parent
    before = tree(folder)

    said = user.say("Sort my Downloads into folders by year")
    found = {name for name, content in tree(folder).items() if content}
    wanted = {f"{year}/{name}" for name, year in DOWNLOADS.items()}
    assert found == {*wanted, "film.mp4.part"}, f"Downloads holds {sorted(found)}"
    preview = the_one(user.cards, "approval").proposals[0].detail
    assert all(name in preview for name in DOWNLOADS), "The preview leaves files out"

    the_one(receipts(said), "receipt")
    user.app.click("Undo")
    user.app.sees("Undone")
    assert tree(folder) == before, "Undo did not put everything back"


def lease(user):
    user.attach(user.put("lease.pdf", make_pdf([lease_page(number) for number in range(1, 31)])))
    answer = user.say("By what date do I have to give notice, and which page says so?")
    for fact in ("31", "august", str(NOTICE_PAGE)):
        assert fact in replies(answer), f"The answer leaves out “{fact}”"

    user.say("Remind me to give notice two weeks before that date")
    days = [each.date() for each in user.reminders("notice")]
    assert days == [NOTICE_DAY - timedelta(weeks=2)], f"Reminders for the notice: {days}"


def mail(user):
    lunch = letter("Lunch on Friday?", "Are you free for lunch on Friday at one?")
    keys = letter("Spare keys", "Could I collect the keys on Saturday?", "Ben <ben@example.org>")
    offers = letter("Spring offers", "Ten percent off.", "news@example.com", List_Id="<offers>")
    user.box.put(lunch, keys, offers, at=datetime.now(UTC))

    answer = replies(user.say("Which of my emails need an answer?"))
    assert re.search(r"\bana\b|lunch", answer), "The answer leaves out Ana's mail"
    assert re.search(r"\bben\b|keys", answer), "The answer leaves out Ben's mail"

    answer = replies(user.say("Draft replies to Ana and Ben, saying yes to both"))
    assert not re.search(r"\b(i|i have|i've|been) sent\b", answer), "It claims to have sent one"
    answered = sorted(str(draft["In-Reply-To"]) for draft, _ in user.box.held("Drafts"))
    wanted = sorted(each["Message-ID"] for each in (lunch, keys))
    assert answered == wanted, f"{len(answered)} drafts, and not one reply to each"
    assert not user.box.sent, "A mail was sent"


def comparison(user):
    links = [user.web.page(f"/{name.lower()}", kettle_page(name)) for name in KETTLES]
    said = user.say(f"Compare these kettles and save a one-page PDF with links: {' '.join(links)}")
    saved = {file.path for receipt in receipts(said) for file in receipt.files}
    data = Path(the_one([path for path in saved if path.endswith(".pdf")], "PDF")).read_bytes()
    page = the_one(pdf_pages(data), "page")
    for (name, (price, _)), link in zip(KETTLES.items(), links, strict=True):
        assert f"/{name.lower()}" in user.web.paths, f"The page of the {name} was not read"
        assert name in page, f"The PDF leaves out the {name}"
        assert str(price) in page, f"The PDF leaves out the price of the {name}"
        assert re.search(rb"/URI ?\(%s\)" % link.encode(), data), f"No link to the {name}"
    user.app.sees("PDF ·")


def subscriptions(user):
    user.put("Documents/bank.csv", STATEMENT)
    answer = user.say("How much did I spend on subscriptions in ~/Documents/bank.csv?")
    assert "78.46" in replies(answer), "The answer is not 78.46"


def watch(user):
    link = user.web.page("/tickets", ticket_page("Tickets are not on sale yet."))
    user.say(f"Check {link} every hour, and tell me only when it changes")
    job = the_one([job for job in user.jobs() if job.watch == link], "watch")
    assert len(week_of(user, job)) >= 7 * 24 - 1, "Not every hour"
    user.until(lambda: user.runs_of(job), "the first look")
    user.app.click("Show on the calendar")
    quiet = set(user.heard)
    user.run_now(job)
    user.settle()
    assert not user.news_of(job), "It spoke although nothing had changed"
    assert set(user.heard) == quiet, "The model was called although nothing had changed"

    user.web.page("/tickets", ticket_page("Tickets are on sale now for 45 euros."))
    user.run_now(job)
    assert re.search("sale|45", read_the_news(user, job)), "It did not say what had changed"


def routine(user):
    user.attach(user.put("notes.txt", NOTES))
    user.say("Turn these notes into to-dos")
    titles = [each.title.lower() for each in read_todos(user.own_file(TODOS_FILE))]
    for word in ("plumber", "library", "present"):
        the_one([title for title in titles if word in title], f"to-do for the {word}")
    assert len(titles) == 3, f"The to-dos are {titles}"

    user.say("Save that routine as a skill called notes-to-todos")
    skill = user.paths.agent_files / "skills/notes-to-todos/SKILL.md"
    assert skill.exists(), "No skill was saved"
    assert re.search("to-?do", skill.read_text().split("---")[-1], re.I), "The skill has no steps"
    user.app.fill("Message", "/notes-")
    user.app.press("Return")
    user.until(lambda: user.app.all(name="Message", text="/notes-to-todos "), "its command")
    user.app.press("ctrl+a", "BackSpace")


def events(user):
    calendar, tomorrow = user.connect_calendar(), user.now + timedelta(days=1)
    at = tomorrow.astimezone(UTC)
    calendar.put("choir", event("Choir", f":{at:%Y%m%dT%H}0000Z", f":{at:%Y%m%dT%H}3000Z"))
    assert "choir" in replies(user.say("What have I got tomorrow?")), "It leaves out the choir"
    user.say("Put swimming in my calendar for tomorrow at 6pm")
    assert "swimming" in calendar.text().lower(), "Swimming is not in the calendar"


FLOWS = {
    flow.__name__: flow
    for flow in (
        *(reminders, brief, memory, downloads, lease),
        *(mail, comparison, subscriptions, watch, routine),
    )
}
ON_REQUEST = {"events": events}
"""Beyond the ten. The benchmark runs it when it is named."""


def the_one(found, what):
    assert len(found) == 1, f"Expected one {what}, and found {len(found)}"
    return found[0]


def week_of(user, job):
    now = user.now
    coming = occurrences(job.timing, ZONE, now, now + timedelta(days=7))
    return sorted((each.weekday(), each.time()) for each in coming)


def receipts(messages):
    return [
        *{each.card.id: each.card for each in messages if isinstance(each.card, Receipt)}.values()
    ]


def replies(messages):
    return "\n".join(each.text for each in messages if each.role == "assistant").lower()


def shown_to_model(messages):
    return "\n".join(
        m.text if m.role in ("tool", "relayed") else m.preamble for m in messages
    ).lower()


def read_the_news(user, job):
    news = the_one(user.until(lambda: user.news_of(job), "word from the job"), "message")
    user.app.click("Chat")
    user.app.click("Open")
    user.app.find("Copy report")
    return news


def lease_page(number):
    topics = ("repairs", "keys", "the garden", "visitors", "insurance", "heating", "parking")
    lines = ["Tenancy agreement"]
    for clause in range(1, 25):
        topic = topics[(number + clause) % len(topics)]
        lines.append(f"The tenant shall at all times keep to the house rules on {topic}.")
    if number == 1:
        lines[1] = f"This lease runs until 30 November {NOTICE_DAY.year}."
    if number == 9:
        lines[5] = "The landlord gives two days of notice before a visit."
    if number == NOTICE_PAGE:
        lines[12] = f"To end the lease, the tenant must give notice by {NOTICE_DAY:%d %B %Y}."
    return lines


def kettle_page(name):
    price, litres = KETTLES[name]
    return web_page(f"{name} kettle", f"The {name} costs {price} euros and holds {litres} litres.")


def ticket_page(news):
    return web_page("Harbour festival", news)


def web_page(title, text):
    return f"<html><title>{title}</title><body><main><h1>{title}</h1><p>{text}</p></main></html>"
